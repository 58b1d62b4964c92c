"""Bundled data and the files that players bring."""
