"""Turns a Markdown, text or PDF file into a book. Other code calls `reading.read_book`."""
