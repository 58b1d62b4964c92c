"""The lines above the prompt: the preview, what is already settled, offers and messages."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from soloterm.engine.completion import Completion
from soloterm.engine.reply import UNFINISHED, Note, Offer, Preview
from soloterm.rules.text import shorten, unmarked
from soloterm.store.related import Settled
from soloterm.story.lists.views.dossier import Essentials
from soloterm.tui.marks import marked
from soloterm.tui.styled_text import KeyHint, clipped, cut, line, name_link, unfinished, wrap

MOST_LINES = 5
_ROOMY = 110
_MOST_REMINDERS = 3
_HANGING_INDENT = "    "
_STORY_MARK = "¶ ", "quiet"


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    problem: bool = False
    story: bool = False
    """True if the message is about a line that was written as story. It then shows no tick."""
    whole: str = ""
    """The whole reply, if `text` leaves out what shows elsewhere on the screen."""


def _reminder(settled: Settled, width: int) -> Text:
    """One line for a settled fact. A long question is shortened so that its answer fits."""
    where = f", scene {settled.scene}" if settled.scene else ""
    lead = line((f"Already settled{where}: ", "strange"))
    words = line((unmarked(settled.words[:400]), "ink"))
    answer = line((" → ", "quiet"), (unmarked(settled.answer[:400]), "strong"))
    if not settled.answer:
        return cut(line(lead, words), width)
    room = width - lead.cell_len - min(answer.cell_len, 14)
    return cut(line(lead, cut(words, room), answer), width)


def _essentials(named: Sequence[Essentials], width: int, only_who: bool) -> list[Text]:
    """A line for each name in a wide window. Otherwise they share one, so that no pane moves."""

    def told(each: Essentials, room: int) -> Text:
        parts = each.who if only_who else each.who + each.known
        text = line(name_link(each.name), "  ", (" · ".join(parts)[:400], "quiet"))
        return cut(text, room)

    if width >= _ROOMY and not only_who:
        return [told(each, width) for each in named]
    shared = line()
    for left, each in zip(range(len(named), 0, -1), named, strict=True):
        shared = line(shared, told(each, (width - shared.cell_len) // left - 2), "  ")
    return [shared] if named else []


def _set_note(note: Note, text: str, width: int) -> list[Text]:
    label = f"{shorten(note.label, 30)}  " if note.label else ""
    return wrap(line((text[:1000], "soft" if label else "quiet")), width, (label, "link"))


def _notes(notes: Sequence[Note], width: int, room: int) -> list[Text]:
    """A line for each note. Spare lines go to notes that were cut, and then to fuller wording."""
    if room <= 0:
        return []
    if len(notes) > room:
        labels = ", ".join(filter(None, (note.label for note in notes[room - 1 :])))
        notes = [*notes[: room - 1], Note("Also", labels)]

    spare, blocks = room - len(notes), []
    for note in notes:
        blocks.append(clipped(_set_note(note, note.text, width), 1 + spare, width))
        spare -= len(blocks[-1]) - 1
    for at, note in enumerate(notes):
        own_room = len(blocks[at]) + spare
        fuller = (_set_note(note, text, width) for text in note.fuller)
        blocks[at] = next((lines for lines in fuller if len(lines) <= own_room), blocks[at])
        spare = own_room - len(blocks[at])
    return [text for block in blocks for text in block]


def _offer(offer: Offer, role: str) -> Text:
    """An offer's label. If the player must finish its line, it ends in a blank to fill in."""
    label = shorten(unmarked(offer.label or offer.line), 400).rstrip()
    blank = " ___" if offer.line.endswith(UNFINISHED) else ""
    return marked(line((label, role), (blank, "link")), line=offer.line)


def _choices(lead: Text, labels: Sequence[Text], width: int, most: int) -> list[Text]:
    """`lead`, as many whole labels as `most` lines hold, and a count of the rest."""
    lines, gap = [lead], ""
    for shown, text in enumerate(labels):
        left = len(labels) - shown - 1
        for_count = len(f"  +{left} more") if left else 0
        joined = line(lines[-1], (gap, "quiet"), text)
        if joined.cell_len + (for_count if len(lines) == most else 0) <= width:
            lines[-1] = joined
        elif len(lines) < most and len(_HANGING_INDENT) + text.cell_len + for_count <= width:
            lines.append(line((gap.rjust(len(_HANGING_INDENT)), "quiet"), text))
        else:
            count = marked(line((f"+{left + 1} more", "key")), key="tab")
            joined = line(lines[-1], "  " if gap else "", count)
            fits = joined.cell_len <= width
            return [*lines[:-1], joined] if fits else [*lines, line(_HANGING_INDENT, count)]
        gap = " · "
    return lines


@dataclass(frozen=True, slots=True)
class StatusKeys:
    """The names of the keys that take the first offer, reach the others, show more, and flip."""

    offer: str
    others: str
    more: str
    flip: str


@dataclass(slots=True)
class Status:
    """Everything that might be shown above the prompt. `lines` picks what matters most."""

    alarm: str = ""
    """Trouble with the file. It stays while the player types, until Enter or Esc."""
    message: Message | None = None
    wanted: str = ""
    so_far: str = ""
    busy: str = ""
    preview: Preview | None = None
    settled: Sequence[Settled] = ()
    about: Sequence[Settled] = ()
    essentials: Sequence[Essentials] = ()
    completions: Sequence[Completion] = ()
    offers: Sequence[Offer] = ()
    hint: str = ""
    typed: str = ""
    in_full: str = ""
    """The whole of a message or a preview that `lines` had to cut, as the text of a page."""

    def lines(self, width: int, keys: StatusKeys, room: int = 6) -> list[Text]:
        """The lines to show.

        There are at most `room`, unless the player is being asked for a die.
        """
        self.in_full = ""
        more = line("  ", KeyHint(keys.more, "shows all", "help").text)
        lines = [cut(line((self.busy, "strange")), width)] if self.busy else []
        message = Message(self.alarm, problem=True) if self.alarm else self.message
        if message:
            mark = ("✗ ", "no") if message.problem else ("✓ ", "good")
            mark = _STORY_MARK if message.story else mark
            words = line((unmarked(message.text[:1500]), "bad" if message.problem else "soft"))
            said, most = wrap(words, width, mark), MOST_LINES - len(lines)
            lines += clipped(said, most, width, more)
            if len(said) > most:
                self.in_full = unmarked(message.whole or message.text)
        if self.wanted:
            how = "  type faces · Enter rolls it · * rolls the rest · Esc cancels"
            lines += [cut(line((unmarked(t), "soft")), width) for t in self.so_far.split("\n")]
            return [*lines, *wrap(line((f"Roll {self.wanted}.", "key"), (how, "quiet")), width)]
        if self.preview:
            if message and message.problem:
                return lines
            return lines + self._typing(width, room - len(lines), more, keys.flip)
        if self.hint and not lines:
            lines += wrap(line((self.hint, "quiet")), width, ("Hint  ", "strange"))
        return lines + self._offered(width, keys, min(room - len(lines), 2))

    def _typing(self, width: int, room: int, more: Text, flip: str) -> list[Text]:
        assert self.preview is not None
        lines = self._taken(width) or self._reminders(width)
        if self.completions:
            labels = [
                marked(line((shorten(each.label, width - 14), "link")), completion=each.line)
                for each in self.completions
            ]
            most = 2 if self.preview.problem else 1
            lines += _choices(line(("Tab ", "key")), labels, width, most)
            if self.preview.problem:
                return lines
        text = line((self.preview.lead, "accent"), (self.preview.rest, "soft"))
        if self.preview.problem:
            text = line((self.preview.text, "quiet"))
        elif self.preview.command == "write":
            text = line(_STORY_MARK, (self.preview.lead, "reading"), (self.preview.rest, "quiet"))
        notes = () if self.preview.problem else self.preview.notes
        said = self._with_other_reading(wrap(text, width), width, flip)
        most = max(min(room - len(lines), 2 if notes else 3), 1)
        lines += clipped(said, most, width)
        room -= len(lines)
        lines += _notes(notes, width, room)
        needed = sum(len(_set_note(note, note.text, width)) for note in notes)
        if len(said) <= most and needed <= max(room, 0):
            return lines
        told = (f"# {note.label}\n{note.text}" if note.label else note.text for note in notes)
        self.in_full = "\n\n".join([text.plain, *told])
        return [*lines[:-1], unfinished(lines[-1], width, more)]

    def _with_other_reading(self, said: list[Text], width: int, key: str) -> list[Text]:
        """The preview, and then the key that reads the line in another way, if there is one."""
        other = self.preview.other_reading if self.preview else ""
        is_story = self.preview and self.preview.command == "write"
        if not other or (self.typed.startswith("/") and not is_story):  # a /command is meant
            return said
        label = f"read as {shorten(other, 60)}" if is_story else "read as story"
        hint = cut(KeyHint(key, label, "story").text, width)
        beside = line(said[-1], "   ", hint)
        return [*said[:-1], beside] if beside.cell_len <= width else [*said, hint]

    def _taken(self, width: int) -> list[Text]:
        """The whole label of the offer whose line is in the prompt, if the preview lacks it."""
        said = self.preview.text.casefold() if self.preview else ""
        for number, offer in enumerate(self.offers, 1):
            if offer.line == self.typed and offer.label.casefold() not in said:
                lead = f"Offer {number} of {len(self.offers)}  ", "key"
                return clipped(wrap(line((unmarked(offer.label), "ink")), width, lead), 3, width)
        return []

    def _reminders(self, width: int) -> list[Text]:
        assert self.preview is not None
        lines = [_reminder(each, width) for each in self.settled]
        if self.about:
            facts = " · ".join(shorten(unmarked(each.words[:400]), 120) for each in self.about)
            known = wrap(line((facts, "quiet")), width, ("Known: ", "label"))
            lines += clipped(known, 1 if len(lines) > 1 else 2, width)
        if not (self.completions or self.preview.problem) and len(lines) < _MOST_REMINDERS:
            lines += _essentials(self.essentials, width, only_who=bool(self.preview.question))
        return lines

    def _offered(self, width: int, keys: StatusKeys, most: int) -> list[Text]:
        if not self.offers or most <= 0:
            return []
        first, others = self.offers[0], [_offer(each, "quiet") for each in self.offers[1:]]
        lead = marked(line((f"{keys.offer} ", "key")), line=first.line)
        lines = wrap(_offer(first, "ink"), width, lead)
        if not others:
            return clipped(lines, most, width)
        tab = line((f"{keys.others} ", "key"))
        beside = line(lines[-1], "   ", tab)
        count = marked(line((f"+{len(others)} more", "key")), key="tab")
        spare = most - len(lines)
        if spare > 0 and line(beside, others[0]).cell_len > width:
            return lines + _choices(tab, others, width, spare)
        if spare >= 0 and beside.cell_len + count.cell_len <= width:
            return lines[:-1] + _choices(beside, others, width, spare + 1)
        lines = lines[:most]
        return [*lines[:-1], unfinished(lines[-1], width, line("   ", tab, count))]
