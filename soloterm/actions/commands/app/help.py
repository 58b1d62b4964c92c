"""The palette and the help."""

from inspect import cleandoc
from typing import Annotated

from soloterm.actions.arguments import Args, Name, parameters
from soloterm.actions.commands.app.app import setting_items
from soloterm.actions.play import Play
from soloterm.actions.registry import Action, action, registry, topic
from soloterm.actions.relevance import for_this_game
from soloterm.actions.reply import Item, Listing, Page, Reply, shown
from soloterm.rules.names import choose


def _explained(command: Action) -> str:
    """A command's help, in the form of `Page.text`."""
    paragraphs = [" ".join(part.replace("`", "").split()) for part in command.help.split("\n\n")]
    declared = parameters(command.args)
    heading = " ".join([f"# /{command.name}", *(p.usage for p in declared if p.positional)])
    options = "\n".join(
        f"{p.key}:  {p.takes.replace('|', ', ')}" for p in declared if not p.positional
    )
    parts = [heading, *paragraphs, f"For example:\n| {command.example}"]
    return "\n\n".join([*parts, f"# Options\n{options}"] if options else parts)


def _command_item(play: Play, command: Action) -> Item:
    reason = command.unavailable(play) if command.unavailable else None
    takes_words = any(parameter.positional for parameter in parameters(command.args))
    return Item(
        f"/{command.name}",
        reason or command.summary,
        _explained(command) + (f"\n\n# Not now\n{reason}" if reason else ""),
        f"/{command.name}" + (" " if takes_words else ""),
        muted=reason is not None,
    )


def _command_items(play: Play) -> list[Item]:
    return [_command_item(play, command) for command in registry().in_order()]


@action("commands", example="/commands", writes=False)
def commands(play: Play, _: Args) -> Reply:
    """Search the commands: the palette."""
    listed, others = for_this_game(play, _command_items(play))
    choices, other_choices = for_this_game(play, setting_items(play))
    return shown(Listing("Commands", listed + choices, "use", unlisted=others + other_choices))


def _reading_order(name: str) -> int:
    first = ("playing", "keys", "loop", "advice", "oracles", "questions", "dice", "meetings")
    return first.index(name) if name in first else len(first)


class HelpArgs(Args):
    topic: Annotated[str, Name(choices=lambda *_: [*registry().topics, *registry().actions])] = ""


@action("help", example="/help oracles", writes=False)
def help_(play: Play, args: HelpArgs) -> Reply:
    """Read about playing, a procedure or a command."""
    topics = registry().topics
    if not args.topic:
        items = [
            Item(
                name,
                cleandoc(page.write.__doc__ or "").rstrip("."),
                page.write(play),
                f"/help {name}",
            )
            for name, page in sorted(topics.items(), key=lambda pair: _reading_order(pair[0]))
        ]
        pages, other_pages = for_this_game(play, items[1:])
        listed, others = for_this_game(play, _command_items(play))
        rows = [items[0], *pages, *listed]  # what to type stays the first page
        return shown(Listing("Help", rows, "open", unlisted=other_pages + others))
    every = [*topics, *(f"/{name}" for name in registry().actions)]
    typed = args.topic.lower()
    name = choose(
        f"/{typed}" if f"/{typed}" in every and typed not in topics else typed,
        every,
        str,
        "help topic",
    )
    if name in topics:
        return shown(Page(name.title(), topics[name].write(play)))
    return shown(Page(name, _explained(registry().action(name[1:]))))


@topic("playing")
def _playing(play: Play) -> str:
    """What to type: the whole play language on one page."""
    if play.setting("rules") == "ironsworn":
        roll, harm = "/make face danger edge  make a move", "health -1               change a meter"
    else:
        roll, harm = (
            "d20+3 vs 15 climb       roll dice",
            "g2 -3                   damage, in a fight",
        )
    return f"""\
# Type a line, and press Enter
| The gate hangs open.    story, for Turn
| Is there a sentry?      ask, at even odds
| Is there a sentry?+     likely; ?- unlikely
| What is in the chest??  an open question
| = he is half asleep     your reading of it
| {roll}
| ! the gate is barred    a fact, for Fixed
| > who barred it?        a lead, for Next
| # Find the carter       open a thread
| @Miller  @"Old Tom"     link an element
| {harm}
| Is he honest? [6,3]     use your own dice
| /scene The Mill         a command

Tab completes, and Up recalls. Every line is saved, and /undo takes back anything."""
