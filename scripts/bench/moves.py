"""An Ironsworn move with an ability and its offers, early and late in a campaign."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.ironsworn import SALTMARSH, campaign

_LINE = "/make face danger edge +mudlark"
_TIMED = 20


def measure(sizes=(20, 1000)):
    rows = []
    for size in sizes:
        with TemporaryDirectory() as folder, campaign(Path(folder), SALTMARSH) as game:
            for line in ("/asset mudlark", "/asset otter", "/asset punt", *[_LINE] * size):
                game.play(line)
            for name, act in (("a move and its offers", game.play), ("its preview", game.preview)):
                began = time.process_time()
                for _ in range(_TIMED):
                    act(_LINE)
                took = f"{(time.process_time() - began) / _TIMED * 1000:.1f} ms"
                rows.append((f"{name}, after {size:,} moves", took, "under 20 ms"))
    return rows
