"""The commands for books."""
