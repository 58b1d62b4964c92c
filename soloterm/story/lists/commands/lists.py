"""Threads and elements: finding, adding and describing them, and their notes and aliases."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import ConfigDict

from soloterm.engine.arguments import Args, Choice, Choices, Name, NewName, Text, Word
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, finder, offering, rereading
from soloterm.engine.reply import Editor, Item, Listing, Offer, Reply, ShowDossier, shown
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.name_matching import capitalised_names, keeps_coming_up
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store import cast, named_rows, picking
from soloterm.store.models import journal, lists
from soloterm.store.models.fields import fields_of, set_field
from soloterm.store.models.lists import Alias, Element, Listed, Thread
from soloterm.store.models.notes import add_note, notes_on, rewrite_notes
from soloterm.store.search import dossiers_holding
from soloterm.story.lists.views.dossier import as_text, dossier
from soloterm.story.lists.views.lists import addressed, label
from soloterm.story.party.commands.lookup import merge_offers

KINDS: tuple[type[Listed], ...] = (Thread, Element)
Which = Literal["thread", "element"]
MOST_ALIASES = 20
Stance = Literal["friendly", "neutral", "unfriendly"]
USUAL_KINDS = ("npc", "item", "faction", "place")
MAX_FIELDS = 50
MAX_KEY = 40
_SPACED_KEY = re.compile(r" ([a-z][a-z-]*:)(?: |$)")
_RECENT = 300
"""How many entries back a name counts as coming up."""
_MOST_TRIED = 4


def _items(play: Play, kinds: Iterable[type[Listed]], *statuses: str) -> list[Listed]:
    return [item for kind in kinds for item in lists.listed(play.db, kind, *statuses)]


def names(kinds: Iterable[type[Listed]], *statuses: str) -> Choices:
    """Completes the names of threads or elements."""
    return lambda play, _: [
        name for kind in kinds for name in lists.names(play.db, kind, *statuses)
    ]


element_names = names([Element], "active")


class OneOfThem(Args):
    """Arguments with `list:`, which says which is meant if a thread and an element share a name."""

    list: Which | None = None


def meant(play: Play, typed: str, which: Which | None, *statuses: str) -> Listed:
    """The thread or element that a name, a prefix or a thread's number stands for."""
    kinds = [kind for kind in KINDS if which in (None, kind.__name__.lower())]
    what = which or "thread or element"
    typed = unmarked(typed)
    whole = [item for kind in kinds if (item := lists.named(play.db, kind, typed))]
    if not whole and Element in kinds and (aliased := lists.with_alias(play.db, typed)):
        whole = [aliased]
    fitting = [item for item in whole if not statuses or item.status in statuses]
    if len(fitting) > 1:
        raise Refusal(
            f"A thread and an element are both “{typed}”. Add list:thread or list:element."
        )
    if statuses and any(isinstance(item, Element) and item.hero for item in fitting):
        raise Refusal(f"{shorten(typed)} is a hero, and not one of the threads or elements.")
    if fitting:
        return fitting[0]
    if whole:
        raise Refusal(f"“{shorten(whole[0].name)}” is {whole[0].status}.")
    if typed.isdecimal() and Thread in kinds and (not statuses or "active" in statuses):
        threads = lists.listed(play.db, Thread, "active")
        if 1 <= int(typed) <= len(threads):
            return threads[int(typed) - 1]
    if not statuses:  # what is active comes before what is put away
        heroes = lists.of_heroes(play.db) if Element in kinds else ()
        with suppress(Refusal):
            active = [*_items(play, kinds, "active"), *heroes]
            return choose(typed, active, lambda item: item.name, what)
        return choose(typed, [*_items(play, kinds), *heroes], lambda item: item.name, what)
    return choose(typed, _items(play, kinds, *statuses), lambda item: item.name, what)


class ThreadArgs(Args):
    text: Annotated[str, Text(limit=500)]


@action(
    "thread",
    also="quest plot",
    search="mission lead task",
    example="# Find the carter",
    preview=lambda *_: "Open a thread",
    for_games=True,
)
def thread(play: Play, args: ThreadArgs) -> Reply:
    """Open a thread: a goal or a plot to follow. Short form: #

    Once there is a hex map, `/thread TEXT region:NAME` puts it in a region.
    """
    name = " ".join(unmarked(args.text).split())
    known = lists.named(play.db, Thread, name)
    was = "Thread" if known is None else "Still open" if known.status == "active" else "Reopened"
    opened = play.bring_in(Thread, name)
    opened.status = "active"
    play.mention(args.text)
    return Reply(f"{was}: {opened.name}", pane="lists")


@rereading("thread")
def _close_or_list(play: Play, words: str) -> str | None:
    """`/thread resolved the carter` closes that thread, and opens none."""
    verb, _, rest = words.partition(" ")
    if lists.named(play.db, Thread, words):
        return None
    if rest and verb in ("new", "add"):
        return f"/thread {rest}"
    if rest and verb.lower() in ("resolved", "done", "closed", "completed", "finished"):
        return f"/resolve {rest}"
    start, _, last = words.rpartition(" ")
    for command, name in ((verb, rest), (last, start)):
        if name and command in ("resolve", "close", "resolved", "done", "closed", "completed"):
            with suppress(Refusal):
                return f"/resolve {quoted(meant(play, name, 'thread', 'active').name)}"
    return "/about" if words == "list" else None


class NoteArgs(OneOfThem):
    name: Annotated[str, Word(choices=names(KINDS, "active"), limit=500)]
    text: Annotated[str | None, Text()] = None
    replace: bool = False


def _preview_note(play: Play, args: NoteArgs) -> str:
    name = shorten(meant(play, args.name, args.list).name)
    return f"{'Edit' if args.text is None else 'Add to'} the notes on “{name}”"


@action(
    "note",
    also="notes",
    search="remember",
    example="/note Miller owes the guild money",
    preview=_preview_note,
    for_games=unless_it_removes,
)
def note(play: Play, args: NoteArgs) -> Reply:
    """Add a line to the notes on a thread or an element, or with no text edit them all."""
    item = meant(play, args.name, args.list)
    if args.text is None:
        which = type(item).__name__.lower()
        values = {"name": item.name, "list": which, "replace": True}
        notes = notes_on(play.db, item)
        editor = Editor(f"Notes on {item.name}", notes, "note", values, item.uid)
        return Reply(notes, show=editor)
    (rewrite_notes if args.replace else add_note)(play.db, item, args.text)
    item.touched = play.scene_number()
    play.mention(args.text)
    return Reply(f"Noted on {item.name}: {args.text}", pane="lists")


class ResolveArgs(OneOfThem):
    thread: Annotated[str, Name(choices=names([Thread], "active"), limit=500)]


@action(
    "resolve",
    also="complete",
    search="finish close",
    example="/resolve carter",
    preview=lambda play, args: f"Resolve “{meant(play, args.thread, 'thread', 'active').name}”",
    for_games=True,
)
def resolve(play: Play, args: ResolveArgs) -> Reply:
    """Close a thread, by its name or its number. /restore opens it again."""
    item = play.touch(meant(play, args.thread, "thread", "active"))
    item.status = "resolved"
    return Reply(f"Resolved: {item.name}", pane="lists")


class ReorderArgs(OneOfThem):
    name: Annotated[str, Name(choices=names(KINDS, "active"), limit=500)]
    way: Annotated[Literal["up", "down"], Word()]


@action("shift", example="/shift Miller up", prefer="the keys of the Threads pane")
def shift(play: Play, args: ReorderArgs) -> Reply:
    """Move a thread or an element up or down its list."""
    item = meant(play, args.name, args.list, "active")
    is_up = args.way == "up"
    if (other := lists.neighbour(play.db, item, above=is_up)) is None:
        raise Refusal(f"“{shorten(item.name)}” is already {'first' if is_up else 'last'}.")
    item.position, other.position = other.position, item.position
    return Reply(f"Moved {item.name} {args.way}.", pane="lists")


class PickArgs(Args):
    list: Annotated[Which, Word("thread|element")]


@action("pick", example="/pick thread", rolls=True, for_games=True)
def pick(play: Play, args: PickArgs) -> Reply:
    """Pick an active thread or element at random."""
    kind = KINDS[args.list == "element"]
    active = picking.weighted_names(play.db, kind)
    if not active:
        raise Refusal(f"There is no active {args.list} to pick.")
    picked = play.bring_in(kind, play.dice.pick(active))
    return play.consult(
        "pick", f"Which {args.list}?", f"1 of {len(set(active))}", Answer(picked.name)
    )


def _dossier_names(play: Play, typed: str) -> list[str]:
    return [*(hero.name for hero in lists.of_heroes(play.db)), *names(KINDS)(play, typed)]


class AboutArgs(OneOfThem):
    name: Annotated[str, Name(choices=_dossier_names, limit=500)] = ""


def _everything(play: Play) -> Listing:
    every: list[Listed] = [*lists.listed(play.db, Thread), *lists.listed(play.db, Element)]
    items = [
        Item(
            item.name, label(item), then=f"/about {addressed(item)}", muted=item.status != "active"
        )
        for item in (*every, *lists.of_heroes(play.db))
    ]
    return Listing("Threads and elements", items, "open")


@action(
    "about",
    also="who whois info dossier npcs elements threads quests",
    search="cast people characters places look",
    example="/about Miller",
    writes=False,
    for_games=True,
)
def about(play: Play, args: AboutArgs) -> Reply:
    """Open the dossier of an element, hero or thread; or list them all.

    It has their fields, relations, notes, facts, answers, changes and scenes.
    """
    if not args.name:
        return shown(_everything(play))
    item = meant(play, args.name, args.list)
    text = item.name if play.on_screen else as_text(dossier(play.db, item))
    return Reply(text, show=ShowDossier(item.uid))


@finder
def _dossiers(play: Play, needles: Sequence[str]) -> Iterator[Item]:
    for kind, name, line in dossiers_holding(play.db, needles):
        which = "list:thread " if kind == "thread" else "list:element "
        label = f"{name} — {shorten(unmarked(line), 200)}" if line else name
        yield Item(label, kind, then=f"/about {which}{quoted(name)}")


def _everyone(play: Play, _: str = "") -> list[str]:
    return [member.name for member in cast.everyone(play.db).members.values()]


class AliasArgs(Args):
    name: Annotated[str, Word(choices=_everyone, limit=500)]
    other: Annotated[str, NewName()]

    @property
    def off(self) -> bool:
        return self.other.endswith(" off")


def element_meant(play: Play, typed: str) -> Element:
    """The element or hero that a name, an alias or a part of a name stands for."""
    known = cast.everyone(play.db)
    owners = known.called(unmarked(typed))
    if len(owners) != 1:
        members = known.members.values()
        owners = [choose(unmarked(typed), members, lambda m: m.name, "element or hero").id]
    return play.db.get_one(Element, owners[0])


def refuse_if_taken(play: Play, name: str, element: Element | None, advice: str = "") -> None:
    """Refuse a name that is another element's name or alias."""
    holder = lists.named(play.db, Element, name) or lists.with_alias(play.db, name)
    if holder and holder is not element:
        raise Refusal(f"The name “{shorten(name)}” is taken, by {shorten(holder.name)}.{advice}")


def _checked_alias(play: Play, args: AliasArgs) -> tuple[Element, str]:
    element, other = element_meant(play, args.name), unmarked(args.other.removesuffix(" off"))
    aliases = lists.aliases_of(play.db, element)
    if args.off:
        return element, choose(other, aliases, str, f"alias of {shorten(element.name)}")
    refuse_if_taken(play, other, element)
    if not any(character.isalnum() for character in other):
        raise Refusal("An alias needs a letter or a digit.")
    if name_key(other) in map(name_key, [element.name, *aliases]):
        raise Refusal(f"{shorten(element.name)} is already called “{shorten(other)}”.")
    known = cast.everyone(play.db)
    if len(owners := known.called(other)) == 1 and owners != [element.id]:
        holder = shorten(known.members[owners[0]].name)
        raise Refusal(f"The name “{shorten(other)}” is taken, by {holder}.")
    if len(aliases) >= MOST_ALIASES:
        raise Refusal(f"{shorten(element.name)} has {MOST_ALIASES} aliases, which is the limit.")
    return element, other


def _alias_in_words(play: Play, args: AliasArgs) -> str:
    element, other = _checked_alias(play, args)
    return f"{element.name} is {'no longer' if args.off else 'also'} called “{other}”"


@action("alias", example="/alias Miller Old Tom", preview=_alias_in_words)
def alias(play: Play, args: AliasArgs) -> Reply:
    """Give an element or a hero another name, which counts in old entries too.

    A last word `off` takes it away. Each can have 20 aliases.
    """
    said, (element, other) = _alias_in_words(play, args), _checked_alias(play, args)
    if args.off:
        play.db.delete(named_rows.named(play.db, Alias, other))
    else:
        play.db.add(Alias(element=element.id, name=other, key=name_key(other)))
    return Reply(f"{said}.", pane="lists")


def _kinds(play: Play, _: str) -> list[str]:
    return list(dict.fromkeys([*USUAL_KINDS, *lists.kinds_in_use(play.db)]))


class ElementArgs(Args):
    model_config = ConfigDict(extra="allow")

    name: Annotated[str, NewName(choices=element_names)]
    kind: Annotated[str | None, Choice("WORD", choices=_kinds, limit=MAX_KEY)] = None
    stance: Stance | None = None


def _described(item: Element, fields: dict[str, str]) -> str:
    given = [f"{key}: {value}" if value else f"no {key}" for key, value in fields.items()]
    return " · ".join([item.name, label(item), *given])


def _set_fields(play: Play, item: Element, fields: dict[str, str]) -> None:
    before = fields_of(play.db, item.id)
    for key, value in fields.items():
        if len(key) > MAX_KEY:
            raise Refusal(f"The key “{shorten(key)}” is too long: the limit is {MAX_KEY} letters.")
        if not value and key not in before:
            raise Refusal(f"“{shorten(item.name)}” has no field “{key}” to remove.")
    count = sum(1 for value in (before | fields).values() if value)
    if count > max(MAX_FIELDS, len(before)):
        raise Refusal(
            f"“{shorten(item.name)}” would have {count} fields; the limit is {MAX_FIELDS}."
        )
    for key, value in fields.items():
        set_field(play.db, item.id, key, unmarked(value))
        play.mention(value)


FIELDS_TYPED: Hook[Callable[[Play, Element, Collection[str]], Iterator[Offer]]] = Hook("commands")
"""What a feature offers once /element has set these fields."""


@action(
    "element",
    also="person",
    search="npc character place location faction add",
    example="/element Hanne kind:ship home:Gullwick",
    for_games=True,
)
def element(play: Play, args: ElementArgs) -> Reply:
    """Add or change an element: a person, place or thing. Short form: @Name in any line

    Any word is a kind. Any other `key:value` is a field, and `key:""` removes one.
    """
    if args.kind == "":
        raise Refusal("An element needs a kind, such as npc, item, faction or place.")
    if args.kind and args.kind.lower() == "thread":
        raise Refusal("A thread is not a kind of element. # opens one.")
    spaced = _SPACED_KEY.search(args.name)
    if spaced and not lists.named(play.db, Element, args.name):
        raise Refusal(f"Put the value straight after {spaced[1]}, in quotes if it has spaces.")
    offers = merge_offers(play, unmarked(args.name))
    item = play.bring_in(Element, unmarked(args.name))
    if item.hero and args.kind:
        raise Refusal(f"{shorten(item.name)} is a hero, and cannot be given another kind.")
    item.kind = (args.kind or item.kind).lower()
    item.stance = args.stance or item.stance
    fields = args.model_extra or {}
    if fields:
        _set_fields(play, item, fields)
        offers = [
            *offers,
            *(o for f in FIELDS_TYPED.of(play.features) for o in f(play, item, fields)),
        ]
    return Reply(f"Element: {_described(item, fields)}", offers=offers, pane="lists")


@offering(Rank.TIDYING)
def _keep_a_name(play: Play) -> Iterator[Offer]:
    """Offer to keep a name as an element, once, after the entry that makes it frequent."""
    for entry in journal.latest(play.db):
        is_prose = not entry.answer and entry.kind not in cast.WORDED_BY_THE_APP
        is_own = is_prose or entry.kind in journal.QUESTIONS
        words = f"{entry.text if is_own else ''}\n{entry.reading}"
        names = dict.fromkeys(capitalised_names(words[:2000]))
        since = entry.id - _RECENT
        for name in [name for name in names if _is_new(play, name)][:_MOST_TRIED]:
            texts = cast.writing_that_holds(play.db, name, since)
            has_just_become_frequent = keeps_coming_up(name, list(texts.values())) and not (
                keeps_coming_up(name, [text for id_, text in texts.items() if id_ != entry.id])
            )
            if has_just_become_frequent and not cast.was_written_by(play.db, name, since):
                yield Offer(f"/element {quoted(name)}", f"keep {shorten(name, 30)} as an element")


def _is_new(play: Play, name: str) -> bool:
    known = cast.everyone(play.db).candidates_in(name, 0, len(name))
    return len(name) <= MAX_NAME and not any(known)
