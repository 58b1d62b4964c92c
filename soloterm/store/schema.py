"""The campaign format: its tables, its version, and the steps up from each earlier version."""

import importlib
import pkgutil
import sqlite3
from collections.abc import Callable

from sqlalchemy import StaticPool
from sqlmodel import SQLModel, create_engine

from soloterm.store import areas, desk, history

APPLICATION_ID = int.from_bytes(b"SOLO")

MIGRATIONS: list[Callable[[sqlite3.Connection], object]] = []
"""Step N turns format N into format N + 1, counting from 1. It must not commit."""

for _area in pkgutil.iter_modules(areas.__path__):
    importlib.import_module(f"{areas.__name__}.{_area.name}")


def current_format() -> int:
    return len(MIGRATIONS) + 1


def create(raw: sqlite3.Connection) -> None:
    """Make an empty database a campaign."""
    engine = create_engine("sqlite://", creator=lambda: raw, poolclass=StaticPool)
    SQLModel.metadata.create_all(engine, checkfirst=False)
    for statement in (*history.SCHEMA, *desk.SCHEMA):
        raw.execute(statement)
    raw.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    raw.execute(f"PRAGMA user_version = {current_format()}")
