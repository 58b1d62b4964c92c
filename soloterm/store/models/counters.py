"""Counters and clocks."""

from soloterm.store.merging import Merging
from soloterm.store.named_rows import Named


class Counter(Named, table=True):
    """A number to keep track of. With a `size` it is a clock."""

    MERGING = Merging(together=("value", "size"))

    value: int = 0
    size: int | None = None
