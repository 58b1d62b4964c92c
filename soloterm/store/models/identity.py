"""Which campaign a file holds. Every copy of it has the same one."""

from sqlmodel import Session, select

from soloterm.store.rows import Row


class Identity(Row, table=True):
    """The one row, whose uid is the campaign's. `first_format` is the format that it began in."""

    first_format: int


def identity(db: Session) -> Identity:
    (only,) = db.exec(select(Identity))
    return only
