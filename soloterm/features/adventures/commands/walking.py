"""Moving through a book: /go, /back and /reveal, and the tower of a journaling game.

A preview, a completion or a refusal here says nothing about a part that has not been seen. It does
not even say whether there is such a part, until the line is played.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from soloterm.engine.arguments import Args, Text, unquoted
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import action, instead_of, rereading
from soloterm.engine.reply import Reply
from soloterm.features.adventures.commands.showing import (
    Reading,
    is_playing,
    not_playing,
    outline_for,
)
from soloterm.features.adventures.rules.leads import Way, tower_size
from soloterm.features.adventures.rules.parts import Part, plain_title
from soloterm.features.adventures.views import Adventure, current
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.piles import read_card
from soloterm.rules.text import counted, shorten
from soloterm.store import named_rows
from soloterm.store.models import journal
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party

TOWER = "tower"
_MOST_DICE = 100
_ONWARD = ("", "next", "on", "onward", "forward", "ahead")
_DIRECTIONS = {
    "n": "north", "s": "south", "e": "east", "w": "west", "u": "up", "d": "down", "l": "left",
    "r": "right", "ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest",
}  # fmt: skip
_MOVE = re.compile(r"[-+]\d{1,3}|\d{0,2}d\d[-+\dd ]*")
_FEWEST_LETTERS = 3


def _playing(play: Play) -> Adventure:
    adventure = current(play.db)
    assert adventure
    return adventure


def _known_keys(play: Play, _: str) -> list[str]:
    adventure = _playing(play)
    keys = [way.key for way in (*adventure.ways_on(), *adventure.ways_left())]
    if adventure.kind == "module":
        keys += [each.title for each in adventure.seen.values() if each is not adventure.here]
    return list(dict.fromkeys(keys))


class GoArgs(Args):
    key: Annotated[str, Text("KEY", _known_keys, limit=200)] = ""

    @property
    def plain(self) -> str:
        before = (
            r"(?:back )?(?:(?:in)?to )?(?:(?:area|room|part|section|prompt|page)[ :](?=\w?\d))?"
        )
        return plain_title(re.sub(rf"(?i)^{before}[#§]?", "", unquoted(self.key.strip())))


def _way_meant(adventure: Adventure, key: str) -> Way | None:
    """The way that the shown text has named by this key or direction."""
    direction = _DIRECTIONS.get(key, key)
    for way in (*adventure.here.ways, *adventure.ways_left()):
        if key == plain_title(way.key):
            return way
    if direction not in _DIRECTIONS.values():
        return None
    if found := next((way for way in adventure.here.ways if way.direction == direction), None):
        return found
    raise Refusal(f"The text that you have seen here names no way {direction}.", word=key)


def _fits(key: str, *titles: str) -> bool:
    """Whether a key is the start of a title, or the start of a word in it."""
    return any(f" {key}" in f" {plain_title(title)}" for title in titles)


def _seen_meant(adventure: Adventure, key: str) -> str | None:
    """The address of the one part already seen or named that the key fits."""
    ways = (way for part in adventure.seen.values() for way in part.ways)
    names = {way.address: way.key for way in ways if not way.is_an_aside}
    names |= {address: part.title for address, part in adventure.seen.items()}
    whole = [address for address, name in names.items() if plain_title(name) == key]
    if any(map(str.isdigit, key)) and " " not in key:
        return None  # a number is the book's to find, since its chapters may repeat it
    found = whole or [address for address, name in names.items() if _fits(key, name)]
    if len(found) > 1 and not whole:
        raise Refusal(f"“{shorten(key)}” could be {either([names[each] for each in found])}.")
    return found[-1] if found else None


def _part_meant(reading: Reading, key: str) -> Part:
    adventure, outline = reading.adventure, reading.outline
    way = _way_meant(adventure, key)
    face = outline.deck and not way and outline.deck.face_for(key)
    address = way.address if way else None if face else _seen_meant(adventure, key)
    part = outline.by_address.get(address or "") or outline.numbered(face or key, reading.here)
    places = outline.with_role("play", "ending")
    part = part or next((each for each in outline.parts if plain_title(each.name) == key), None)
    if part:
        return part
    # The referee's notes are opened only by their whole title, so that a slip spoils nothing.
    if len(key) >= _FEWEST_LETTERS and not key.isdecimal():
        found = [each for each in places if plain_title(each.name).startswith(key)]
        found = found or [each for each in places if plain_title(each.title).startswith(key)]
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(f"More than one part starts with “{shorten(key)}”. Type more of it.")
    then = f" /go alone will {adventure.onward}." if adventure.onward else ""
    raise Refusal(f"{adventure.title} has no part called “{shorten(key)}”.{then}", word=key)


def _move_along(reading: Reading, move: str) -> Reply:
    """Move along a track. A prompt with no visit left passes the player on to the next."""
    prompts, last = reading.outline.with_role("play"), reading.last_played()
    at = next((n for n, part in enumerate(prompts) if part is last), 0)
    if "d" in move:
        rolled = parse(move).roll(reading.play.dice, "the move")
        reading.adventure.dice = move
        steps, working = rolled.total, f"{move} · {rolled.working} = {rolled.total:+}"
    else:
        steps, working = int(move), ""
    at = max(0, min(at + steps, len(prompts) - 1))
    part = next(filter(reading.has_a_visit_left, prompts[at:]), prompts[-1])
    return reading.enter(part, working)


def _draw(reading: Reading) -> Reply:
    deck, cards = reading.outline.deck, {p.number: p for p in reading.outline.with_role("play")}
    assert deck
    left = [face for face, part in cards.items() if reading.has_a_visit_left(part)]
    face = reading.play.dice.card(left, "the prompt", lambda t: read_card(deck, t).face, deck.die)
    if face not in left:
        cause = "has been drawn already" if face in cards else "has no prompt in this book"
        raise Refusal(f"The {deck.card(face).name} {cause}. Draw another.")
    return reading.enter(cards[face])


def _go_on(reading: Reading) -> Reply:
    adventure, outline = reading.adventure, reading.outline
    if adventure.kind == "module":
        if following := reading.left_unfinished() or reading.unseen_next():
            return reading.enter(following)
        raise Refusal(f"You have been through every part of {adventure.title}.")
    if preface := reading.next_preface():
        return reading.enter(preface)
    if adventure.kind == "cards":
        return _draw(reading)
    if all(each.role != "play" for each in adventure.seen.values()):
        return reading.enter(outline.numbered("1", None) or outline.with_role("play")[0])
    return _move_along(reading, adventure.dice or "+1")


def _refuse_in_a_fight(play: Play) -> None:
    fight = Party.of(play.db).fight
    if fight.live:
        raise Refusal("A fight is under way. /flee or /endfight ends it.")
    if fight.standing(hero=False) and _playing(play).kind == "module":
        raise Refusal("Foes are waiting here. /fight starts, and /endfight leaves them behind.")


def _listed_key(adventure: Adventure, number: str) -> str:
    """In a module that numbers no parts, a number means the way that the Map pane lists by it."""
    parts = outline_for(adventure.book, adventure.chapter).with_role("play", "ending")
    if any(part.number for part in parts):
        return number
    ways = adventure.listed_ways()
    if not 0 < int(number) <= len(ways):
        listed = "".join(f" /go {n} will {way.label}." for n, way in enumerate(ways[:3], 1))
        raise Refusal(f"There is no way {shorten(number)} from here.{listed}", word=number)
    return plain_title(ways[int(number) - 1].key)


def _key(play: Play, args: GoArgs) -> str:
    """The key that the line gives. Where a gamebook has one way on, a bare /go takes that."""
    _refuse_in_a_fight(play)
    adventure = _playing(play)
    if adventure.kind == "module" and args.plain.isdecimal():
        return _listed_key(adventure, args.plain)
    if args.plain not in _ONWARD and not adventure.onward.endswith(f" the {args.plain}"):
        return args.plain
    ways = adventure.ways_on()
    is_sent_on = adventure.kind == "cards" or not adventure.onward
    if is_sent_on and len(ways) == 1:
        return plain_title(ways[0].key)
    if adventure.onward:
        return ""
    if ways:
        raise Refusal(
            f"There is more than one way on. Say which: {either([way.key for way in ways])}."
        )
    raise Refusal(
        f"{adventure.title} ends here. /back retraces a step, and /leave closes the book."
    )


def _preview_go(play: Play, args: GoArgs) -> str:
    adventure, key = _playing(play), _key(play, args)
    if not key:
        return adventure.onward.capitalize()
    if adventure.kind == "prompts" and _MOVE.fullmatch(key):
        return f"Move {parse(key).text if 'd' in key else key} along the prompts"
    way = _way_meant(adventure, key)
    address = way.address if way else _seen_meant(adventure, key)
    if address in adventure.seen:
        return f"Return to {adventure.seen[address].title}"
    if way:
        return (
            f"Turn to {way.label}"
            if way.label[0].isdigit()
            else way.label[0].upper() + way.label[1:]
        )
    return f"Go to “{shorten(key, 40)}” · if the book has such a part"


@instead_of("go", when=is_playing, preview=_preview_go)
def go(play: Play, args: GoArgs) -> Reply:
    """Enter a part of the adventure, by its number or the start of its title.

    With no key, it goes on to the next part, rolls along the prompts, or draws a card. Among
    numbered prompts it also takes dice or steps, such as d10-d6 or +2.
    """
    key, reading = _key(play, args), Reading(play)
    if not key:
        return _go_on(reading)
    if reading.adventure.kind == "prompts" and _MOVE.fullmatch(key):
        return _move_along(reading, key.replace(" ", ""))
    part = _part_meant(reading, key)
    if part is reading.here and reading.adventure.kind == "module":
        raise Refusal(f"You are already at {part.title}.")
    return reading.enter(part)


@rereading("go")
def _not_overland(play: Play, words: str) -> str | None:
    """In an adventure, /go stays in the book even if the campaign has a hex map."""
    if not is_playing(play):
        return None
    return "/back" if words.lower() == "back" else f"/go {words}"


@rereading("draw")
def _draw_a_prompt(play: Play, words: str) -> str | None:
    is_for_a_prompt = is_playing(play) and _playing(play).onward == "draw a card"
    return "/go" if is_for_a_prompt and words.lower() in ("", "1", "card", "cards") else None


def _preview_back(play: Play, _: Args) -> str:
    _refuse_in_a_fight(play)
    adventure = _playing(play)
    if len(adventure.trail) < 2:
        raise Refusal("There is no earlier part to go back to.")
    return f"Return to {adventure.seen[adventure.trail[-2]].title}"


@instead_of("back", when=is_playing, preview=_preview_back)
def back(play: Play, args: Args) -> Reply:
    """Retrace your last step in the adventure."""
    _preview_back(play, args)
    reading = Reading(play)
    if part := reading.outline.by_address.get(reading.adventure.trail[-2]):
        return reading.enter(part, retracing=True)
    raise Refusal("That part is no longer in the book. /go takes you to another.")


class RevealArgs(Args):
    everything: bool = Field(False, alias="all")


def _nothing_hidden(play: Play) -> str | None:
    if reason := not_playing(play):
        return reason
    here = _playing(play).here
    return None if here.unread else f"You have read all of {here.title}."


def _preview_reveal(play: Play, args: RevealArgs) -> str:
    here = _playing(play).here
    what = "the rest" if args.everything else "the next paragraph"
    return f"Show {what} of {here.title} · {counted(here.unread, 'paragraph')} hidden"


@action(
    "reveal",
    also="read",
    search="referee secret hidden paragraph",
    example="/reveal",
    unavailable=_nothing_hidden,
    preview=_preview_reveal,
)
def reveal(play: Play, args: RevealArgs) -> Reply:
    """Show the next hidden paragraph of this part of the adventure, or with all:yes the rest.

    Decide what your heroes do first, since this is the text that a referee would keep from them.
    """
    return Reading(play).reveal(args.everything)


def _dice_in_the_tower(play: Play) -> int:
    if tower := named_rows.named(play.db, Counter, TOWER):
        return tower.value
    adventure = current(play.db)
    return tower_size(outline_for(adventure.book, adventure.chapter).preface if adventure else "")


def _preview_pull(play: Play, _: Args) -> str:
    dice = _dice_in_the_tower(play)
    if not 0 < dice <= _MOST_DICE:
        state = "has fallen" if dice < 1 else f"can have at most {_MOST_DICE} dice"
        raise Refusal(f"The tower {state}. /count tower 30 builds another, of 30 dice.")
    return f"Roll the tower's {counted(dice, 'die', 'dice')} · each 1 is taken away"


@action("pull", search="tower jenga block", example="/pull", rolls=True, preview=_preview_pull)
def pull(play: Play, args: Args) -> Reply:
    """Pull from the tower of a journaling game: roll all its dice, and take away each 1.

    The tower falls when no die is left. It is the counter called tower, and starts with as many
    dice as the book says, or else 100.
    """
    _preview_pull(play, args)
    dice = _dice_in_the_tower(play)
    faces = [play.dice.roll(6, "the tower") for _ in range(dice)]
    lost = faces.count(1)
    named_rows.named_or_new(play.db, Counter, TOWER).value = left = dice - lost
    answer = f"{lost} lost, {left} left" if lost else f"It holds, with {left} left"
    reply = play.record(
        journal.Part.ORACLE,
        "Pull from the tower",
        kind="roll",
        working=" ".join(map(str, faces)) if dice <= 12 else f"{dice}d6",
        answer=answer if left else "The tower falls",
        outcomes=["failure" if lost else "success"],
        total=left,
    )
    if left or not is_playing(play):
        return reply
    reading = Reading(play)
    endings = reading.outline.with_role("ending")
    if fall := next((part for part in endings if TOWER in part.title.lower()), None):
        return replace(reply, text=f"{reply.text}\n{reading.enter(fall).text}")
    reading.adventure.onward, reading.adventure.here.ways = "", []
    reading.save()
    return reply


@SLOTS.add
def adventure_part(play: Play) -> Iterator[Name]:
    for key in _known_keys(play, "") if is_playing(play) else ():
        if not key.isdecimal():
            yield Name(plain_title(re.sub(r"^\w?\d+\w?\W+", "", key)), key)


@SLOTS.add
def named_notes(play: Play) -> Iterator[Name]:
    """The parts that the shown text has only mentioned, such as the referee's notes."""
    for part in _playing(play).seen.values() if is_playing(play) else ():
        yield from (Name(plain_title(w.key), w.key) for w in part.ways if not w.is_an_exit)


@SLOTS.add
def numbered_way(play: Play) -> Iterator[Name]:
    """A number that the text names, or else one of the Map pane's. A gamebook has only its own."""
    if not is_playing(play):
        return
    adventure = _playing(play)
    yield from (Name(way.key, way.key) for way in adventure.here.ways if way.key.isdecimal())
    for number, way in enumerate(
        adventure.listed_ways() if adventure.kind != "gamebook" else (), 1
    ):
        yield Name(str(number), way.key or "next")


@SLOTS.add
def going_on(play: Play) -> Iterator[Name]:
    if is_playing(play):
        yield from (Name(words, "next") for words in ("on", "onward", "onwards"))


@SLOTS.add
def reading_on(play: Play) -> Iterator[Name]:
    if is_playing(play):
        yield from (Name(word, word) for word in ("on", "more", "reading"))


@SLOTS.add
def preface_ahead(play: Play) -> Iterator[Name]:
    if is_playing(play) and _playing(play).onward == "read on":
        yield Name("on", "next")


@SLOTS.add
def next_part(play: Play) -> Iterator[Name]:
    if is_playing(play):
        things = ("part", "area", "room", "section", "prompt", "card")
        yield from (Name(f"next {thing}", "next") for thing in things)
        if _playing(play).onward.endswith("the ending"):
            yield Name("ending", "next")
