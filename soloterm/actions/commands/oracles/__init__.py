"""Questions, rolls and meetings."""
