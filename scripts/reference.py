"""`make docs`: writes the reference of commands and keys from the registry."""

from itertools import groupby
from pathlib import Path

from soloterm.cli.root import SUMMARIES
from soloterm.content.presets import bundled_oracles, presets
from soloterm.engine.keymap import SHORTCUTS
from soloterm.engine.registry import registry
from soloterm.rules.settings import DEFAULT_PRESET, SETTINGS, values_of

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "commands.md"


def table(heading, columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    cells = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in lines)
    return f"## {heading}\n\n" + "\n".join(cells)


def does(action, words):
    others = ", ".join(f"`/{name}`" for name in action.other_names)
    return " ".join(words.split()) + (f"<br>Also: {others}" if others else "")


def reference():
    keys = [(f"`{s.key}`", s.summary, f"`{name}`") for name, s in SHORTCUTS.items()]
    parts = [
        "# Commands and keys",
        "This page lists every key, command and setting. In a command, capitals stand for your "
        "own words.\nYou can leave out anything in `[brackets]`, and any `key:value`. A command "
        "marked ⚄ rolls dice,\nso you can end it with [real dice](dice.md#real-dice).",
        "Do not edit this page: `make docs` writes it from the commands themselves.",
        table(
            "Keys",
            ["key", "does", "name in the [settings file](../guides/screen.md#settings-file)"],
            keys,
        ),
    ]
    taught = [action for action in registry().in_order() if not action.prefer]
    for feature, actions in groupby(taught, lambda action: action.feature):
        rows = [
            (f"`{a.usage}`" + " ⚄" * a.rolls, does(a, a.help), f"`{a.example}`") for a in actions
        ]
        parts.append(table(feature.title(), ["command", "does", "example"], rows))
    settings = [
        (
            f"`{key}`",
            ", ".join(f"`{value}`" for value in values_of(key, presets(), bundled_oracles().ids)),
            choice.summary,
            "by preset" if key in presets()[DEFAULT_PRESET].settings else f"`{choice.values[0]}`",
        )
        for key, choice in SETTINGS.items()
    ]
    parts.append(table("Campaign settings", ["`/set`", "values", "decides", "default"], settings))
    others = [
        (f"`{a.usage}`", does(a, a.summary), a.prefer) for a in registry().in_order() if a.prefer
    ]
    parts.append(table("Commands that no list shows", ["command", "does", "prefer"], others))
    commands = [
        ("`soloterm`", "Open the last played campaign; with none, start a first one."),
        ("`soloterm FILE`", "Play that campaign, creating it if new."),
        *((f"`soloterm {name}`", summary) for name, summary in SUMMARIES.items()),
    ]
    parts.append(table("Command line", ["command", "does"], commands))
    parts.append("Each takes `--help`. [Scripting](scripting.md) has the JSON and the exit status.")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
