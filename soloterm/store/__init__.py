"""The campaign file. Only this package speaks SQL."""
