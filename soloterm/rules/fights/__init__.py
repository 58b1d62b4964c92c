"""Fights. State is plain dataclasses; each rule changes it and tells a `Report`."""
