"""The commands, offers and help of towns."""
