"""Putting a generator's values on a hero: on the sheet, in the pack and in the party's purse."""

import re
from collections import Counter as Tally
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from soloterm.engine import parser
from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.rules.characters import arranging
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import keys_read
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.fights.systems import system_stats
from soloterm.rules.games.generator_schema import Generator
from soloterm.rules.games.generators import Values
from soloterm.rules.names import name_key
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.story.party.commands import purse
from soloterm.story.party.commands.lookup import party_of

ABILITIES: Hook[Callable[[Sheet, str, str], None]] = Hook("commands")
"""Keeps a field that goes `to = "abilities"`. It is given the old value and the new."""


@dataclass(frozen=True)
class Origin:
    """How a hero was made, which is needed to take a value back when it is rolled again."""

    values: dict[str, str] = field(default_factory=dict)
    """All but those that are fields in the dossier."""
    chosen: list[str] = field(default_factory=list)
    """The keys whose values the player gave."""
    heir_of: str = ""
    """The uid of the hero whose place this one took."""


@dataclass(frozen=True)
class Origins:
    by_hero: dict[str, Origin] = field(default_factory=dict)


_ORIGINS = State("hero-origins", Origins, passing=True, by_key=True)


def sheet_named(play: Play, name: str) -> Sheet:
    return next(each for each in party_of(play).heroes if name_key(each.name) == name_key(name))


def uid_of(db: Db, sheet: Sheet) -> str:
    party = Party.of(db)  # saving reads the party afresh, so the sheet may be an earlier copy
    return party.stored_heroes.row_of(party.hero_named(sheet.name)).uid


def origins(db: Db) -> dict[str, Origin]:
    return (_ORIGINS.get(db) or Origins()).by_hero


def origin_of(db: Db, sheet: Sheet) -> Origin:
    return origins(db).get(uid_of(db, sheet), Origin())


def note_origin(db: Db, sheet: Sheet, origin: Origin) -> None:
    """Keep a hero's origin, and forget those of heroes who have left the party."""
    present = {uid_of(db, each) for each in Party.of(db).heroes}
    kept = {uid: each for uid, each in origins(db).items() if uid in present}
    _ORIGINS.set(db, Origins(kept | {uid_of(db, sheet): origin}))


def on_the_sheet(sheet: Sheet, generator: Generator) -> Values:
    """The generator's values that the sheet holds, as they now are."""
    held = sheet.stats | ({} if sheet.max_hp is None else {"hp": sheet.max_hp})
    fields = generator.fields.items()
    return {key: str(held[key]) for key, recipe in fields if recipe.to == "sheet" and key in held}


def items_in(value: str) -> Tally[str]:
    """The gear in a value such as `rope, iron spikes 12`."""
    found = (re.fullmatch(r"(.+?)(?: ([0-9]{1,6}))?", each.strip()) for each in value.split(","))
    return Tally({item[1]: int(item[2] or 1) for item in found if item and item[1] != "none"})


def keep(
    play: Play,
    name: str,
    generator: Generator,
    changed: Values,
    before: Mapping[str, str],
    other_keys: Mapping[str, str],
) -> Sheet:
    """Make the hero if they are new, and put each changed value in the place of the one before."""
    fields = generator.fields
    stats = {key: value for key, value in changed.items() if fields[key].to == "sheet"}
    stats = {key: value for key, value in stats.items() if value or before.get(key)}
    read = ("class", *keys_read(system_stats()))  # these come first, so a narrow pane shows them
    stats = dict(sorted(stats.items(), key=lambda pair: pair[0] not in read))
    was = next((each for each in party_of(play).heroes if each.name == name), None)
    if was and was.max_hp and stats.get("hp", "").isdecimal():  # wounds stay
        stats["hp"] = f"{int(stats['hp']) - was.max_hp:+}"
    if stats or other_keys or not was:
        parser.perform(play, Call("hero", {"name": name, **stats, **other_keys}))
    sheet = sheet_named(play, name)
    for key, value in changed.items():
        _put(play, sheet, key, fields[key].to, before.get(key, ""), value)
    party_of(play).save()
    sheet = sheet_named(play, name)
    origin = origin_of(play.db, sheet)
    apart = {key: value for key, value in changed.items() if fields[key].to != "field"}
    note_origin(play.db, sheet, replace(origin, values=origin.values | apart))
    return sheet


def _put(play: Play, sheet: Sheet, key: str, place: str, old: str, new: str) -> None:
    if place == "gear":
        sheet.gear = dict(Tally(sheet.gear) - items_in(old) + items_in(new))
    elif place == "list":
        if held := [item for item in items_in(old) if item in sheet.lists.get(key, ())]:
            arranging.drop_from_list(sheet, key, held)
        if items_in(new):
            arranging.add_to_list(sheet, key, list(items_in(new)))
    elif place in ("purse", "counter"):
        _count(play, purse.coin(play) if place == "purse" else key, int(new or 0) - int(old or 0))
    elif place == "abilities" and (old or new):
        teachers = ABILITIES.of(play.features)
        if not teachers:
            raise Refusal(
                f"The fight rules in play have no abilities, so a hero cannot have {key}."
            )
        teachers[0](sheet, old, new)


def _count(play: Play, name: str, gain: int) -> None:
    counter = named_rows.named_or_new(play.db, Counter, name)
    play.db.flush()  # a new counter is saved empty first, so that a merge sees the gain
    counter.value = max(counter.value + gain, min(counter.value, 0))
    if counter.size:
        counter.value = min(counter.value, counter.size)
