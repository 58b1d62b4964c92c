"""The whole campaign as JSON: a summary for scripts to read, and the records that restore it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from soloterm import __version__
from soloterm.rules.features import Hook
from soloterm.rules.progress import Progress, quietly
from soloterm.store import plain_rows, schema
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, settings, story_time
from soloterm.store.models.fields import all_fields
from soloterm.store.models.journal import Entry, Part
from soloterm.store.models.notes import all_notes
from soloterm.store.models.relations import spelt_out
from soloterm.story.party.views import party
from soloterm.story.party.views.changes import all_changes

FORMAT = "soloterm-campaign"
_UNESCAPED = re.compile("[\x7f-\x9f]")


class FeatureData:
    """One feature's own data. It is asked for in every campaign, so JSON always has its keys."""

    after: ClassVar[str] = "due"
    """The key of the JSON summary that this feature's keys follow."""
    tables: ClassVar[tuple[str, ...]] = ()
    """The tables from which a rescue may drop rows, so that `check` passes."""

    def summary(self, db: Db) -> dict[str, Any]:
        return {}

    def hero(self, db: Db, name: str) -> dict[str, Any]:
        """More keys for one hero in the summary."""
        return {}

    def check(self, db: Db) -> None:
        """Read every value, and raise `Refusal` for one that play could not use."""


FEATURE_DATA: Hook[type[FeatureData]] = Hook("archive")


def write(db: Db, progress: Progress) -> Iterator[str]:
    """The export's text in pieces, so that a long campaign is never in memory whole."""
    for piece in _pieces(db, progress):
        # JSON escapes the other control characters by itself.
        yield _UNESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", piece)


def _pieces(db: Db, progress: Progress) -> Iterator[str]:
    """The summary is indented for reading. Each row of `records` has one line."""
    heading = {"format": FORMAT, "version": schema.FORMAT, "soloterm": __version__}
    yield "{"
    for key, value in (heading | lazy_summary(db, progress)).items():
        yield f'\n "{key}": '
        if isinstance(value, Iterator):
            yield from _array((_indented(item, 2) for item in value), 1)
        else:
            yield _indented(value, 1)
        yield ","
    yield '\n "records": {'
    raw, on_one_line = plain_rows.raw_of(db), json.JSONEncoder(ensure_ascii=False).encode
    for place, table in enumerate(plain_rows.story_tables(raw)):
        yield f'{"," if place else ""}\n  "{table}": '
        yield from _array(map(on_one_line, plain_rows.rows_of(raw, table)), 2)
    yield "\n }\n}\n"


def _indented(value: object, depth: int) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1).replace("\n", "\n" + " " * depth)


def _array(items: Iterable[str], depth: int) -> Iterator[str]:
    """A JSON array of items that are already JSON, each starting on a new line."""
    new_line, comma = "\n" + " " * depth, ""
    yield "["
    for item in items:
        yield f"{comma}{new_line} {item}"
        comma = ","
    yield f"{new_line}]" if comma else "]"


def summary(db: Db, progress: Progress = quietly) -> dict[str, Any]:
    """The campaign in a shape that does not change with the file's format."""
    whole = lazy_summary(db, progress)
    return whole | {"scenes": list(whole["scenes"])}


def lazy_summary(db: Db, progress: Progress = quietly) -> dict[str, Any]:
    """The summary, whose `scenes` is an iterator that reads one scene at a time."""
    fight, now = party.fight(db), story_time.now(db)
    on_threads, on_elements = all_notes(db, lists.Thread), all_notes(db, lists.Element)
    aliases = lists.all_aliases(db)
    # In format 1 a hero could also be an element of another kind. It stays among the elements.
    also_elements = [element for element in lists.of_heroes(db) if element.kind != "hero"]
    elements = sorted([*lists.listed(db, lists.Element), *also_elements], key=lambda e: e.position)
    fields = all_fields(db)
    hero_fields = {element.name: fields.get(element.id, {}) for element in lists.of_heroes(db)}
    added = [kind() for kind in FEATURE_DATA.all()]
    core = {
        "title": settings.title(db),
        "scenes": _scenes(db, progress),
        "threads": [
            {
                "name": thread.name,
                "status": thread.status,
                "note": on_threads.get(thread.id, ""),
                "weight": max(1, thread.weight),
                "region": thread.region,
                "progress": (
                    {"value": thread.progress, "size": thread.track_size} if thread.track else None
                ),
            }
            for thread in lists.listed(db, lists.Thread)
        ],
        "elements": [
            {
                "name": e.name,
                "kind": e.kind,
                "status": e.status,
                "stance": e.stance,
                "note": on_elements.get(e.id, ""),
                "fields": fields.get(e.id, {}),
                "aliases": aliases.get(e.id, []),
            }
            for e in elements
        ],
        "relations": [
            {"from": source, "words": words, "to": target}
            for source, words, target in spelt_out(db)
        ],
        "heroes": [
            _figure(hero)
            | {"xp": hero.xp, "stats": hero.stats, "gear": list(hero.gear)}
            | {"meters": {key: {"min": b.least, "max": b.most} for key, b in hero.meters.items()}}
            | {"kind": hero.kind or "hero", "derived": {k: hero.values[k] for k in hero.derived}}
            | {"lists": {name: list(items) for name, items in hero.lists.items()}}
            | {"fields": hero_fields.get(hero.name, {})}
            | {"conditions": list(hero.marks)}
            | {key: value for each in added for key, value in each.hero(db, hero.name).items()}
            for hero in party.heroes(db)
        ],
        "counters": [
            {"name": t.name, "value": t.value, "size": t.size} for t in party.counters(db)
        ],
        "fight": fight
        and {
            "round": fight.round,
            "active": fight.active,
            "combatants": [
                _figure(unit) | {"hero": unit.hero, "ac": unit.ac} for unit in fight.combatants
            ],
            "log": list(fight.log),
        },
        "time": {"day": now.day, "watch": now.watch},
        "due": [
            {"day": due.day, "text": due.text}
            | ({"every": due.every, "unit": due.unit} if due.every else {})
            for due in story_time.things_due(db)
        ],
    }
    whole = {}
    for key, value in core.items():
        whole[key] = value
        for each in added:
            if each.after == key:
                whole |= each.summary(db)
    return whole


def _scenes(db: Db, progress: Progress) -> Iterator[dict[str, Any]]:
    changes = defaultdict(list)
    for change in all_changes(db):
        changes[change.scene].append(
            {"what": change.what, "from": change.was, "to": change.now, "reason": change.reason}
        )
    entries = journal.all_entries(db, progress)
    entry = next(entries, None)
    for scene in reversed(journal.last_scenes(db)):
        told: dict[Part, list[dict[str, Any]]] = {part: [] for part in Part}
        while entry and entry.scene == scene.number:
            told[Part(entry.field)].append(_entry(entry))
            entry = next(entries, None)
        goal = "\n".join(each["text"] for each in told.pop(Part.GOAL) if each["text"])
        yield (
            {"number": scene.number, "title": scene.title, "goal": goal}
            | {part.name.lower(): in_field for part, in_field in told.items()}
            | {"changes": changes[scene.number], "story_day": scene.story_day}
        )


def _entry(entry: Entry) -> dict[str, Any]:
    extras = {
        "faces": [face.value for face in entry.faces],
        "total": entry.total,
        "outcomes": list(json.loads(entry.outcomes)),
        "detail": entry.detail,
        "retconned": entry.retconned,
    }
    return {"text": entry.line} | {k: v for k, v in extras.items() if v not in (None, "", [])}


def _figure(figure: party.Figure) -> dict[str, Any]:
    return {"name": figure.name, "hp": figure.hp, "max_hp": figure.max_hp, "status": figure.status}
