"""Reading all that a campaign holds, so that damage shows now and not in play."""

from typing import Any

from soloterm.archive.dump import summary
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.systems import system_named, systems
from soloterm.rules.settings import SETTINGS
from soloterm.store import named_rows, plain_rows
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, settings, state, tables
from soloterm.store.models.fights import Party
from soloterm.store.models.foes import SavedFoe
from soloterm.store.models.identity import identity
from soloterm.views import dungeons


def read_whole(db: Db) -> dict[str, Any]:
    """The campaign's JSON summary. Refuses one with a value that play could not use."""
    try:
        whole = summary(db)
        _read_the_rest(db)
    except plain_rows.UNREADABLE:
        raise Refusal("some of its records hold values that cannot be read") from None
    return whole


def _read_the_rest(db: Db) -> None:
    for key in SETTINGS:
        if settings.setting(db, key) not in settings.allowed(db, key):
            raise Refusal(f"the setting {key} has no such value")
    for item in (*lists.listed(db, lists.Thread), *lists.listed(db, lists.Element)):
        if item.status not in ("active", "resolved", "pruned"):
            raise Refusal(f"{item.name} has no such status")
    identity(db)
    for declared in state.DECLARED.values():
        declared.get(db)
    for entry in journal.all_entries(db):
        entry.read_record()
    for own in tables.everything(db):
        own.as_table()
    _read_fight_state(db)
    for surveyed in dungeons.all_dungeons(db):
        numbers = {room.number for room in surveyed.rooms}
        named = {way.to for room in surveyed.rooms for way in room.exits}
        if {1, surveyed.dungeon.here, *surveyed.dungeon.trail, *named} - {None, *numbers}:
            raise Refusal(f"{surveyed.dungeon.name} is missing a room")


def _read_fight_state(db: Db) -> None:
    party = Party.of(db)
    units = party.fight.combatants
    sheets = [*party.heroes, *(unit.sheet for unit in units)]
    sheets += [from_json(Sheet, foe.sheet) for foe in named_rows.every(db, SavedFoe)]
    system_named(party.fight.system)
    kinds = [kind for system in systems().values() for kind in system.keeps]
    for state_kept in (party.fight.state, *(u.state for u in units), *(s.state for s in sheets)):
        state_kept.check(kinds)
