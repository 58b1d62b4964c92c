"""Starting a campaign: `/hero Kira 3 2 2 1 1`, and the offers that lead to the first scene."""

import re
from collections.abc import Sequence

from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import instead_of, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.commands.move_reading import line_for
from soloterm.features.ironsworn.commands.truths import left_open, quest_starters
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules.cards import free_command_vehicles, starting_cards_left
from soloterm.features.ironsworn.rules.truths import world_truths
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw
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
            raise Refusal(f"The dice gave {name}, who is a hero already. Enter rolls again.")
    words = {"name": name, **spread, **(args.model_extra or {})}
    reply = party.hero(play, HeroArgs.model_validate(words))
    if remark := _remark(spread):
        reply.text += f"\nNote: {remark}."
    return reply


_SWEARING = "swear an iron vow"
_LINES_OF_BACKGROUND = 3
"""How many lines of story and questions still count as preparation, before play has begun."""

Step = list[Offer] | None
"""A step's offers. The list is empty once it is done, and None while it cannot be taken."""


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


def _truths(play: Play) -> Step:
    truths = world_truths(in_use(play.db))
    if not truths:
        return None
    left = len(left_open(play, truths))
    hint = "The world, then a hero and a vow. Tab skips ahead.  /help ironsworn"
    return [Offer("/truths", f"choose the truths ({left} left)", hint)] if left else []


def _hero(play: Play, hero: Sheet | None) -> Step:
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


def _assets(play: Play, hero: Sheet | None) -> Step:
    books = in_use(play.db)
    if hero is None or not books.assets:
        return None
    if left := starting_cards_left(books, hero):
        hint = "A hero starts with three assets. Type to search; Enter takes one."
        return [Offer("/asset", f"choose assets ({left} left)", hint)]
    return [
        Offer(f"/asset {quoted(name)}", f"take the {name}, which comes as well")
        for name in dict.fromkeys(ship.name for ship in free_command_vehicles(books, hero))
    ]


def _vow(play: Play, has_vow: bool) -> Step:
    if has_vow:
        return []
    hint = "Say what you swear to do:  /vow find the lost convoy rank:dangerous"
    starters = Offer("/truths starters", "a first vow, from the quest starters", hint)
    own = Offer("/vow ", "write a first vow", hint)
    return [starters, own] if quest_starters(play) else [own]


def _oath(play: Play, hero: Sheet | None, has_vow: bool, entries: Sequence[Entry]) -> Step:
    if not (hero and has_vow and "heart" in hero.stats):
        return None
    if any(map(_is_the_oath, entries)):
        return []
    moves = [move for move in in_use(play.db).moves.values() if move.name.casefold() == _SWEARING]
    line = line_for(play, moves[0]) if moves else f"/make {_SWEARING} heart"
    return [Offer(line, "Swear an Iron Vow", "The oath is your first move.")]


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
    hero = next(iter(Party.of(play.db).heroes), None)
    has_vow = any(track.kind == "vow" for track in tracks.open_tracks(play.db))
    steps = [
        _truths(play),
        _hero(play, hero),
        _assets(play, hero),
        _vow(play, has_vow),
        _oath(play, hero, has_vow, entries),
    ]
    reached = max((place for place, step in enumerate(steps) if step == []), default=0)
    if has_vow:
        hint = "Name where the story starts:  /scene A signal in the dark"
        steps.append([Offer("/scene ", "open a scene", hint)])
    return [offer for step in [*steps[reached:], *steps[:reached]] for offer in step or ()]
