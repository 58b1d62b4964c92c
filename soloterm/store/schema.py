"""The campaign format: its tables, its version, and the steps up from each earlier version."""

import importlib
import pkgutil
from collections.abc import Callable

from sqlalchemy import Connection
from sqlmodel import SQLModel

from soloterm.store import areas, desk, history

APPLICATION_ID = int.from_bytes(b"SOLO")

MIGRATIONS: list[Callable[[Connection], None]] = []
"""Step N turns format N into format N + 1, counting from 1."""

for _area in pkgutil.iter_modules(areas.__path__):
    importlib.import_module(f"{areas.__name__}.{_area.name}")


def current_format() -> int:
    return len(MIGRATIONS) + 1


def create(connection: Connection) -> None:
    """Make an empty database a campaign."""
    SQLModel.metadata.create_all(connection, checkfirst=False)
    for statement in (*history.SCHEMA, *desk.SCHEMA):
        connection.exec_driver_sql(statement)
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.exec_driver_sql(f"PRAGMA user_version = {current_format()}")
