"""What the Map pane can show: a dungeon, or the land."""
