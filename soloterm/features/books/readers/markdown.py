"""Makes sections of a Markdown file's blocks, which the journals' reader finds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from markdown_it import MarkdownIt

from soloterm.features.books.document import Kind, Paragraph, Section, table
from soloterm.importers.journals import prose
from soloterm.importers.journals.notes import Note, Notes
from soloterm.importers.source_text import wiki_link_parts
from soloterm.importers.tables.markdown_blocks import RULE, cells_of
from soloterm.importers.tables.markup import without_html

_INLINE = MarkdownIt()
_HAS_MARKUP = re.compile(r"[*_`\[<\\&\n]")
_WIKI_LINK = re.compile(r"(!?)\[\[([^][\n]+)\]\](?!\()")
_LAYOUT = re.compile(r"(?m) ?\{[:#][^{}\n]*\}$|^(?:\\page|\\column|\{\{[\w,-]*|\}\}|:+)$")
"""Marks that only guide a website's or Homebrewery's layout."""
_QUOTE_MARK = re.compile(r"(?m)^ {0,3}> ?")
_CALLOUT = re.compile(r"(?m)^> ?\[!([\w-]+)[^\]\n]*\][-+]?(.*)\n?((?:>.*\n?)*)")
_FOR_READING_ALOUD = re.compile(r"(?i)read[- ]?(?:aloud|out)|boxed|^(?:quote|cite|descripti\w+) ")
_DESCRIPTIVE = re.compile(r"(?m)^\{\{descriptive\n([^{}]*)\n\}\}$")
_ITALIC_PARAGRAPH = re.compile(r"(?<=\n\n)([*_])[^\s*_][^*_\n]{60,}\1(?=\n\n|\n?\Z)")
_HTML_ROW = re.compile(r"(?i)<tr\b[^<>]*>")
_HTML_CELL = re.compile(r"(?i)<t[dh]\b[^<>]*>")
_A_TAG = re.compile(r"(?i)</|<(?:br|hr|img|p|div|span|a|b|i|u|em|strong|su[bp]|center|font)\b")
_INNER_ITEM = re.compile(r"\n[ \t]*(?:[-+*] +|(?=\d{1,3}[.)] ))|\n[ \t]*\n")
_MOST_QUOTE_MARKS = 4


def sections_in(note: Note) -> list[Section]:
    """The sections of a note. The first has no title, and holds what precedes every heading."""
    note = prose.as_shown(Notes(note.name, [note]), []).notes[0]
    sections = [Section("", 1)]
    for found in _parts(replace(note, body=_LAYOUT.sub("", _with_plain_boxes(note.body))), 0):
        if isinstance(found, Section):
            sections.append(found)
        elif found.text:
            sections[-1].paragraphs.append(found)
    return sections


def _with_plain_boxes(body: str) -> str:
    """Make a quotation of each kind of text to read aloud, and plain prose of any other callout.

    An adventure shows its quotations at once, so a callout such as `[!secret]` must not be one.
    """

    def callout(found: re.Match[str]) -> str:
        kind, title, text = found.groups()
        if _FOR_READING_ALOUD.search(f"{kind} {title}"):
            return text
        return f"\n**{title.strip() or kind.capitalize()}:**\n{_QUOTE_MARK.sub('', text)}\n"

    body = _DESCRIPTIVE.sub(lambda box: "\n" + re.sub("(?m)^", "> ", box[1]) + "\n", body)
    return _ITALIC_PARAGRAPH.sub(r"> \g<0>", _CALLOUT.sub(callout, body))


def _parts(note: Note, quote_marks: int) -> Iterator[Section | Paragraph]:
    lines = note.body.split("\n")
    for block in prose.blocks(note):
        is_quoted = quote_marks or lines[block.line - note.first_line].lstrip().startswith(">")
        if block.kind == "heading":
            if title := _words(block.text).text:
                yield Section(title, 6 if is_quoted else block.level)
        elif block.kind == "quote" and quote_marks < _MOST_QUOTE_MARKS:
            yield from _parts(replace(note, body=_QUOTE_MARK.sub("", block.text)), quote_marks + 1)
        elif block.kind == "fence":
            yield Paragraph(block.text, "lines")
        elif _HTML_ROW.search(block.text):
            yield from _html_table(block.text)
        elif RULE.search(block.text):
            yield from _tables_and_prose(block.text, block.line)
        elif block.kind == "item":
            yield from (_words(each, "item") for each in _INNER_ITEM.split(block.text))
        else:
            yield _words(block.text, "boxed" if is_quoted else "prose")


def _html_table(text: str) -> Iterator[Paragraph]:
    before, *rows = _HTML_ROW.split(text)
    yield Paragraph(without_html(before))
    cells = [[without_html(cell) for cell in _HTML_CELL.split(row)[1:]] for row in rows]
    if any(map(any, cells)):
        yield table([row for row in cells if any(row)])


def _tables_and_prose(text: str, line: int) -> Iterator[Paragraph]:
    for is_a_table, run in groupby(text.split("\n"), lambda each: "|" in each):
        if not is_a_table:
            yield _words("\n".join(run))
            continue
        written = (cells_of(line, each.strip()) for each in run if not RULE.match(each))
        rows = [[" ".join(_words(cell).text.split()) for cell in row] for row in written]
        if any(map(any, rows)):
            yield table([row for row in rows if any(row)])


def _wiki_label(link: re.Match[str]) -> str:
    page, place, label = wiki_link_parts(link[2])
    return "" if link[1] else label or place or page


def _words(markdown: str, kind: Kind = "prose") -> Paragraph:
    """A paragraph without its markup. A line break is kept only before a bold label."""
    if not _HAS_MARKUP.search(markdown):
        return Paragraph(markdown.strip(), kind)
    text, bold, start = "", list[str](), 0
    tokens = _INLINE.parseInline(_WIKI_LINK.sub(_wiki_label, markdown))[0].children or []
    tokens = [token for token in tokens if token.type != "text" or token.content]
    for index, token in enumerate(tokens):
        if token.type in ("text", "code_inline"):
            text += token.content
        elif token.type.endswith("break"):
            is_a_label = any(each.type == "strong_open" for each in tokens[index + 1 : index + 2])
            text += "\n" if is_a_label and text.startswith(tuple(bold)) else " "
        elif token.type == "html_inline":
            is_a_break = token.content.lower().startswith("<br")
            text += " " * is_a_break if _A_TAG.match(token.content) else token.content
        elif token.type == "strong_open":
            start = len(text)
        elif token.type == "strong_close":
            bold.append(" ".join(text[start:].split()))
    lines = (" ".join(each.split()) for each in text.split("\n"))
    return Paragraph("\n".join(filter(None, lines)), kind, tuple(filter(None, bold)))
