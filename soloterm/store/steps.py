"""Questions about the undo history, by which a window tells what others have done."""

from sqlmodel import Session


def latest(db: Session) -> str:
    """The uid of the step that undo would take back, if any."""
    query = "SELECT uid FROM step WHERE undone = 0 ORDER BY id DESC LIMIT 1"
    return str(db.connection().exec_driver_sql(query).scalar() or "")


def only_added_since(db: Session, uid: str) -> bool:
    """Whether every row is as it was when `uid` was the latest step, but for new ones."""
    if uid == latest(db):
        return True
    sql = db.connection().exec_driver_sql
    since = sql("SELECT id FROM step WHERE uid = ? AND undone = 0", (uid,)).scalar() if uid else 0
    if since is None:
        return False
    query = (
        "SELECT 1 FROM change JOIN step ON step.id = change.step"
        " WHERE step.id > ? AND undone = 0 AND old IS NOT NULL LIMIT 1"
    )
    return sql(query, (since,)).first() is None
