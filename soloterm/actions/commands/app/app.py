"""Settings, help and the palette."""

from collections.abc import Iterable, Iterator
from inspect import cleandoc
from typing import Annotated

from soloterm.actions.arguments import Args, Name, Word, parameters
from soloterm.actions.commands.ironsworn.importing import bring_in_ruleset
from soloterm.actions.commands.oracles.games import (
    add_macros,
    bring_from_library,
    tables_as_setting,
)
from soloterm.actions.play import Play
from soloterm.actions.registry import Action, action, registry, topic
from soloterm.actions.relevance import in_sight
from soloterm.actions.reply import Item, Listing, Page, Quit, Reply, shown
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either
from soloterm.rules.settings import SETTINGS
from soloterm.store.models import games, settings

_SWITCHED = {"yes": "on", "true": "on", "no": "off", "false": "off"}


def _values(play: Play, key: str) -> list[str]:
    return settings.allowed(play.db, key) if key in SETTINGS else []


class SetArgs(Args):
    key: Annotated[str, Word(choices=lambda *_: ["title", *SETTINGS])] = ""
    value: Annotated[str, Name(after=_values)] = ""


def _key(typed: str) -> str:
    return (
        "rules"
        if typed.lower() == "preset"
        else choose(typed, ["title", *SETTINGS], str, "setting")
    )


def _preview_set(play: Play, args: SetArgs) -> str:
    if not args.key:
        return "List the settings"
    key = _key(args.key)
    if key == "title":
        return "Rename the campaign"
    values = either(_values(play, key))
    return f"{key}: {values} (now {play.setting(key)})  ·  {SETTINGS[key].summary}"


def _for_this_game(play: Play, items: Iterable[Item]) -> tuple[list[Item], list[Item]]:
    """The rows to list, with this moment's first, and the rows that only a search finds."""
    by_label = {item.label: item for item in items}
    listed = [by_label.pop(label) for label in in_sight(play, by_label)]
    return listed, list(by_label.values())


def _setting_items(play: Play) -> Iterator[Item]:
    for key, choice in SETTINGS.items():
        values = f"{either(_values(play, key))}; now {play.setting(key)}"
        yield Item(f"/set {key}", choice.summary, values, f"/set {key}")


def _settings_listing(play: Play) -> Listing:
    def row(item: Item) -> Item:
        key = item.label.removeprefix("/set ")
        detail = f"{item.note}\n\n{either(_values(play, key))}"
        return Item(key, play.setting(key), detail, item.then)

    listed, others = _for_this_game(play, _setting_items(play))
    title = Item("title", settings.title(play.db), "the campaign's name", "/set title ")
    return Listing("Settings", [*map(row, listed), title], "change", unlisted=[*map(row, others)])


def _about_values(play: Play, key: str) -> dict[str, str]:
    """What each game or oracle is, to read before choosing it."""
    if key == "rules":
        every = games.to_choose(play.db).values()
        return {game.id: f"# {game.choice or game.title}\n{game.summary}" for game in every}
    return {oracle.id: oracle.help for oracle in play.oracles.all} if key == "oracle" else {}


@action("set", example="/set oracle ladder", preview=_preview_set)
def set_(play: Play, args: SetArgs) -> Reply:
    """Change a setting of this campaign, or list them all. Presets can be mixed at any time."""
    if not args.key:
        return shown(_settings_listing(play))
    key = _key(args.key)
    if key == "title":
        if not args.value:
            raise Refusal("Give the new title: /set title The Salt Road")
        settings.choose(play.db, key, args.value)
        return Reply(f"The campaign is called {args.value}.")
    values, now = _values(play, key), play.setting(key)
    if not args.value:
        about = _about_values(play, key)
        items = [
            Item(v, "now" if v == now else "", about.get(v, ""), f"/set {key} {v}") for v in values
        ]
        return shown(Listing(f"{key}: {SETTINGS[key].summary}", items, "set", values.index(now)))
    value = _SWITCHED.get(args.value.lower(), args.value.lower().replace(" ", "-"))
    if value not in values:
        refusal = f"{key} cannot be “{args.value}”. Choose {either(values)}."
        value = tables_as_setting(play, key, args.value, refusal)
    if key == "rules":
        choose_rules(play, value)
    else:
        settings.choose(play.db, key, value)
    return Reply(f"Set {key} to {value}.")


def choose_rules(play: Play, rules: str, ruleset: str = "") -> None:
    """`ruleset` is the id of the only Datasworn book that may come in with them."""
    bring_from_library(play, rules)
    settings.choose(play.db, "rules", rules)
    for covered in settings.preset(play.db).settings:
        settings.choose(play.db, covered, None)
    add_macros(play)
    play.remarks += bring_in_ruleset(play, ruleset)


def explained(command: Action) -> str:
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
        explained(command) + (f"\n\n# Not now\n{reason}" if reason else ""),
        f"/{command.name}" + (" " if takes_words else ""),
        muted=reason is not None,
    )


def _command_items(play: Play) -> list[Item]:
    return [_command_item(play, command) for command in registry().in_order()]


@action("commands", example="/commands", writes=False)
def commands(play: Play, _: Args) -> Reply:
    """Search the commands: the palette."""
    listed, others = _for_this_game(play, _command_items(play))
    choices, other_choices = _for_this_game(play, _setting_items(play))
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
        pages, other_pages = _for_this_game(play, items[1:])
        listed, others = _for_this_game(play, _command_items(play))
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
    return shown(Page(name, explained(registry().action(name[1:]))))


@action("quit", example="/quit", writes=False)
def quit_(_: Play, __: Args) -> Reply:
    """Leave. Everything is already saved, even a half-typed line."""
    return Reply("Everything is saved.", show=Quit())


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
