"""A campaign written out: a file for each format."""
