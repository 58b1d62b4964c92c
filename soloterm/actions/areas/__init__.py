"""A file of actions for each area of play. Every file here is loaded."""
