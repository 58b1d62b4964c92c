"""Counters and clocks."""

from soloterm.store.named_rows import Named


class Counter(Named, table=True):
    """A number to keep track of. With a `size` it is a clock."""

    value: int = 0
    size: int | None = None
