"""Starting a campaign: `/hero Kira 3 2 2 1 1`, and the offers that lead to the first scene."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, instead_of, offering
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.engine.voyages import chart_here
from soloterm.features.ironsworn.commands import launch, plays_ironsworn
from soloterm.features.ironsworn.commands.launch import LaunchArgs
from soloterm.features.ironsworn.commands.move_reading import line_for
from soloterm.features.ironsworn.commands.truths import left_open, quest_starters
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules.cards import (
    STARTING_ASSETS,
    free_command_vehicles,
    starting_cards_left,
)
from soloterm.features.ironsworn.rules.truths import world_truths
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry, Part
from soloterm.story.party.commands import party
from soloterm.story.party.commands.lookup import heroes_spelt_out, party_of
from soloterm.story.party.commands.party import HeroArgs

ROLLED_NAME = "?"
_SPREADS = ("3 2 2 1 1", "4 3 3 2 2", "3 2 1 1 0")
"""The usual spread of stats, then the easier and the harder one that the rulebook allows."""
_ENDS_IN_DIGITS = re.compile(r"(?:(?:^|[ ,]+)\d)+,?$|(?:^| )[0-4]{5}$")
_NAME_TABLES = (
    (
        "oracle_rollable:{}/character/name/given_name",
        "oracle_rollable:{}/character/name/family_name",
    ),
    ("{}/oracles/characters/name/given", "{}/oracles/characters/name/family_name"),
    ("oracle_rollable:{}/name/ironlander",),
    ("oracle_rollable:{}/name/ironlander/a",),
    ("{}/oracles/name/ironlander/a",),
)
"""The tables that make a whole name, as each book and version of the schema calls them."""


def name_tables(db: Db, tables: Tables) -> list[str]:
    """The ids of the tables for a hero's name. An expansion's come before its ruleset's."""
    for book in reversed(in_use(db).books):
        for patterns in _NAME_TABLES:
            ids = [pattern.format(book.id) for pattern in patterns]
            if all(map(tables.get, ids)):
                return ids
    return []


def _name_and_spread(play: Play, args: HeroArgs) -> tuple[str, dict[str, str]]:
    """Split off the five stats, unless a hero has that whole name or the line has `edge:` keys."""
    found, stats = _ENDS_IN_DIGITS.search(args.name), in_use(play.db).stats
    if not found or heroes_spelt_out(party_of(play), args.name):
        return args.name, {}
    name, digits = args.name[: found.start()], re.findall(r"\d", found[0])
    if keyed := [stat for stat in stats if stat in args.stats]:
        if len(digits) == 1:
            return args.name, {}
        raise Refusal(f"Give the stats in a row or by key, as in {keyed[0]}:2, but not both.")
    spread = dict(zip(stats, digits, strict=False))
    if not name:
        raise Refusal(f"Put a name before the stats, or {ROLLED_NAME} to roll one.")
    if len(digits) > len(stats):
        count = "five" if len(stats) == 5 else len(stats)
        raise Refusal(
            f"That is {len(digits)} numbers, and there are {count} stats: {', '.join(stats)}."
        )
    if len(digits) < len(stats):
        raise Refusal(f"{_spelt(spread)} · still to give: {', '.join(stats[len(digits) :])}")
    return name, spread


def _spelt(spread: dict[str, str]) -> str:
    return " · ".join(f"{stat} {value}" for stat, value in spread.items())


def _remark(spread: dict[str, str]) -> str:
    is_usual = " ".join(sorted(spread.values(), reverse=True)) in _SPREADS
    return "" if is_usual or len(spread) != 5 else f"the usual spread is {_SPREADS[0]}"


def _need_name_tables(play: Play) -> list[str]:
    tables = name_tables(play.db, play.tables)
    if not tables:
        raise Refusal("No book in this campaign has a table of names. Type one in place of the ?")
    return tables


def _preview(play: Play, args: HeroArgs) -> str:
    name, spread = _name_and_spread(play, args)
    is_known = bool(heroes_spelt_out(party_of(play), name))
    if name == ROLLED_NAME:
        _need_name_tables(play)
        name = "a rolled name"
    lead = f"{'Change' if is_known else 'New hero'}: {name}"
    if spread:
        return " · ".join(filter(None, [lead, _spelt(spread), _remark(spread)]))
    if args.model_extra:
        return party.preview_hero(play, args)
    return f"{lead} · share {_SPREADS[0]} among {' '.join(in_use(play.db).stats)}"


@instead_of("hero", when=plays_ironsworn, preview=_preview)
def _make_hero(play: Play, args: HeroArgs) -> Reply:
    """Then edge, heart, iron, shadow and wits, as in Kira 3 2 2 1 1."""
    name, spread = _name_and_spread(play, args)
    if name == ROLLED_NAME:
        name = " ".join(draw(play.tables, t, play.dice).text for t in _need_name_tables(play))
        if heroes_spelt_out(party_of(play), name):
            raise Refusal(
                f"The name rolled was {name}, and a hero already has it. Press Enter to roll again."
            )
    words = {"name": name, **spread, **(args.model_extra or {})}
    reply = party.hero(play, HeroArgs.model_validate(words))
    if remark := _remark(spread):
        reply.text += f"\nNote: {remark}."
    return reply


_SWEARING = "swear an iron vow"
_LINES_OF_BACKGROUND = 3
"""How many lines of story and questions still count as preparation, before play has begun."""

Offers = list[Offer] | None
"""A step's offers. The list is empty once it is done, and None while it cannot be taken."""


@dataclass(frozen=True)
class Step:
    """`by_the_way` marks a step that can get done without the player having come that far."""

    title: str
    offers: Offers
    by_the_way: bool = False


def _is_the_oath(entry: Entry) -> bool:
    record = entry.read_record()
    return isinstance(record, MoveRecord) and record.name.casefold() == _SWEARING


def _is_under_way(entries: Sequence[Entry]) -> bool:
    """Whether the first scene has a Goal or a Next, a move beyond the oath, or some story."""
    story = [entry for entry in entries if entry.kind in ("text", *journal.QUESTIONS)]
    return (
        any(entry.field in (Part.GOAL, Part.NEXT) for entry in entries)
        or any(isinstance(e.read_record(), MoveRecord) and not _is_the_oath(e) for e in entries)
        or sum(entry.field != Part.FIXED for entry in story) > _LINES_OF_BACKGROUND
    )


def _truths(play: Play) -> Offers:
    truths = world_truths(in_use(play.db))
    if not truths:
        return None
    left = len(left_open(play, truths))
    hint = "The world, then a hero and a vow. Tab skips ahead. /launch lists all."
    return [Offer("/truths", f"choose the truths ({left} left)", hint)] if left else []


def _hero(play: Play, hero: Sheet | None) -> Offers:
    stats = in_use(play.db).stats
    hint = f"A name, then {', '.join(stats)}:  /hero Kira 3 2 2 1 1"
    if hero is None:
        rolled = Offer(f"/hero {ROLLED_NAME} ", "one with a rolled name", hint)
        return [
            Offer("/hero ", "make a hero", hint),
            *([rolled] if name_tables(play.db, play.tables) else []),
        ]
    if any(stat in hero.stats for stat in stats):
        return []
    return [Offer(f"/hero {hero.name} ", f"give {hero.name} stats", hint)]


def _assets(play: Play, hero: Sheet | None) -> Offers:
    books = in_use(play.db)
    if hero is None or not books.assets:
        return None
    if left := starting_cards_left(books, hero):
        hint = "A hero starts with three assets. Type to search; Enter takes one."
        any_cards = Offer("/asset", f"choose assets ({left} left)", hint)
        if left == STARTING_ASSETS and "background" in launch.plan(play).tables:
            hint = "A background gives two of your three assets. Type to search; Enter takes one."
            return [Offer("/launch background", "choose a background", hint), any_cards]
        return [any_cards]
    if launch.plan(play).vehicles:
        return []
    return [
        Offer(f"/asset {quoted(name)}", f"take the {name}, which comes as well")
        for name in dict.fromkeys(ship.name for ship in free_command_vehicles(books, hero))
    ]


def _vow(play: Play, has_vow: bool) -> Offers:
    if has_vow:
        return []
    hint = "Say what you swear to do:  /vow find the lost convoy rank:dangerous"
    if incident := launch.so_far(play).incident:
        sworn = Offer(
            f"/vow {quoted(incident)}",
            f"vow: {shorten(incident, 40)}",
            "You then choose its rank. Troublesome or dangerous suits a first vow.",
        )
        return [sworn, Offer("/vow ", "a vow in your own words", hint)]
    starters = Offer("/truths starters", "a first vow, from the quest starters", hint)
    own = Offer("/vow ", "write a first vow", hint)
    return [starters, own] if quest_starters(play) else [own]


def _oath(play: Play, hero: Sheet | None, has_vow: bool, entries: Sequence[Entry]) -> Offers:
    if not (hero and has_vow and "heart" in hero.stats):
        return None
    if any(map(_is_the_oath, entries)):
        return []
    moves = [move for move in in_use(play.db).moves.values() if move.name.casefold() == _SWEARING]
    line = line_for(play, moves[0]) if moves else f"/make {_SWEARING} heart"
    return [Offer(line, "Swear an Iron Vow", "The oath is your first move.")]


def _unless(is_done: object, line: str, label: str, hint: str) -> list[Offer]:
    return [] if is_done else [Offer(line, label, hint)]


def _of_the_book(play: Play, step: str, hero: Sheet | None, has_vow: bool) -> Step | None:
    """One of the steps that only some books have."""
    line, home = f"/launch {step}", launch.home(play)
    is_done: object
    match step:
        case "backstory":
            hint = "What set you on this path? Roll it, choose it or write it."
            is_done = hero and launch.has_a_backstory(play, hero)
            offers = _unless(is_done, line, "give your hero a backstory", hint)
            return Step("A backstory", offers if hero else None, by_the_way=True)
        case "vow":
            hint = "An epic vow from your past, which needs no move:  Avenge my crew"
            offers = _unless(
                launch.background_vow(play), f"{line} ", "write a background vow", hint
            )
            return Step("A background vow", offers)
        case "starship" | "ship":
            hint = f"This rolls its name and its past. To name it yourself:  {line} NAME"
            offers = _unless(launch.ship(play), line, f"board your {step}", hint)
            return Step(f"Your {step}", offers if hero else None)
        case "sector" | "seas":
            what = "a sector" if step == "sector" else "your first seas"
            hint = "Choose a region. Its settlements and the ways between them are rolled."
            offers = _unless(chart_here(play.db), "/sector", f"chart {what}", hint)
            return Step(what.capitalize(), offers)
        case "settlement":
            place = None if home else launch.likely_home(play)
            label = f"look closer at {place.name}" if place else "roll the settlement you start in"
            hint = f"The story starts here. For another place:  {line} NAME"
            return Step("A first settlement", _unless(home, line, label, hint))
        case "connection":
            hint = f"Someone you know here. To name them:  {line} NAME"
            offers = _unless(tracks.has_a_connection(play.db), line, "meet a connection", hint)
            return Step("A local connection", offers)
        case "bond":
            hint = f"You start with up to three bonds, with people or places:  {line} NAME"
            line, whom = (f"{line} {home.name}", home.name) if home else (line, "someone new")
            is_done = hero and launch.bonds_marked(play, hero)
            offers = _unless(is_done, line, f"mark a bond with {whom}", hint)
            return Step("Background bonds", offers if hero else None)
        case "incident":
            hint = "The problem that starts the story, and becomes your first vow."
            is_done = has_vow or launch.so_far(play).incident
            offers = _unless(is_done, line, "find the inciting incident", hint)
            return Step("The inciting incident", offers)
    return None


def _steps(play: Play, entries: Sequence[Entry]) -> Iterator[Step]:
    hero, has_vow = next(iter(Party.of(play.db).heroes), None), launch.has_a_first_vow(play)
    yield Step("The truths", _truths(play))
    yield Step("A hero", _hero(play, hero))
    yield Step("Three assets", _assets(play, hero))
    own = (_of_the_book(play, step, hero, has_vow) for step in launch.plan(play).steps)
    yield from filter(None, own)
    yield Step("A first vow", _vow(play, has_vow))
    yield Step("Swear an Iron Vow", _oath(play, hero, has_vow, entries))


@offering(Rank.BEGINNING)
def _first_evening(play: Play) -> list[Offer]:
    """The steps after the furthest one done come first, and any that were skipped follow."""
    if not plays_ironsworn(play):
        return []
    scene = journal.last_scene(play.db)
    if scene and (scene.number > 1 or scene.ended):
        return []
    entries = journal.entries_of(play.db, 1)
    if _is_under_way(entries):
        return []
    steps = list(_steps(play, entries))
    done = (at for at, step in enumerate(steps) if step.offers == [] and not step.by_the_way)
    reached = max(done, default=0)
    if launch.has_a_first_vow(play):
        hint = "Name where the story starts:  /scene A signal in the dark"
        steps.append(Step("", [Offer("/scene ", "open a scene", hint)]))
    return [offer for step in [*steps[reached:], *steps[:reached]] for offer in step.offers or ()]


def _checklist(play: Play) -> Listing:
    steps, items = list(_steps(play, journal.entries_of(play.db, 1))), []
    for step in steps:
        if step.offers:
            first = step.offers[0]
            items.append(Item(f"○ {step.title}", "", first.hint, first.line))
        elif step.offers is None:
            items.append(
                Item(f"○ {step.title}", "waits", "It needs a book, or an earlier step.", muted=True)
            )
        else:
            items.append(Item(f"● {step.title}", muted=True))
    left = [at for at, step in enumerate(steps) if step.offers != []]
    title = f"The launch · {len(steps) - len(left)} of {len(steps)} steps done"
    return Listing(title, items, "take this step", left[0] if left else 0)


def _not_ironsworn(play: Play) -> str | None:
    return None if plays_ironsworn(play) else "The launch is Ironsworn's. Here, use /begin."


def _will_launch(play: Play, args: LaunchArgs) -> str:
    if not args.step:
        return "List the steps that start a campaign"
    doing, args = launch.asked_for(play, args)
    what = doing.preview.partition(" · ")[0]
    return f"{what} · {'by the dice' if args.rolls else args.text}" if args.text else doing.preview


@action(
    "launch",
    search="setup starship backstory connection incident",
    example="/launch",
    rolls=True,
    unavailable=_not_ironsworn,
    preview=_will_launch,
)
def launch_(play: Play, args: LaunchArgs) -> Reply:
    """List the steps that start an Ironsworn campaign, or take one of them.

    The steps depend on the book. Starforged has background, backstory, vow, starship, settlement,
    connection and incident, and Classic has vow, settlement, bond and incident. After a step, give
    roll, a name or your own words, as in /launch starship Petrel.
    """
    if not args.step:
        if args.model_fields_set:
            raise Refusal("Name a step first. /launch alone lists them.")
        return shown(_checklist(play))
    doing, args = launch.asked_for(play, args)
    return doing.run(play, args)
