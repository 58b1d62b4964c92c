"""What lies on the desk and is no part of the story, so undo leaves it alone.

That is the unsent draft, an open editor's text, the lines that Up recalls, and when last played.
"""

from sqlmodel import Session

SCHEMA = (
    "CREATE TABLE desk(key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE typed(id INTEGER PRIMARY KEY, line TEXT NOT NULL)",
)
LINES_KEPT = 300


def get(db: Session, key: str) -> str:
    found = db.connection().exec_driver_sql("SELECT value FROM desk WHERE key = ?", (key,))
    return str(found.scalar() or "")


def put(db: Session, key: str, value: str) -> None:
    db.connection().exec_driver_sql("REPLACE INTO desk VALUES(?, ?)", (key, value))


def note_line(db: Session, line: str) -> None:
    sql = db.connection().exec_driver_sql
    newest = sql("INSERT INTO typed(line) VALUES(?)", (line,)).lastrowid
    sql("DELETE FROM typed WHERE id <= ?", (newest - LINES_KEPT,))


def typed_lines(db: Session) -> list[str]:
    """The latest lines typed, oldest first."""
    return list(db.connection().exec_driver_sql("SELECT line FROM typed ORDER BY id").scalars())
