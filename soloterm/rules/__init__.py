"""The game rules. Pure: no database, no screen, no files."""
