"""Takes the words of a PDF from pdfium, each with its place and its type. Only this file calls it.

Lengths are in points, and `y` grows down the page.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_float, c_int, create_string_buffer
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from soloterm.rules.errors import Refusal
from soloterm.rules.progress import Progress
from soloterm.rules.text import clean, shorten

MOST_PAGES = 2_000
MOST_CHARACTERS = 10_000_000
_MOST_SHAPES = 5_000
"""A page with more objects than this is a drawing, and is not searched for boxes and bullets."""
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")  # pdfium marks a hyphen that ends a line
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|^(?:\w+\+)?(?:cmbx|sfbx)")
_ITALIC = re.compile(rb"(?i)ital|oblique|-(?:bold)?it$|^(?:\w+\+)?(?:cmti|sfti)")
_TYPEWRITER = re.compile(rb"(?i)mono(?!type)|courier|consol|^(?:\w+\+)?(?:cmtt|sftt)")
_ITALIC_FLAG = 64
_TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ", strict=True))
_TEX_LIGATURE = re.compile("[\x1b-\x1f]")


class Type(NamedTuple):
    size: float
    bold: bool
    italic: bool
    turns: int
    """How many quarter turns anticlockwise the text is set at, or -1 for a slant."""
    is_typewritten: bool = False


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Its baseline."""
    type: Type


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Page:
    label: str = ""
    """The page's number as the PDF itself states it, if it does."""
    words: list[Word] = field(default_factory=list)
    """In the order of the file, which need not be the order of reading."""
    boxes: list[Box] = field(default_factory=list)
    bullets: list[Box] = field(default_factory=list)
    has_a_picture: bool = False
    sideways_words: int = 0
    """How many words run another way than most do. They are left out."""
    is_broken: bool = False


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int
    y: float


@dataclass(slots=True)
class Pdf:
    title: str
    pages: list[Page]
    outline: list[Bookmark]


def read_pdf(path: Path, progress: Progress) -> Pdf:
    name = clean(path.name)
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refusal(
                f"{name} is locked with a password. Save a copy without one, and import that."
            ) from None
        raise Refusal(f"{name} is broken, or is not a PDF. Download or save it again.") from None
    with closing(document):
        count, pages, characters = len(document), [], 0
        if count > MOST_PAGES:
            raise Refusal(
                f"{name} has {count:,} pages, and a book may have {MOST_PAGES:,} at most. Split it."
            )
        for index in range(count):
            progress(f"Reading {shorten(name, 40)}", index, count)
            try:
                with closing(document[index]) as page, closing(page.get_textpage()) as text:
                    if (characters := characters + text.count_chars()) > MOST_CHARACTERS:
                        raise Refusal(
                            f"{name} has more than {MOST_CHARACTERS:,} characters, which is the "
                            "most that a book may have. Split it."
                        )
                    pages.append(_page(page, text))
                pages[-1].label = clean(document.get_page_label(index)).strip()
            except (pdfium.PdfiumError, UnicodeError):
                pages[index:] = [Page(is_broken=True)]
        try:
            title, outline = document.get_metadata_value("Title"), list(_outline(document))
        except (pdfium.PdfiumError, UnicodeError):
            title, outline = "", []
        return Pdf(" ".join(clean(title).split()), pages, outline)


def _outline(document: Any) -> Iterator[Bookmark]:
    for mark in document.get_toc():
        place, title = mark.get_dest(), " ".join(clean(mark.get_title()).split())
        if title and place and (index := place.get_index()) is not None and index < len(document):
            mode, view = place.get_view()
            top = view[1] if mode == raw.PDFDEST_VIEW_XYZ and len(view) > 1 else 0
            yield Bookmark(title, mark.level + 1, index, -top if top else -math.inf)


def _page(page: Any, text: Any) -> Page:
    words = list(_words(text))
    usual = Counter(word.type.turns for word in words).most_common(1)
    turns = usual[0][0] if usual else 0
    found = Page(words=[word for word in words if word.type.turns == turns])
    found.sideways_words = len(words) - len(found.words)
    if turns == 0:
        _find_shapes(page, found)
    return found


def _words(text: Any) -> Iterator[Word]:
    count, handle = text.count_chars(), text.raw
    characters = text.get_text_range(errors="replace") if count > 0 else ""
    if len(characters) != count:  # so its places are not pdfium's
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    characters = _TEX_LIGATURE.sub(lambda found: _TEX_LIGATURES[found[0]], characters)
    x, y, last = c_double(), c_double(), raw.FS_RECTF()
    types: dict[bytes, Type] = {}
    fonts: dict[bytes, Type] = {}
    for word in _WORD.finditer(characters):
        start, end = word.span()
        holder = raw.FPDFText_GetTextObject(handle, start)
        if (kind := types.get(bytes(holder))) is None:
            kind = types[bytes(holder)] = _type(handle, start, holder, fonts)
        raw.FPDFText_GetCharOrigin(handle, start, x, y)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
        if kind.turns <= 0:
            place = x.value, last.right, -y.value
        elif kind.turns == 1:
            place = y.value, last.top, x.value
        elif kind.turns == 2:
            place = -x.value, -last.left, y.value
        else:
            place = -y.value, -last.bottom, -x.value
        if math.isfinite(sum(place)):
            yield Word(word[0], *place, kind)


def _type(handle: Any, index: int, holder: Any, fonts: dict[bytes, Type]) -> Type:
    font = raw.FPDFTextObj_GetFont(holder)
    if bytes(font) not in fonts:
        name, flags = create_string_buffer(128), c_int()
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
        is_italic = flags.value & _ITALIC_FLAG or _ITALIC.search(name.value)
        is_bold, is_typewritten = _BOLD.search(name.value), _TYPEWRITER.search(name.value)
        fonts[bytes(font)] = Type(0, bool(is_bold), bool(is_italic), 0, bool(is_typewritten))
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
    angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    if not math.isfinite(size + angle):
        return Type(1, False, False, -1)
    turns = round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1
    return fonts[bytes(font)]._replace(size=max(round(size, 1), 1), turns=turns)


def _find_shapes(page: Any, found: Page) -> None:
    """Note the frames and tints that text may stand in, and the dots that are drawn as bullets."""
    width, height = page.get_size()
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    count = raw.FPDFPage_CountObjects(page.raw)
    for index in range(count if count <= _MOST_SHAPES else 0):
        shape = raw.FPDFPage_GetObject(page.raw, index)
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        found.has_a_picture |= kind != raw.FPDF_PAGEOBJ_PATH
        raw.FPDFPageObj_GetBounds(shape, left, bottom, right, top)
        box = Box(left.value, -top.value, right.value, -bottom.value)
        across, down = box.right - box.left, box.bottom - box.top
        if kind == raw.FPDF_PAGEOBJ_PATH and 1.5 < across < 7 and abs(across - down) < 0.7:
            found.bullets.append(box)
        elif across > 100 and down > 14 and across * down < 0.4 * width * height:
            found.boxes.append(box)
