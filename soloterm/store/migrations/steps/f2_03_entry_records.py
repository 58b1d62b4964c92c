"""Each question, table result and roll gets a record, read this once from format 1's words."""

import json
import re
from collections.abc import Iterator

from soloterm.store.migrations.step import Reshape, Source, Step, Values

_ROLL = re.compile(
    r"(?P<dice>.+?)(?: cap (?P<cap>\d+))?(?: (?P<comparison>vs|under) (?P<against>.+))?", re.DOTALL
)
_DEATH_CHECK = re.compile(r"\d+, \d+(?P<bonus>(?: [-+] \d+)?) vs (?P<target>\d+)")


def _roll(how: str, row: Values) -> Values:
    verdict = row["answer"].partition(", ")[2]
    if found := _DEATH_CHECK.fullmatch(how):
        dice = "2d10" + found["bonus"].replace(" ", "")
        return {"dice": dice, "target": int(found["target"]), "verdict": verdict}
    found = _ROLL.fullmatch(how)
    if found is None:
        return {"dice": "", "verdict": verdict}
    against = found["against"] or ""
    is_number = re.fullmatch(r"-?\d+", against)
    return {
        "dice": found["dice"],
        "comparison": "under" if found["comparison"] == "under" else None,
        "target": int(against) if is_number else None,
        "challenges": against.split(", ") if against and not is_number else None,
        "cap": int(found["cap"]) if found["cap"] else None,
        "verdict": verdict,
    }


def _reshapes(source: Source) -> dict[str, Reshape]:
    heroes = {
        f"{json.loads(sheet)['name']}'s death check": source.uid("hero", number)
        for number, sheet in source.raw.execute("SELECT id, sheet FROM hero")
    }

    def record(row: Values) -> Values:
        how = row["working"].partition(" · ")[0]
        if row["kind"] == "ask":
            return {"question/1": {"odds": how.replace(" ", "-")}}
        if row["kind"] == "table":
            return {"table/1": {"dice": how}}
        if row["kind"] not in ("roll", "fate", "death-check"):
            return {}
        hero = heroes.get(row["text"]) if row["kind"] == "death-check" else None
        fields = _roll(how, row) | {"hero": hero}
        return {"roll/1": {key: value for key, value in fields.items() if value is not None}}

    def entry(row: Values) -> Iterator[tuple[str, Values]]:
        found = record(row)
        written = json.dumps(found, ensure_ascii=False, separators=(",", ":")) if found else ""
        yield "entry", row | {"record": written}

    return {"entry": entry}


STEP = Step(
    format=2,
    sql=("ALTER TABLE entry ADD COLUMN record VARCHAR NOT NULL DEFAULT ''",),
    reshapes=_reshapes,
)
