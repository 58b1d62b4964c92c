"""Rolling on tables, browsing them, and keeping a result."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from soloterm.content.table_text import to_read
from soloterm.engine.arguments import (
    Args,
    Modifier,
    Name,
    NewName,
    Option,
)
from soloterm.engine.game_rules import game_rules
from soloterm.engine.play import Play
from soloterm.engine.registry import action, finder, rereading
from soloterm.engine.reply import Item, Listing, Offer, Page, Reply, combined, shown
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.rules.records import TableRecord
from soloterm.rules.tables.decks import deck_called
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import Drawn, draw, draw_unspent, need
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store import library
from soloterm.store.models import lists
from soloterm.store.models import tables as stored
from soloterm.store.models.lists import Element
from soloterm.store.models.notes import add_note
from soloterm.store.models.state import State
from soloterm.store.search import holds_all
from soloterm.story.checks.commands import effects

_ROWS_IN_THE_BROWSER = 120
MOST_RESULTS = 20
_THE_LAST = "That was the last, so the next draw starts afresh."
_KINDS = {
    "faction": r"faction|guild|cult",
    "place": r"place|location|settlement|town|village|tavern|planet|sector|site|room",
    "item": r"item|treasure|loot|goods|weapon|trinket|gear|ship",
}
_NO_NAME = re.compile(r"(?i) \+ |^(yes|no|none|nothing|roll)\b")


def table_names(play: Play, typed: str) -> list[str]:
    """The names to complete. After one word they include full names, which start with a group."""
    grouped = play.tables.own if " " in typed.strip() else ()
    names = play.tables.addresses
    full_names = (t.full_name for t in grouped if names[t.id] == t.name)
    with_books = (t.name_with_book for t in grouped if t.book and play.tables.has_several_books)
    return list(dict.fromkeys([*names.values(), *full_names, *with_books]))


def own_names(play: Play, typed: str) -> list[str]:
    return [play.tables.addresses[table.id] for table in play.tables.own]


def own_table(play: Play, typed: str) -> Table:
    return need(play.tables, play.tables.meant(typed, play.tables.own, "table of yours").id)


def bundled_names(play: Play, typed: str) -> list[str]:
    return [play.tables.addresses[table.id] for table in play.tables.bundled]


def line_for(play: Play, command: str, table: Table) -> str:
    """The line that runs a command on exactly this table."""
    address = play.tables.addresses[table.id]
    plain = set(address).isdisjoint('":[')
    return f"/{command} {address if plain else quoted(address)}"


def described(play: Play, table: Table, most: int | None = None) -> str:
    """A table's dice, rows and credit."""
    facts = [table.dice, counted(len(table.rows), "row")]
    if table.id in play.tables.stand_ins:
        facts.append(f"your {table.name} stands in")
    elif table.id in play.tables.game_stand_ins:
        facts.append(f"this game's {play.tables.game_stand_ins[table.id]} stands in")
    elif table.ours:
        facts.append("ours")
    return "\n\n".join(
        filter(None, [" · ".join(facts), table.about, to_read(table, most), table.credit])
    )


def browser(play: Play, title: str, command: str, verb: str, bundled: bool = True) -> Reply:
    """A list of tables to search, in which Enter runs the command on one."""
    listed = [own.as_table() for own in stored.everything(play.db)]
    listed.sort(key=lambda table: table.id in play.tables.replaced)
    if bundled:
        kept = library.held(stored.OwnTable)
        listed += [kept[table.id].as_table() for table in play.tables.in_library]
    items: list[Item] = []
    of_other_games: list[Item] = []
    for table in listed + (play.tables.bundled if bundled else []):
        stood_in = table.id in play.tables.stand_ins
        replaced = stood_in or table.id in play.tables.game_stand_ins
        rolled = need(play.tables, table.id) if replaced else table
        book = table.book_name if play.tables.has_several_books else ""
        gave_way = table.id in play.tables.replaced
        standing = "yours stands in" if stood_in else "replaced" if gave_way else ""
        (of_other_games if table.id in play.tables.of_other_games else items).append(
            Item(
                table.name,
                " · ".join(filter(None, [book, table.group, standing])),
                described(play, rolled, _ROWS_IN_THE_BROWSER),
                line_for(play, command, table),
                muted=table.part or gave_way,
            )
        )
    return shown(Listing(title, items, verb, unlisted=of_other_games))


@finder
def _own_tables(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    """Find the player's tables by name. Their rows are searched in the table browser."""
    for table in play.tables.own:
        if holds_all(table.full_name, needles):
            yield Item(table.full_name, "table", then=line_for(play, "tables", table))


_OF_DETAILS = re.compile(r"(?i)\b(trouble|zone)s?\b")
"""A table that is named after a place, but gives only one of its parts or problems."""
_OF_ELEMENTS = re.compile(
    rf"(?i)\b(npc|name|person|people|character|stranger|{'|'.join(_KINDS.values())})"
)


@dataclass(frozen=True)
class LastResult:
    """The last table result, as /keep would make an element of it."""

    name: str
    note: str
    kind: str


_LAST_RESULT = State("drawn", LastResult, passing=True)


@dataclass(frozen=True)
class Spent:
    """The rows that have come up, by table id, and the cards that have, by deck."""

    drawn: dict[str, list[str]]


_SPENT = State("spent", Spent, passing=True)


class TableArgs(Args):
    name: Annotated[str, Name(choices=table_names, limit=400)] = ""
    mod: Annotated[int, Modifier(), Field(ge=-1000, le=1000)] = 0
    count: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 1
    repeats: bool | None = None
    shuffle: bool = False
    keep: Annotated[str, Option("NAME")] = ""


@rereading("name")
def _a_name(_: Play, words: str) -> str:
    """`/name` is `/table name`, and `/name 3` rolls three."""
    return f"/table name {f'count:{words}' if words.isdecimal() else words}"


@rereading("oracle")
def _an_oracle_table(play: Play, words: str) -> str | None:
    """Many books call their tables oracles, so `/oracle weather` asks no yes/no question."""
    is_a_name = words and "?" not in words and ":" not in words
    return f"/table {words}" if is_a_name and play.tables.has_one_called(words) else None


@rereading("weather")
def _the_weather(_: Play, words: str) -> str:
    return f"/table weather {words}"


def _will_roll(play: Play, args: TableArgs) -> str:
    if not args.name:
        return "Browse the tables, or type part of a name"
    if _generator_in_its_place(play, args):
        return f"Roll this game's {args.name}"
    table = play.tables.choose(args.name)
    times = f" {args.count} times" if args.count > 1 else ""
    size = counted(len(table.rows), "row")
    if pile := _pile(table, args):
        size = f"no repeats, {len(_spent(play).get(pile, ()))} drawn so far"
    further = game_rules(play).further_dice(table)
    size = f"keep it as {args.keep}" if args.keep else size
    return f"Roll {table.full_name}{times} · {_how(table, args.mod)}{further} · {size}"


RollFields = Callable[[], dict[str, str]]
IN_ITS_PLACE: Hook[Callable[[Play, str], RollFields | None]] = Hook("commands")
"""For a word such as `npc`, what rolls a book's own thing, whose fields include a `name`."""


def _generator_in_its_place(play: Play, args: TableArgs) -> RollFields | None:
    """What a book rolls for a word such as `npc`, unless the player has a table for it."""
    name = args.name.lower()
    generator = next(filter(None, (f(play, name) for f in IN_ITS_PLACE.of(play.features))), None)
    if generator is None:
        return None
    is_own = any(each.name.lower() == name and not each.book for each in play.tables.own)
    if is_own or f"soloterm/{name}" in play.tables.stand_ins:
        return None
    if args.mod or args.shuffle or args.repeats is not None:
        raise Refusal(f"This game's {name} is several tables, so it takes only count: and keep:.")
    return generator


def _roll_in_its_place(play: Play, args: TableArgs, roll: RollFields) -> Reply:
    is_npc, rolled = args.name.lower() == "npc", roll()
    name = args.keep or rolled["name"]
    about = " · ".join(f"{key}: {text}" for key, text in rolled.items() if key != "name")
    answer = Answer(" — ".join(filter(None, [name, about])))
    reply = play.consult("table", "NPC" if is_npc else args.name.title(), "", answer)
    last = LastResult(name or "Unnamed", about, _kind_called(args.name))
    _LAST_RESULT.set(play.db, last)
    reply.offers = [Offer(f"/table {args.name}", "roll again")]
    if args.keep:
        return replace(reply, text=f"{reply.text}\n{_keep(play, name, last).text}", pane="lists")
    reply.offers.insert(0, Offer("/keep", f"keep {shorten(last.name, 30)}"))
    return reply


def _pile(table: Table, args: TableArgs) -> str:
    """The key under which this draw is remembered, if it is. Tables of one deck share a key."""
    if deck_called(table.dice):
        if args.mod:
            raise Refusal(f"{table.name} is drawn by cards, so it takes no mod:.")
        return "" if args.repeats else table.dice
    repeats = not table.no_repeats if args.repeats is None else args.repeats
    return "" if repeats else table.id


def _spent(play: Play) -> dict[str, list[str]]:
    spent = _SPENT.get(play.db)
    return spent.drawn if spent else {}


def _drawn(play: Play, table: Table, args: TableArgs) -> Drawn:
    if not (pile := _pile(table, args)):
        return draw(play.tables, table.id, play.dice, args.mod)
    piles = _spent(play)
    spent = set(piles.pop(pile, ()))
    drawn = draw_unspent(play.tables, table.id, play.dice, args.mod, spent)
    piles |= {pile: sorted(spent)} if spent else {}
    _SPENT.set(play.db, Spent(piles) if piles else None)
    return drawn if spent else replace(drawn, note=f"{drawn.note}\n{_THE_LAST}".strip())


def _how(table: Table, mod: int) -> str:
    return f"{table.dice}{mod:+}" if mod else table.dice


@action(
    "table",
    also="t random name",
    search="oracle",
    example="/table npc",
    rolls=True,
    preview=_will_roll,
    for_games=True,
)
def table(play: Play, args: TableArgs) -> Reply:
    """Roll on a table: yours, a bundled one, or a generator such as NPC, Place or Weather.

    The first letters of any words in its name or its group are enough. If you type real dice, they
    are used for this table first, and then for any tables and dice in its result. `repeats:no`
    leaves out what has come up, until the table is spent or you add `shuffle:yes`. A table that is
    drawn by cards always works that way. `keep:NAME` keeps the result as an element.
    """
    if not args.name:
        return browser(play, "Tables", "table", "roll")
    if generator := _generator_in_its_place(play, args):
        rolls = [_roll_in_its_place(play, args, generator) for _ in range(args.count)]
        return combined(rolls, args.name)
    chosen = play.tables.choose(args.name)
    rules = game_rules(play)
    if args.model_fields_set == {"name"} and (instead := rules.roll_instead_of(chosen)):
        return instead
    if args.shuffle:
        shuffled = chosen.id, chosen.dice
        left = {pile: rows for pile, rows in _spent(play).items() if pile not in shuffled}
        _SPENT.set(play.db, Spent(left) if left else None)
    replies, how, deck = [], _how(chosen, args.mod), deck_called(chosen.dice)
    waited = effects.waiting(play)
    for _ in range(args.count):
        drawn = rules.after_table_roll(chosen, _drawn(play, chosen, args))
        if args.keep and chosen.group == "Generators" and " — " in drawn.text:
            drawn = replace(drawn, text=f"{args.keep} — {drawn.text.partition(' — ')[2]}")
        note = "\n".join(
            filter(None, [deck.cards[drawn.total - 1].name if deck else "", drawn.note])
        )
        total = None if deck else drawn.total
        answer = Answer(drawn.text or "—", (drawn.id,) if drawn.id else (), total, note)
        title = _title(play, chosen)
        replies.append(play.consult("table", title, how, answer, drawn.own_dice, TableRecord(how)))
        effects.offer_effects_of_row(play, chosen.id, drawn.id)
    reply = replace(replies[-1], text="\n".join(each.text for each in replies))
    reply.outcomes = tuple(outcome for each in replies for outcome in each.outcomes)
    again = f" mod:{args.mod}" if args.mod else ""
    if args.repeats is not None:
        again += " repeats:yes" if args.repeats else " repeats:no"
    reply.offers = [Offer(line_for(play, "table", chosen) + again, "roll again")]
    play.offers += effects.offers_of_effects(play) if waited != effects.waiting(play) else []
    if drawn.gap:
        return reply
    name, rest = _name_and_rest(drawn.text)
    note = "\n".join(filter(None, [rest, drawn.note.removesuffix(_THE_LAST).strip()]))
    _LAST_RESULT.set(play.db, LastResult(name, note, _kind_of(chosen)))
    if args.keep:
        kept = _keep(play, args.keep, LastResult(name, note, _kind_of(chosen)))
        return replace(reply, text=f"{reply.text}\n{kept.text}", pane=kept.pane)
    if _is_worth_keeping(name, chosen):
        reply.offers.insert(0, Offer("/keep", f"keep {shorten(name, 30)}"))
    return reply


def _is_worth_keeping(name: str, source: Table) -> bool:
    """Whether a result reads as a proper name, or comes from a table of people or things."""
    if not name[0].isalpha() or _NO_NAME.search(name) or _OF_DETAILS.search(source.full_name):
        return False
    words = name.split()
    is_proper = len(words) > 1 and words[-1][0].isupper()
    return is_proper or bool(_OF_ELEMENTS.search(source.name))


def _title(play: Play, table: Table) -> str:
    """The table's title in the journal. A player's table also shows its two nearest groups."""
    is_own = any(own.id == table.id for own in play.tables.own)
    groups = table.group.split(" › ")[not table.has_a_lasting_id :] if is_own else []
    return " › ".join(filter(None, [*groups[-2:], table.name]))


def _name_and_rest(text: str) -> tuple[str, str]:
    """Split a result into a name, from its opening words, and the remaining text."""
    name, _, rest = " ".join(text.split()).partition(" — ")
    lead, _, after = name.partition(": ")
    if len(name) <= 60 and after.istitle() and len(lead.split()) > 1:  # A stranger: Ibbet Fallow
        return after.rstrip("."), " ".join([f"{lead}.", rest[:1].upper() + rest[1:]]).strip()
    if len(name) <= 60:
        return name.rstrip(".") or "Unnamed", rest[:1].upper() + rest[1:]
    clause = re.split(r"[.,:;] ", name)[0]
    return (clause if len(clause) <= 60 else clause[:60].rsplit(" ", 1)[0] + "…"), text


def _kind_called(name: str) -> str:
    fitting = (kind for kind, signs in _KINDS.items() if re.search(rf"(?i)(?:{signs})s?\b", name))
    return next(fitting, "npc")


def _kind_of(source: Table) -> str:
    return source.kind or _kind_called(source.full_name)


class TablesArgs(Args):
    name: Annotated[str, Name(choices=table_names, limit=400)] = ""


@action("tables", example="/tables", writes=False, prefer="/table")
def tables(play: Play, args: TablesArgs) -> Reply:
    """Browse and search every table, or show the rows of one."""
    if not args.name:
        return browser(play, "Tables", "table", "roll")
    chosen = play.tables.choose(args.name)
    reply = shown(Page(chosen.full_name, described(play, chosen)))
    reply.offers = [
        Offer(line_for(play, "table", chosen), "roll it"),
        Offer(line_for(play, "edittable", chosen), "edit it"),
    ]
    return reply


class KeepArgs(Args):
    name: Annotated[str, NewName()] = ""
    kind: Literal["npc", "item", "faction", "place"] | None = None


def _nothing_drawn(play: Play) -> str | None:
    return None if _LAST_RESULT.get(play.db) else "Roll on a table first, such as /table npc."


def _will_keep(play: Play, args: KeepArgs) -> str:
    drawn = _LAST_RESULT.get(play.db)
    assert drawn is not None
    return f"Keep {args.name or drawn.name} as an element · {args.kind or drawn.kind}"


@action("keep", example="/keep", unavailable=_nothing_drawn, preview=_will_keep, for_games=True)
def keep(play: Play, args: KeepArgs) -> Reply:
    """Keep the last table result as an element, under its own name or the one you give."""
    drawn = _LAST_RESULT.get(play.db)
    assert drawn is not None
    return _keep(play, args.name, drawn, args.kind)


def _keep(play: Play, typed: str, drawn: LastResult, kind: str | None = None) -> Reply:
    name, note = unmarked(typed) or drawn.name, drawn.note
    if name != drawn.name and not note.startswith(drawn.name.rstrip("…")):
        note = f"{drawn.name}. {note}".strip()
    known = lists.named(play.db, Element, name)
    if known and not typed:
        raise Refusal(f"{name} is already an element. Give this one another name: /keep NAME")
    element = play.bring_in(Element, name)
    element.kind = kind or (known.kind if known else drawn.kind)
    add_note(play.db, element, note)
    _LAST_RESULT.set(play.db, None)
    return Reply(f"Kept: {element.name} · {element.kind}", pane="lists")
