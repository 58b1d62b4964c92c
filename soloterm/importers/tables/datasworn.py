"""Datasworn (Ironsworn, Starforged) 0.0.10, 0.1.0 and 0.2.0, as JSON or as its source YAML."""

import re
from collections.abc import Iterator
from typing import Any

from soloterm.importers.tables.json_and_yaml import Node, range_text
from soloterm.importers.tables.markup import (
    MARKDOWN_LINK,
    datasworn_table,
    template_of,
    without_emphasis,
    without_markdown,
)
from soloterm.importers.tables.raw_tables import PassedOver, RawRow, RawTable
from soloterm.rules.tables.templates import link, literal

_LIST_ITEM = re.compile(r"\n+ *\* ")
_PLACEHOLDER = re.compile(r"\{\{(?:text\d?|result)[:>]([^{}]+)\}\}")


def read(document: Any) -> Iterator[RawTable]:
    """Every rollable table, wherever it is in the file."""
    if is_a_package(document):
        is_old = str(document["datasworn_version"]).startswith("0.0.")
        book = document.field("_id", str, "")
        _give_ids(document, f"{book}/oracles" if is_old else f"oracle_rollable:{book}")
    return _walk(document, (), _credit(document) if isinstance(document, Node) else "")


def is_a_package(document: Any) -> bool:
    return isinstance(document, Node) and "datasworn_version" in document


def unread_parts(document: Any) -> Iterator[PassedOver]:
    """Report a source file's moves, assets and so on, which are imported only from JSON."""
    for key in ("moves", "assets", "truths", "npcs") if is_a_package(document) else ():
        if isinstance(part := document.get(key), Node) and part:
            yield PassedOver(part.line, f"its {key}, which come in only from the book's JSON")


def _give_ids(node: Node, own_id: str) -> None:
    """Give each table the id that links use. Source files leave out ids, which follow the keys."""
    node.setdefault("_id", own_id)
    for holder in ("oracles", "collections", "contents"):
        inner = node.get(holder)
        for key, child in inner.items() if isinstance(inner, Node) else ():
            if isinstance(child, Node):
                _give_ids(child, f"{own_id}/{key}")


def _walk(value: Any, path: tuple[str, ...], credit: str) -> Iterator[RawTable]:
    if isinstance(value, Node):
        if isinstance(source := value.get("_source"), Node):
            credit = _credit(source) or credit
        if value.get("type") == "oracle_rollable":
            yield _table(value, path, credit)
            return
        if isinstance(name := value.get("name"), str):
            path = (*path, re.sub(r"(?<=\w) Oracles$", "", name))
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            if isinstance(item, Node | list):
                yield from _walk(item, path, credit)


def _credit(source: Node) -> str:
    authors = source.get("authors")
    named = [a.get("name") for a in authors if isinstance(a, Node)] if type(authors) is list else []
    title, terms = source.get("title"), source.get("license")
    by = ", ".join(name for name in named if isinstance(name, str))
    work = ", by ".join(part for part in (title, by) if part and isinstance(part, str))
    return f"{work} ({terms})" if isinstance(terms, str) else work


def _table(node: Node, path: tuple[str, ...], credit: str) -> RawTable:
    name = node.field("name", str, "")
    raw_table = RawTable(
        node.line,
        name=name or (path[-1] if path else ""),
        dice=node.field("dice", str, "1d100"),
        id=node.field("_id", str, ""),
        group=" › ".join(step for step in path if step != name),
        about=without_markdown(node.text("summary")),
        credit=credit,
        ranges_optional=True,
    )
    for row in node.objects("rows"):
        bounds = row.field("roll", Node, row)
        notes = [without_markdown(row.text(key)) for key in ("text2", "text3")]
        roll = range_text(bounds.get("min"), bounds.get("max"))
        heading = without_markdown(row.text("text")) if _is_only_a_heading(row) else ""
        note = "; ".join(filter(None, [heading, *notes]))
        raw_table.add(RawRow(row.line, roll, row.text("text"), note, _template(row, raw_table.id)))
    return raw_table


def _is_only_a_heading(row: Node) -> bool:
    """Whether a row is only a heading over another table, whose result is then the whole answer."""
    embedded = row.field("embed_table", str, "")
    rolled = [roll.field("oracle", str, "") for roll in row.objects("oracle_rolls")]
    return bool(embedded) and rolled == [embedded]


def _or_sibling(target: str, table_id: str, label: str) -> str:
    """Link to `target`, or else to the table of that name beside this one.

    Some templates of version 0.0.10 leave a step out of such ids.
    """
    sibling = f"{table_id.rpartition('/')[0]}/{target.rpartition('/')[2]}"
    return link(target, label if sibling == target else link(sibling, label))


def _template(row: Node, table_id: str) -> str:
    text = without_emphasis(_LIST_ITEM.sub(" · ", row.text("text")))
    labels = {datasworn_table(target): label for label, target in MARKDOWN_LINK.findall(text)}
    if written := row.field("template", Node, Node()).text("text"):
        return _PLACEHOLDER.sub(
            lambda found: _or_sibling(found[1], table_id, literal(labels.get(found[1], ""))),
            without_markdown(written),
        )
    # In version 0.0.10, a roll that only the note links to may be of a whole collection.
    noted = {datasworn_table(target) for _, target in MARKDOWN_LINK.findall(row.text("text2"))}
    rolls = [
        roll
        for roll in row.objects("oracle_rolls")
        if roll.get("auto") or (at := roll.field("oracle", str, "")) not in noted or ":" in at
    ]
    if not rolls:
        return template_of(text)
    # A link that is rolled at once is replaced by its result. Other rolls follow the row's words.
    in_place: dict[str | None, str] = {}
    after = []
    for roll in rolls:
        target = roll.field("oracle", str, "")
        times = roll.field("number_of_rolls", int, 1)
        # Source files leave out "reroll", which is the schema's default.
        distinct = roll.get("duplicates", "reroll") == "reroll" and (times > 1 or not target)
        form = link(target, literal(labels.get(target, "")), times, distinct)
        if target in labels and roll.get("auto"):
            in_place[target] = form
        else:
            after.append(form)
    if after and _is_only_a_heading(row):
        return after[0]
    words = MARKDOWN_LINK.sub(
        lambda found: in_place.get(datasworn_table(found[2])) or found[1], literal(text)
    )
    return f"{words.rstrip('.')}: {'; '.join(after)}" if after else words
