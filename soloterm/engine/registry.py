"""The one list of what a player can do. Parsing, preview, completion, palette and help read it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from inspect import cleandoc
from itertools import groupby
from typing import Any, TypeVar, get_type_hints

from soloterm.engine.arguments import Args, parameters
from soloterm.engine.last_line import TwoReadings
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.reply import Editor, Item, Offer, Preview, Reply, Span
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook, feature_of, features, load_all, place_of
from soloterm.rules.names import either, nearest
from soloterm.rules.text import shorten

ForGames = bool | Callable[[Mapping[str, Any]], bool]
Run = TypeVar("Run", bound=Callable[[Play, Any], Reply])


@dataclass(frozen=True)
class Action:
    """One command. Its function's docstring is its help, and the first line its summary."""

    name: str
    run: Callable[[Play, Any], Reply]
    example: str = ""
    rolls: bool = False
    """The line may end with typed faces."""
    writes: bool = True
    slow: bool = False
    """The screen runs it in the background; it may report to `Play.progress`."""
    unavailable: Callable[[Play], str | None] | None = None
    preview: Callable[[Play, Any], str | Preview] | None = None
    prefer: str = ""
    """The way that is taught in its place. With one, the command works but no list shows it."""
    for_games: ForGames = False
    """Whether a game file's macros and offers may use it. A function decides by its arguments.

    Never give it to a command that deletes, rewrites or renames, or that reads or writes a file.
    """
    other_names: tuple[str, ...] = ()
    """Names that play it too, such as `r` for `roll`. A macro of such a name wins."""
    search_words: tuple[str, ...] = ()
    """Words that find it in the palette and in “did you mean”, but do not play it."""
    gives_way: bool = False
    """A new macro may take its own name too."""

    @property
    def feature(self) -> str:
        """The name of the feature that declares it."""
        feature = feature_of(self.run.__module__)
        return feature.name if feature else ""

    @property
    def args(self) -> type[Args]:
        return _model_of(self.run)

    @property
    def help(self) -> str:
        return cleandoc(self.run.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0].rstrip(".")

    @property
    def usage(self) -> str:
        return " ".join([f"/{self.name}", *(p.usage for p in parameters(self.args))])


@cache
def _model_of(run: Callable[[Play, Any], Reply]) -> type[Args]:
    model: type[Args] = list(get_type_hints(run).values())[1]
    return model


@dataclass(frozen=True)
class Call:
    """A line, understood: the action to run, its raw arguments and any typed faces."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    faces: Sequence[str] = ()
    editor: Editor | None = None
    """The editor whose text this saves."""
    story: str = ""
    """Story to write first, from a line that tells something and then asks."""
    note: str = field(default="", compare=False)
    """A remark on how the line was read, which follows the reply."""
    roles: Sequence[Span] = field(default=(), compare=False)
    is_narrated: bool = field(default=False, compare=False)
    """The line is worded like story, so it is written and not refused if it cannot be done."""
    readings: TwoReadings | None = field(default=None, compare=False)
    offer: Offer | None = field(default=None, compare=False)
    """The request that this story may be."""
    replaces: TwoReadings | None = field(default=None, compare=False)
    """The last line, which is taken back first because this call is its other reading."""


@dataclass(frozen=True)
class Topic:
    """A page of help. Its function's docstring is its summary."""

    name: str
    write: Callable[[Play], str]


@dataclass(frozen=True)
class StandIn:
    """What plays in a command's place, with arguments of its own, wherever `when` holds."""

    when: Callable[[Play], bool]
    run: Callable[[Play, Any], Reply]
    preview: Callable[[Play, Any], str | Preview] | None


Shorthand = Callable[[Play, str], Call | None]
Finder = Callable[[Play, Sequence[str]], Iterable[Item]]
Rereading = Callable[[Play, str], str | None]
Offering = Callable[[Play], Iterable[Offer]]


@dataclass
class Registry:
    actions: dict[str, Action] = field(default_factory=dict)
    stand_ins: dict[str, list[StandIn]] = field(default_factory=dict)
    other_names: dict[str, str] = field(default_factory=dict)
    """The name of the command that each one plays."""
    rereadings: dict[str, list[Rereading]] = field(default_factory=dict)
    topics: dict[str, Topic] = field(default_factory=dict)
    ranks: dict[Offering, Rank] = field(default_factory=dict)

    def in_order(self) -> list[Action]:
        """By feature, and within it those of the file named for the feature first."""
        return sorted(self.actions.values(), key=lambda each: place_of(each.run.__module__))


def commands_like(name: str) -> list[str]:
    """The commands that a word may mean: those that it finds, or else the nearest in spelling."""
    known, typed = registry(), name.lower()[:40]
    if found := [each.name for each in known.actions.values() if typed in each.search_words]:
        return found
    names = [*known.actions, *known.other_names]
    starting = [each for each in names if each.startswith(typed)]
    own = [each for each in starting if each in known.actions]
    near = nearest(typed, own or starting or names, 0 if starting else 60, str.lower)
    return [near] if near else []


def no_such_command(name: str) -> Refusal:
    near = either([f"/{each}" for each in commands_like(name)[:4]])
    hint = f"Did you mean {near}?" if near else "/help lists them."
    return Refusal(f"There is no command /{shorten(name, 30)}. {hint}")


_REGISTRY = Registry()


SHORTHANDS: Hook[Shorthand] = Hook("commands")
PASTES: Hook[Shorthand] = Hook("commands")
"""Readers of pasted text of several lines, such as a stat block. Any other paste is story."""
FINDERS: Hook[Finder] = Hook("commands")
LATE_TOPICS: Hook[Callable[[], None]] = Hook("commands")
"""Declares pages of help that only a slow import can name, once the whole registry is wanted."""
AFTER_A_LINE: Hook[Callable[[Play, Call, Reply], None]] = Hook("commands")
"""Takes note of a line that has just changed the campaign, in the same undo step."""
_OFFERINGS: Hook[Offering] = Hook("commands")


@cache
def registry() -> Registry:
    """The registry, with the commands of every feature loaded."""
    load_all("commands")
    for declare in LATE_TOPICS.all():
        declare()
    for name, others in _REGISTRY.stand_ins.items():
        if name not in _REGISTRY.actions:  # the feature that declared the command has been removed
            action(name, rolls=True, unavailable=lambda _: "This game has no such command.")(
                others[0].run
            )
    # No order may depend on which file happened to be loaded first.
    topics = sorted(_REGISTRY.topics.values(), key=lambda each: place_of(each.write.__module__))
    _REGISTRY.actions = {each.name: each for each in _REGISTRY.in_order()}
    _REGISTRY.topics = {each.name: each for each in topics}
    return _REGISTRY


def known_action(name: str) -> Action | None:
    """The command of this name or other name. Features are loaded until one of them has it."""
    name = name.lower()
    for feature in features():
        if name in _REGISTRY.actions or name in _REGISTRY.other_names:
            break
        feature.load("commands")
    if name in _REGISTRY.stand_ins and name not in _REGISTRY.actions:
        registry()
    found = _REGISTRY.actions.get(_REGISTRY.other_names.get(name, name))
    # A slow command runs in a thread, and a merge or an export must know every `State`.
    if found and found.slow:
        registry()
    return found


def action_named(name: str) -> Action:
    """The command of this name. An unknown name is refused with the nearest."""
    if found := known_action(name):
        return found
    raise no_such_command(name)


def action_in(play: Play, name: str) -> Action:
    """The command of this name as this campaign plays it, which may be by a stand-in."""
    usual, in_use = action_named(name), play.features
    for feature in in_use:
        feature.load("commands")
    for other in _REGISTRY.stand_ins.get(usual.name, ()):
        if feature_of(other.run.__module__) in in_use and other.when(play):
            return replace(usual, run=other.run, preview=other.preview, unavailable=None)
    return usual


def as_meant(play: Play, name: str, words: str) -> tuple[str, str]:
    """The command and the words that `/name words` stands for, which are most often the same."""
    for spelt in dict.fromkeys([name.lower(), action_in(play, name).name]):
        for read in _REGISTRY.rereadings.get(spelt, ()):
            if feature_of(read.__module__) in play.features and (line := read(play, words)):
                meant, _, words = line.removeprefix("/").partition(" ")
                return as_meant(play, meant, words) if meant != spelt else (meant, words)
    return name, words


def offers_now(play: Play) -> list[Offer]:
    """The lines that make sense now, the most pressing first."""
    sources = sorted(_OFFERINGS.of(play.features), key=_REGISTRY.ranks.__getitem__)
    offers: list[Offer] = []
    is_fighting = False
    for rank, of_rank in groupby(sources, _REGISTRY.ranks.__getitem__):
        if is_fighting and rank is not Rank.OWED:
            continue
        at = 1 if is_fighting else len(offers)  # in sight, behind the fight's next step
        offers[at:at] = [offer for source in of_rank for offer in source(play)]
        is_fighting |= bool(offers) and rank is Rank.FIGHT
    return list(dict.fromkeys(offers))


def action(
    name: str,
    *,
    also: str = "",
    search: str = "",
    example: str = "",
    rolls: bool = False,
    writes: bool = True,
    slow: bool = False,
    unavailable: Callable[[Play], str | None] | None = None,
    preview: Callable[[Play, Any], str | Preview] | None = None,
    prefer: str = "",
    for_games: ForGames = False,
    gives_way: bool = False,
) -> Callable[[Run], Run]:
    """Declare `function(play, args: SomeArgs) -> Reply` as `/name`.

    `also` holds its other names and `search` its search words, with spaces between them. `Action`
    explains the rest.
    """

    def declare(run: Run) -> Run:
        others = tuple(also.split())
        for each in (name, *others):
            is_free = each not in _REGISTRY.actions and each not in _REGISTRY.other_names
            assert is_free, f"/{each} is declared twice"
        _REGISTRY.other_names |= dict.fromkeys(others, name)
        _REGISTRY.actions[name] = Action(
            name, run, example, rolls, writes, slow, unavailable, preview, prefer, for_games,
            others, tuple(search.split()), gives_way,
        )  # fmt: skip
        return run

    return declare


def instead_of(
    name: str,
    *,
    when: Callable[[Play], bool],
    preview: Callable[[Play, Any], str | Preview] | None = None,
) -> Callable[[Run], Run]:
    """Declare a function that takes over `/name` while `when` holds, as one game's way to do it."""

    def declare(run: Run) -> Run:
        others = [*_REGISTRY.stand_ins.get(name, ()), StandIn(when, run, preview)]
        _REGISTRY.stand_ins[name] = sorted(others, key=lambda other: other.run.__module__)
        return run

    return declare


def rereading(name: str) -> Callable[[Rereading], Rereading]:
    """Declare a function that is given the words after `/name`, which may be an other name.

    It returns the whole line that they mean, such as `/travel nw` for `/go nw`, or else None.
    """

    def declare(read: Rereading) -> Rereading:
        others = [*_REGISTRY.rereadings.get(name, ()), read]
        _REGISTRY.rereadings[name] = sorted(others, key=lambda other: place_of(other.__module__))
        return read

    return declare


def topic(name: str) -> Callable[[Callable[[Play], str]], Callable[[Play], str]]:
    """Declare a page of help, written in the form of `Page.text`."""

    def declare(write: Callable[[Play], str]) -> Callable[[Play], str]:
        _REGISTRY.topics[name] = Topic(name, write)
        return write

    return declare


def shorthand(read: Shorthand) -> Shorthand:
    """Declare a reader for lines that would be an unknown command. It runs on each key."""
    return SHORTHANDS.add(read)


def finder(find: Finder) -> Finder:
    """Declare a search for /find, which gives what holds every one of some folded words."""
    return FINDERS.add(find)


def offering(rank: Rank) -> Callable[[Offering], Offering]:
    """Declare offers that follow from the campaign as it stands."""

    def declare(offers: Offering) -> Offering:
        _REGISTRY.ranks[offers] = rank
        return _OFFERINGS.add(offers)

    return declare
