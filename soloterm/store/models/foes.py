"""The foes that a player has saved for this campaign."""

from soloterm.store.named_rows import Named


class SavedFoe(Named, table=True):
    """`sheet` is a `Sheet` as JSON."""

    sheet: str = ""
