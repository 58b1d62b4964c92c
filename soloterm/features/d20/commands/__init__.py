"""The commands of d20 games."""
