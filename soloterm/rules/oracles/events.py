"""Random events."""

from collections.abc import Sequence
from dataclasses import dataclass

from soloterm.rules.answer import Answer
from soloterm.rules.dice.source import Dice
from soloterm.rules.oracles.open_questions import draw_prompts
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.rolling import draw, read


@dataclass(frozen=True, slots=True)
class Event:
    """A random event, and the thread or element that it names, if any."""

    answer: Answer
    subject: str | None


def random_event(
    threads: Sequence[str], elements: Sequence[str], dice: Dice, tables: Tables
) -> Event:
    """Stir one of the active threads or elements, or call for a new one."""
    kind = draw(tables, "solus/events", dice)
    stirred = {"advance-thread": threads, "change-element": elements}.get(kind.id)
    if stirred is not None and not stirred:
        kind = read(tables, "solus/events", kind.total + 1, dice)  # each "new" row follows its kind
    subject = dice.pick(stirred) if stirred else None
    what = kind.text if subject is None else f"{kind.text}: {subject}"
    return Event(Answer(f"{what} — {draw_prompts(dice, tables).text}", (kind.id,)), subject)
