"""Bringing a campaign up from an earlier format, by the named steps in `steps/`."""
