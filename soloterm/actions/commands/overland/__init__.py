"""The hex map, and the journey across it."""
