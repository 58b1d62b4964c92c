"""Deciding what the campaign holds after a merge. Nothing here writes."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import Any

from soloterm.archive.merge.copies import Copy, parts, story_shapes
from soloterm.archive.merge.twins import known_twins, new_twins
from soloterm.store.edits import WAS_GONE, WAS_THERE, Mark, field_mark
from soloterm.store.merging import Values
from soloterm.store.table_shapes import FieldPath, TableShape, fingerprint

Member = tuple[TableShape, Values]


class _Verdict(Enum):
    TAKE = auto()
    KEEP = auto()
    CONFLICT = auto()


@dataclass(frozen=True)
class Conflict:
    """Something that both sides changed, of which ours is kept."""

    shape: TableShape
    row: Values
    path: FieldPath = ()
    """The field, if it was only one."""
    theirs: Any = None
    """Their value of that field; or their row and its parts; or None if they deleted it."""


class Plan:
    """`rows` is the campaign as it will be, and `marks` the edits that settle each conflict."""

    def __init__(self, ours: Copy, theirs: Copy) -> None:
        self.ours, self.theirs = ours, theirs
        known = known_twins(ours, theirs)
        self._align(known)
        self.twins = new_twins(ours, theirs)
        self._align(self.twins)
        self._just_joined = set(self.twins.values())
        self.rows = {shape.name: dict(ours.rows[shape.name]) for shape in story_shapes()}
        self.conflicts: list[Conflict] = []
        self.marks: list[Mark] = []
        for shape in story_shapes():
            if not shape.merging.part_of:
                self._merge_table(shape)
        self._keep_what_is_referred_to()
        for shape in story_shapes():
            if "key" in shape.unique:
                self._part_namesakes(shape)
        self.conflicts = [c for c in self.conflicts if not c.shape.merging.quiet_row(c.row)]

    def _align(self, renamed: dict[str, str]) -> None:
        self.theirs.rename_uids(renamed)
        for edit in self.ours.rows["edit"].values():
            edit["row"] = renamed.get(edit["row"], edit["row"])
        self.ours.part_from(self.theirs)
        self.theirs.part_from(self.ours)

    def _merge_table(self, shape: TableShape) -> None:
        here, there = self.ours.rows[shape.name], self.theirs.rows[shape.name]
        merge_both = self._merge_as_a_whole if parts(shape) else self._merge_fields
        for uid in here | there:
            if uid not in here:
                self._only_theirs(shape, there[uid])
            elif uid not in there:
                self._only_ours(shape, here[uid])
            else:
                merge_both(shape, here[uid], there[uid])

    def _whole(self, copy: Copy, shape: TableShape, row: Values) -> list[Member]:
        return [(shape, row), *copy.parts_of(shape, row["uid"])]

    def _put(self, members: list[Member]) -> None:
        for shape, row in members:
            self.rows[shape.name][row["uid"]] = row

    def _drop(self, members: list[Member]) -> None:
        for shape, row in members:
            del self.rows[shape.name][row["uid"]]

    def _only_theirs(self, shape: TableShape, row: Values) -> None:
        whole = self._whole(self.theirs, shape, row)
        if not self.ours.removed(row["uid"]):
            self._put(whole)
        elif self.theirs.has_changed(shape, row, self.ours):
            if shape.merging.comes_back:
                self._put(whole)
            else:
                self.conflicts.append(Conflict(shape, row, theirs=whole))
                self.marks += [(member["uid"], "", WAS_THERE) for _, member in whole]

    def _only_ours(self, shape: TableShape, row: Values) -> None:
        if not self.theirs.removed(row["uid"]):
            return
        if self.ours.has_changed(shape, row, self.theirs):
            self.conflicts.append(Conflict(shape, row))
            self.marks.append((row["uid"], "", WAS_GONE))
        else:
            self._drop(self._whole(self.ours, shape, row))

    def _verdict(self, uid: str, path: FieldPath, mine: Any, other: Any) -> _Verdict:
        """For a field whose two values differ."""
        field = fingerprint(path)
        our_start, their_start = self.ours.began_as(uid, field), self.theirs.began_as(uid, field)
        if our_start is None:
            # With no edit on either side, something other than soloterm has changed it.
            return _Verdict.CONFLICT if their_start is None else _Verdict.TAKE
        if their_start in (None, fingerprint(other)):
            return _Verdict.KEEP
        if (our_start, their_start) == (fingerprint(other), fingerprint(mine)):
            return _Verdict.CONFLICT  # each has merged the other, and kept its own
        # Our edits came to nothing, or to the very value that they started from.
        untouched = fingerprint(mine) in (our_start, their_start)
        return _Verdict.TAKE if untouched else _Verdict.CONFLICT

    def _merge_fields(self, shape: TableShape, mine: Values, other: Values) -> None:
        uid, fields, their_fields = mine["uid"], shape.fields(mine), shape.fields(other)
        merged = dict(fields)
        for path, our_value, their_value in _differences(fields, their_fields):
            if uid in self._just_joined:
                verdict = _twin_verdict(shape, path, our_value, their_value)
            else:
                verdict = self._verdict(uid, path, our_value, their_value)
            if verdict is _Verdict.TAKE:
                merged[path] = their_value
            elif path not in shape.quiet:
                if verdict is _Verdict.CONFLICT:
                    self.conflicts.append(Conflict(shape, other, path, their_value))
                if verdict is _Verdict.CONFLICT or uid in self._just_joined:
                    self.marks.append(field_mark(shape, uid, path, their_value))
        if merged != fields:
            self._put([(shape, shape.with_fields(mine, merged))])

    def _merge_as_a_whole(self, shape: TableShape, mine: Values, other: Values) -> None:
        """A fight or a dungeon: half of one and half of the other would make no sense."""
        our_whole = self._whole(self.ours, shape, mine)
        their_whole = self._whole(self.theirs, shape, other)
        here = {row["uid"]: row for _, row in our_whole}
        verdicts: set[_Verdict] = set()
        marks: list[Mark] = []
        differing: list[Member] = []
        for part, row in their_whole:
            uid, marked = row["uid"], len(marks)
            if uid in here:
                for path, a, b in _differences(part.fields(here.pop(uid)), part.fields(row)):
                    verdicts.add(self._verdict(uid, path, a, b))
                    marks.append(field_mark(part, uid, path, b))
            else:
                marks.append((uid, "", WAS_THERE))
                if self.ours.removed(uid):
                    verdicts.add(_Verdict.KEEP)
                if not self.ours.removed(uid) or self.theirs.has_changed(part, row, self.ours):
                    verdicts.add(_Verdict.TAKE)
            if len(marks) > marked:
                differing.append((part, row))
        for part, row in our_whole:
            if row["uid"] in here:
                if self.theirs.removed(row["uid"]):
                    verdicts.add(_Verdict.TAKE)
                if not self.theirs.removed(row["uid"]) or self.ours.has_changed(
                    part, row, self.theirs
                ):
                    verdicts.add(_Verdict.KEEP)
        if verdicts == {_Verdict.TAKE}:
            self._drop(our_whole)
            self._put(their_whole)
        elif verdicts - {_Verdict.KEEP}:
            self.conflicts.append(Conflict(shape, other, theirs=differing))
            self.marks += marks

    def _keep_what_is_referred_to(self) -> None:
        """A scene that one side deleted stays if the other has written in it, and so on."""
        for shape in reversed(story_shapes()):
            for column, (table, _) in shape.references.items():
                if column in shape.merging.lets_go:
                    self._let_go(shape, column, table)
                wanted = {row[column] for row in self.rows[shape.name].values()} - {None}
                for uid in sorted(wanted - self.rows[table].keys()):
                    self.rows[table][uid] = (
                        self.ours.rows[table].get(uid) or self.theirs.rows[table][uid]
                    )

    def _let_go(self, shape: TableShape, column: str, table: str) -> None:
        for row in list(self.rows[shape.name].values()):
            if row[column] is not None and row[column] not in self.rows[table]:
                self._put([(shape, row | {column: None})])

    def _part_namesakes(self, shape: TableShape) -> None:
        """Where a rename has given two different things one name, ours keeps it."""
        rows, here = self.rows[shape.name], self.ours.rows[shape.name]
        while True:
            holders = Counter(row["key"] for row in rows.values())
            clashing = (
                row
                for uid, row in rows.items()
                if holders[row["key"]] > 1 and here.get(uid, {}).get("key") != row["key"]
            )
            row = next(clashing, None)
            if row is None:
                return
            uid, was = row["uid"], [row["name"], row["key"]]
            if uid in here:
                name, key = here[uid]["name"], here[uid]["key"]
            else:
                tags = (f" ({number})" for number in count(2))
                tag = next(tag for tag in tags if row["key"] + tag not in holders)
                name, key = row["name"] + tag, row["key"] + tag
            rows[uid] = row | {"name": name, "key": key}
            self.conflicts.append(Conflict(shape, rows[uid], ("name",), was))
            self.marks.append(field_mark(shape, uid, ("name",), was))


def _differences(
    ours: dict[FieldPath, Any], theirs: dict[FieldPath, Any]
) -> list[tuple[FieldPath, Any, Any]]:
    paths = [path for path in ours | theirs if ours.get(path) != theirs.get(path)]
    return [(path, ours.get(path), theirs.get(path)) for path in paths]


def _twin_verdict(shape: TableShape, path: FieldPath, mine: Any, other: Any) -> _Verdict:
    """Twins have no past in common, so whatever differs from a new row's value is a change."""
    group = next((group for group in shape.groups if group[:1] == path), ())
    unset: tuple[object, ...] = (None, {}, [shape.defaults[column] for column in group])
    if other in unset or path in shape.quiet:
        return _Verdict.KEEP
    return _Verdict.TAKE if mine in unset else _Verdict.CONFLICT
