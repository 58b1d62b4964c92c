"""The player's own tables: typing, editing, and standing in."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from soloterm.content.bundled import Bundled
from soloterm.content.table_text import edited, to_edit
from soloterm.engine.arguments import AnyName, Args, Name, Option, Text, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Editor, Reply
from soloterm.features.importing.commands.import_reports import report
from soloterm.importers.tables.raw_tables import MOST_BYTES
from soloterm.rules.errors import Ambiguous, Refusal
from soloterm.rules.names import either, name_key
from soloterm.rules.tables.coverage import stand_in
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import need
from soloterm.store.models import tables as stored
from soloterm.story.tables.commands.storing import TableChanges
from soloterm.story.tables.commands.tables import (
    browser,
    bundled_names,
    own_names,
    own_table,
    table_names,
)

if TYPE_CHECKING:
    from soloterm.importers.tables.reading import Found


class NewArgs(Args):
    name: Annotated[str, AnyName(limit=120)] = ""


@action("newtable", example="/newtable Road", writes=False)
def new_table(play: Play, args: NewArgs) -> Reply:
    """Type or paste a table, in any format that /import reads."""
    title = f"{args.name or 'New table'}: a row on each line, such as “1-3 Rain”, or paste a table"
    editor = Editor(title, "", "savetable", {"name": args.name})
    return Reply("In a script, use /savetable Name: one row; another", show=editor)


class EditArgs(Args):
    name: Annotated[str, Name(choices=table_names, limit=400)] = ""


@action("edittable", example="/edittable Weather", writes=False)
def edit_table(play: Play, args: EditArgs) -> Reply:
    """Edit a table. If it is a bundled table, your edited copy is used in its place."""
    if not args.name:
        return browser(play, "Edit a table", "edittable", "edit")
    chosen = play.tables.choose(args.name).id
    table = need(play.tables, play.tables.stand_ins.get(chosen, chosen))
    title = f"Your own {table.name}" if Bundled().get(table.id) else table.full_name
    text = to_edit(table)
    return Reply(text, show=Editor(title, text, "savetable", {"replacing": table.id}, table.id))


class SaveArgs(Args):
    text: Annotated[str | None, Text(limit=MOST_BYTES)] = None
    name: Annotated[str, Option("NAME", limit=120)] = ""
    replacing: Annotated[str, Option("TABLE", table_names, limit=400)] = ""
    read: Annotated[str, Option("ANSWERS")] = ""


@action("savetable", example="/savetable Road: mud; pilgrims; a toll", prefer="/newtable")
def save_table(play: Play, args: SaveArgs) -> Reply:
    """Make a table in one line: its name, a colon, and rows between semicolons.

    With no text it opens the editor.
    """
    if args.text is None:
        if args.replacing:
            return edit_table(play, EditArgs(name=args.replacing))
        return new_table(play, NewArgs(name=args.name))
    text, name = args.text, args.name
    line = re.fullmatch(r"([^:;{\n]+):(.+)", text.strip())
    if line and not name:
        text = "\n".join([f"# {line[1]}", *line[2].split(";")])
    before = play.tables.choose(args.replacing) if args.replacing else None
    if before:
        before = need(play.tables, play.tables.stand_ins.get(before.id, before.id))
    taken = {name_key(own.name) for own in play.tables.own}
    unused = (f"Table {n}" for n in range(1, len(taken) + 2) if f"table {n}" not in taken)
    found = _read(args, text, name or (before.name if before else next(unused)))
    built = found.sources[0].built
    if name and len(built) == 1:
        built[0].table = replace(built[0].table, name=name, aliases=(name,))
    if before:
        built[0].table = edited(before, built[0].table)
    for table in found.tables[1 if before else 0 :]:
        if name_key(table.name) in taken and not table.has_a_lasting_id:
            raise Refusal(
                f"You have a table called {table.name}. Give this one another name, "
                "or change that one with /edittable."
            )
    changes = TableChanges(play)
    first = changes.put(
        built[0].table, earlier=stored.keyed(play.db, before.id) if before else None
    )
    for table in found.tables[1:]:
        changes.put(table)
    also = _stand_in(play, before, first) if before and Bundled().get(before.id) else ""
    return report(play, "Saved", found, changes, also)


def _read(args: SaveArgs, text: str, name: str) -> "Found":
    """An editor has no line to add `read:` to, so there it is the first line of the text."""
    from soloterm.importers.tables.reading import read_text

    first = re.match(r"read: ?(\S+) *(?=\n)", text)
    try:
        if first:
            return read_text(text[first.end() :], name, read=first[1])
        return read_text(text, name, read=args.read)
    except Ambiguous as asked:
        if "\n" not in (args.text or ""):
            raise
        words = [choice.value.rpartition("=")[2].rpartition(",")[2] for choice in asked.choices]
        earlier = f"{first[1]}," if first else ""
        options = either([f"read:{earlier}{word}" for word in dict.fromkeys(words)])
        raise Refusal(f"{asked.question} Say so in a line at the top: {options}.") from None


class StandInArgs(Args):
    bundled: Annotated[str, Word(choices=bundled_names)]
    yours: Annotated[str, Name(choices=own_names, limit=400)] = ""


def _place(play: Play, args: StandInArgs) -> Table:
    return play.tables.meant(args.bundled, play.tables.bundled, "bundled table")


def _will_stand_in(play: Play, args: StandInArgs) -> str:
    bundled = _place(play, args)
    if not args.yours:
        stood_in = bundled.id in play.tables.stand_ins
        return f"Bring back the bundled {bundled.name}" if stood_in else "Now name a table of yours"
    fitted = stand_in(bundled, own_table(play, args.yours))
    return f"Roll your {fitted.name} on {fitted.dice} in place of {bundled.full_name}"


@action("standin", example="/standin Weather Road", preview=_will_stand_in)
def stand_in_for(play: Play, args: StandInArgs) -> Reply:
    """Use a table of yours in place of a bundled one.

    Name only the bundled table to go back to it.

    If the game's rules depend on which row comes up, your table needs the same ranges, or the same
    number of rows in the same order.
    """
    bundled = _place(play, args)
    if args.yours:
        namesakes = [t for t in play.tables.bundled if t.name == bundled.name and t is not bundled]
        also = "".join(f"\nFor {t.full_name}, name {t.id} instead." for t in namesakes)
        return Reply(_stand_in(play, bundled, own_table(play, args.yours)) + also)
    if bundled.id not in play.tables.stand_ins:
        raise Refusal(
            f"No table of yours replaces {bundled.name}. To replace it, add your table's name to "
            "the line."
        )
    stored.set_stand_in(play.db, bundled.id, None)
    return Reply(f"The bundled {bundled.name} is back in its place.")


def _stand_in(play: Play, bundled: Table, mine: Table) -> str:
    fitted = stand_in(bundled, mine)
    stored.set_stand_in(play.db, bundled.id, mine.id)
    return f"Your {mine.name} stands in for {bundled.full_name}, rolled on {fitted.dice}."
