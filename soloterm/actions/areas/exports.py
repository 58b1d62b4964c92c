"""Taking the story out."""

import os
from pathlib import Path
from typing import Annotated, Literal

from soloterm.actions.arguments import Args, Name, Word
from soloterm.actions.paths import typed_path
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Item, Listing, Reply, shown
from soloterm.export.formats import FORMATS, check_story, render
from soloterm.export.saving import is_taken, save
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted


class ExportArgs(Args):
    format: Annotated[Literal["html", "markdown", "lonelog", "obsidian", "json"] | None, Word()] = (
        None
    )
    path: Annotated[str, Name(limit=4096)] = ""
    story: bool = False
    overwrite: bool = False


def _destination(play: Play, name: str, args: ExportArgs) -> Path:
    """Where the export goes: beside the campaign, unless a path is given."""
    check_story(name, args.story)
    chosen = FORMATS[name]
    usual = play.path.stem + "-story" * args.story + chosen.ending
    path = typed_path(args.path).absolute() if args.path else play.path.with_name(usual)
    if args.path and not chosen.folder and (args.path.endswith("/") or os.path.isdir(path)):  # noqa: PTH112
        path /= usual
    if is_taken(path, chosen.folder) and not args.overwrite:
        raise Refusal(f"{path.name} already exists. Add overwrite:yes, or give another path.")
    return path


def _preview(play: Play, args: ExportArgs) -> str:
    if args.format is None:
        return "Choose a format to export"
    what = "the story" if args.story else "everything"
    return f"Export {what} to {_destination(play, args.format, args)}"


@action("export", "app", example="/export html", writes=False, slow=True, preview=_preview)
def export(play: Play, args: ExportArgs) -> Reply:
    """Write the campaign out as a book, Markdown, Lonelog, Obsidian notes or JSON.

    It goes beside the campaign unless you give a path. `story:yes` leaves out the dice, and
    `overwrite:yes` replaces an earlier export.
    """
    if args.format is None:
        items = [
            Item(name, each.summary, then=f"/export {name} ") for name, each in FORMATS.items()
        ]
        items.insert(
            2, Item("story", "Markdown without the dice", then="/export markdown story:yes ")
        )
        return shown(Listing("Export", items, "export"))
    path = _destination(play, args.format, args)
    files = render(play.db, args.format, args.story, play.progress)
    save(files, path, play.progress)
    notes = f" {counted(len(files), 'note')}" if FORMATS[args.format].folder else ""
    return Reply(f"Exported{notes} to {path}")
