"""Saving the campaign, backing it up, and clearing its undo history."""

import re
from pathlib import Path
from typing import Annotated

from soloterm import folders
from soloterm.engine.arguments import Args, Text
from soloterm.engine.paths import file_path
from soloterm.engine.play import Play
from soloterm.engine.registry import action, topic
from soloterm.engine.reply import (
    Item,
    Listing,
    Reply,
)
from soloterm.engine.roll_lines import who_rolls
from soloterm.rules.dice.typed import LIKE_A_ROLL
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.store import backups, editor_files
from soloterm.store.campaign import Store
from soloterm.store.models.fights import Party
from soloterm.story.party.commands.roll_names import names_for
from soloterm.story.party.commands.sheet_keys import USUAL_SCORES


class BackupArgs(Args):
    path: Annotated[str, Text(limit=4096)] = ""


@action("backup", example="/backup", writes=False)
def backup(play: Play, args: BackupArgs) -> Reply:
    """Copy the campaign to its backups, or to a new file beside it or elsewhere."""
    to = file_path(args.path, play.path.name, play.path.parent) if args.path else None
    play.afterwards = lambda store: f"Backed up to {store.back_up(to)}"
    return Reply("")


_WHERE_OR_WHEN = ("at", "in", "on", "before", "after")
"""After a hero's name these make a file's name, as in `Mira at the gate`."""


class SaveArgs(Args):
    path: Annotated[str, Text("NAME", limit=4096)] = ""


def _as_a_saving_throw(play: Play, typed: str) -> str:
    """A line that rolls what the words seem to ask for, unless they look like a file's name."""
    named, rest = who_rolls(play, f"{typed} ")
    names, words = names_for(play, named[0] if named else ""), rest.lower().split()
    first = names.key_for(words[0]) if words else ""
    stats = {key for hero in Party.of(play.db).heroes for key in hero.stats}
    starts = {"vs", "vs.", "against", "dc", *stats, *(USUAL_SCORES if words[1:] or named else ())}
    number = next((word for word in reversed(words) if word.isdecimal()), "")
    is_a_heros = named and (number or first not in _WHERE_OR_WHEN)
    if not (LIKE_A_ROLL.match(rest.strip()) or first in starts or is_a_heros):
        return ""
    added = first if first in names.usable() else "2"
    return f"d20+{added} vs {number[:3] or 12}" + (f" who:{quoted(named[0])}" if named else "")


def _copy_to_save(play: Play, args: SaveArgs) -> Path | None:
    typed = re.sub(r"(?i)^(?:(?:the |my )?(?:game|campaign)(?: |$))?(?:as )?", "", args.path)
    if not typed:
        return None
    if roll := _as_a_saving_throw(play, typed):
        raise Refusal(
            f"/save copies the campaign, and “{shorten(typed)}” looks like a saving throw. "
            f"Roll that with a line such as {roll}"
        )
    path = file_path(typed, play.path.name, play.path.parent)
    return path if path.suffix.lower() == ".solo" else path.with_name(f"{path.name}.solo")


def _preview_save(play: Play, args: SaveArgs) -> str:
    copy = _copy_to_save(play, args)
    return f"Save a copy as {copy}" if copy else "Say where the campaign is saved"


@action(
    "save",
    also="saveas",
    search="file copy keep",
    example="/save",
    writes=False,
    preview=_preview_save,
    gives_way=True,
)
def save_(play: Play, args: SaveArgs) -> Reply:
    """Say where the campaign is saved, or save a copy under a name.

    Every line is saved as you play it, so you never need to save.
    """
    said = f"Everything is saved as you play, in {play.path}"
    if copy := _copy_to_save(play, args):
        play.afterwards = lambda store: f"Saved a copy as {store.back_up(copy)}\n{said}"
    return Reply(said)


class ClearHistoryArgs(Args):
    confirm: bool = False


def _clear_history(store: Store) -> str:
    store.clear_history()
    folders.delete_saved_screens()
    with store.reading() as db:
        editor_files.clear(editor_files.folder(db))
    return "The undo history is cleared, and the file holds no deleted text. Its backups still do."


@action("clearhistory", example="/clearhistory confirm:yes", writes=False)
def clear_history(play: Play, args: ClearHistoryArgs) -> Reply:
    """Clear the undo history, which holds deleted text, before you share the file.

    Saved drafts and the lines that Up recalls go too. The story stays. This cannot be undone.
    """
    if args.confirm:
        play.afterwards = _clear_history
        return Reply("")
    items = [Item("Keep it"), Item("Clear it for good", then="/clearhistory confirm:yes")]
    return Reply(
        "Nothing is cleared yet. This cannot be undone, so add confirm:yes.",
        show=Listing("Clear the undo history?", items),
    )


@topic("saving")
def _saving(play: Play) -> str:
    """Where your story is kept, and its backups."""
    return f"""\
soloterm saves each line before it shows the result, and saves a half-typed line within a second. \
The whole campaign is one file, which you may copy at any time:

{play.path}

# Backups
soloterm makes a backup when you open a campaign, when you quit, and every half hour. /backup \
makes one now. To go back to a backup, run soloterm restore FILE in a shell. The backups are in:

{backups.folder_of(play.path)}

# Sharing
The file's undo history still holds any text that you deleted. Type /clearhistory before you give \
the file to someone else."""
