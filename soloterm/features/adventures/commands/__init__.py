"""The commands and offers of an adventure."""
