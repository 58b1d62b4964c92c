"""What an action works with: the campaign, the dice and the tables."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from soloterm.engine.reply import Offer, Reply
from soloterm.engine.table_catalogue import TableCatalogue
from soloterm.rules.answer import Answer
from soloterm.rules.checks import Check
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Feature, Hook
from soloterm.rules.names import either, name_key
from soloterm.rules.oracles import Oracles
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.records import Record
from soloterm.rules.text import mentions
from soloterm.store import cast
from soloterm.store.campaign import Db, Store
from soloterm.store.models import journal, lists, settings
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.journal import Entry, Part, Scene
from soloterm.store.models.lists import Element, Link, Listed
from soloterm.store.models.oracles import catalogue
from soloterm.store.models.story_time import story_day
from soloterm.store.picking import mattered_in

L = TypeVar("L", bound=Listed)

NEW_ENTRY: Hook[Callable[[Db, Entry], None]] = Hook("commands")
"""Fills in what a feature keeps on each new entry, such as where the party was."""

MOST_NEW_NAMES = 100


def today() -> str:
    """The date of this play session. An evening runs until five in the morning."""
    return (datetime.now() - timedelta(hours=5)).date().isoformat()


@dataclass
class Play:
    """One line being played, or previewed, inside one transaction."""

    db: Db
    dice: Dice
    path: Path
    progress: Progress = quietly
    depth: int = 0
    """How many lines (macros) this one is running inside."""
    for_a_game: bool = False
    """Whether it runs inside a macro that an imported game wrote: see `game_lines.py`."""
    macro_lines: int = 0
    """How many lines macros have played for this one."""
    afterwards: Callable[[Store], str] | None = None
    """Work on the file as a whole, which waits for the transaction to end. It gives the reply."""
    reason: str = ""
    """Why the line changes a hero or a counter, for the record of change."""
    on_screen: bool = False
    """Whether the screen will show the reply, so that a long page need not be spelt out."""
    remarks: list[str] = field(default_factory=list)
    """Lines to add to the reply, about things that the line did not quite do."""
    offers: list[Offer] = field(default_factory=list)
    """Offers to put before the reply's own, for what the remarks ask."""
    has_recorded: bool = False
    _recorded: int = 0

    @cached_property
    def tables(self) -> TableCatalogue:
        return TableCatalogue(self.db)

    @cached_property
    def oracles(self) -> Oracles:
        return catalogue(self.db)

    @property
    def features(self) -> tuple[Feature, ...]:
        """The features that this campaign uses."""
        return features_in_use(self.db)

    def setting(self, key: str) -> str:
        return settings.setting(self.db, key)

    def scene_number(self) -> int:
        scene = journal.last_scene(self.db)
        return scene.number if scene else 1

    def new_scene(self, title: str = "") -> Scene:
        last = journal.last_scene(self.db)
        if last and not last.ended:
            self.end_scene(last)
        scene = Scene(number=last.number + 1 if last else 1, title=title, day=today())
        scene.story_day = story_day(self.db)
        self.db.add(scene)
        self.db.flush()
        return scene

    def end_scene(self, scene: Scene) -> None:
        """End the last scene. With `weights` on, what mattered in it gains weight."""
        scene.ended = True
        if self.setting("weights") == "on":
            for item in mattered_in(self.db, scene.number):
                item.weight = min(item.weight + 1, lists.MOST_WEIGHT)

    def scene_for(self, field: Part) -> Scene:
        """The scene that a new entry joins. An ended one still takes its Fixed and Next."""
        scene = journal.last_scene(self.db)
        if scene is None or (scene.ended and field < Part.FIXED):
            return self.new_scene()
        return scene

    def start_next_line(self) -> None:
        """Between a macro's lines: the next takes neither the reason nor the dice of the last."""
        self.reason, self._recorded = "", len(self.dice.faces)

    def unrecorded_faces(self, until: int | None = None) -> str:
        """The faces since the last entry, such as `6, 3`. Those from `until` on stand apart."""
        values = [str(face.value) for face in self.dice.faces]
        own, later = values[self._recorded : until], values[until:] if until else []
        then = ", ".join(later) if len(later) <= 3 else f"{len(later)} more dice"
        return ", then ".join(filter(None, [", ".join(own), then]))

    def leave_faces_out(self) -> None:
        """Keep the faces rolled so far out of the next entry, as they would tell a secret."""
        self._recorded = len(self.dice.faces)

    def record(
        self,
        field: Part,
        text: str,
        *,
        kind: str = "text",
        working: str = "",
        answer: str = "",
        detail: str = "",
        outcomes: Sequence[str] = (),
        total: int | None = None,
        record: Record | None = None,
    ) -> Reply:
        """Add an entry to the journal, with the faces rolled since the last one.

        It reads `text · working → answer`, with `detail` beneath; a long detail is shown folded.
        """
        entry = Entry(
            scene=self.scene_for(field).number,
            field=field,
            kind=kind,
            text=text,
            working=working,
            answer=answer,
            detail=detail,
            dice=journal.dice_json(self.dice.faces[self._recorded :]),
            outcomes=json.dumps(list(outcomes)),
            total=total,
            day=today(),
            story_day=story_day(self.db),
            record=journal.record_json(record),
        )
        for complete in NEW_ENTRY.of(self.features):
            complete(self.db, entry)
        self.has_recorded, self._recorded = True, len(self.dice.faces)
        self.db.add(entry)
        self.db.flush()
        if any(mentions(text)):
            self.relink(entry)
        said = f"{entry.line}\n{entry.detail}" if entry.detail else entry.line
        return Reply(said, outcomes, total, asked=text, headline=answer)

    def extend(self, entry: Entry, text: str, outcomes: Sequence[str], record: Record) -> None:
        """Give an entry new words and a new record, and add the latest faces and outcomes to it."""
        entry.text, entry.record = text, journal.record_json(record)
        entry.dice = journal.dice_json([*entry.faces, *self.dice.faces[self._recorded :]])
        entry.outcomes = json.dumps([*json.loads(entry.outcomes), *outcomes])
        self.has_recorded, self._recorded = True, len(self.dice.faces)
        self.relink(entry)

    def record_check(self, kind: str, label: str, check: Check) -> Reply:
        """Write a judged roll to Turn."""
        return self.record(
            Part.TURN,
            label,
            kind=kind,
            working=check.working,
            answer=check.answer,
            outcomes=check.outcomes,
            total=check.total,
            record=check.record,
        )

    def consult(
        self,
        kind: str,
        asked: str,
        how: str,
        answer: Answer,
        own_dice: int | None = None,
        record: Record | None = None,
    ) -> Reply:
        """Record a procedure's answer under Oracle: `asked · how · faces → answer`."""
        return self.record(
            Part.ORACLE,
            asked,
            kind=kind,
            working=" · ".join(filter(None, [how, self.unrecorded_faces(own_dice)])),
            answer=answer.text,
            detail=answer.note,
            outcomes=answer.outcomes,
            total=answer.total,
            record=record,
        )

    def bring_in(self, kind: type[L], name: str) -> L:
        """The thread or element of this name: made if new, restored if pruned, and touched."""
        return self.touch(lists.named(self.db, kind, name) or lists.add(self.db, kind, name))

    def touch(self, item: L) -> L:
        item.touched = self.scene_number()
        if item.status == "pruned":
            item.status = "active"
        return item

    def mention(self, text: str) -> None:
        """Bring in each element that text outside the journal links to."""
        for name in self._names_linked(text).values():
            self.linked(name)

    def _names_linked(self, text: str) -> dict[str, str]:
        """Each `@name` in a text as it is first spelt, by its key."""
        names: dict[str, str] = {}
        for mention in mentions(text):
            names.setdefault(name_key(mention.name), mention.name)
        if len(names) > MOST_NEW_NAMES:
            known = cast.everyone(self.db)
            new = sum(not known.called(name) for name in names.values())
            if new > MOST_NEW_NAMES:
                raise Refusal(
                    f"That has {new:,} new @names, and the limit is {MOST_NEW_NAMES} at a time. "
                    "Write it in parts, or leave out some of the @ signs."
                )
        return names

    def linked(self, name: str) -> Element | None:
        """Bring in whom `@name` means, or a new element. An ambiguous name means nobody."""
        if element := lists.named(self.db, Element, name):
            return self.touch(element)
        owners = cast.everyone(self.db).called(name)
        if len(owners) > 1:
            names = either([self.db.get_one(Element, owner).name for owner in owners], 4)
            self.remarks.append(f"@{name} could be {names}, so it links nobody.")
            return None
        return self.touch(
            self.db.get_one(Element, owners[0]) if owners else lists.add(self.db, Element, name)
        )

    def relink(self, entry: Entry) -> None:
        """Make the entry's links agree with its words."""
        wanted = self._names_linked(f"{entry.text}\n{entry.reading}")
        for link in lists.links_of(self.db, entry.id):
            if wanted.pop(link.key, None) is None:
                self.db.delete(link)
        for key, name in wanted.items():
            if element := self.linked(name):
                self.db.add(Link(entry=entry.id, element=element.id, key=key))
