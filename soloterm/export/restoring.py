"""Turning a JSON export back into a campaign."""

import json
from pathlib import Path
from typing import Any

from soloterm import __version__
from soloterm.export.json import FORMAT, summary
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.sheet import Sheet
from soloterm.rules.settings import SETTINGS
from soloterm.store import records, schema
from soloterm.store.areas import lists, memos, party, tables
from soloterm.store.campaign import Db, Store
from soloterm.views import dungeons

MOST_MEGABYTES = 500


def restore(source: Path, path: Path, title: str = "") -> None:
    """Create the campaign at `path`. Never overwrites, and leaves nothing behind if refused."""
    document = _read(source)
    store = Store.create(path)
    try:
        with store.writing(None) as db:
            try:
                _fill(db, document)
            except Refusal as refusal:
                cause = str(refusal).rstrip(".")
                raise Refusal(f"{source.name} is damaged: {cause}. Nothing was created.") from None
            if title:
                memos.remember(db, "title", title)
    except BaseException:
        store.close()
        store.path.unlink()
        raise
    store.close()


def _read(source: Path) -> dict[str, Any]:
    try:
        if source.stat().st_size > MOST_MEGABYTES * 10**6:
            raise Refusal(f"{source.name} is too large: the limit is {MOST_MEGABYTES} MB.")
        document = json.loads(source.read_bytes())
    except OSError as error:
        raise Refusal(f"{source} cannot be read: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise Refusal(f"{source.name} is not JSON: line {error.lineno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        document = None
    if not (
        isinstance(document, dict)
        and document.get("format") == FORMAT
        and isinstance(document.get("version"), int)
        and isinstance(document.get("records"), dict)
    ):
        raise Refusal(
            f"{source.name} is not a soloterm export. Make one with: "
            "soloterm export FILE --format json"
        )
    if document["version"] > schema.current_format():
        raise Refusal(f"{source.name} comes from a newer soloterm. Upgrade to read it.")
    return document


def _fill(db: Db, document: dict[str, Any]) -> None:
    records.load(db, document["records"])
    try:
        read_back = summary(db)
        _read_the_rest(db)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Refusal("some of its records hold values that cannot be read") from None
    if document.get("soloterm") != __version__:  # another release may word the summary otherwise
        return
    for key, value in read_back.items():
        if document.get(key, value) != value:
            raise Refusal(
                f"“{key}” does not agree with “records”, which is what gets restored. "
                f"Make any edits in “records”, and delete “{key}”"
            )


def _read_the_rest(db: Db) -> None:
    """Read what the summary leaves out, so that damage shows now and not in play."""
    for key, choice in SETTINGS.items():
        if memos.setting(db, key) not in choice.values:
            raise Refusal(f"the setting {key} has no such value")
    for item in (*lists.listed(db, lists.Thread), *lists.listed(db, lists.Element)):
        if item.status not in ("active", "resolved", "pruned"):
            raise Refusal(f"{item.name} has no such status")
    for own in tables.everything(db):
        own.as_table()
    for foe in party.every(db, party.SavedFoe):
        party.from_json(Sheet, foe.sheet)
    for surveyed in dungeons.all_dungeons(db):
        numbers = {room.number for room in surveyed.rooms}
        named = {way.to for room in surveyed.rooms for way in room.exits}
        if {1, surveyed.dungeon.here, *surveyed.dungeon.trail, *named} - {None, *numbers}:
            raise Refusal(f"{surveyed.dungeon.name} is missing a room")
