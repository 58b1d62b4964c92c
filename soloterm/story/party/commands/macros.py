"""Macros: a player's own commands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from soloterm.engine import game_lines, parser
from soloterm.engine.arguments import (
    Args,
    Option,
    Text,
    Word,
    parameters,
    split,
    unquoted,
    words_of,
)
from soloterm.engine.change_recording import record_changes
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action, action_named, registry, shorthand
from soloterm.engine.relevance import is_taken
from soloterm.engine.reply import Editor, Item, Listing, Preview, Reply, combined, shown
from soloterm.rules import macros
from soloterm.rules.dice.source import NeedDie
from soloterm.rules.dice.typed import without_likely_faces
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose
from soloterm.rules.text import shorten
from soloterm.store import library, named_rows
from soloterm.store.models.counters import Counter
from soloterm.store.models.macros import Macro
from soloterm.story.party.commands.roll_names import heroes_named, named_values, who_choices

MAX_DEPTH = 5
MAX_LINES_PLAYED = 200

_A_SCORE = re.compile(r"-?\d+ (cap \d+ )?vs \d*d\d")
_A_TARGET = re.compile(r" (vs|under)\b", re.IGNORECASE)
_A_CHANGE = re.compile(r"([^\W\d][\w.]*) [-+−]\d*d?\d(?:.*[^.…。])?")


def _names(play: Play, _: str) -> list[str]:
    return [macro.name for macro in library.every(play.db, Macro)]


def _meant(play: Play, name: str) -> Macro:
    return choose(name.lstrip("/"), library.every(play.db, Macro), lambda m: m.name, "macro")


class MacroArgs(Args):
    name: Annotated[str, Word(choices=_names)] = ""
    line: Annotated[str, Text(limit=1000)] = ""


@action(
    "macro",
    also="macros",
    search="shortcut alias",
    example="/macro act 1d6+{1}+{2=0} vs 1d10, 1d10",
)
def macro(play: Play, args: MacroArgs) -> Reply:
    """Save a line to play later as /NAME. A line of “off” drops it; with no name, list them.

    {edge} is a value from the hero's sheet or a counter, and {Kira.edge} names the hero. {1} is the
    first word typed after the macro, which may name a value; {2=0} is 0 when left out. Put &&
    between several lines, to play them as one step.
    """
    if not args.line:
        found = [_meant(play, args.name)] if args.name else library.every(play.db, Macro)
        if not found:
            raise Refusal("There are no macros yet. Save one: /macro sneak d20+{dex} vs 12")
        items = [Item(f"/{m.name}", macros.as_typed(m.line), then=f"/run {m.name} ") for m in found]
        return shown(Listing("Macros", items, "use"))
    if args.line.lower() == "off":
        dropped = _meant(play, args.name)
        if dropped.id is None:
            raise Refusal(f"/{dropped.name} is in your library: /library {dropped.name} forget:yes")
        play.db.delete(dropped)
        return Reply(f"Dropped /{dropped.name}.")
    name = args.name.lstrip("/")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise Refusal("A macro's name is one word of letters, digits or hyphens.")
    kept = named_rows.named(play.db, Macro, name)
    saved = named_rows.named_or_new(play.db, Macro, name)
    saved.line = macros.stored(args.line)
    saved.needs_run = kept.needs_run if kept else is_taken(play, name)
    typed = f"/run {name}" if saved.needs_run else f"/{name}"
    if not saved.needs_run and name.lower() in registry().actions:
        play.remarks.append(f"It takes the place of the command /{name} until /macro {name} off.")
    return Reply(f"{typed} now plays: {args.line}")


class RunArgs(Args):
    name: Annotated[str, Word(choices=_names)]
    words: Annotated[str, Text(limit=1000)] = ""
    who: Annotated[str, Option("HERO", who_choices)] = ""


@shorthand
def _by_its_name(play: Play, line: str) -> Call | None:
    """`/NAME words`, where NAME is a macro. The parser asks only if no command wins the name."""
    if not (line.startswith("/") and library.named(play.db, Macro, line.split()[0][1:])):
        return None
    body, faces = without_likely_faces(line[1:])
    return Call("run", split(play, body, RunArgs), faces)


@dataclass(frozen=True)
class _Step:
    """One line of a macro with its blanks unfilled, and the hero to play it for."""

    number: int
    template: str
    who: str


def _steps(play: Play, args: RunArgs) -> list[_Step]:
    macro = _meant(play, args.name)
    if macro.id is None:
        library.borrow(play.db, Macro, macro.key)
    lines = list(enumerate(macro.line.split("\n"), 1))
    return [_Step(*line, who) for who in heroes_named(play, args.who) for line in lines]


def _words(args: RunArgs) -> list[str]:
    return [unquoted(word[0]) for word in words_of(args.words)]


def _filled_in(play: Play, step: _Step, args: RunArgs) -> tuple[str, int]:
    """The line as things now stand, and how many of the typed words it took."""
    known = named_values(play, step.who)
    values = {name: named.value for name, named in known.items()}
    titles = {name for name, named in known.items() if named.is_a_title}
    line, taken = macros.fill_blanks(step.template, _words(args), values, titles)
    return f"/roll {line}" if _A_SCORE.match(line) else line, taken


def _call(play: Play, line: str, more: Sequence[str], who: str) -> Call:
    """What a filled line plays with `more` words on its end. They never unmake a roll."""
    if more and not line.startswith("/") and parser.read(play, line, in_macro=True).name == "roll":
        line = f"/roll {line}"
    call = parser.read(play, " ".join([line, *more]), in_macro=True)
    command = action_named(call.name)
    if play.for_a_game:
        game_lines.check_call(call)
    if call.name in ("undo", "redo") or command.slow:
        raise Refusal(f"A macro cannot play /{call.name}. Type it at the prompt.")
    if call.faces:
        raise Refusal(
            "A macro cannot hold dice results. Type them after its name when you play it."
        )
    is_shared = call.name == "count" and named_rows.named(
        play.db, Counter, call.values.get("name", "")
    )
    if who and not is_shared and any(p.key == "who" for p in parameters(command.args)):
        call.values.setdefault("who", who)
    if who and call.name == "hero" and call.values.get("name") == "all":
        call.values["name"] = who
    return call


def _preview_run(play: Play, args: RunArgs) -> str | Preview:
    steps = _steps(play, args)
    line, taken = _filled_in(play, steps[0], args)
    later = [step for step in steps[1:] if step.who == steps[0].who]
    if not later:
        more = _words(args)[taken:]
        call = _call(play, line, more, args.who)
        has_odds = call.name == "roll" and _A_TARGET.search(call.values.get("text", ""))
        asks = call.name == "ask" and call.values.get("text")
        if (has_odds or asks) and (len(steps) == 1 or "{" not in steps[0].template):
            command, own_args = parser.prepare(play, call)
            assert command.preview
            return command.preview(play, own_args)
        line = " ".join([line, *more])
    lines = [line]
    for step in later:
        try:
            lines.append(_filled_in(play, step, args)[0])
        except Refusal:  # an earlier line may yet make the value
            lines.append(step.template)
    heroes = ", ".join(dict.fromkeys(step.who for step in steps))
    lead = f"Play for {heroes}" if heroes else "Play"
    return f"{lead}: {shorten(' → '.join(lines), 200)}"


def _perform(play: Play, call: Call) -> Reply:
    play.macro_lines += 1
    if play.macro_lines > MAX_LINES_PLAYED:
        raise Refusal(f"Macros can play only {MAX_LINES_PLAYED} lines in one go.")
    play.depth += 1
    reply = parser.perform(play, call)
    play.depth -= 1
    return reply


def _play_step(play: Play, step: _Step, args: RunArgs, name: str) -> Reply:
    """One of several lines. Its changes are recorded at once, so that each keeps its reason."""
    whole = _meant(play, name).line
    line, taken = _filled_in(play, step, args)
    if "\n" in whole:
        spare = _words(args)[max(taken, macros.words_needed(whole)) :]
        call = _call(play, line, [], step.who)
    else:
        spare = _words(args)[taken:]
        call = _call(play, line, spare, step.who)
    if call.name == "write" and (change := _A_CHANGE.fullmatch(line)):
        raise Refusal(
            f"No counter or hero is called {change[1]}. If this is story, end it with a full stop."
        )
    reply = _perform(play, call)
    if play.afterwards or isinstance(reply.show, Editor):
        raise Refusal(f"/{call.name} cannot be one of several lines. Type it at the prompt.")
    play.reason = play.reason or " ".join([name, *spare])
    record_changes(play)
    play.start_next_line()
    return reply


@action(
    "run",
    example="/run act 2",
    rolls=True,
    preview=_preview_run,
    prefer="the macro's own /NAME",
    for_games=True,
)
def run(play: Play, args: RunArgs) -> Reply:
    """Play a macro. Short form: /NAME

    It reads the sheet of who:, or of the hero whose turn it is, or of the first. With who:all it
    is played once for each hero.
    """
    outer = play.for_a_game
    play.for_a_game = outer or game_lines.came_with_a_game(play, _meant(play, args.name))
    reply = _play_all(play, args)
    play.for_a_game = outer
    return reply


def _play_all(play: Play, args: RunArgs) -> Reply:
    if play.depth >= MAX_DEPTH:
        raise Refusal(f"Macros can call each other only {MAX_DEPTH} deep. Does one call itself?")
    name, steps = _meant(play, args.name).name, _steps(play, args)
    if len(steps) == 1:
        line, taken = _filled_in(play, steps[0], args)
        return _perform(play, _call(play, line, _words(args)[taken:], steps[0].who))
    replies: list[Reply] = []
    is_outermost = not play.depth
    for step in steps:
        try:
            replies.append(_play_step(play, step, args, name))
        except NeedDie as need:
            need.so_far = need.so_far or "\n".join(reply.text for reply in replies[-2:])
            raise
        except Refusal as refusal:
            if not is_outermost:
                raise
            whose = f" for {step.who}" if step.who else ""
            where = f"line {step.number} of /{name}{whose}, “{shorten(step.template, 30)}”"
            raise Refusal(f"Nothing was played: {where}: {refusal}") from None
    return combined(replies, f"/{name}")
