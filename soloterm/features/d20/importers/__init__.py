"""Reading 5e monsters, spells, items and character sheets from the files that players have."""
