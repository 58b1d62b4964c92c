"""`soloterm export`: writing a campaign in a readable format, or as JSON."""

import os
import sys
from pathlib import Path

import click

from soloterm.archive.check import sound_copy
from soloterm.cli.root import FILE, PlayerPath, main, say, show_progress
from soloterm.export.formats import FORMATS, check_options, is_taken, render, save
from soloterm.rules.errors import Refusal
from soloterm.rules.progress import quietly
from soloterm.rules.text import clean


@main.command()
@click.argument("file", type=FILE)
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="markdown",
    show_default=True,
)
@click.option(
    "-o",
    "--output",
    "typed",
    type=PlayerPath(readable=False, allow_dash=True),
    help="A file, or for obsidian a folder. Without it, standard output.",
)
@click.option("--story", "--story-only", "story", is_flag=True, help="Leave out the dice.")
@click.option(
    "--order",
    type=click.Choice(["fields", "played"], case_sensitive=False),
    help="For markdown and obsidian: each scene by field, as is usual, or as it was played.",
)
@click.option("-f", "--force", is_flag=True, help="Overwrite without asking.")
def export(
    file: Path, name: str, typed: str | None, story: bool, order: str | None, force: bool
) -> None:
    """Write a campaign out, to read, share or keep.

    \b
      soloterm export mill.solo --format html -o mill.html
      soloterm export mill.solo --format markdown --story
    """

    check_options(name, story, order)
    output = None if typed is None or typed == "-" else Path(typed)
    if typed and typed.endswith(("/", os.sep)) and not FORMATS[name].folder:
        output = Path(typed, FORMATS[name].usual_name(file.stem, story))
    if output is None and FORMATS[name].folder:
        raise Refusal(f"{name} is a folder of notes. Say where with -o FOLDER.")
    with sound_copy(file, show_progress) as db:
        if output and is_taken(output, FORMATS[name].folder) and not force:
            question = clean(f"{output} already exists. Overwrite it?")
            if not (sys.stdin.isatty() and click.confirm(question, err=True)):
                raise Refusal(f"{output} already exists, and is left as it is. --force overwrites.")
        progress = show_progress if output else quietly
        files = render(db, name, story, progress, order)
        if output is None:
            sys.stdout.buffer.writelines(piece.encode() for piece in files[""])
            sys.stdout.buffer.flush()
        else:
            save(files, output, progress, file)
            say(f"Exported to {output}")
