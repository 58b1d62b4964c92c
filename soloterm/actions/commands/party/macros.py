"""Macros: a player's own commands."""

import re
from typing import Annotated

from soloterm.actions import parser
from soloterm.actions.arguments import Args, Option, Text, Word, split, unquoted, words_of
from soloterm.actions.commands.party import lookup
from soloterm.actions.play import Play
from soloterm.actions.registry import Call, action, registry, shorthand
from soloterm.actions.reply import Item, Listing, Reply, shown
from soloterm.rules import macros
from soloterm.rules.characters.stats import values_of
from soloterm.rules.dice.typed import like_faces, without_faces
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose
from soloterm.rules.text import shorten
from soloterm.store import named_rows
from soloterm.store.models.counters import Counter
from soloterm.store.models.macros import Macro

MAX_DEPTH = 5

_A_SCORE = re.compile(r"-?\d+ (cap \d+ )?vs \d*d\d")


def _names(play: Play, _: str) -> list[str]:
    return [macro.name for macro in named_rows.every(play.db, Macro)]


def _meant(play: Play, name: str) -> Macro:
    return choose(name.lstrip("/"), named_rows.every(play.db, Macro), lambda m: m.name, "macro")


class MacroArgs(Args):
    name: Annotated[str, Word(choices=_names)] = ""
    line: Annotated[str, Text(limit=1000)] = ""


@action("macro", example="/macro act 1d6+{1}+{2=0} vs 1d10, 1d10")
def macro(play: Play, args: MacroArgs) -> Reply:
    """Save a line to play later as /NAME. A line of “off” drops it; with no name, list them.

    {edge} is a value from the hero's sheet or a counter, and {Kira.edge} names the hero. {1} is the
    first word typed after the macro, which may name a value; {2=0} is 0 when left out.
    """
    if not args.line:
        found = [_meant(play, args.name)] if args.name else named_rows.every(play.db, Macro)
        if not found:
            raise Refusal("There are no macros yet. Save one: /macro sneak d20+{dex} vs 12")
        items = [Item(f"/{m.name}", m.line, then=f"/run {m.name} ") for m in found]
        return shown(Listing("Macros", items, "use"))
    if args.line.lower() == "off":
        dropped = _meant(play, args.name)
        play.db.delete(dropped)
        return Reply(f"Dropped /{dropped.name}.")
    name = args.name.lstrip("/")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise Refusal("A macro's name is one word of letters, digits or hyphens.")
    named_rows.named_or_new(play.db, Macro, name).line = args.line
    command = registry().actions.get(name.lower())
    typed = f"/run {name}" if command and not command.yields_to_macro else f"/{name}"
    return Reply(f"{typed} now plays: {args.line}")


class RunArgs(Args):
    name: Annotated[str, Word(choices=_names)]
    words: Annotated[str, Text(limit=1000)] = ""
    who: Annotated[str, Option("HERO", lookup.hero_names)] = ""


@shorthand
def _by_its_name(play: Play, line: str) -> Call | None:
    """`/NAME words`, where NAME is a macro and no command of format 1."""
    if not (line.startswith("/") and named_rows.named(play.db, Macro, line.split()[0][1:])):
        return None
    body, faces = without_faces(line[1:])
    if not like_faces(faces):
        body, faces = line[1:], []
    return Call("run", split(play, body, RunArgs), faces)


def _filled_in(play: Play, args: RunArgs) -> str:
    group = lookup.party_of(play)
    values: dict[str, int | str] = {c.key: c.value for c in named_rows.every(play.db, Counter)}
    for sheet in group.heroes:
        values |= {f"{sheet.name.casefold()}.{key}": v for key, v in values_of(sheet).items()}
    if group.heroes or args.who:
        values |= values_of(lookup.hero(group, args.who))
    words = [unquoted(word[0]) for word in words_of(args.words)]
    line = macros.expand(_meant(play, args.name).line, words, values)
    return f"/roll {line}" if _A_SCORE.match(line) else line


def _preview_run(play: Play, args: RunArgs) -> str:
    line = _filled_in(play, args)
    call = parser.read(play, line)
    if call.name == "roll" and (contest := macros.read_contest(call.values.get("text", ""))):
        return contest.preview()
    return f"Play: {shorten(line, 200)}"


@action(
    "run",
    example="/run act 2",
    rolls=True,
    preview=_preview_run,
)
def run(play: Play, args: RunArgs) -> Reply:
    """Play a macro. Short form: /NAME

    It reads the sheet of who:, or of the hero whose turn it is, or of the first.
    """
    if play.depth >= MAX_DEPTH:
        raise Refusal(f"Macros can call each other only {MAX_DEPTH} deep. Does one call itself?")
    call = parser.read(play, _filled_in(play, args))
    if call.name in ("undo", "redo") or registry().action(call.name).slow:
        raise Refusal(f"A macro cannot play /{call.name}. Type it at the prompt.")
    if call.faces:
        raise Refusal("A macro cannot hold faces. Type them after its name.")
    play.depth += 1
    return parser.perform(play, call)
