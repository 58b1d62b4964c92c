"""The player's own commands."""

from soloterm.store.named_rows import Named


class Macro(Named, table=True):
    line: str = ""
    """Several lines have line breaks between them: see `rules/routines.py`."""
