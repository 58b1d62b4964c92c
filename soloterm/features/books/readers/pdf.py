"""Makes sections of a PDF: from its outline where it has one, and from its sizes of type."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from soloterm.features.books.document import Book, Kind, Paragraph, Section, table
from soloterm.features.books.readers import pdf_layout
from soloterm.features.books.readers.pdf_layout import BULLET, NUMBERING, Line
from soloterm.features.books.readers.pdf_pages import Bookmark, Page, Pdf, Word, read_pdf
from soloterm.features.books.readers.pdf_tables import Rows, tables_and_lines
from soloterm.importers.journals.notes import first_few
from soloterm.rules.errors import Refusal
from soloterm.rules.progress import Progress
from soloterm.rules.text import clean

_LARGER = 1.12
"""Type is a heading's if it is this many times the size of the book's usual type."""
_FEWEST_WORDS = 8
_ENDS_A_SENTENCE = re.compile(r"[.!?:…。][\"'”’)\]]*$")
_LINE_END_HYPHEN = re.compile(r"(\w*)(?:[\x02\ufffe\xad] ?|(?<=\w)-\n)(\w*)")
_ROW_NUMBER = re.compile(r"\d{1,3}(?:[-–]\d{1,3})?[.):]?")
_CONTENTS = re.compile(r"(?:[.·_…] ?){4,}\s*\d{1,4}$")
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LOST_LETTER = re.compile(r"[\ue000-\uf8ff\ufffd](?=[a-z])|(?<=[a-z])[\ue000-\uf8ff\ufffd]")
_LICENCE = re.compile(r"(?i)open gam(?:e|ing) licen[cs]e")
"""A page of its small print can hold more letters than all the rest of a short book."""
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NO_REAL_TITLE = re.compile(r"(?i)^(?:untitled|microsoft word|layout \d)|\.\w{2,4}$|_|^\W*$")


@dataclass(slots=True, eq=False)
class _Block:
    """A paragraph, a heading or a table, as lines."""

    lines: list[Line]
    rows: Rows | None = None
    is_an_item: bool = False
    level: int = 0
    """Its level in the outline, if it is there."""
    title: str = ""


def book_in(path: Path, progress: Progress) -> Book:
    """The PDF as a book whose first section holds whatever precedes its headings."""
    return book_of(read_pdf(path, progress), clean(path.name))


def book_of(pdf: Pdf, name: str) -> Book:
    remarks = _unread_pages(pdf.pages, name)
    pages = [pdf_layout.lines_of(page, index) for index, page in enumerate(pdf.pages)]
    sizes = Counter[float]()
    no_licences = [p for p in pages if p and not any(_LICENCE.match(ln.text) for ln in p[:3])]
    for line in (line for lines in no_licences or pages for line in lines):
        sizes[line.size] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    pages, offset = pdf_layout.without_margins(pages, body_size)
    pages = list(map(pdf_layout.in_reading_order, pages))
    scattered = [n for n, each in enumerate(pages, 1) if pdf_layout.is_scattered(each)]
    for number in scattered:
        pages[number - 1] = pdf_layout.under_their_headings(pages[number - 1], _LARGER * body_size)
    mixed_up = "Text is scattered, as on a map, and may be under the wrong heading on"
    remarks += _on_pages(mixed_up, scattered)
    lines = [line for each in pages for line in each]
    lost = {ln.page + 1 for ln in lines if not ln.text.isascii() and _LOST_LETTER.search(ln.text)}
    remarks += _on_pages("� marks letters that the fonts do not name on", sorted(lost))
    labels = [str(n + offset) if n + offset > 0 else "" for n in range(len(pages))]
    if any(page.label not in ("", str(n)) for n, page in enumerate(pdf.pages, 1)):
        labels = [page.label for page in pdf.pages]
    reader = _Reader(pdf, [line for line in lines if not _CONTENTS.search(line.text)], body_size)
    title = "" if _NO_REAL_TITLE.search(pdf.title) else pdf.title
    sections = reader.sections(labels)
    jumbled = [n + 1 for n, count in sorted(reader.loose_cells.items()) if count > 2]
    jumbled = [number for number in jumbled if number not in scattered]
    remarks += _on_pages("A table may have come out as broken lines on", jumbled)
    is_scattered = 2 * len(scattered) > (len(no_licences) or len(pages))
    return Book(title, sections, name, len(pages), remarks, is_scattered=is_scattered)


def _unread_pages(pages: list[Page], name: str) -> list[str]:
    """Say which pages cannot be read, or refuse the file if that is nearly all of them."""
    scanned, garbled, broken, sideways = [], [], [], []
    for number, page in enumerate(pages, 1):
        text = "".join([word.text for word in page.words])
        if page.is_broken:
            broken.append(number)
        elif len(page.words) < _FEWEST_WORDS and len(text) < 80 and page.has_a_picture:
            scanned.append(number)
        elif len(text) > 40 and (
            4 * len(_GARBLED.findall(text)) > len(text) or not re.search(r"[^\W_]{2}", text)
        ):
            garbled.append(number)
            page.words.clear()
        elif page.sideways_words > 12:
            sideways.append(number)
    advice = "Run it through a program that recognises text (OCR), and import the result."
    if len(scanned) > 0.8 * len(pages):
        raise Refusal(f"{name} is scanned: its pages are pictures, with no text in them. {advice}")
    if len(garbled) > 0.5 * len(pages):
        raise Refusal(f"{name} has fonts that do not say which letters they draw. {advice}")
    if len(broken) > 0.5 * len(pages):
        raise Refusal(f"{name} is broken: its pages cannot be opened. Download or save it again.")
    if not any(page.words for page in pages):
        raise Refusal(f"{name} has no text in it. If it is scanned: {advice}")
    causes = {
        "Pictures with no text to read are on": scanned,
        "Fonts that do not say which letters they draw are on": garbled,
        "The file is broken on": broken,
        "Text that runs sideways was left out on": sideways,
    }
    return [remark for cause, found in causes.items() for remark in _on_pages(cause, found)]


def _on_pages(cause: str, numbers: list[int]) -> list[str]:
    pages = (
        f"page{'s' * (len(numbers) > 1)} {first_few(list(map(str, numbers)))}" if numbers else ""
    )
    return [f"{cause} {pages} of the file."] if numbers else []


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _is_bold(line: Line) -> bool:
    return all(word.type.bold for word in line.words)


def _is_typewritten(line: Line) -> bool:
    return all(word.type.is_typewritten for word in line.words)


def _is_centred(line: Line) -> bool:
    left, right = line.column
    return right - left > 100 and abs(line.left + line.right - left - right) < 2 * line.size


class _Reader:
    def __init__(self, pdf: Pdf, lines: list[Line], body_size: float) -> None:
        self._pdf, self._lines, self._body_size = pdf, lines, body_size
        drops: dict[float, Counter[float]] = defaultdict(Counter)
        for line, after in pairwise(lines):
            if line.size == after.size and 0.8 < (after.y - line.y) / line.size < 2.2:
                drops[line.size][round(after.y - line.y)] += 1 + 4 * after.text[0].islower()
        self._leading = {size: seen.most_common(1)[0][0] for size, seen in drops.items()}
        whole_text = " ".join([line.text for line in lines]).lower()
        self._has_listings = 2 * sum(map(_is_typewritten, lines)) < len(lines)
        self.loose_cells = Counter[int]()
        """For each page, how many lines have cells side by side and yet are in no table."""
        self._spellings = Counter(re.findall(r"[\w-]+", whole_text))

    def sections(self, labels: list[str]) -> list[Section]:
        blocks = self._with_the_outline(self._blocks())
        headings = {
            block: (round(block.lines[0].size), _is_bold(block.lines[0]))
            for block, after in pairwise(blocks)
            if block.level or self._is_a_heading(block, after)
        }
        sections = [Section("", 1, page=labels[self._lines[0].page] if self._lines else "")]
        outline_level, larger = 0, list[tuple[int, bool]]()
        for block in blocks:
            if block not in headings and not block.level:
                self._add(block, sections[-1].paragraphs)
                continue
            if block.level:
                outline_level, larger = block.level, []
            else:
                larger = [*(each for each in larger if each > headings[block]), headings[block]]
            title = block.title or self._text([line.words for line in block.lines])
            page = labels[block.lines[0].page]
            sections.append(Section(title, outline_level + len(larger), page=page))
        return sections

    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        for found in tables_and_lines(self._lines):
            if isinstance(found, Line) and blocks:
                last = blocks[-1].lines[-1]
                is_beside = abs(found.y - last.y) < 1 and found.column == last.column
                is_loose = len(found.cells) > 1 or (is_beside and found.page == last.page)
                self.loose_cells[found.page] += is_loose
            if not isinstance(found, Line):
                blocks.append(_Block([found[0]], found[1]))
            elif self._has_a_bullet(found):
                blocks.append(_Block([found], is_an_item=True))
            elif blocks and not blocks[-1].rows and self._goes_on(blocks[-1], found):
                blocks[-1].lines.append(found)
            elif interrupted := _interrupted(blocks, found):
                blocks.append(blocks.pop(interrupted))
                blocks[-1].lines.append(found)
            else:
                is_an_item = (
                    bool(NUMBERING.fullmatch(found.words[0].text)) or found.text[:2] == "– "
                )
                blocks.append(_Block([found], is_an_item=is_an_item))
        return blocks

    def _is_a_listing(self, block: _Block) -> bool:
        """Lines in a typewriter's letters keep their breaks, unless the whole book is set so."""
        ends = block.lines[0], block.lines[-1]
        return self._has_listings and not block.is_an_item and all(map(_is_typewritten, ends))

    def _has_a_bullet(self, line: Line) -> bool:
        first = line.words[0].text
        if (BULLET.fullmatch(first) and first != "–") or first[0] == "•":
            return True
        return any(
            0 < line.left - dot.right < 1.6 * line.size and 0 < line.y - dot.top < line.size
            for dot in self._pdf.pages[line.page].bullets
        )

    def _goes_on(self, block: _Block, line: Line) -> bool:
        """Whether a line continues the paragraph before it, even in another column."""
        last, first_word = block.lines[-1], line.words[0]
        size, drop = line.size, line.y - last.y
        if abs(size - last.size) > 0.1 * size:
            return False
        is_below = line.page == last.page and drop > -1
        if self._is_a_listing(block) and _is_typewritten(line):
            return is_below and drop < 1.8 * size
        if size >= _LARGER * self._body_size:
            is_near = is_below and drop < 1.5 * size and line.words[0].type == last.words[0].type
            return is_near and not NUMBERING.fullmatch(first_word.text)
        has_ended = bool(_ENDS_A_SENTENCE.search(last.text))
        if is_below and drop > 1.2 * self._leading.get(size, 1.25 * size) + 0.5:
            return False
        if last.text[-1] in "\x02\ufffe" or (first_word.text[0].islower() and not has_ended):
            return True
        opening = block.lines[0].words[0].text
        if first_word.text == "–" and (opening == "–" or has_ended):
            return False
        is_numbered = _ROW_NUMBER.fullmatch(first_word.text)
        if (
            is_numbered
            and _ROW_NUMBER.fullmatch(opening)
            and line.left < block.lines[0].left + size
        ):
            return False
        inset = min(last.left, line.left if is_below else last.left) - last.column[0]
        room = last.column[1] - min(inset, 4 * size) - last.right
        if room > first_word.right - first_word.left + (1 if has_ended else 3) * size:
            return False
        is_a_label = first_word.type.bold and not last.words[-1].type.bold
        if is_a_label and (has_ended or block.lines[0].words[0].type.bold) and _has_a_label(line):
            return False
        if not has_ended:
            return True
        if not is_below or (is_numbered and NUMBERING.fullmatch(first_word.text)):
            return False
        is_hanging = len(block.lines) == 1 and (block.is_an_item or last.words[0].type.bold)
        return line.left < last.left + 0.6 * size or is_hanging

    def _is_a_heading(self, block: _Block, after: _Block) -> bool:
        first, text = block.lines[0], " ".join(line.text for line in block.lines)
        if block.rows or len(text) > 120 or not re.search(r"[^\W_]{2}|\d", text):
            return False
        if text.isdecimal() and len(text) < 5 and _is_centred(first):  # as in a gamebook
            return True
        if block.is_an_item and text.partition(" ")[2][:1].islower():
            return False
        if first.size >= _LARGER * self._body_size:
            return len(block.lines) <= 4 and not (text.endswith((".", ",")) and len(text) > 40)
        is_alone = len(block.lines) == len(first.cells) == 1 and len(text) < 60
        is_marked = _is_bold(first) and first.size > self._body_size - 0.6
        is_marked |= first.size > 1.05 * self._body_size and all(w.type.italic for w in first.words)
        is_over_text = bool(after.rows) or not _is_bold(after.lines[0])
        is_a_name = text[-1] not in ".,;:!" and not text[0].islower()
        return (
            is_alone and is_marked and is_over_text and is_a_name and not self._has_a_bullet(first)
        )

    def _with_the_outline(self, blocks: list[_Block]) -> list[_Block]:
        """Mark the blocks that the outline names. An entry that is not printed gets a block."""
        by_page: dict[int, list[_Block]] = defaultdict(list)
        for block in blocks:
            by_page[block.lines[0].page].append(block)
        unprinted: dict[_Block, list[_Block]] = defaultdict(list)
        for mark in self._pdf.outline:
            on_page = by_page[mark.page]
            below = [block for block in on_page if block.lines[0].y > mark.y - 2]
            if found := _named(mark, below) or _named(mark, on_page + by_page[mark.page + 1][:1]):
                found.level = mark.level
                printed = _letters(" ".join(line.text for line in found.lines))
                found.title = mark.title if _letters(mark.title) == printed else ""
            elif place := next(iter(below or by_page[mark.page + 1]), None):
                unprinted[place].append(_Block(place.lines, level=mark.level, title=mark.title))
        is_trusted = 2 * len(unprinted) <= len(self._pdf.outline) or not any(
            self._is_a_heading(*pair) for pair in pairwise(blocks)
        )
        return [each for block in blocks for each in (*unprinted[block] * is_trusted, block)]

    def _add(self, block: _Block, paragraphs: list[Paragraph]) -> None:
        if block.rows:
            rows = [[self._text([cell]) for cell in row] for row in block.rows]
            earlier = paragraphs[-1].rows if paragraphs else ()
            if earlier and len(earlier[0]) == len(rows[0]) and _continues(earlier, rows):
                rows = [*map(list, paragraphs.pop().rows), *rows[tuple(rows[0]) == earlier[0] :]]
            paragraphs.append(table(rows))
            return
        if self._is_a_listing(block):
            listing = "\n".join(self._text([line.words]) for line in block.lines)
            paragraphs += [Paragraph(listing, "lines")] if listing.strip() else []
            return
        words = [word for line in block.lines for word in line.words]
        text = self._text([line.words for line in block.lines])
        if block.is_an_item and BULLET.match(text):
            text = text[1:].lstrip()
        runs = (list(run) for is_bold, run in groupby(words, lambda w: w.type.bold) if is_bold)
        bold = tuple(self._text([run]).rstrip(",;") for run in runs)
        kind: Kind = "item" if block.is_an_item else "prose"
        if kind == "prose" and self._is_boxed(block, words):
            kind = "boxed"
        if text:
            paragraphs.append(Paragraph(text, kind, tuple(filter(None, bold))))

    def _is_boxed(self, block: _Block, words: list[Word]) -> bool:
        """Whether it is set apart: by a frame or a tint, or by italics all through."""
        first = block.lines[0]
        if first.words[0].type.bold:
            return False
        is_framed = any(
            box.left <= first.left
            and first.right <= box.right + 2
            and box.top < first.y < box.bottom
            for box in self._pdf.pages[first.page].boxes
        )
        is_italic = sum(word.type.italic for word in words) > 0.9 * len(words)
        is_a_sentence = len(words) > 4 and _ENDS_A_SENTENCE.search(words[-1].text)
        return bool(is_a_sentence) and (is_framed or is_italic)

    def _text(self, lines: list[list[Word]]) -> str:
        text = "\n".join([" ".join([word.text for word in words]) for words in lines])
        if not (text.isascii() and text.isprintable()):
            text = re.sub("([\x02\ufffe\xad])\n", r"\1", text)
            if re.search("[\x02\ufffe\xad]|-\n", text):
                text = _LINE_END_HYPHEN.sub(self._rejoined, text)
            text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            text = _LOST_LETTER.sub("\ufffd", text)
            text = " ".join(clean(re.sub(r"(?<=\S—)\n", "", text)).split())
        return text

    def _rejoined(self, found: re.Match[str]) -> str:
        """A word that a line's end divided. It keeps its hyphen if the book spells it so."""
        start, end = found[1], found[2]
        whole, hyphenated = (self._spellings[f"{start}{dash}{end}".lower()] for dash in ("", "-"))
        if whole or hyphenated:
            keeps_it = hyphenated > whole
        else:  # each half is counted once as it stands here
            are_words = self._spellings[start.lower()] > 1 and self._spellings[end.lower()] > 1
            is_in_a_chain = found.string[found.start() - 1 : found.start()] == "-"
            is_no_word = not (start + end).isalpha() or (end[:1].isupper() and not start.isupper())
            keeps_it = is_no_word or is_in_a_chain or (are_words and min(len(start), len(end)) > 3)
        return f"{start}{'-' * keeps_it}{end}"


def _interrupted(blocks: list[_Block], line: Line) -> int:
    """The place from the end of a sentence that this line ends after a note or a table."""
    for back, block in enumerate(blocks[:-12:-1] if line.text[0].islower() else (), 1):
        last = block.lines[-1]
        if not block.rows and last.size > 0.95 * line.size:
            is_open = last.size == line.size and not _ENDS_A_SENTENCE.search(last.text)
            return -back if is_open and back > 1 else 0
    return 0


def _has_a_label(line: Line) -> bool:
    """Whether a line's bold opening is a label, such as “Speed”, and not a word in a sentence."""
    return line.words[0].text[0].isupper()


def _named(mark: Bookmark, blocks: list[_Block]) -> _Block | None:
    """The block that prints a bookmark's title, perhaps with a number that only one of them has."""
    wanted, near = _letters(mark.title), []
    for block in blocks:
        if block.level or block.rows or len(block.lines) > 4:
            continue
        printed = _letters(" ".join(line.text for line in block.lines))
        short, long = sorted((printed, wanted), key=len)
        is_numbered = len(short) > 2 and long.endswith(short) and len(long) - len(short) < 12
        if printed == wanted or is_numbered:
            near.append(block)
    return max(near, key=lambda block: block.lines[0].size, default=None)


def _continues(earlier: Sequence[Sequence[str]], rows: list[list[str]]) -> bool:
    """Whether these rows are the rest of a table, after the end of a column or a page."""
    first = rows[1] if rows[0] == list(earlier[0]) else rows[0]
    last, following = re.findall(r"\d{1,4}", earlier[-1][0]), re.match(r"\d{1,4}", first[0])
    if last and following:
        return int(following[0]) > int(last[-1])
    return first is not rows[0]
