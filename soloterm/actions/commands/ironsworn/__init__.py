"""Ironsworn and Starforged."""
