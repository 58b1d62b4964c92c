"""The whole campaign as JSON."""

from typing import Any

from soloterm.store.areas import journal, lists, memos
from soloterm.store.areas.journal import Part
from soloterm.store.campaign import Db


def campaign(db: Db) -> dict[str, Any]:
    scenes: dict[int, dict[str, Any]] = {
        scene.number: {"number": scene.number, "title": scene.title, "goal": ""}
        | {part.name.lower(): [] for part in Part if part != Part.GOAL}
        for scene in reversed(journal.last_scenes(db))
    }
    for entry in journal.all_entries(db):
        if entry.field == Part.GOAL:
            scenes[entry.scene]["goal"] = entry.line
        else:
            scenes[entry.scene][Part(entry.field).name.lower()].append({"text": entry.line})
    return {
        "title": memos.title(db),
        "scenes": list(scenes.values()),
        "threads": [{"name": t.name, "status": t.status} for t in lists.listed(db, lists.Thread)],
        "elements": [
            {"name": e.name, "kind": e.kind, "status": e.status}
            for e in lists.listed(db, lists.Element)
        ],
    }
