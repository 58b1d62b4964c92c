"""Changing the past: editing and deleting entries, and undo."""

import re
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator

from soloterm.engine.arguments import Args, Option, Text, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Copy, Editor, Reply
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store import history
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part, Scene


def _a_number(typed: object) -> object:
    if isinstance(typed, str) and not typed.isdecimal():
        raise ValueError(
            "It takes a whole number, as the Journal (F2) shows, or none for the newest"
        )
    return typed


EntryNumber = Annotated[int | None, Word("ENTRY"), BeforeValidator(_a_number)]


def need_entry(play: Play, number: int | None) -> Entry:
    """The entry with this number, or the newest."""
    if number is None:
        entry = next(iter(journal.latest(play.db)), None)
    else:
        entry = play.db.get(Entry, number)
    if entry is None:
        missing = "The journal is empty" if number is None else f"There is no entry {number}"
        raise Refusal(f"{missing}.")
    return entry


def described(entry: Entry) -> str:
    return f"{Part(entry.field).name.title()} “{shorten(entry.line, 40)}” in scene {entry.scene}"


class EntryArgs(Args):
    entry: EntryNumber = None


class EditArgs(EntryArgs):
    text: Annotated[str | None, Text()] = None


@action(
    "edit",
    search="change correct typo rewrite",
    example="/edit",
    preview=lambda play, args: f"Edit {described(need_entry(play, args.entry))}",
)
def edit(play: Play, args: EditArgs) -> Reply:
    """Change the words of the newest entry, or of any other.

    With no text, it opens the editor. If you give the new text, put the entry's number before it.
    For an answer or a roll, a line that starts with = is your interpretation. The dice and the
    answer never change. The journal shows a selected entry's number.
    """
    entry = need_entry(play, args.entry)
    if args.text is None:
        words = f"{entry.text}\n= {entry.reading}" if entry.answer else entry.text
        title = f"{Part(entry.field).name.title()}, scene {entry.scene}"
        if entry.answer:
            title += f" · {shorten(entry.answer, 40)}"
        return Reply(entry.line, show=Editor(title, words, "edit", {"entry": entry.id}, entry.uid))
    was = described(entry)
    if not entry.answer:
        if not args.text.strip():
            raise Refusal(f"That would leave the entry empty. /delete {entry.id} removes it.")
        entry.text = args.text.strip()
    elif args.text.startswith("="):
        entry.reading = args.text[1:].strip()
    else:
        text, *reading = re.split(r"\n=", args.text, maxsplit=1)
        entry.text = text.strip()
        entry.reading = reading[0].strip() if reading else entry.reading
    play.relink(entry)
    return Reply(f"Edited {was}: {entry.line}")


class DeleteArgs(EntryArgs):
    scene: int | None = None


def _what_is_deleted(play: Play, args: DeleteArgs) -> str:
    if args.scene is None:
        return described(need_entry(play, args.entry))
    if args.entry is not None:
        raise Refusal("Name an entry or a scene, not both.")
    scene = need_scene(play, args.scene)
    entries = counted(journal.count_entries(play.db, scene.number), "entry", "entries")
    title = f" “{shorten(scene.title, 40)}”" if scene.title else ""
    return f"scene {scene.number}{title} and its {entries}"


@action(
    "delete",
    also="del erase",
    search="remove",
    example="/delete",
    preview=lambda play, args: f"Delete {_what_is_deleted(play, args)}",
)
def delete(play: Play, args: DeleteArgs) -> Reply:
    """Delete the newest entry, any other, or a whole scene. Undo brings it back."""
    what = _what_is_deleted(play, args)
    if args.scene is None:
        play.db.delete(need_entry(play, args.entry))
    else:
        for entry in journal.entries_of(play.db, args.scene):
            play.db.delete(entry)
        play.db.flush()
        play.db.delete(need_scene(play, args.scene))
    return Reply(f"Deleted {what}.", step=f"delete {what}")


@action("copy", example="/copy", writes=False, prefer="the keys of the Journal (F2)")
def copy(play: Play, args: EntryArgs) -> Reply:
    """Copy the newest entry, or any other, to the clipboard.

    On Linux and over SSH it can only ask your terminal to do so, which most allow.
    """
    line = unmarked(need_entry(play, args.entry).line)
    return Reply(line, show=Copy(line))


def _no_step(back: bool, play: Play) -> str | None:
    verb = "undo" if back else "redo"
    if play.depth:
        return f"A macro cannot {verb}."
    return None if history.next_label(play.db, back) is not None else f"There is nothing to {verb}."


class UndoArgs(Args):
    step: Annotated[str, Option("ID")] = ""


@action(
    "undo",
    also="u oops",
    search="back revert mistake",
    example="/undo",
    unavailable=partial(_no_step, True),
    preview=lambda play, _: f"Undo: {history.next_label(play.db, True)}",
)
def undo(play: Play, args: UndoArgs) -> Reply:
    """Take back the last change, even one from an earlier day.

    If another window made it, the screen asks first, and its offer names the step.
    """
    if args.step and args.step != history.latest_step(play.db):
        raise Refusal("That is no longer the last change, so nothing is undone.")
    return Reply(f"Undid: {history.travel(play.db, back=True)}")


@action(
    "redo",
    example="/redo",
    unavailable=partial(_no_step, False),
    preview=lambda play, _: f"Redo: {history.next_label(play.db, False)}",
)
def redo(play: Play, _: Args) -> Reply:
    """Bring back the last change that you undid, with the same dice."""
    return Reply(f"Redid: {history.travel(play.db, back=False)}")


def need_scene(play: Play, number: int) -> Scene:
    scene = journal.scene_numbered(play.db, number)
    if scene is None:
        raise Refusal(f"There is no scene {number}. /scenes lists them.")
    return scene
