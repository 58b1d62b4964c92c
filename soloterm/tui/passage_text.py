"""How journal entries are styled: like a book, with the dice fainter than the prose."""

from functools import lru_cache

from rich.text import Text

from soloterm.rules.features import EntryStyle, features
from soloterm.rules.text import counted
from soloterm.story.journal.views import Passage
from soloterm.tui.dice_pictures import answer_role
from soloterm.tui.marks import marked
from soloterm.tui.styled_text import emphasised, line, linked, with_names, wrap, wrap_phrases

_STYLES = {
    "due": EntryStyle(words="strong"),
    "time": EntryStyle(words="quiet"),
    "fight": EntryStyle(folds_over=1),
    "move": EntryStyle(folds_over=2, shows_its_top=True),
} | {kind: style for feature in features() for kind, style in feature.entry_styles.items()}
_MOST_CHANGES = 3
_LABEL_ROLES = {
    "Goal": "accent",
    "Oracle": "strange",
    "Turn": "quiet",
    "Fixed": "good",
    "Next": "link",
}


def can_fold(passage: Passage) -> bool:
    return _has_long_detail(passage) or len(passage.changes) > _MOST_CHANGES


def shows_its_top(passage: Passage) -> bool:
    return _style(passage).shows_its_top


def _has_long_detail(passage: Passage) -> bool:
    """True for a fight's log and other long details, which are folded, except the last move's."""
    lines = passage.detail.count("\n") + 1 if passage.detail else 0
    return lines > _style(passage).folds_over and not passage.is_last_move


def _style(passage: Passage) -> EntryStyle:
    return _STYLES.get(passage.kind, EntryStyle())


def _typed(passage: Passage) -> str:
    typed = [str(face.value) for face in passage.faces if face.typed]
    if not typed:
        return ""
    return " · typed" + (f" {', '.join(typed)}" if len(typed) < len(passage.faces) else "")


def _heading(passage: Passage, width: int) -> list[Text]:
    objective = (f"  {passage.working}" if passage.working else "", "quiet")
    lines = wrap(line(linked(passage.text, "heading"), objective), width, ("◆ ", "accent"))
    room = width - lines[-1].cell_len - 1
    return [*lines[:-1], line(lines[-1], (" " + "─" * room if room > 2 else "", "rule"))]


def _with_names(words: Text, passage: Passage) -> Text:
    return with_names(words, () if passage.retconned else passage.names)


def _continued(answer: str, reading: str) -> tuple[str, str]:
    """What joins a reading to its answer, and the rest of the reading.

    After `No, but`, the reading `no, but he lies` or `but he lies` goes straight on with `he lies`.
    """
    last_word = answer.rpartition(", ")[2]
    for start in (answer, last_word) if last_word in ("and", "but") else ():
        if reading[: len(start) + 1].lower() == f"{start.lower()} ":
            return " ", reading[len(start) + 1 :]
    return " — ", reading


def _paragraphs(passage: Passage, unfolded: bool, width: int) -> list[Text]:
    role = "struck" if passage.retconned else "reading" if passage.field == "Goal" else "ink"
    words = linked(passage.text, _style(passage).words or role)
    words = _with_names(words, passage)
    words = emphasised(words, in_italics=role == "reading")
    if mark := _style(passage).mark:
        words = line((mark, "accent"), words)
    if passage.kind == "due":
        words = line(("▶ Due  ", "twist"), words)
    is_a_roll = passage.kind in ("roll", "check", "move") or not words
    *amended, latest = passage.working.split("\n") if is_a_roll else [passage.working]
    working = line(((latest + _typed(passage)).removeprefix(" · "), "quiet"))
    if passage.retconned:
        words = line(words, (f"  retconned in scene {passage.retconned}", "quiet"))
    answer = line((passage.answer, answer_role(passage.outcomes)))
    if passage.reading:
        joint, rest = _continued(passage.answer, passage.reading)
        reading = _with_names(linked(rest, "reading"), passage)
        answer = line(answer, (joint, "quiet"), emphasised(reading, in_italics=True))
    if is_a_roll:
        rolled = line(working, (" → " if working and answer else "", "quiet"), answer)
        together = line(words, "  " if words else "", rolled)
        paragraphs = [together]
        if amended or together.cell_len > width:  # each amendment starts a line
            sums = [*(line((each, "quiet")) for each in amended), rolled]
            paragraphs = [words, *(text for each in sums for text in wrap_phrases(each, width))]
    elif words.cell_len + working.cell_len + 2 <= width or not answer:
        paragraphs = [line(words, "  " if working else "", working), answer]
    elif answer.cell_len + working.cell_len + 2 <= width:
        paragraphs = [words, line(answer, "  ", working)]
    elif wrap(words, width)[-1].cell_len + working.cell_len + 2 <= width:
        paragraphs = [line(words, "  ", working), answer]
    else:
        paragraphs = [words, working, answer]
    if _has_long_detail(passage) and not unfolded:
        folded = counted(passage.detail.count("\n") + 1, "line")
        what = f"the fight's log, {folded}" if passage.kind == "fight" else f"{folded} folded"
        paragraphs.append(line((f"▸ {what}", "quiet")))
    elif passage.kind == "move":
        paragraphs.append(line((passage.detail, "soft" if passage.is_last_move else "quiet")))
    else:
        role = _style(passage).detail
        paragraphs += [line((told, role)) for told in passage.detail.split("\n")]
    return [paragraph for paragraph in paragraphs if paragraph]


def _changes(run: tuple[str, ...], width: int, unfolded: bool) -> list[Text]:
    """A line for each change. A long run folds, and shows only its latest."""
    lines = []
    if len(run) > _MOST_CHANGES and not unfolded:
        earlier = len(run) - _MOST_CHANGES + 1
        lines, run = [line((f"▸ {earlier:,} earlier changes", "quiet"))], run[earlier:]
    for each in run:
        lines += wrap(line((each, "quiet")), width, ("· ", "quiet"))
    return lines


@lru_cache(maxsize=256)
def _body(passage: Passage, width: int, unfolded: bool) -> list[Text]:
    return wrap(line("\n").join(_paragraphs(passage, unfolded, width)), width)


@lru_cache(maxsize=256)
def passage_lines(
    passage: Passage, width: int, label_at: int | None, unfolded: bool
) -> tuple[Text, ...]:
    """A passage's lines, with its field's name in the margin of line `label_at`."""
    gutter = 8 if width >= 56 else 7
    changes = _changes(passage.changes, width - gutter, unfolded)
    if not passage.field:
        lines = [*_heading(passage, width), *(line(" " * gutter, text) for text in changes)]
        return tuple(marked(text, column="story") for text in lines)
    label = f"{passage.field:{gutter}}", _LABEL_ROLES[passage.field]
    lines = [*_body(passage, width - gutter, unfolded), *changes]
    return tuple(
        line(label if index == label_at else " " * gutter, marked(text, column="story"))
        for index, text in enumerate(lines)
    )
