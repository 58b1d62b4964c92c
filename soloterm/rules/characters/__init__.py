"""Heroes and foes as any game has them: a sheet, and the stats that a player writes on it."""
