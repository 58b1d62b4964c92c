"""What only the screen can do: quit, switch campaign, change theme, copy, and open $EDITOR."""

from functools import partial
from typing import TYPE_CHECKING

import click
from textual.app import SuspendNotSupported

from soloterm.actions.registry import Call
from soloterm.actions.reply import Request
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten
from soloterm.store import shelf
from soloterm.tui.lines_widget import LinesWidget
from soloterm.tui.status import Message
from soloterm.tui.text_field import TextField

if TYPE_CHECKING:
    from soloterm.tui.app import Soloterm


def answer(app: "Soloterm", request: Request) -> None:
    board = app.board
    if request.name in ("open", "new") and app.runner.slow:
        raise Refusal("Wait for this campaign's work to finish first.")
    match request.name:
        case "quit":
            app.exit()
        case "open" if request.value != str(app.game.path):
            app.take_up(Game.open(request.value))
        case "new" | "begin":
            begin = _new_campaign if request.name == "new" else _begin
            board.campaign_form.open(board.scene.view.rules, partial(begin, app))
            board.cover(board.campaign_form)
        case "theme":
            app.dress(request.value)
            for canvas in board.query(LinesWidget):
                canvas.redraw()
        case "copy":
            app.copy_to_clipboard(request.value)
            app.status.message = Message(f"Copied: {shorten(request.value)}")


def _begin(app: "Soloterm", title: str, rules: str, opening: str) -> None:
    app.runner.run(Call("begin", {"title": title, "rules": rules, "opening": opening}), "/begin")


def _new_campaign(app: "Soloterm", title: str, rules: str, opening: str) -> None:
    title = title or "A new campaign"
    app.take_up(Game.create(shelf.free_path(title), title, rules, opening))
    app.board.recap.show([])


def edit_outside(app: "Soloterm", field: TextField) -> None:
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
