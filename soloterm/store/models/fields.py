"""Fields on elements, such as `home: Gullwick`. Each is a row, so it is undone and merged alone."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import bindparam
from sqlmodel import Field, Session, col, select

from soloterm.store.merging import Merging
from soloterm.store.models.lists import Element
from soloterm.store.query_cache import until_changed
from soloterm.store.rows import Row


class ElementField(Row, table=True):
    """`key` is in lower case, and an element has each key once."""

    MERGING = Merging(
        same_if=("element", "key"),
        label=lambda row, merge: f"{merge.row('element', row['element'])['name']}'s {row['key']}",
        words=lambda row: row["value"],
        field_words=lambda row, path: f"“{row['value']}”" if path == ("value",) else None,
    )

    element: int = Field(foreign_key="element.id", ondelete="CASCADE", index=True)
    key: str
    value: str


_OF_ELEMENT = (
    select(ElementField)
    .where(col(ElementField.element) == bindparam("element"))
    .order_by(col(ElementField.id))
)


def _rows(db: Session, element: int) -> list[ElementField]:
    return list(db.exec(_OF_ELEMENT, params={"element": element}))


def fields_of(db: Session, element: int) -> dict[str, str]:
    """An element's fields, in the order that they were first given."""
    return {row.key: row.value for row in _rows(db, element)}


def all_fields(db: Session) -> dict[int, dict[str, str]]:
    """The fields of each element that has any, by its id."""
    query = select(ElementField.element, ElementField.key, ElementField.value)
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for element, key, value in db.exec(query.order_by(col(ElementField.id))):
        found[element][key] = value
    return dict(found)


def names_with_field(db: Session, key: str) -> list[str]:
    """The names of the elements that have a field of this key."""
    query = select(Element.name).join(ElementField).where(ElementField.key == key)
    return list(db.exec(query.order_by(col(Element.position))))


@until_changed
def last_value(db: Session, key: str) -> str:
    """The value of the newest field of this key, on any element."""
    query = select(ElementField.value).where(ElementField.key == key)
    return db.exec(query.order_by(col(ElementField.id).desc()).limit(1)).first() or ""


def set_field(db: Session, element: int, key: str, value: str) -> None:
    """Set a field's value. An empty value deletes the field."""
    set_fields(db, element, {key: value})


def set_fields(db: Session, element: int, values: Mapping[str, str]) -> None:
    """Set several fields, with one query."""
    every = _rows(db, element)
    for key, value in values.items():
        rows = [row for row in every if row.key == key]
        if value:
            kept = rows.pop() if rows else ElementField(element=element, key=key, value=value)
            kept.value = value
            db.add(kept)
        for row in rows:
            db.delete(row)


def move_fields(db: Session, element: int, into: int) -> dict[str, str]:
    """Move an element's fields to another. Return those for which the other has its own value."""
    theirs, clashing = fields_of(db, into), {}
    for row in _rows(db, element):
        if row.key not in theirs:
            row.element = into
        elif theirs[row.key] != row.value:
            clashing[row.key] = row.value
    db.flush()
    return clashing
