"""Dividing a book into parts to play, and reading what their text calls for."""
