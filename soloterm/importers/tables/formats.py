"""Chooses the reader for a file, and refuses files in a language that only another tool runs."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from soloterm.importers.tables import (
    datasworn,
    foundry,
    generators,
    json_and_yaml,
    json_lists,
    markdown,
    plain,
    sheets,
    workbooks,
)
from soloterm.importers.tables.markdown_blocks import RULE
from soloterm.importers.tables.questions import Ask
from soloterm.importers.tables.raw_tables import PassedOver, RawTable, Unreadable

_GENERATORS = {
    generators.is_roll20: generators.read_roll20,
    generators.is_abulafia: generators.read_abulafia,
    generators.is_perchance: generators.read_perchance,
}
OTHER_TOOLS_SUFFIXES = (".ipt", ".tab", ".xml", ".scroll", ".rant")
"""Files with these suffixes cannot be imported, but a folder's report names them."""
_SAMPLE_LENGTH = 200_000
_JSON = re.compile(r"\s*(?:(?:var|let|const) \w+ ?= ?)?\{")
_OWN_EXPORT = re.compile(r'\s*\{\s*"format"\s*:\s*"soloterm-campaign"')
_DATASWORN_OR_FOUNDRY = re.compile(r'"(?:datasworn_version|_id|range)"\s*:')
# A file is written for a tool if it matches all its patterns. The last gives the line to report.
_IN_JSON = {
    "Tracery": (
        r"""\A[^{]*\{\s*["']?[\w-]+["']?\s*:\s*(?:\[\s*)?["']""",  # "rule": ["…
        r"#\[\w{1,60}:|#[A-Za-z]\w{0,60}(?:\.\w{1,30}){0,5}#",  # #rule.modifier#
    ),
    "donjon's generator": (
        r'\A[^{]*\{\s*"[\w -]+"\s*:\s*(?:\[\s*"|\{\s*"\d)',  # "list": ["… or "list": {"1-3"…
        r"(?<![{\]])\{(?!again\}|d\d)[A-Za-z][\w ]{0,60}\}",  # {list}
    ),
}
_IN_TEXT = {
    "donjon's generator": (r"^[ \t]*gen_data\[",),
    "Fantasy Grounds": (r"\A\s*<", r"<tablerows>|<root [^<>]{0,200}(?:release|dataversion)="),
    "Inspiration Pad Pro": (
        r"(?i)^table: ?\S",
        r"(?i)\[[@!#][\w {}]{1,60}[\]>.]|^\d{1,6}(?:-\d{1,6})?:[^\s\d]"  # [@table] or 3:row
        r"|^endtable\b|^type: ?(?:lookup|weighted|dictionary)|^(?:use|maxreps|shuffle):",
    ),
    "TableSmith": (
        r"^[:;]\w.*\n(?:[#/<>%].*\n|\n){0,9}\d{1,6}(?:-\d{1,6})?,",  # :Group above 1-3,row
        r"^:\w|\{\w{1,30}~",  # Abulafia has neither :Group nor {Dice~1d6}
    ),
    "Chartopia": (r'\bCHART\((?:\d|"|id=)|\{[{%][^{}\n]{0,60}\b(?:roll|get)_chart\b',),
    "Orteil's RandomGen": (
        r"^\$[A-Za-z][\w ]{0,60}\n[^$\s]",  # $list above its rows
        r"^\$(?:name|author|button) ?:|(?<!\[)\[\w[\w ,#]{0,60}\]",
    ),
    "Hexroll": (r"^\w{1,60}(?: ?\(\w{1,60}\))? ?\{[ \t]*$", r"^[ \t]+\w{1,60}!? @ "),
    "Rant": (r"\[rep: ?\w{1,9}\]",),
    "Foundry VTT's macros": (r"\bRollTable\.create\(",),
}
_BY_SUFFIX = {".ipt": "Inspiration Pad Pro", ".scroll": "Hexroll", ".rant": "Rant"}
_WEB_PAGE_OR_XML = re.compile(r"\s*<(?:\?xml|!doctype|html\b|table\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Given:
    """A text to read, and the name for a table in it that has none."""

    text: str
    name: str
    pasted: bool
    in_folder: bool
    ask: Ask


Reader = Callable[[Given], Iterable[RawTable | PassedOver]]
READERS: dict[str, Reader] = {}


def reads(*suffixes: str) -> Callable[[Reader], Reader]:
    """Declare the reader of files with these suffixes."""

    def declare(reader: Reader) -> Reader:
        READERS.update(dict.fromkeys(suffixes, reader))
        return reader

    return declare


def suffixes() -> list[str]:
    """The suffixes of all files that tables are read from, including workbooks."""
    return [*READERS, *workbooks.SUFFIXES]


def format_of(text: str, suffix: str) -> str:
    """The key in `READERS` for a text. It is the suffix, unless that is .txt or unknown."""
    if _OWN_EXPORT.match(text):
        raise Unreadable(
            1, "this is a whole campaign. To open it, run: soloterm new NEW.solo --from FILE"
        )
    refuse_other_languages(text, suffix)
    if suffix in READERS and suffix != ".txt":
        return suffix
    if any(recognises(text) for recognises in _GENERATORS):
        return ".txt"
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return ".json"
    if re.search(r"^(?:results:\n *- \w+: |datasworn_version: )", text, re.MULTILINE):
        return ".yml"
    if RULE.search(text):
        return ".md"
    lines = [line.strip() for line in text[:20_000].split("\n") if line.strip()]
    tabbed = [line.count("\t") for line in lines if "\t" in line]
    if 2 * len(tabbed) > len(lines) and min(tabbed) > 1:
        return ".tsv"
    return ".csv" if any(map(sheets.is_header_text, lines[:4])) else ".txt"


@reads(".json")
def _json(given: Given) -> Iterator[RawTable | PassedOver]:
    return _structured(json_and_yaml.load_json(given.text))


@reads(".yml", ".yaml")
def _yaml(given: Given) -> Iterator[RawTable | PassedOver]:
    document = json_and_yaml.load_yaml(given.text)
    yield from _structured(document)
    yield from datasworn.unread_parts(document)


def _structured(document: object) -> Iterator[RawTable | PassedOver]:
    """Read Datasworn or Foundry, or else plain lists. Those two formats have other lists too."""
    is_known = datasworn.is_a_package(document) or foundry.is_a_document(document)
    for table in chain(foundry.read(document), datasworn.read(document)):
        is_known = True
        yield table
    if not is_known:
        yield from json_lists.read(document)


@reads(".md", ".markdown")
def _markdown(given: Given) -> Iterable[RawTable | PassedOver]:
    return markdown.read(given.text, given.name, not given.in_folder, given.ask)


@reads(".csv", ".tsv")
def _delimited(given: Given) -> Iterable[RawTable | PassedOver]:
    return sheets.read_delimited(given.text, given.name, given.pasted, given.ask)


@reads(".txt")
def _plain(given: Given) -> Iterable[RawTable | PassedOver]:
    for recognises, read in _GENERATORS.items():
        if recognises(given.text):
            return read(given.text, given.name)
    return plain.read(given.text, given.name, given.ask)


@reads(".perchance")
def _perchance(given: Given) -> Iterable[RawTable | PassedOver]:
    return generators.read_perchance(given.text, given.name)


def refuse_other_languages(text: str, suffix: str) -> None:
    """Raise `Unreadable`, with the tool's name, if only that tool can run this text."""
    if tool := _BY_SUFFIX.get(suffix):
        raise _refusal(tool, 1)
    if suffix in (".md", ".markdown"):  # a note may quote any code
        return
    text = text[:_SAMPLE_LENGTH]
    if _JSON.match(text) and _DATASWORN_OR_FOUNDRY.search(text):
        return
    for tool, marks in (_IN_JSON if _JSON.match(text) else _IN_TEXT).items():
        found = None
        for mark in marks:
            if not (found := re.search(mark, text, re.MULTILINE)):
                break
        if found:
            raise _refusal(tool, text.count("\n", 0, found.start()) + 1)
    if suffix in (".xml", ".html", ".htm") or _WEB_PAGE_OR_XML.match(text):
        raise Unreadable(1, "this is HTML or XML. Copy its tables into a text file or a sheet.")


def _refusal(tool: str, line: int) -> Unreadable:
    return Unreadable(
        line,
        f"this is written for {tool}, whose language soloterm does not read. "
        "Copy its rows into a plain list.",
    )
