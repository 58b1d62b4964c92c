"""Browsing, choosing and rolling the world's truths, which become facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from soloterm.engine.arguments import Args, Option, Text, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Item, Listing, Reply, shown
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.records import TruthRecord
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.schema import Truth
from soloterm.features.ironsworn.rules.truths import (
    gist,
    roll_option,
    roll_subtables,
    subtable_rows,
    truths_of,
    whole_text,
    world_books,
    world_truths,
)
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part


class Chosen(NamedTuple):
    entry: Entry
    option: int | None


def chosen_truths(play: Play) -> dict[str, Chosen]:
    """The facts that are not struck out, by the id of the truth that each settles."""
    records = ((entry, entry.read_record()) for entry in journal.of_kind(play.db, "truth"))
    return {r.id: Chosen(entry, r.option) for entry, r in records if isinstance(r, TruthRecord)}


def left_open(play: Play, truths: Sequence[Truth]) -> list[Truth]:
    chosen = chosen_truths(play)
    return [truth for truth in truths if truth.id not in chosen]


def _line(book: str, *words: str) -> str:
    return " ".join(filter(None, ["/truths", f"book:{book}" if book else "", *words]))


def _truth_listing(play: Play, truths: Sequence[Truth], book: str) -> Listing:
    """Every truth with what is chosen, starting at the first that is open."""
    chosen, left, books = chosen_truths(play), left_open(play, truths), in_use(play.db)
    items = []
    for truth in truths:
        if truth.id in chosen:
            entry = chosen[truth.id].entry
            note = unmarked(entry.text).removeprefix(f"{truth.name}: ")
            detail = f"# {truth.name}\n{note}\n\n{entry.detail}"
        else:
            options = (f"{n}  {gist(option)}" for n, option in enumerate(truth.options, 1))
            note, detail = "open", f"# {truth.name}\n" + "\n\n".join(options)
        items.append(Item(truth.name, note, detail, _line(book, quoted(truth.name))))
    if left:
        items.append(_roll_the_rest(left, book))
    for other in books.books:
        if other not in world_books(books) and other.id != book and truths_of(books, other):
            detail = f"The truths of {other.source.title}, which this world can borrow."
            items.append(Item(f"{other.source.title}…", "", detail, _line(other.id), muted=True))
    title = f"Truths · {len(truths) - len(left)} of {len(truths)} chosen"
    return Listing(title, items, "open", truths.index(left[0]) if left else 0)


def _roll_the_rest(left: Sequence[Truth], book: str) -> Item:
    detail = f"Let the dice settle: {', '.join(truth.name for truth in left)}."
    return Item(f"Roll all that are left ({len(left)})", "", detail, _line(book, "roll"))


def _option_listing(play: Play, truth: Truth, truths: Sequence[Truth], book: str) -> Listing:
    """One truth's options in full. Taking one goes on to the next truth that is open."""
    chosen, left = chosen_truths(play).get(truth.id), left_open(play, truths)
    name, items = quoted(truth.name), []
    for number, option in enumerate(truth.options, 1):
        subtables = [
            "\n".join(["(rolled as you choose)", *(f"• {row}" for row in rows)])
            for rows in subtable_rows(option, play.tables)
        ]
        yours = truth.your_character and f"Your character: {without_markup(truth.your_character)}"
        detail = filter(None, [whole_text(option, subtables), yours, truth.source.credit])
        line = _line(book, name, str(number), "next:yes")
        items.append(Item(f"{number} {gist(option)}", "", "\n\n".join(detail), line))
    items += [
        Item("Roll this one", "", f"Roll {truth.dice}.", _line(book, name, "roll next:yes")),
        Item("Write your own", "", "Say it in a line.", _line(book, "next:yes", name) + " "),
    ]
    if following := _next_open(play, truth, truths):
        skip = _line(book, quoted(following.name))
        items.append(Item("Skip this one", "", f"Go on to {following.name}.", skip))
    if left:
        items.append(_roll_the_rest(left, book))
    title = f"{truth.name} · truth {truths.index(truth) + 1} of {len(truths)}"
    return Listing(title, items, "take", (chosen.option or 0) if chosen else 0)


def _next_open(play: Play, truth: Truth, truths: Sequence[Truth]) -> Truth | None:
    """The first undecided truth after this one. It never goes back to one that was skipped."""
    return next(iter(left_open(play, truths[truths.index(truth) + 1 :])), None)


def quest_starters(play: Play) -> list[Item]:
    """List the quest starters of the chosen options. Enter on one begins a vow."""
    truths, items = in_use(play.db).truths, []
    for truth_id, chosen in chosen_truths(play).items():
        truth = truths.get(truth_id)
        if truth is None or chosen.option is None or chosen.option >= len(truth.options):
            continue
        if starter := without_markup(truth.options[chosen.option].quest_starter):
            detail = f"# {truth.name}\n{starter}\n\n{truth.source.credit}"
            items.append(Item(f"{truth.name}: {starter}", "", detail, "/vow "))
    return items


_MISTYPED_CHOICE = re.compile(r"(?i)[!-~]+|roll\W+\d.*|[\d\W]+")
"""One word, or only numbers, is taken for a typo and not for the player's own truth."""


def _no_truths(play: Play) -> str | None:
    if not plays_ironsworn(play):
        return "Truths belong to Ironsworn: /set rules ironsworn. Here, ! fixes a fact."
    if not in_use(play.db).truths:
        return "Truths come from your book: /import its Datasworn file. Or fix your own with !"
    return None


def _names(play: Play, _: str) -> list[str]:
    names = (truth.name for truth in in_use(play.db).truths.values())
    return [*dict.fromkeys(names), "roll", "starters"]


class TruthsArgs(Args):
    truth: Annotated[str, Word(choices=_names)] = ""
    choice: Annotated[str, Text("N|roll|TEXT")] = ""
    book: Annotated[str, Option("ID", lambda play, _: [b.id for b in in_use(play.db).books])] = ""
    next: bool = False


@dataclass(frozen=True)
class _Meant:
    """The truth that a line names, among those of `book`, and what it says of it."""

    truth: Truth
    among: list[Truth]
    book: str
    choice: str

    @property
    def option(self) -> int | None:
        """The place of the option whose number was typed."""
        numbers = [str(number) for number in range(1, len(self.truth.options) + 1)]
        if self.choice in numbers:
            return numbers.index(self.choice)
        if not self.rolls and _MISTYPED_CHOICE.fullmatch(self.choice):
            raise Refusal(
                f"{self.truth.name} cannot be “{shorten(self.choice)}”. Give a number from 1 to "
                f"{len(numbers)}, roll, roll [42], or a few words of your own."
            )
        return None

    @property
    def rolls(self) -> bool:
        return self.choice.casefold() == "roll"


def _among(play: Play, book: str) -> list[Truth]:
    books = in_use(play.db)
    if not book:
        return world_truths(books)
    having = [each for each in books.books if truths_of(books, each)]
    return truths_of(books, choose(book, having, lambda each: each.id, "book with truths"))


def _meant(play: Play, args: TruthsArgs) -> _Meant:
    among, book = _among(play, args.book), args.book
    typed, words = args.truth, args.choice.split()

    def is_in_a_name(part: str, truths: list[Truth]) -> bool:
        return any(name_key(part) in name_key(truth.name) for truth in truths)

    if not book and not is_in_a_name(typed, among):
        for other in in_use(play.db).books:
            if is_in_a_name(typed, other.section("truths")):
                among, book = _among(play, other.id), other.id
    while words and is_in_a_name(f"{typed} {words[0]}", among):  # as in “old world 2”
        typed = f"{typed} {words.pop(0)}"
    return _Meant(choose(typed, among, lambda t: t.name, "truth"), among, book, " ".join(words))


def _whole_list_word(args: TruthsArgs) -> str:
    """`roll` or `starters`, which are about every truth."""
    word = args.truth.casefold()
    if word not in ("roll", "starters"):
        return ""
    if args.choice:
        raise Refusal(f"“{shorten(args.choice)}” is left over. For one truth: /truths NAME roll.")
    return word


def _left_to_roll(play: Play, args: TruthsArgs) -> list[Truth]:
    left = left_open(play, _among(play, args.book))
    if not left:
        raise Refusal("Every truth is chosen. /truths NAME roll rolls one again.")
    return left


def _settle(play: Play, truth: Truth, option: int | None, own_words: str = "") -> str:
    """Write the truth as a fact. The old fact is deleted, or struck out if its scene is over."""
    if journal.last_scene(play.db) is None:
        play.new_scene("Prologue")
    if earlier := chosen_truths(play).get(truth.id):
        if earlier.entry.scene == play.scene_number():
            play.db.delete(earlier.entry)
        else:
            earlier.entry.retconned = play.scene_number()
    words, detail = own_words, ""
    if option is not None:
        taken = truth.options[option]
        rolled = roll_subtables(truth, taken, play.tables, play.dice)
        words = " ".join([gist(taken), *(f"({shorten(result)})" for result in rolled)])
        detail = whole_text(taken, rolled).removeprefix(gist(taken)).strip()
    fact, record = f"{truth.name}: {words}", TruthRecord(truth.id, option)
    play.record(Part.FIXED, fact, kind="truth", detail=detail, record=record)
    return fact


def _preview(play: Play, args: TruthsArgs) -> str:
    if not args.truth:
        return "Go through the world's truths · or add roll, or a truth's name"
    if _whole_list_word(args) == "roll":
        return f"Roll {counted(len(_left_to_roll(play, args)), 'open truth')}"
    if _whole_list_word(args) == "starters":
        return "Read the quest starters of the truths chosen"
    meant = _meant(play, args)
    truth, option = meant.truth, meant.option
    if not meant.choice:
        return f"Read {truth.name} · or add 1 to {len(truth.options)}, roll, or your own words"
    again = " anew" if truth.id in chosen_truths(play) else ""
    if meant.rolls:
        return f"Roll {truth.name}{again} · {truth.dice}"
    words = "in your own words" if option is None else gist(truth.options[option])
    return f"Fix {truth.name}{again} · {words}"


def _starters(play: Play) -> Reply:
    starters = quest_starters(play)
    if not starters:
        raise Refusal("No truth that is chosen has a quest starter. /truths chooses them.")
    own = Item("A vow of your own", "", "Or let a quest starter below suggest one.", "/vow ")
    return shown(Listing("Quest starters", [own, *starters], "write the vow"))


@action("truths", example="/truths roll", rolls=True, unavailable=_no_truths, preview=_preview)
def truths(play: Play, args: TruthsArgs) -> Reply:
    """Choose or roll the truths of an Ironsworn world, which become facts.

    With no words, it takes you through them one by one. After a truth's name, give an option's
    number, roll, or your own words; choosing again replaces the fact. “/truths roll” rolls all that
    are open, and “/truths starters” shows the quest starters of those chosen. book: reaches another
    book's truths, and next:yes goes on to the next open one.
    """
    if not args.truth:
        return shown(_truth_listing(play, _among(play, args.book), args.book))
    if _whole_list_word(args) == "starters":
        return _starters(play)
    if _whole_list_word(args) == "roll":
        facts = [_settle(play, t, roll_option(t, play.dice)) for t in _left_to_roll(play, args)]
        return Reply("\n".join(facts))
    meant = _meant(play, args)
    truth, among, book = meant.truth, meant.among, meant.book
    if not meant.choice:
        return shown(_option_listing(play, truth, among, book))
    option = roll_option(truth, play.dice) if meant.rolls else meant.option
    reply = Reply(_settle(play, truth, option, meant.choice))
    if args.next and (following := _next_open(play, truth, among)):
        reply.show = _option_listing(play, following, among, book)
    return reply
