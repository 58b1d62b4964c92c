"""Fights, foes and wounds."""
