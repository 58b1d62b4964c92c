"""Joins a PDF's words into lines, drops its running heads, and puts its columns in order."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from soloterm.features.books.readers.pdf_pages import Page, Word

BULLET = re.compile(r"[•◦▪■□●○◆◇♦❖✦✧★➢➤►▶▸‣·∙*–\ue000-\uf8ff-]")
NUMBERING = re.compile(r"\d{1,3}[.)]")
_CELL_GAP = 0.85
"""A gap of more than this many times the type's size parts two cells."""
_NARROWEST_COLUMN = 90
_SMALLER = 0.88
"""Type is a note's if it is less than this many times the size of the type beside it."""
_MOST_GUTTERS = 12
_MOST_LINES_ABOVE = 300
_LINES_IN_A_MARGIN = 3


@dataclass(slots=True, eq=False)
class Line:
    """Words on one baseline. Wide gaps divide them into cells."""

    cells: list[list[Word]]
    page: int
    place_in_file: int
    size: float = 0
    y: float = 0
    text: str = ""
    column: tuple[float, float] = (0, 0)
    """The left and the right edge of the text that it stands in."""

    def measured(self) -> "Line":
        words = self.words
        longest = max(words, key=lambda word: min(len(word.text), 4) + word.type.size / 1000)
        self.size, self.y = longest.type.size, longest.y
        self.text = " ".join([word.text for word in words])
        return self

    @property
    def words(self) -> list[Word]:
        return self.cells[0] if len(self.cells) == 1 else [w for cell in self.cells for w in cell]

    @property
    def left(self) -> float:
        return self.cells[0][0].left

    @property
    def right(self) -> float:
        return self.cells[-1][-1].right


def lines_of(page: Page, index: int) -> list[Line]:
    """A page's lines, in the order of the file."""
    lines: list[Line] = []
    last: Word | None = None
    for word in page.words:
        size = min(word.type.size, last.type.size) if last else 0
        if not last or abs(word.y - last.y) > 0.5 * size or word.left < last.right - size:
            lines.append(Line([[word]], index, len(lines)))
        elif abs(word.left - last.right) < 0.06 * size:  # pdfium sees a space where there is none
            word = last._replace(text=last.text + word.text, right=word.right)
            lines[-1].cells[-1][-1] = word
        elif word.left - last.right > _CELL_GAP * word.type.size and not _is_a_mark(lines[-1]):
            lines[-1].cells.append([word])
        else:
            lines[-1].cells[-1].append(word)
        last = word
    lines = [part for line in lines for part in _with_its_number_apart(line)]
    lines = [part.measured() for line in lines for part in _with_true_cells(line)]
    return _with_initials_joined(_with_columns_parted(lines))


def _with_its_number_apart(line: Line) -> list[Line]:
    """A gamebook may print a passage's number large, at the start of its first line."""
    number, *rest = line.words
    if not (rest and number.text.isdecimal() and number.type.size > 1.3 * rest[0].type.size):
        return [line]
    if rest[0].type.bold:  # so the line is a heading with a number
        return [line]
    above = number._replace(y=min(number.y, rest[0].y) - 1)
    cells = [cell for cell in (line.cells[0][1:], *line.cells[1:]) if cell]
    return [Line(each, line.page, line.place_in_file) for each in ([[above]], cells)]


def _with_true_cells(line: Line) -> list[Line]:
    """Close the wide gaps of justified prose, and part a note or an item from its neighbour."""
    if len(line.cells[0]) > 3 and all(len(word.text) == 1 for word in line.cells[0]):
        line.cells[0] = _spaced_letters_joined(line.cells[0])
    if len(line.cells) == 1:
        return [line]
    spaces = [b.left - a.right for cell in line.cells for a, b in pairwise(cell)]
    space = median(spaces) if len(spaces) > 2 else 0
    lines = [Line(line.cells[:1], line.page, line.place_in_file)]
    for cell in line.cells[1:]:
        last, size = lines[-1].cells[-1], cell[0].type.size
        is_prose = len(cell) > 1 or re.fullmatch(r"[a-z]{3,}\.", cell[0].text)
        is_a_note = is_prose and max(w.type.size for w in cell) < _SMALLER * last[0].type.size
        if space > 0.33 * size and cell[0].left - last[-1].right < 3.5 * space:
            last += cell
        elif is_a_note or (NUMBERING.fullmatch(cell[0].text) and NUMBERING.fullmatch(last[0].text)):
            lines.append(Line([cell], line.page, line.place_in_file))
        else:
            lines[-1].cells.append(cell)
    return lines


def _spaced_letters_joined(letters: list[Word]) -> list[Word]:
    """The words of a heading that is set like “C A S T L E”."""
    if sum(letter.text.isalpha() for letter in letters) < 4:
        return letters
    usual = median(after.left - letter.right for letter, after in pairwise(letters))
    words = letters[:1]
    for letter in letters[1:]:
        if letter.left - words[-1].right < usual + 0.15 * letter.type.size:
            words[-1] = words[-1]._replace(text=words[-1].text + letter.text, right=letter.right)
        else:
            words.append(letter)
    return words


def _is_a_mark(line: Line) -> bool:
    """Whether the line holds only the bullet or the number of an item, so far."""
    first = line.cells[0][0].text
    return len(line.words) == 1 and bool(BULLET.fullmatch(first) or NUMBERING.fullmatch(first))


def _with_columns_parted(lines: list[Line]) -> list[Line]:
    """Some files hold two columns of prose a row at a time, as if they were a table."""
    wide = [ln for ln in lines if len(ln.cells) > 1 and all(len(cell) > 3 for cell in ln.cells)]
    running_on = sum(line.cells[0][0].text[0].islower() for line in wide)
    if len(wide) < 4 or 3 * running_on < len(wide) or 3 * len(wide) < len(lines):
        return lines
    return [Line([cell], ln.page, ln.place_in_file).measured() for ln in lines for cell in ln.cells]


def _with_initials_joined(lines: list[Line]) -> list[Line]:
    """Give a large first letter, which is set beside several lines, back to its word."""
    for line in [each for each in lines if each.cells[0][0].text.isalpha()]:
        initial = line.cells[0][0]
        if len(initial.text) > 1 or not initial.text.isupper() or initial.type.size < 18:
            continue
        beside = [
            (other.y, other.place_in_file, other, at)
            for other in lines
            if len(other.cells[0]) > (at := int(other is line))
            and 1.8 * other.cells[0][at].type.size < initial.type.size
            and -3 < other.cells[0][at].left - initial.right < 14
            and -2 < initial.y - other.y < initial.type.size
        ]
        if len(beside) > 1:
            first = min(beside, key=lambda each: each[:2])[2]
            line.cells[0] = line.cells[0][1:]
            line.cells = [cell for cell in line.cells if cell]
            word = first.cells[0][0]
            first.cells[0][0] = word._replace(text=initial.text + word.text)
            lines = [each.measured() for each in lines if each.cells]
    return lines


def without_margins(pages: list[list[Line]], body_size: float) -> tuple[list[list[Line]], int]:
    """Remove running heads and page numbers. Also give how far the numbers are from the indexes.

    They are known by their height on the page: most lines at that height are among the outermost,
    and either repeat or count the pages.
    """
    everywhere = Counter(round(line.y) for lines in pages for line in lines)
    outer: dict[int, list[Line]] = defaultdict(list)
    for lines in pages:
        ordered = sorted(lines, key=lambda line: line.y)
        for line in dict.fromkeys([*ordered[:_LINES_IN_A_MARGIN], *ordered[-_LINES_IN_A_MARGIN:]]):
            outer[round(line.y)].append(line)
    fewest, dropped, offsets = max(min(3, len(pages)), 2), set(), Counter[int]()
    for height, lines in outer.items():
        seen = Counter(sign for line in lines for sign in _signs(line))
        regular = [line for line in lines if any(seen[sign] >= fewest for sign in _signs(line))]
        is_often = len({line.page for line in regular}) >= max(fewest, len(pages) / 8)
        if is_often and 2 * len(regular) > everywhere[height]:
            dropped |= {line for line in lines if line.size < 1.2 * body_size} | set(regular)
            offsets.update({sign: n for sign, n in seen.items() if isinstance(sign, int)})
    offset, count = offsets.most_common(1)[0] if offsets else (1, 0)
    offset = offset if count >= fewest else 1
    for last in (max(lines, key=lambda line: line.y) for lines in pages if len(lines) > 1):
        if last.text == str(last.page + offset):  # a chapter's first page has its number elsewhere
            dropped.add(last)
    if len(pages) <= 3:  # too few for a head to repeat, so it is known by standing apart
        for lines in pages[1:]:
            top = sorted(lines, key=lambda line: line.y)[:2]
            is_apart = len(top) == 2 and top[1].y - top[0].y > 3 * top[0].size
            if is_apart and top[0].size < 0.95 * body_size and round(top[0].y) <= min(everywhere):
                dropped.add(top[0])
    dropped -= {line for line in dropped if _heads_a_table(line, pages[line.page], dropped)}
    return [[line for line in lines if line not in dropped] for lines in pages], offset


def _heads_a_table(line: Line, page: list[Line], in_margins: set[Line]) -> bool:
    """Several pages may each start with the same kind of table, whose header is no running head."""
    rows = (each for each in page if len(each.cells) == len(line.cells) and each not in in_margins)
    return len(line.cells) > 1 and any(0 < row.y - line.y < 1.6 * line.size for row in rows)


def _signs(line: Line) -> set[str | int]:
    """What stays the same from page to page: a head's words, or a number less the page's index."""
    numbers = re.findall(r"(?<!\d)\d{1,4}(?!\d)", line.text) if len(line.text) < 150 else []
    words = re.sub(r"\d+ ?[^\w\s.,] ?\d+", "#", line.text)  # a gamebook's heads run 1–4, 5–9
    return {words, *(int(number) - line.page for number in numbers)}


def in_reading_order(lines: list[Line], depth: int = 0) -> list[Line]:
    """Each column from top to bottom. A line across the columns ends those that are above it."""
    if not lines:
        return []
    lines = sorted(lines, key=lambda line: (round(line.y), line.left))
    edges = min(line.left for line in lines), max(line.right for line in lines)
    starts = Counter(int(line.left) for line in lines if line.left > edges[0] + _NARROWEST_COLUMN)
    gutters = sorted(
        start - 1 for start, _ in starts.most_common(_MOST_GUTTERS if depth < 3 else 0)
    )
    bands: list[tuple[list[Line], list[Line]]] = max(
        (list(_bands(lines, gutter)) for gutter in gutters),
        key=lambda found: sum(
            len(ln.text) for left, right in found if right for ln in left + right
        ),
        default=[(lines, [])],
    )
    ordered = []
    for left, right in bands:
        if right and _are_notes(left, right):
            ordered += _with_notes(*(in_reading_order(s, depth + 1) for s in (left, right)))
        elif right:
            ordered += in_reading_order(left, depth + 1) + in_reading_order(right, depth + 1)
        else:
            for line in left:
                line.column = edges
            ordered += left
    return ordered


def _are_notes(text: list[Line], beside: list[Line]) -> bool:
    """Whether the lines beside a text are notes in its margin: smaller, and in a narrow column."""
    widths = [max(ln.right for ln in side) - min(ln.left for ln in side) for side in (text, beside)]
    sizes = [median(line.size for line in side) for side in (text, beside)]
    return len(text) > 2 and sizes[1] < _SMALLER * sizes[0] and widths[1] < 0.7 * widths[0]


def _with_notes(text: list[Line], notes: list[Line]) -> list[Line]:
    """Put each note at the end of the section that it stands beside."""
    usual, ordered, waiting = median(line.size for line in text), [], deque(notes)
    for line in text:
        while line.size > usual / _SMALLER and waiting and waiting[0].y < line.y - line.size:
            ordered.append(waiting.popleft())
        ordered.append(line)
    return [*ordered, *waiting]


def is_scattered(ordered: list[Line]) -> bool:
    """Whether a page is a map or a chart, on which reading downwards would mix up its labels."""
    steps = [after.place_in_file - line.place_in_file for line, after in pairwise(ordered)]
    jumps = sum(abs(step) > 6 for step in steps)
    return jumps > 12 and 4 * jumps > len(steps)


def under_their_headings(lines: list[Line], heading_size: float) -> list[Line]:
    """For a scattered page. Each run of lines goes with the heading that it stands under."""
    runs: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.place_in_file):
        last = runs[-1][-1] if runs else line
        is_under = 0 < line.y - last.y < 2.5 * line.size and line.left < last.right
        runs += [] if is_under and last.left < line.right else [[]]
        runs[-1].append(line)
    for run in runs:
        edges = min(line.left for line in run), max(line.right for line in run)
        for line in run:
            line.column = edges
    groups: list[list[Line]] = []
    placed: list[tuple[Line, list[Line]]] = []
    for run in sorted(runs, key=lambda run: run[0].y):
        first, (left, right) = run[0], run[0].column
        above = [
            (first.y - line.y + 3 * abs(line.left - left), group)
            for line, group in placed[-_MOST_LINES_ABOVE:]
            if line.y < first.y and line.left < right and left < line.right
        ]
        if above and first.size < heading_size:
            group = min(above, key=lambda each: each[0])[1]
        else:
            groups.append(group := [])
        group += run
        placed += [(line, group) for line in run]
    largest = max(line.size for line in lines)
    groups.sort(key=lambda g: (g[0].size < largest, g[0].size < heading_size, g[0].left // 50))
    return [line for group in groups for line in group]


def _bands(lines: list[Line], gutter: float) -> Iterator[tuple[list[Line], list[Line]]]:
    """The lines left and right of a gutter. Where there are no columns, all are on the left."""
    crossing = [n for n, line in enumerate(lines) if line.left < gutter < line.right]
    for start, end in pairwise([-1, *crossing, len(lines)]):
        band = lines[start + 1 : end]
        left = [line for line in band if line.left < gutter]
        right = [line for line in band if line.left >= gutter]
        yield (left, right) if _are_columns(left, right) else (band, [])
        yield lines[end : end + 1], []


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    wide = sum(line.right - line.left > _NARROWEST_COLUMN for line in left)
    if not right or len(left) < (1 if len(right) > 8 else 3):
        return False
    if _are_notes(left, right):
        return True
    is_first_in_file = max(ln.place_in_file for ln in left) <= min(ln.place_in_file for ln in right)
    is_narrow = wide < 2 or all(line.right - line.left < _NARROWEST_COLUMN for line in right)
    if is_narrow and not is_first_in_file:  # so these are the cells of a table
        return False
    are_side_by_side = right[0].y < left[-1].y + 1 and left[0].y < right[-1].y + 1
    return are_side_by_side and (len(right) > 2 or right[0].y < left[0].y + 2 * left[0].size)
