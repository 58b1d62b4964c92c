"""The palette, the help, and the page of keys with the command that stands in for them."""

import re
from collections.abc import Iterator
from inspect import cleandoc
from typing import Annotated

from soloterm.content.preferences import read_preferences
from soloterm.engine import phrases
from soloterm.engine.arguments import Args, Name, Word, parameters
from soloterm.engine.keymap import SHORTCUTS, Keymap
from soloterm.engine.play import Play
from soloterm.engine.registry import Action, action, action_in, registry, topic
from soloterm.engine.relevance import for_this_game, listed_first, unlisted
from soloterm.engine.reply import Item, Listing, Page, Reply, UseShortcut, shown
from soloterm.folders import settings_file
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either
from soloterm.store import library
from soloterm.store.models import settings
from soloterm.store.models.macros import Macro
from soloterm.story.party.views.party import party_view
from soloterm.story.settings.commands import setting_items


def _explained(command: Action) -> str:
    """A command's help, in the form of `Page.text`."""
    paragraphs = [" ".join(part.replace("`", "").split()) for part in command.help.split("\n\n")]
    declared = parameters(command.args)
    heading = " ".join([f"# /{command.name}", *(p.usage for p in declared if p.positional)])
    options = "\n".join(
        f"{p.key}:  {p.takes.replace('|', ', ')}" for p in declared if not p.positional
    )
    parts = [heading, *paragraphs, f"For example:\n| {command.example}"]
    if command.other_names:
        parts.append(f"You can also type {either([f'/{name}' for name in command.other_names])}.")
    return "\n\n".join([*parts, f"# Options\n{options}"] if options else parts)


def _command_item(play: Play, command: Action) -> Item:
    unavailable = action_in(play, command.name).unavailable
    reason = unavailable(play) if unavailable else None
    takes_words = any(parameter.positional for parameter in parameters(command.args))
    return Item(
        f"/{command.name}",
        reason or command.summary,
        _explained(command) + (f"\n\n# Not now\n{reason}" if reason else ""),
        f"/{command.name}" + (" " if takes_words else ""),
        muted=reason is not None,
        found_by=(*command.other_names, *command.search_words),
    )


def _in_brief(line: str) -> str:
    """A macro's line without the table that it draws on: for an open question, the question."""
    return re.sub(r"^/open using:\S+ ", "", line)


def _macro_item(macro: Macro) -> Item:
    summary = " · ".join(map(_in_brief, macro.line.split("\n")))
    page = f"# /{macro.name}\n\n{summary}\n\nThis is a macro, which /macro changes:\n{macro.line}"
    return Item(f"/{macro.name}", summary, page, f"/{macro.name} ")


def _command_items(play: Play) -> list[Item]:
    """Commands and macros. Of two that share a name, the one that the name plays."""
    items = {each.name: _command_item(play, each) for each in registry().in_order()}
    for macro in library.every(play.db, Macro):
        if not macro.needs_run:
            items[macro.key] = _macro_item(macro)
    return list(items.values())


@action("commands", also="menu palette", example="/commands", writes=False, prefer="Ctrl+P")
def commands(play: Play, _: Args) -> Reply:
    """Open the palette, where you can search the commands."""
    listed, others = for_this_game(play, _command_items(play))
    choices, other_choices = for_this_game(play, setting_items(play))
    return shown(Listing("Commands", listed + choices, "use", unlisted=others + other_choices))


def _topics() -> list[str]:
    """In the order to read them."""
    first = ("playing", "keys", "loop", "advice", "oracles", "questions", "dice", "meetings")
    return list(dict.fromkeys([*first, *registry().topics]))


def _topic_item(play: Play, name: str) -> Item:
    write = registry().topics[name].write
    return Item(name, cleandoc(write.__doc__ or "").rstrip("."), write(play), f"/help {name}")


def _subjects(play: Play, _: str) -> list[str]:
    names = [*registry().actions, *(macro.name for macro in library.every(play.db, Macro))]
    return [*listed_first(play, _topics()), *listed_first(play, names, "/")]


@phrases.SLOTS.add
def help_topic(play: Play) -> Iterator[phrases.Name]:
    """What may follow `help` in a line with no slash."""
    yield from (phrases.Name(name, name) for name in registry().topics)
    yield from phrases.phrasebook().names["topic_also_called"].values()
    yield from (phrases.Name(name, name) for name in registry().actions)


class HelpArgs(Args):
    topic: Annotated[str, Name(choices=_subjects)] = ""


@action(
    "help",
    also="h ? manual tutorial",
    search="guide how",
    example="/help oracles",
    writes=False,
    for_games=True,
)
def help_(play: Play, args: HelpArgs) -> Reply:
    """Read about playing, a procedure or a command."""
    if not args.topic:
        playing, *rest = (_topic_item(play, name) for name in _topics())
        pages, other_pages = for_this_game(play, rest)
        listed, others = for_this_game(play, _command_items(play))
        rows = [playing, *pages, *listed]
        return shown(Listing("Help", rows, "open", unlisted=other_pages + others))
    topics, typed = registry().topics, args.topic.lower()
    if typed not in topics and typed == settings.preset(play.db).id:
        typed = "rules"
    pages_of = {item.label.lower(): item.detail for item in _command_items(play)}
    if typed not in topics and f"/{typed}" in pages_of:
        typed = f"/{typed}"
    elif typed not in topics and typed not in pages_of:
        meant = registry().other_names.get(typed.removeprefix("/"))
        begins_one = any(name.lstrip("/").startswith(typed) for name in [*topics, *pages_of])
        also = phrases.phrasebook().names["topic_also_called"].get(tuple(typed.split()))
        if not begins_one:
            typed = f"/{meant}" if meant else also.value if also else typed
    name = choose(typed, listed_first(play, _topics()) + list(pages_of), str, "help topic")
    if name in topics:
        return shown(Page(name.title(), topics[name].write(play)))
    return shown(Page(name, pages_of[name]))


@topic("playing")
def _playing(play: Play) -> str:
    """Everything that you can type, on one page."""
    if move := party_view(play.db).sample_move():
        roll, harm = f"{move:23} make a move", "health -1               change a meter"
    else:
        roll, harm = "d20+3 vs 15 climb       roll dice", "Orc takes 3             change HP"
    return f"""\
# Type a line, and press Enter
| The gate hangs open.    write story
| Is there a sentry?      ask yes or no
| Is it locked? likely    ask with better odds
| What is in the chest?   an open question
| = he is half asleep     say what it means
| {roll}
| {harm}
| spend 12 gold           say what you do
| ! the gate is barred    record a fact
| > who barred it?        note what comes next
| # Find the carter       open a thread
| @Miller  @"Old Tom"     mark a person or place
| Is he honest? [6,3]     use your own dice
| /scene The Mill         play any command

If a line is misread, press Ctrl+L.
/undo takes back anything."""


def _players_keymap() -> Keymap:
    try:
        return Keymap(read_preferences().keys)
    except Refusal:
        return Keymap({})  # as the screen does, which also names the problem


class KeyArgs(Args):
    name: Annotated[str, Word(choices=lambda *_: list(SHORTCUTS))]


def _shortcut_meant(args: KeyArgs) -> str:
    by_key = _players_keymap().name_of(args.name.lower())
    return by_key or choose(args.name, list(SHORTCUTS), str, "shortcut")


def _summary(_: Play, args: KeyArgs) -> str:
    summary = SHORTCUTS[_shortcut_meant(args)].summary
    return summary[0].upper() + summary[1:]


@action("key", example="/key journal", writes=False, preview=_summary)
def key(play: Play, args: KeyArgs) -> Reply:
    """Do what a key does, when your terminal does not pass that key on.

    Name the key or its job, as in /key f2 or /key journal.
    """
    return Reply(f"On the screen: {_summary(play, args)}", show=UseShortcut(_shortcut_meant(args)))


@topic("keys")
def _keys(play: Play) -> str:
    """Every key, and how to change them."""
    keymap = _players_keymap()
    hidden = unlisted(play)
    shortcuts = {name: s for name, s in SHORTCUTS.items() if f"/key {name}" not in hidden}
    rows = "\n".join(f"{keymap.spelt(name):9}  {s.summary}" for name, s in shortcuts.items())
    return f"""\
# At the prompt
Enter      play the line
Tab        complete; with no line, go through the offers
↑ ↓        recall earlier lines
PgUp PgDn  scroll the journal
Esc        come back from anywhere
^U         clear the line

The line above the prompt says what Enter will do. A line is always story if it ends with a \
full stop, opens with a dash or a quotation mark, or is one of several lines pasted together.

# Everywhere (^ is Ctrl)
{rows}

In a pane, the arrows select and the footer shows what each key does.

# The mouse
Click an offer, a tab or a key in the footer to use it. Click a highlighted name to see all that \
is known about it. One click selects a row, and a double click opens it. The wheel scrolls. Drag \
over text to copy it.

# If a key does not arrive
Some terminals keep a key for themselves. Type /key f2 or /key journal instead. On a Mac laptop, \
hold Fn for an F-key.

# Changing a key
Add lines such as these to {settings_file()}

| [keys]
| undo = "f9"

The names are {", ".join(shortcuts)}."""
