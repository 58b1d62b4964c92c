"""What stands above the prompt: the preview, what is already settled, offers and messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.text import Text

from soloterm.actions.reply import Note, Offer, Preview
from soloterm.rules.text import shorten, unmarked
from soloterm.store.related import Settled
from soloterm.tui.styled_text import clipped, fit, line, wrap

if TYPE_CHECKING:
    from soloterm.views.essentials import Essentials

MOST_LINES = 5
_ROOMY = 110
_MOST_REMINDERS = 3


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    problem: bool = False


def _reminder(settled: Settled, width: int) -> Text:
    """One line, in which a long question gives way to its answer."""
    where = f", scene {settled.scene}" if settled.scene else ""
    lead = line((f"Already settled{where}: ", "strange"))
    words = line((unmarked(settled.words[:400]), "ink"))
    answer = line((" → ", "quiet"), (unmarked(settled.answer[:400]), "strong"))
    if not settled.answer:
        return fit(line(lead, words), width)
    room = width - lead.cell_len - min(answer.cell_len, 14)
    return fit(line(lead, fit(words, min(words.cell_len, room)), answer), width)


def _essentials(named: Sequence["Essentials"], width: int, only_who: bool) -> list[Text]:
    """A line for each in a wide window. Otherwise they share one, so that the panes keep still."""

    def told(each: "Essentials", room: int) -> Text:
        parts = each.who if only_who else each.who + each.known
        text = line((each.name, "link"), "  ", (" · ".join(parts)[:400], "quiet"))
        return fit(text, min(text.cell_len, room))

    if width >= _ROOMY and not only_who:
        return [told(each, width) for each in named]
    shared = line()
    for left, each in zip(range(len(named), 0, -1), named, strict=True):
        shared = line(shared, told(each, (width - shared.cell_len) // left - 2), "  ")
    return [shared] if named else []


def _notes(notes: Sequence[Note], width: int, room: int) -> list[Text]:
    """A line for each note. Spare lines finish those that are cut, and then spell out others."""
    if room <= 0:
        return []
    if len(notes) > room:
        labels = ", ".join(filter(None, (note.label for note in notes[room - 1 :])))
        notes = [*notes[: room - 1], Note("Also", labels)]

    def set_note(note: Note, text: str) -> list[Text]:
        label = f"{shorten(note.label, 30)}  " if note.label else ""
        return wrap(line((text[:1000], "soft" if label else "quiet")), width, (label, "link"))

    spare, blocks = room - len(notes), []
    for note in notes:
        blocks.append(clipped(set_note(note, note.text), 1 + spare, width))
        spare -= len(blocks[-1]) - 1
    for at, note in enumerate(notes):
        own_room = len(blocks[at]) + spare
        fuller = (set_note(note, text) for text in note.fuller)
        blocks[at] = next((lines for lines in fuller if len(lines) <= own_room), blocks[at])
        spare = own_room - len(blocks[at])
    return [text for block in blocks for text in block]


@dataclass(slots=True)
class Status:
    """Everything that might be shown. `lines` picks what matters most."""

    alarm: str = ""
    """Trouble with the file. It outlasts typing, until Enter or Esc."""
    message: Message | None = None
    wanted: str = ""
    so_far: str = ""
    busy: str = ""
    preview: Preview | None = None
    settled: Sequence[Settled] = ()
    about: Sequence[Settled] = ()
    essentials: Sequence["Essentials"] = ()
    completions: Sequence[str] = ()
    offers: Sequence[Offer] = ()
    hint: str = ""

    def lines(self, width: int, offer_key: str, at_prompt: bool, room: int = 6) -> list[Text]:
        """`room` is the number of lines that a preview's notes may bring it up to."""
        lines = [fit(line((self.busy, "strange")), width)] if self.busy else []
        message = Message(self.alarm, problem=True) if self.alarm else self.message
        if message:
            mark = ("✗ ", "no") if message.problem else ("✓ ", "good")
            words = line((unmarked(message.text[:1500]), "bad" if message.problem else "soft"))
            lines += clipped(wrap(words, width, mark), MOST_LINES, width)
        if self.wanted:
            how = "  type faces · Enter rolls it · * rolls the rest · Esc cancels"
            lines += [fit(line((unmarked(t), "soft")), width) for t in self.so_far.split("\n")]
            return [*lines, *wrap(line((f"Roll {self.wanted}.", "key"), (how, "quiet")), width)]
        if self.preview:
            if message and message.problem:
                return lines
            return lines + self._typing(width, room - len(lines))
        if self.hint and not lines:
            lines.append(fit(line(("Hint  ", "strange"), (self.hint, "quiet")), width))
        return lines + self._offered(width, offer_key, at_prompt)

    def _typing(self, width: int, room: int) -> list[Text]:
        assert self.preview is not None
        lines = [_reminder(each, width) for each in self.settled]
        if self.about:
            facts = " · ".join(shorten(unmarked(each.words[:400]), 120) for each in self.about)
            known = wrap(line((facts, "quiet")), width, ("Known: ", "label"))
            lines += clipped(known, 1 if len(lines) > 1 else 2, width)
        if not (self.completions or self.preview.problem) and len(lines) < _MOST_REMINDERS:
            lines += _essentials(self.essentials, width, only_who=bool(self.preview.question))
        if self.completions:
            labels = "  ".join(shorten(label, 40) for label in self.completions)
            lines.append(fit(line(("Tab ", "key"), (labels, "link")), width))
            if self.preview.problem:
                return lines
        if self.preview.problem:
            return lines + clipped(wrap(line((self.preview.text, "quiet")), width), 2, width)
        said = line((self.preview.lead, "accent"), (self.preview.rest, "soft"))
        notes = self.preview.notes
        lines += clipped(wrap(said, width), 1 if lines and not notes else 2, width)
        return lines + _notes(notes, width, room - len(lines))

    def _offered(self, width: int, key: str, at_prompt: bool) -> list[Text]:
        if not self.offers:
            return []
        first, *others = (unmarked(offer.label or offer.line) for offer in self.offers)
        shown = line((f"{key} ", "key"), (first, "ink"))
        if others:
            shown = line(
                fit(shown, min(shown.cell_len, width - 16)),
                ("   Tab " if at_prompt else "   Esc Tab ", "key"),
                (" · ".join(others), "quiet"),
            )
        return [fit(shown, width)]
