"""Adding to the journal: story, readings, facts and where the story points."""

from typing import Annotated

from soloterm.engine.arguments import Args, Text
from soloterm.engine.links import links_in
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply
from soloterm.rules.text import counted, shorten
from soloterm.store.models import journal
from soloterm.store.models.journal import Part


class Words(Args):
    text: Annotated[str, Text()]


def _preview_write(play: Play, args: Words) -> str:
    lines = args.text.count("\n") + 1
    remark = f" · {counted(lines, 'line')}, kept as they are" if lines > 1 else ""
    return f"Write to Turn{remark}{links_in(play, args.text)}"


@action(
    "write",
    also="w say narrate story journal",
    search="text prose",
    example="/write d6 guards, or more?",
    preview=_preview_write,
    prefer="typing the story",
    for_games=True,
)
def write(play: Play, args: Words) -> Reply:
    """Add any text to Turn, just as it is.

    Ordinary prose needs no command. This is for text that would otherwise ask or roll.
    """
    reply = play.record(Part.TURN, args.text)
    if not args.text.endswith(tuple(".!?…。！\"”’'»」』")):  # or it could pass for a confirmation
        reply.text = f"Story: {reply.text}"
    return reply


@action(
    "fix",
    also="fact",
    example="! the sluice was cut",
    preview=lambda play, args: f"Fix as a fact{links_in(play, args.text)}",
    prefer="a line that starts with !",
    for_games=True,
)
def fix(play: Play, args: Words) -> Reply:
    """Record a fact that is now true. Short form: !

    Facts make up the world dictionary (/facts), and come back to you under “Already settled”.
    """
    return Reply(f"Fixed: {play.record(Part.FIXED, args.text).text}")


@action(
    "next",
    example="> who has been feeding it?",
    preview=lambda play, args: f"Add to Next{links_in(play, args.text)}",
    prefer="a line that starts with >",
    for_games=True,
)
def next_(play: Play, args: Words) -> Reply:
    """Note where the story goes next. Short form: >

    The next scene offers it as its Goal.
    """
    return Reply(f"Next: {play.record(Part.NEXT, args.text).text}")


def _nothing_to_read(play: Play) -> str | None:
    if journal.last_answer(play.db):
        return None
    return "There is no answer or roll to read yet. Ask or roll first."


def _preview_reading(play: Play, _: Words) -> str:
    entry = journal.last_answer(play.db)
    return f"Your reading of “{shorten(entry.answer if entry else '')}”"


@action(
    "reading",
    example="= he wants to be",
    unavailable=_nothing_to_read,
    preview=_preview_reading,
    prefer="a line that starts with =",
    for_games=True,
)
def reading(play: Play, args: Words) -> Reply:
    """Say what the last answer or roll means. Short form: ="""
    entry = journal.last_answer(play.db)
    assert entry is not None
    entry.reading = f"{entry.reading}; {args.text}" if entry.reading else args.text
    play.relink(entry)
    return Reply(entry.line, in_journal=True, keeps_offers=True)
