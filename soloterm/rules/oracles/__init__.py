"""Answers to questions. A file here that defines an `Oracle` adds a yes/no oracle."""
