"""The one error that a player is meant to see."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause, and nothing has changed."""
