"""Listing the changes to heroes and counters, and what /find sees of the party and the fight."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Annotated

from soloterm.engine import meters
from soloterm.engine.arguments import Args, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder
from soloterm.engine.reply import Item, Jump, Listing, Reply, shown
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json
from soloterm.rules.macros import as_typed
from soloterm.rules.names import choose, quoted
from soloterm.rules.text import fold, unmarked
from soloterm.store import named_rows
from soloterm.store.models import changes
from soloterm.store.models.changes import ChangeLine
from soloterm.store.models.foes import SavedFoe
from soloterm.store.models.macros import Macro
from soloterm.store.search import MOST_FOUND, holds_all, roughly
from soloterm.story.party.commands import lookup
from soloterm.story.party.views import party
from soloterm.story.party.views.changes import newest_changes

_MOST_CHANGES = 200
"""The most rows that /changes lists. Typing in the list finds the older ones."""
_MOST_SEARCHED = 5_000


def _names(play: Play, _: str) -> list[str]:
    counters = [meter.name for meter in meters.every(play) if not meter.owner]
    return list(
        dict.fromkeys([*lookup.hero_names(play, ""), *counters, *changes.subjects(play.db)])
    )


class ChangesArgs(Args):
    name: Annotated[str, Name(choices=_names)] = ""


def _changes_holding(play: Play, needles: Sequence[str]) -> Iterator[int]:
    """The id of each change whose subject or reason holds every needle, newest first."""
    words = ChangeLine.subject + " " + ChangeLine.aspect + " " + ChangeLine.reason
    found = sorted(roughly(play.db, ChangeLine.id, words, needles), reverse=True)
    return (number for number, text in found if holds_all(text, needles))


def _rows_of_changes(name: str, play: Play, typed: str) -> list[Item]:
    needles = fold(typed).split()
    ids = list(islice(_changes_holding(play, needles), _MOST_SEARCHED)) if needles else None
    return [
        Item(change.line, f"scene {change.scene}", then=Jump(change.scene, change.after))
        for change in newest_changes(play.db, name, ids, _MOST_CHANGES)
    ]


@action("changes", example="/changes", writes=False)
def list_changes(play: Play, args: ChangesArgs) -> Reply:
    """List the changes to heroes, counters, clocks and tracks, or to one of them, newest first.

    To make a change, type it as a line of its own, with any reason after it: torches -1, gold +40
    the idol, Pip -1d6 the fall, Pip.xp +50, all.xp +50. A line that ends with a full stop is story,
    and changes nothing.
    """
    name = args.name and choose(
        unmarked(args.name), _names(play, ""), str, "hero, counter or clock"
    )
    title = f"Changes to {name}" if name else "Changes"
    if not (items := _rows_of_changes(name, play, "")):
        return Reply(f"{title}: none yet.")
    if len(items) == _MOST_CHANGES:
        title += f" · the newest {_MOST_CHANGES}; a search looks through them all"
        return shown(Listing(title, items, "go there", search=partial(_rows_of_changes, name)))
    return shown(Listing(title, items, "go there"))


def _sheet(figure: party.Figure, needles: Sequence[str], note: str, then: str) -> Iterator[Item]:
    stats = (f"{key.replace('_', ' ')} {value}" for key, value in figure.spelt.items())
    listed = (f"{name}: {item}" for name, items in figure.lists.items() for item in items)
    parts = [*stats, *listed, *figure.gear, *figure.techniques, *figure.marks]
    # A hero's name alone finds their dossier.
    if holds_all(" ".join([figure.name, *parts]), needles) and not (
        note == "sheet" and holds_all(figure.name, needles)
    ):
        fitting = [part for part in parts if any(holds_all(part, [each]) for each in needles)]
        yield Item(" — ".join(filter(None, [figure.name, ", ".join(fitting)])), note, then=then)


@finder
def _sheets(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for hero in party.heroes(play.db):
        yield from _sheet(hero, needles, "sheet", f"/sheet {quoted(hero.name)}")
    fight = party.tracker(play.db)
    for foe in (unit for unit in fight.combatants if not unit.hero):
        yield from _sheet(foe, needles, "foe", f"/sheet {quoted(foe.name)}")
    for saved in named_rows.every(play.db, SavedFoe):
        figure = party.figure(from_json(Sheet, saved.sheet))
        yield from _sheet(figure, needles, "saved foe", "/bestiary")
    yield from (
        Item(line, "this fight", then="/log") for line in fight.log if holds_all(line, needles)
    )


@finder
def _counters_and_macros(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for counter in party.counters(play.db):
        if holds_all(counter.name, needles):
            yield Item(str(counter), "clock" if counter.size else "counter", then="/sheet")
    for macro in named_rows.every(play.db, Macro):
        if holds_all(f"{macro.name} {as_typed(macro.line)}", needles):
            yield Item(
                f"/{macro.name} — {as_typed(macro.line)}", "macro", then=f"/run {macro.name} "
            )


@finder
def _changes(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    """Find changes by their subject or their reason, newest first."""
    ids = list(islice(_changes_holding(play, needles), MOST_FOUND))
    for change in newest_changes(play.db, ids=ids):
        yield Item(
            change.line, f"scene {change.scene} · change", then=Jump(change.scene, change.after)
        )
