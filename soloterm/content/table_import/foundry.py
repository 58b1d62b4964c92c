"""Foundry VTT RollTable JSON, read by the fields present and not by its version."""

from collections.abc import Iterator
from typing import Any

from soloterm.content.table_import.json_text import Node, range_text
from soloterm.content.table_import.markup import foundry_link, template_of, without_html
from soloterm.content.table_import.raw_tables import RawRow, RawTable, Unreadable
from soloterm.rules.tables.templates import link, literal


def read(document: Any) -> Iterator[RawTable]:
    """One exported table, a list of them, or those of an adventure or a pack."""
    if isinstance(document, Node) and "results" not in document:
        document = document.get("tables") or document.get("items")
    for node in document if isinstance(document, list) else [document]:
        if isinstance(node, Node) and "results" in node:
            yield _table(node)


def _table(node: Node) -> RawTable:
    key = node.field("_id", str, "")
    raw_table = RawTable(
        node.line,
        name=node.field("name", str, ""),
        dice=node.field("formula", str, ""),
        id=f"foundry/{key}" if key else "",
        about=without_html(node.field("description", str, "")),
    )
    results = node.objects("results")
    by_weight = not any(result.get("range") for result in results)
    reached = 0
    for result in results:
        bounds: list[Any] = result.field("range", list, [])
        if by_weight:
            bounds = [reached + 1, reached := reached + result.field("weight", int, 1)]
        if len(bounds) not in (0, 2):
            raise Unreadable(result.line, '"range" should hold two numbers, such as [1, 3].')
        raw_table.add(_row(result, range_text(*bounds) if bounds else "", key, raw_table.name))
    return raw_table


def _row(result: Node, roll: str, own_key: str, own_name: str) -> RawRow:
    name, description = result.text("name"), result.text("text") or result.text("description")
    uuid = result.text("documentUuid")
    collection = result.text("documentCollection") or result.text("collection")
    key = uuid.rpartition(".")[2] or result.text("documentId") or result.text("resultId")
    text, words = description or name, without_html(description)
    in_a_pack = "." in collection and not uuid  # which does not say what it holds
    if "RollTable" in f"{uuid} {collection}" or in_a_pack:
        title = name or words
        itself = key == own_key if key and own_key else title == own_name
        template = link("") if itself else foundry_link(key, title)
        if in_a_pack and not itself and not any(w in collection for w in ("table", "oracle")):
            template = link(f"foundry/{key}", literal(title))
        return RawRow(result.line, roll, text, template=template)
    if name and words and name != words:
        return RawRow(result.line, roll, name, words, template_of(name))
    return RawRow(result.line, roll, text, template=template_of(words or name))
