"""A thread's points join the record of change, and old text such as `2/2` becomes a meter.

Before there were meters, a sheet kept `slots:2/2` as text.
"""

import json
import re
from collections.abc import Iterator

from soloterm.store.migrations.step import Step, Values

_FRACTION = re.compile(r"(0|[1-9][0-9]{0,5})/([1-9][0-9]{0,5})")
_DICE = ("damage", "init", "attack")


def _hero(row: Values) -> Iterator[tuple[str, Values]]:
    sheet = json.loads(row["sheet"])
    for key, text in sheet.get("stats", {}).items():
        found = _FRACTION.fullmatch(str(text))
        if found and key not in _DICE and int(found[1]) <= int(found[2]):
            sheet["stats"][key] = int(found[1])
            sheet.setdefault("meters", {})[key] = {"most": int(found[2])}
            row = row | {"sheet": json.dumps(sheet, ensure_ascii=False, separators=(",", ":"))}
    yield "hero", row


STEP = Step(
    format=4,
    sql=(
        """ALTER TABLE changeline
            ADD COLUMN thread INTEGER REFERENCES thread (id) ON DELETE SET NULL""",
        "CREATE INDEX changeline_thread ON changeline (thread)",
    ),
    reshapes=lambda source: {"hero": _hero},
)
