"""Threads and elements."""
