"""A campaign as a whole: its JSON dump, restoring one, merging, checking and rescuing."""
