"""The maps that the Map pane shows: the land, and a chart."""
