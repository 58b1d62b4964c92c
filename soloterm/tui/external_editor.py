"""Handing the terminal to the player's own $EDITOR."""

import click
from textual.app import App, SuspendNotSupported

from soloterm.rules.errors import Refusal
from soloterm.tui.text_field import TextField


def edit_outside(app: App[None], field: TextField) -> None:
    """Hand a field's text to $EDITOR, and take back what it saves."""
    problem, edited = "", None
    try:
        with app.suspend():
            try:
                edited = click.edit(field.text, extension=".md")
            except (click.ClickException, UnicodeDecodeError) as error:
                problem = f"{error}. Set $EDITOR to the editor you want."
    except SuspendNotSupported:
        problem = "This terminal cannot hand over to another program."
    if problem:
        raise Refusal(problem)
    if edited is not None:
        field.set(edited.rstrip("\n"))
