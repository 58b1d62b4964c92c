"""Telling the player all that a merge does, in the words that each table declares."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from soloterm.archive.merge.copies import Member, story_shapes
from soloterm.archive.merge.fields import Pair
from soloterm.archive.merge.planning import Plan
from soloterm.archive.merge.writing import TableChanges
from soloterm.rules.text import counted, in_a_sentence, shorten
from soloterm.store.edits import as_number
from soloterm.store.merging import ITEM, FieldPath, Values, unnumbered
from soloterm.store.table_shapes import TableShape, fingerprint, table_shapes

_COUNTED = {"scene": "", "entry": "entries", "thread": "", "element": "", "note": ""}
"""The tables whose new rows are counted and not named, with any plural that is not the usual."""

CLASHES = "Changed in both: this copy's stands, and the journal keeps the other"
WARNINGS = "Counted from both copies, which you may want to put right"


@dataclass(frozen=True)
class Report:
    summary: str
    """`2 scenes, 14 entries and 3 other changes`, or nothing if no row changes."""
    sections: dict[str, list[str]]
    """The lines under each heading, the most important first."""

    @property
    def clashes(self) -> list[str]:
        """The lines that the journal keeps."""
        return [*self.sections.get(CLASHES, []), *self.sections.get(WARNINGS, [])]

    @property
    def code(self) -> str:
        """Changes whenever the report does."""
        return fingerprint([self.summary, self.sections])[:6]

    def lines(self, heading: str) -> Iterator[str]:
        """`heading` is a format for each section's heading."""
        for title, lines in self.sections.items():
            yield heading.format(title)
            yield from ("•  " + line.replace("\n", "\n   ") for line in lines)


def report(plan: Plan, changes: dict[str, TableChanges]) -> Report:
    words = _Words(plan, changes)
    sections = {
        "Deleted in the other copy, and so here too": words.deletions(),
        CLASHES: words.clashes(),
        WARNINGS: words.warnings(),
        "Both versions are kept, under two names": words.second_names(),
        "Deleted in one copy, but kept because the other has changed it": words.spared(),
        "Changed in both copies, and combined": words.combinations(),
        "Changed in the other copy": words.changes(),
        "New from the other copy": words.additions(),
    }
    told = {heading: list(lines) for heading, lines in sections.items()}
    return Report(_summary(changes), {heading: lines for heading, lines in told.items() if lines})


def _summary(changes: dict[str, TableChanges]) -> str:
    parts = [
        counted(len(changes[t].added), t, many) for t, many in _COUNTED.items() if changes[t].added
    ]
    others = 0
    for shape in story_shapes():
        each = changes[shape.name]
        if not shape.merging.quiet_row:
            others += len(each.changed) + len(each.removed)
            others += 0 if shape.name in _COUNTED else len(each.added)
    if others:
        parts.append(counted(others, "other change" if parts else "change"))
    return in_a_sentence(parts)


class _Words:
    def __init__(self, plan: Plan, changes: dict[str, TableChanges]) -> None:
        self._plan, self._changes = plan, changes

    def _label(self, shape: TableShape, row: Values) -> str:
        merging = shape.merging.of(row)
        if merging.label:
            return merging.label(row, self._plan)
        return f"{merging.noun or shape.name} {row.get('name') or row.get('key') or ''}".strip()

    def _in_full(self, shape: TableShape, row: Values) -> str:
        return ": ".join(filter(None, [self._label(shape, row), shape.merging.of(row).words(row)]))

    def _in_brief(self, shape: TableShape, row: Values) -> str:
        words = shorten(shape.merging.of(row).words(row), 60)
        return ": ".join(filter(None, [self._label(shape, row), words]))

    def _field(self, shape: TableShape, row: Values, path: FieldPath) -> str:
        if (declared := shape.merging.of(row).field_words(row, path)) is not None:
            return declared
        value = shape.fields(row).get(path)
        if path[0] in shape.references:
            parent = table_shapes()[shape.references[path[0]][0]]
            if value is None:
                return f"no {parent.merging.noun or parent.name}"
            return f"with {self._label(parent, self._plan.row(parent.name, value))}"
        key = _key(path)
        if value is None and path[-1].startswith(ITEM):
            return f"{key} without {_plain(path[-1].strip(ITEM))}"
        if value in (None, "", []):
            return f"no {key}"
        return f"{key} {_plain(row[path[0]] if path == ('name',) else value)}"

    def _fields(self, shape: TableShape, row: Values, paths: Iterable[FieldPath]) -> str:
        return " · ".join(dict.fromkeys(filter(None, (self._field(shape, row, p) for p in paths))))

    def _told_pairs(self) -> Iterator[tuple[Pair, Values]]:
        for uid, pair in self._plan.pairs.items():
            row = self._plan.rows[pair.shape.name].get(uid)
            if row and _is_told(pair.shape, row):
                yield pair, row

    def _roots(self, members: list[Member]) -> Iterator[str]:
        """Each row in full. A part of another of them is told only if it has words of its own."""
        uids = {row["uid"] for _, row in members}
        for shape, row in members:
            is_a_part = any(row[column] in uids for column in shape.owners)
            if _is_told(shape, row) and (shape.merging.of(row).words(row) or not is_a_part):
                yield self._in_full(shape, row)

    def deletions(self) -> Iterator[str]:
        displaced = {row["uid"] for members in self._plan.displaced for _, row in members}
        displaced |= self._plan.moved
        gone = [
            (shape, row) for shape in story_shapes() for row in self._changes[shape.name].removed
        ]
        return self._roots([(shape, row) for shape, row in gone if row["uid"] not in displaced])

    def clashes(self) -> Iterator[str]:
        for pair, row in self._told_pairs():
            paths = [path for path in pair.clashes if not pair.shape.is_quiet(path)]
            here, there = (self._fields(pair.shape, each, paths) for each in (row, pair.theirs))
            if here != there:
                yield f"{self._label(pair.shape, row)}: kept {here}, and set aside {there}"
        for root, *parts in self._plan.displaced:
            if _is_told(*root):
                lines = filter(None, (shape.merging.words(row) for shape, row in parts))
                yield "\n  ".join([f"set aside {self._in_full(*root)}", *lines])

    def warnings(self) -> Iterator[str]:
        for table, row, words in self._plan.warnings:
            yield f"{self._label(table_shapes()[table], row)}: {words}"

    def second_names(self) -> Iterator[str]:
        plan = self._plan
        for (shape, was), uid in plan.heirs.values():
            now, label = plan.row(shape.name, uid)["name"], self._label(shape, was)
            outcome = "gives way to a fuller one" if now == was["name"] else f"is now called {now}"
            line = f"this copy's version of {label} {outcome}"
            yield ". ".join(filter(None, [line, shape.merging.after_move(was, plan)]))
        heirs = {uid for _, uid in plan.heirs.values()}
        for uid, (shape, was) in plan.renamed.items():
            now, ours = plan.row(shape.name, uid)["name"], plan.ours.rows[shape.name].get(uid)
            if uid in heirs or (ours and unnumbered(ours["name"]) == unnumbered(was["name"])):
                continue  # this is told above, or else as a change if its name is new here
            outcome = "is kept too" if now == was["name"] else f"is now called {now}"
            yield f"one version of {self._label(shape, was)} {outcome}"

    def spared(self) -> Iterator[str]:
        spared = self._plan.spared
        for shape, row in spared.values():
            if _is_told(shape, row) and not any(row[column] in spared for column in shape.owners):
                yield self._in_brief(shape, row)

    def combinations(self) -> Iterator[str]:
        for pair, row in self._told_pairs():
            shape = pair.shape
            paths = [path for path in pair.combined if not shape.is_quiet(path)]
            now, here, there = (
                self._fields(shape, r, paths) for r in (row, pair.ours, pair.theirs)
            )
            sides = f"{here} in this copy and {there} in the other"
            if now and pair.starts:
                start = row | shape.columns_from(shape.fields(pair.ours) | pair.starts)
                was = self._fields(shape, start, pair.starts)
                sides = f"{_how_added(pair, row)}: it was {was}, and became {sides}"
            if now:
                yield f"{self._label(shape, row)}: {now} ({sides})"

    def changes(self) -> Iterator[str]:
        for shape in story_shapes():
            for row in self._changes[shape.name].changed:
                if _is_told(shape, row) and (line := self._change_to(shape, row)):
                    yield line

    def _change_to(self, shape: TableShape, row: Values) -> str:
        """The fields that differ from ours, apart from those that are told as combined."""
        was, pair = self._plan.ours.rows[shape.name][row["uid"]], self._plan.pairs.get(row["uid"])
        combined = {self._field(shape, row, path) for path in pair.combined} if pair else set()
        before, after = shape.fields(was), shape.fields(row)
        paths = [
            path
            for path in before | after
            if before.get(path) != after.get(path)
            and not (shape.is_quiet(path) or self._field(shape, row, path) in combined)
        ]
        if row["uid"] in self._plan.heirs:
            return f"{self._label(shape, row)} is now the other copy's version"
        items = {
            path: f"{_plain(after[path])} is added to its {_key(path)}"
            if path in after
            else f"{_plain(before[path])} is taken from its {_key(path)}"
            for path in paths
            if path[-1].startswith(ITEM)
            and (path in before) != (path in after)
            and shape.merging.of(row).field_words(row, path) is None
        }
        paths = [path for path in paths if path not in items]
        now, old = self._fields(shape, row, paths), self._fields(shape, was, paths)
        if now and paths == [("name",)] and not items:
            return f"{self._label(shape, was)} is now called {row['name']}"
        told = [*([] if now == old else [f"{old} → {now}"]), *items.values()]
        return f"{self._label(shape, row)}: {' · '.join(told)}" if told else ""

    def additions(self) -> Iterator[str]:
        """A new part is told if it has words of its own, and belongs to something that was here."""
        told_already = {*self._plan.renamed, *self._plan.spared}
        told_already.update(uid for _, uid in self._plan.heirs.values())
        added = [
            (shape, row) for shape in story_shapes() for row in self._changes[shape.name].added
        ]
        uids = {row["uid"] for _, row in added}
        for shape, row in added:
            if shape.name in _COUNTED or row["uid"] in told_already or not _is_told(shape, row):
                continue
            owners = {row[column] for column in shape.owners} - {None}
            if not owners or (owners.isdisjoint(uids) and shape.merging.words(row)):
                yield self._in_brief(shape, row)


def _key(path: FieldPath) -> str:
    return next(key for key in reversed(path) if not key.startswith(ITEM)).replace("_", " ")


def _how_added(pair: Pair, row: Values) -> str:
    now, here, there = (pair.shape.fields(each) for each in (row, pair.ours, pair.theirs))
    if all(
        as_number(now.get(path)) + start == as_number(here.get(path)) + as_number(there.get(path))
        for path, start in pair.starts.items()
    ):
        return "both changes count"
    return pair.shape.merging.of(row).not_the_sum(row) or "both changes count, within its limits"


def _is_told(shape: TableShape, row: Values) -> bool:
    return not shape.merging.of(row).quiet_row


def _plain(value: Any) -> str:
    """Any stored value, without the punctuation of JSON."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_plain(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return " ".join(_plain(inner) for inner in value if inner not in (None, "")) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, ""):
        return "none"
    return f"“{value}”" if isinstance(value, str) and " " in value else str(value)
