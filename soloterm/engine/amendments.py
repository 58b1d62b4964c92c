"""Amending the last roll: a push, a spend, burning momentum, a reroll.

A feature lists its ways to amend a roll under `@AMENDMENTS.add`. This file previews and makes
them, rewrites the roll's entry, and takes back the offers that were taken from the old result.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.dice.source import Face
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.records import Record
from soloterm.store import history
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry
from soloterm.store.models.state import State

ENTRIES_BACK = 60
_MOST_TAKEN = 30


@dataclass(frozen=True)
class Plan:
    """An amendment that is allowed. Nothing changes until it is carried out."""

    says: str
    """What the preview shows."""
    carry_out: Callable[[], Reply]
    offer: Offer | None = None
    """The offer to make it, if it could help."""


@dataclass(frozen=True)
class Amendment:
    """One way to amend a roll. `plan` takes the words after its id, and refuses what cannot be."""

    id: str
    roll: Entry | None
    plan: Callable[[str], Plan]


AMENDMENTS: Hook[Callable[[Play], Iterable[Amendment]]] = Hook("commands")
"""Gives the amendments that the game in play has, whether or not they are allowed just now."""
REROLLS: Hook[Callable[[Play, Entry, Sequence[int]], Plan | None]] = Hook("commands")
"""Plans to throw an entry's dice again, by their places from 0, if it knows the entry's record."""


def amendments(play: Play) -> list[Amendment]:
    return [each for listing in AMENDMENTS.of(play.features) for each in listing(play)]


def last_roll(play: Play) -> Entry | None:
    """The newest roll, check or move, if it is among the last few entries of this scene."""
    latest = journal.latest(play.db, scene=play.scene_number(), count=ENTRIES_BACK)
    return next((entry for entry in latest if is_a_roll(entry)), None)


def is_a_roll(entry: Entry) -> bool:
    record = entry.read_record() if entry.answer else None
    return bool(record and record.can_be_amended)


def offers_to_amend(play: Play) -> Iterator[Offer]:
    """Those that could help, straight after the roll. Playing on accepts the result."""
    for newest in filter(is_a_roll, journal.latest(play.db)):
        for amendment in [] if taken_from(play, newest) else amendments(play):
            with suppress(Refusal):
                if amendment.roll is newest and (offer := amendment.plan("").offer):
                    yield offer


def preview(play: Play, amendment: Amendment, words: str = "") -> str:
    if taken := taken_from(play, amendment.roll):  # the plan depends on what that gives back
        return f"Take back “{'; '.join(taken)}”, and then amend the roll"
    return amendment.plan(words).says


def make(play: Play, amendment: Amendment, words: str = "") -> Reply:
    if taken := taken_from(play, amendment.roll):
        _take_back(play, amendment.roll)
        play.remarks.append(f"Taken back with the old result: {'; '.join(taken)}.")
    return amendment.plan(words).carry_out()


@dataclass(frozen=True)
class Revision:
    """How a roll reads after an amendment."""

    how: str
    """What was done, and the dice as they now stand."""
    answer: str
    outcomes: Sequence[str]
    total: int | None
    record: Record
    faces: Sequence[Face]
    detail: str = ""


def revise(play: Play, entry: Entry, new: Revision) -> Reply:
    """Rewrite a roll's entry as `… → old result · how → new result`, where `how` starts a line."""
    entry.working += f" → {entry.answer}\n{new.how}"
    entry.answer, entry.detail, entry.total = new.answer, new.detail, new.total
    entry.outcomes, entry.dice = json.dumps(list(new.outcomes)), journal.dice_json(new.faces)
    entry.record = journal.record_json(new.record)
    play.start_next_line()
    text = "\n".join(filter(None, [entry.line, entry.detail]))
    return Reply(text, new.outcomes, new.total, entry.text, entry.answer, in_journal=True)


@dataclass(frozen=True)
class _TakenOffer:
    roll: str
    label: str
    step_before: str | None
    """The undo step before the one that took it. A macro's step holds more, so it has None."""


@dataclass(frozen=True)
class _Taken:
    offers: list[_TakenOffer] = field(default_factory=list)


_TAKEN = State("taken-offers", _Taken, passing=True)


def _taken(play: Play) -> list[_TakenOffer]:
    return (_TAKEN.get(play.db) or _Taken()).offers


def note_taken(play: Play, roll_uid: str, label: str) -> None:
    """Remember that this line takes an offer from a roll's result."""
    offer = _TakenOffer(roll_uid, label, None if play.depth else history.latest_step(play.db))
    _TAKEN.set(play.db, _Taken([*_taken(play), offer][-_MOST_TAKEN:]))


def taken_from(play: Play, roll: Entry | None) -> list[str]:
    return [offer.label for offer in _taken(play) if roll and offer.roll == roll.uid]


def _take_back(play: Play, roll: Entry | None) -> None:
    """Reverse the lines that took the offers, which covers whatever an offer can do."""
    for offer in reversed([each for each in _taken(play) if roll and each.roll == roll.uid]):
        is_reversed = offer.step_before is not None and history.reverse(play.db, offer.step_before)
        if not is_reversed or offer in _taken(play):
            raise Refusal(
                f"You took “{offer.label}” from this result, and later changes depend on it. "
                "Undo as far as that offer, and then amend the roll."
            )
