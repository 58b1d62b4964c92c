"""Finds the headings of a plain text file by their shape."""

import re

from soloterm.features.books.document import Paragraph, Section, table

_UNDERLINE = re.compile(r"([=~*_-])\1{2,}")
_CHAPTER = re.compile(r"(?i)(?:chapter|part|book|appendix|act) (?:\d+|[ivxlc]+|[a-z])\b")
_NUMBER = re.compile(r"[-–—§#(\[ ]*(\d{1,4})[-–—.)\] ]*")
_OUTLINE = re.compile(r"\d+(\.\d+)+\.? ")
_ITEM = re.compile(r"[-*+•] +|(?=\d{1,3}(?:[-–]\d{1,3})?[.):]? )")
_GAP = re.compile(r" {2,}|\t+")
_LONGEST_HEADING = 60


def sections_in(text: str) -> list[Section]:
    """The sections of a text. The first has no title, and holds what precedes every heading."""
    sections = [Section("", 1)]
    for block in re.split(r"\n\s*\n", text):
        lines = [line.rstrip() for line in block.split("\n") if line.strip()]
        while lines:
            end = next((n for n in range(1, len(lines)) if _starts_a_section(lines, n)), len(lines))
            _add(lines[:end], sections)
            lines = lines[end:]
    return sections


def _starts_a_section(lines: list[str], at: int) -> bool:
    """Whether a heading stands here, although no empty line is above it."""
    line = lines[at].strip()
    is_marked = _NUMBER.fullmatch(line) or (line.isupper() and _is_a_title(line))
    return bool(is_marked) and lines[at - 1][-1] in '.!?”"' and at + 1 < len(lines)


def _add(lines: list[str], sections: list[Section]) -> None:
    if _UNDERLINE.fullmatch(lines[0].strip()):
        lines = lines[1:]
    if level := lines and _level(lines):
        number = _NUMBER.fullmatch(lines[0].strip())
        sections.append(Section(number[1] if number else " ".join(lines[0].split()), level))
        lines = lines[1:]
    lines = [line for line in lines if not _UNDERLINE.fullmatch(line.strip())]
    sections[-1].paragraphs += _paragraphs(lines) if lines else []


def _is_a_title(line: str) -> bool:
    is_short = len(line) <= _LONGEST_HEADING and len(line.split()) <= 9
    has_a_word = re.search(r"[^\W\d]{3}", line) and not re.search(r"\S\t|\w  |: *[-+]?\d", line)
    if re.search(r"[a-zà-ÿ]{4}[.!?] |[。！？]", line):  # so it holds a whole sentence
        return False
    return is_short and bool(has_a_word) and line[-1] not in '.,;:!?”"' and line[0] not in "-*+•"


def _level(lines: list[str]) -> int:
    """The level of the heading that a block starts with, or 0 if it starts with none."""
    first, *rest = (line.strip() for line in lines)
    if rest and _UNDERLINE.fullmatch(rest[0]) and len(first) <= _LONGEST_HEADING:
        return 1 if rest[0][0] == "=" else 2
    if _NUMBER.fullmatch(first):
        return 3
    if not _is_a_title(first):
        return 0
    if _CHAPTER.match(first):
        return 1
    if first.isupper():
        return 2
    is_over_prose = rest and len(rest[0]) > len(first) + 15 and not rest[0][0].islower()
    is_capitalised = all(not word[0].islower() for word in first.split() if len(word) > 4)
    if first[0].islower() or (rest and not (is_over_prose and is_capitalised)):
        return 0
    return 3 + first.split()[0].rstrip(".").count(".") if _OUTLINE.match(first) else 3


def _runs_on(above: str, words: str, is_wrapped: bool) -> bool:
    if is_wrapped:
        return len(above) > 45 or words[:1].islower()
    return words[:1].islower() and above[-1] not in '.!?”"'


def _paragraphs(lines: list[str]) -> list[Paragraph]:
    rows = [_GAP.split(line.strip()) for line in lines]
    is_prose = any(re.search(r"[a-z][.!?]  [A-Z]", line) for line in lines)
    if len(rows) > 2 and len(rows[0]) > 1 and len(set(map(len, rows))) == 1 and not is_prose:
        return [table(rows)]
    is_a_list = sum(bool(_ITEM.match(line.strip())) for line in lines) > 1
    is_boxed = all(line.startswith(("    ", "\t", ">")) for line in lines) and len(lines) > 1
    is_wrapped = all(len(line) < 135 for line in lines)
    found: list[Paragraph] = []
    for index, line in enumerate(lines):
        words = " ".join(line.lstrip("> ").split())
        if (item := _ITEM.match(words)) and (is_a_list or (item[0] and not index)):
            found.append(Paragraph(words[item.end() :], "item"))
        elif found and _runs_on(lines[index - 1], words, is_wrapped):
            found[-1] = Paragraph(f"{found[-1].text} {words}", found[-1].kind)
        else:
            found.append(Paragraph(words, "boxed" if is_boxed or line[0] == ">" else "prose"))
    return [paragraph for paragraph in found if paragraph.text]
