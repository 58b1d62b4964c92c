"""Counters and clocks."""

from soloterm.store.merging import Merging
from soloterm.store.tracked_rows import Reading, Tracked


class Counter(Tracked, table=True):
    """A number to keep track of. With a `size` it is a clock."""

    MERGING = Merging(together=("value", "size"))

    value: int = 0
    size: int | None = None

    def readings(self) -> dict[str, Reading]:
        return {"value": Reading("", self.value, self.size)}
