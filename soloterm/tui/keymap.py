"""The keys that work everywhere, and rebinding them."""

from soloterm.actions.play import Play
from soloterm.actions.registry import topic
from soloterm.content.preferences import preferences_file, read_preferences
from soloterm.rules.errors import Refusal
from soloterm.tui.keys import Shortcut
from soloterm.tui.pane_discovery import pane_classes

SHORTCUTS = {
    "offer": Shortcut("ctrl+t", "take the offer shown above the prompt"),
    "next-turn": Shortcut("ctrl+n", "next turn in a fight", "/done"),
    "undo": Shortcut("ctrl+z", "undo", "/undo"),
    "redo": Shortcut("ctrl+y", "redo", "/redo"),
    "find": Shortcut("ctrl+f", "find", "/find "),
    "commands": Shortcut("ctrl+p", "the palette of commands", "/commands"),
    "tables": Shortcut("ctrl+b", "browse the tables", "/tables"),
    "recap": Shortcut("ctrl+r", "the story so far", "/recap"),
    "campaigns": Shortcut("ctrl+o", "open another campaign", "/campaigns"),
    "new-line": Shortcut("ctrl+j", "a new line in the prompt"),
    "editor": Shortcut("ctrl+g", "go on writing in $EDITOR"),
    "save": Shortcut("ctrl+s", "save, in the editor"),
    "help": Shortcut("f1", "help", "/help"),
    **{pane.NAME: pane.SHORTCUT for pane in pane_classes() if pane.SHORTCUT},
    "zoom": Shortcut("f6", "writing mode, or fill the screen with this pane"),
    "next-pane": Shortcut("shift+tab", "go to the next pane"),
    "quit": Shortcut("ctrl+q", "quit", "/quit"),
}

BINDABLE = frozenset(
    {f"ctrl+{letter}" for letter in "bfgjlnopqrstyz"}
    | {f"f{n}" for n in range(1, 13)}
    | {"shift+tab"}
)
"""Keys that every terminal sends, and that editing text does not need."""

_SPELT = {
    "up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", "delete": "Del",
    "backspace": "Bksp",
    "pageup": "PgUp", "pagedown": "PgDn",
}  # fmt: skip


def spelt(key: str) -> str:
    """A key as the footer shows it: `^Z`, `F1`, `Esc`."""
    if key.startswith("ctrl+"):
        return f"^{key[5:].upper()}"
    return key if len(key) == 1 or " " in key else _SPELT.get(key, key.title())


class Keymap:
    """Shortcut names to keys, with the player's changes."""

    def __init__(self, changes: dict[str, str]) -> None:
        self._keys = {name: shortcut.key for name, shortcut in SHORTCUTS.items()} | changes
        self._names: dict[str, str] = {}
        for name, key in self._keys.items():
            if name not in SHORTCUTS:
                problem = f"no shortcut is called {name}. /help keys lists them"
            elif key not in BINDABLE:
                problem = f"{name} cannot be {key}. Use f1-f12, or ctrl+ one of bfgjlnopqrstyz"
            elif self._names.setdefault(key, name) != name:
                problem = f"{key} is both {self._names[key]} and {name}"
            else:
                continue
            raise Refusal(f"{preferences_file()}: {problem}.")

    def name_of(self, key: str) -> str:
        return self._names.get(key, "")

    def spelt(self, name: str) -> str:
        return spelt(self._keys[name])


@topic("keys")
def _keys(_: Play) -> str:
    """Every key, and how to change them."""
    try:
        keymap = Keymap(read_preferences().keys)
    except Refusal:
        keymap = Keymap({})
    rows = "\n".join(f"{keymap.spelt(name):9}  {s.summary}" for name, s in SHORTCUTS.items())
    return f"""\
# At the prompt
Enter      play the line
Tab        complete; with no line, go through the offers
↑ ↓        recall earlier lines
PgUp PgDn  scroll the journal
Esc        come back from anywhere

# Everywhere (^ is Ctrl)
{rows}

In a pane, the arrows select and the footer shows what each key does. The mouse selects and \
scrolls, and a double click is Enter.

# Changing a key
Add lines such as these to {preferences_file()}

| [keys]
| undo = "f9"

The names are {", ".join(SHORTCUTS)}."""
