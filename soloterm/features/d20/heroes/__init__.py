"""A fifth-edition hero: classes, gear, and all that follows from them. These are rules only."""
