"""Game files: their shape, their formulas, and playing by what they declare."""
