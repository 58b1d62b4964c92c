"""A campaign as a whole: its JSON dump, restoring one, and checking it."""
