"""Dungeons and their rooms."""
