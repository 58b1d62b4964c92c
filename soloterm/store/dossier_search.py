"""Searching all that is kept on threads and elements, which the journal does not hold."""

from collections.abc import Sequence

from sqlmodel import Session, text

from soloterm.rules.text import plain
from soloterm.store.search import holds_all

_EVERYTHING = text("""
    SELECT 'thread', t.name, t.name || coalesce(
        (SELECT group_concat(char(10) || text, '') FROM note WHERE thread = t.id), '')
    FROM thread t
    UNION ALL
    SELECT CASE WHEN e.hero IS NULL THEN 'element' ELSE 'hero' END, e.name, e.name || coalesce(
        (SELECT group_concat(char(10) || line, '') FROM (
            SELECT 'also called ' || name AS line FROM alias WHERE element = e.id
            UNION ALL SELECT key || ': ' || value FROM elementfield WHERE element = e.id
            UNION ALL SELECT r.words || ' ' || o.name
                FROM relation r JOIN element o ON o.id = r.target WHERE r.source = e.id
            UNION ALL SELECT text FROM note WHERE element = e.id)), '')
    FROM element e""")


def dossiers_holding(db: Session, needles: Sequence[str]) -> list[tuple[str, str, str]]:
    """The kind and name of each whose dossier holds every needle, and a line that holds one."""
    longest = max(" ".join(needles).split(), key=len, default="")
    rows = db.connection().execute(_EVERYTHING).all()
    # Folding is slow, and one pass of `plain` rules out most.
    rough = plain("\0".join(whole for _, _, whole in rows)).split("\0")
    found = []
    for (kind, name, whole), roughly in zip(rows, rough, strict=False):
        if longest in roughly and holds_all(whole, needles):
            lines = whole.split("\n")[1:] if not holds_all(name, needles) else []
            found.append((kind, name, next((line for line in lines if longest in plain(line)), "")))
    return found
