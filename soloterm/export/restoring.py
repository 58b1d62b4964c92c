"""Turning a JSON export back into a campaign."""

import json
from pathlib import Path
from typing import Any

from soloterm import __version__
from soloterm.export.checking import read_whole
from soloterm.export.json import FORMAT
from soloterm.rules.errors import Refusal
from soloterm.store import records, schema
from soloterm.store.areas import memos
from soloterm.store.campaign import Db, Store

MOST_MEGABYTES = 500


def restore(source: Path, path: Path, title: str = "") -> None:
    """Create the campaign at `path`. Never overwrites, and leaves nothing behind if refused."""
    document = _read(source)
    with Store.creating(path) as db:
        try:
            _fill(db, document)
        except Refusal as refusal:
            cause = str(refusal).rstrip(".")
            raise Refusal(f"{source.name} is damaged: {cause}. Nothing was created.") from None
        if title:
            memos.remember(db, "title", title)


def _read(source: Path) -> dict[str, Any]:
    try:
        if source.stat().st_size > MOST_MEGABYTES * 10**6:
            raise Refusal(f"{source.name} is too large: the limit is {MOST_MEGABYTES} MB.")
        document = json.loads(source.read_bytes())
    except OSError as error:
        raise Refusal(f"{source} cannot be read: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise Refusal(f"{source.name} is not JSON: line {error.lineno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        document = None
    if not (
        isinstance(document, dict)
        and document.get("format") == FORMAT
        and isinstance(document.get("version"), int)
        and isinstance(document.get("records"), dict)
    ):
        raise Refusal(
            f"{source.name} is not a soloterm export. Make one with: "
            "soloterm export FILE --format json"
        )
    if document["version"] > schema.current_format():
        raise Refusal(f"{source.name} comes from a newer soloterm. Upgrade to read it.")
    return document


def _fill(db: Db, document: dict[str, Any]) -> None:
    records.load(db, document["records"])
    read_back = read_whole(db)
    if document.get("soloterm") != __version__:  # another release may word the summary otherwise
        return
    for key, value in read_back.items():
        if document.get(key, value) != value:
            raise Refusal(
                f"“{key}” does not agree with “records”, which is what gets restored. "
                f"Make any edits in “records”, and delete “{key}”"
            )
