"""Recording what a line did to sheets and meters, by comparing them before and after it."""

import json
from collections.abc import Iterator
from dataclasses import replace

from soloterm.engine.play import Play
from soloterm.engine.sheet_rules import AFTER_A_CHANGE, sheet_rules
from soloterm.store.models import changes, journal
from soloterm.store.models.changes import ChangeLine
from soloterm.store.models.fights import Party
from soloterm.store.models.heroes import Hero
from soloterm.store.tracked_rows import (
    Reading,
    Touched,
    Tracked,
    Value,
    take_noted,
    take_touched,
    touched_so_far,
)


def _readings(touched: Touched) -> Iterator[tuple[Reading, Reading]]:
    """Each thing about a row, before and after the line."""
    before, after = touched.before or {}, touched.after or {}
    for key, either in (before | after).items():
        absent = replace(either, value=either.when_absent)
        yield before.get(key, absent), after.get(key, absent)


def _is_rubbed_out(old: Reading, new: Reading) -> bool:
    return old.erasable and old.value is not None and new.value is None


def _erase_rubbed_out(play: Play, touched: Touched) -> None:
    """Take a rubbed-out value out of the record too, so that no export or copy still holds it.

    The steps by which a number went up and down are story, and stay.
    """
    in_use = {each.aspect for each in (touched.after or {}).values() if each.value is not None}
    for old, new in _readings(touched) if touched.after else ():
        if _is_rubbed_out(old, new):
            for line in changes.of_aspect(play.db, touched.row.id, old.aspect):
                was, now = json.loads(line.was), json.loads(line.now)
                is_story = isinstance(now, int) and (isinstance(was, int) or bool(line.reason))
                # A list or a piece of gear may have the same name, and its lines stay.
                is_another = old.aspect in in_use and old.value not in (was, now)
                if not (is_story or is_another):
                    play.db.delete(line)


def _differences(touched: Touched) -> Iterator[tuple[Value, Reading]]:
    """Each old value, with the reading that replaced it."""
    for old, new in _readings(touched):
        if old.value != new.value and not _is_rubbed_out(old, new):
            yield old.value, new
        if old.most != new.most:
            yield (
                old.most,
                replace(new, aspect=f"max {new.aspect}".strip(), value=new.most, most=None),
            )


def _is_recorded(play: Play, touched: Touched, was: Value, reading: Reading) -> bool:
    """Making or retiring a hero changes no sheet, and a fight keeps its own log of wounds."""
    if isinstance(touched.row, Hero) and (touched.before is None or touched.after is None):
        return False
    if reading.in_fight_log and was in ("fled", "surrendered"):
        return False  # the end of a fight undoes both, and its summary tells of them
    return not (reading.in_fight_log and Party.of(play.db).fight.live)


def record_changes(play: Play) -> None:
    """Write a line for each difference. Where nothing tracked was written, it asks no query."""
    touched_rows = touched_so_far(play.db)
    if any(isinstance(touched.row, Hero) for touched in touched_rows):
        sheet_rules(play).after_line(touched_rows)
        for follow in AFTER_A_CHANGE.of(play.features):
            follow(play, touched_rows)
    touched_rows = take_touched(play.db)
    for touched in touched_rows:
        _erase_rubbed_out(play, touched)
    found: list[tuple[str, Value, Reading, Tracked | None]] = [
        (subject, was, reading, None) for subject, was, reading in take_noted(play.db)
    ]
    found += [
        (touched.row.name, was, reading, None if touched.after is None else touched.row)
        for touched in touched_rows
        for was, reading in _differences(touched)
        if _is_recorded(play, touched, was, reading)
    ]
    if not found:
        return
    # An ended scene takes them too. A new campaign's blank scene 1 is taken over by /scene.
    scene = journal.last_scene(play.db) or play.new_scene()
    after = changes.last_entry_id(play.db, scene.number)
    for subject, was, reading, row in found:
        line = ChangeLine(
            scene=scene.id,
            after=after,
            subject=subject,
            aspect=reading.aspect,
            was=json.dumps(was, ensure_ascii=False),
            now=json.dumps(reading.value, ensure_ascii=False),
            most=reading.most,
            reason=play.reason,
            kind=reading.kind,
        )
        if row:
            setattr(line, str(row.__tablename__), row.id)
        play.db.add(line)
