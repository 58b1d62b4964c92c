"""The heroes."""

from sqlmodel import Session, col, select

from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.features import Hook
from soloterm.rules.fights.systems import system_stats
from soloterm.rules.names import name_key
from soloterm.store.merging import (
    ITEM,
    FieldPath,
    Merge,
    Merging,
    Values,
    shortfall,
    shortfall_in_words,
)
from soloterm.store.models import settings
from soloterm.store.tracked_rows import Reading, Tracked


class HeroParts:
    """What a feature keeps for each hero, on the sheet or in a table of its own."""

    keeps: tuple[type, ...] = ()
    """The kinds of value that the feature keeps in `Sheet.state`."""
    ratings: tuple[str, ...] = ()
    """The feature's numbers that rate a hero. A merge does not add up changes to these."""

    @staticmethod
    def held(sheet: Sheet) -> dict[str, dict[str, int | bool | str]]:
        """The things that it keeps on the sheet, by name, each with its values."""
        return {}

    @staticmethod
    def state_in_words(sheet: Sheet, path: FieldPath) -> str | None:
        """One field of one of its kinds, for the report of a merge."""
        return None

    @staticmethod
    def readings(sheet: Sheet) -> dict[str, Reading]:
        """The values whose changes the journal records."""
        return {}

    @staticmethod
    def after_naming(db: Session, hero: "Hero") -> None:
        """Called when a hero is added or renamed."""

    @staticmethod
    def before_deleting(db: Session, hero: "Hero") -> None:
        """Called before a hero is deleted."""


HERO_PARTS: Hook[type[HeroParts]] = Hook("models")


_RATINGS = ("level", "bonus", "notice", "hd", "str", "dex", "con", "int", "wis", "cha")
"""Numbers that say how good a hero is. Reaching level 2 in both copies does not make level 3."""
_HEALTH = ("lost", "max_hp", "status")
_BY_GRAVITY = ("up", "fled", "surrendered", "down", "unconscious", "dead")


def _sheet(row: Values) -> Sheet:
    return from_json(Sheet, row["sheet"], name=row["name"])


def _counts_from_zero(path: FieldPath) -> bool:
    return path[1] in ("lost", "gear") or path[1:] == ("stats", "xp")


def _adds(row: Values, path: FieldPath) -> bool:
    """True if a merge adds up both copies' changes, as for damage, gear, meters and XP."""
    if path[1:2] == ("stats",):
        sheet, key = _sheet(row), path[2]
        ratings = (*_RATINGS, *(each for parts in HERO_PARTS.all() for each in parts.ratings))
        return key in sheet.meters or key not in (*ratings, *sheet.scores, *system_stats())
    return path[1:2] in (("lost",), ("gear",))


def _graver(path: FieldPath, ours: Values, theirs: Values) -> Values | None:
    if path[1:] == ("handle",):
        return ours
    if path[1:] == ("status",):
        return max(ours, theirs, key=lambda row: _BY_GRAVITY.index(_sheet(row).status))
    return None


def _settle(row: Values, merge: Merge) -> Values:
    """Keep each number within its bounds. Damage that a merge adds up never kills a hero."""
    sheet, versions = _sheet(row), merge.versions("hero", uid=row["uid"])
    sheet.gear = {item: count for item, count in sheet.gear.items() if count > 0}
    sheet.meters = {key: bounds for key, bounds in sheet.meters.items() if key in sheet.stats}
    for key, bounds in sheet.meters.items():
        sheet.stats[key] = bounds.nearest(sheet.number(key))
    sides = [_sheet(side) for side in (versions.ours, versions.theirs) if side]
    for key in [key for key in sheet.stats if key not in sheet.meters]:
        if short := shortfall(sheet.number(key), (side.number(key) for side in sides)):
            merge.warn("hero", row, f"{key} {shortfall_in_words(short)}")
            sheet.stats[key] = 0
    sheet.lost = max(sheet.lost, 0)
    if sheet.max_hp is not None and sheet.lost >= sheet.max_hp:
        worst = max(side.lost for side in sides)
        sheet.lost = min(sheet.lost, max(sheet.max_hp, worst))
        if sheet.status == "up":
            sheet.lost = sheet.max_hp
            settings.fight_system(merge.db).fall(sheet, sheet.max_hp, True)
    elif sheet.max_hp is not None and sheet.status in ("down", "unconscious"):
        sheet.status = "up"
    return {"sheet": to_json(sheet, leave_out={"name"})}


def _field_in_words(row: Values, path: FieldPath) -> str | None:
    sheet, keys = _sheet(row), [key.strip(ITEM) for key in path[1:]]
    match keys:
        case [key] if key in _HEALTH:
            return sheet.health_in_words
        case ["handle"]:
            return ""
        case ["gear", item]:
            return f"{item} ×{sheet.gear[item]}" if item in sheet.gear else f"no {item}"
        case ["meters", key]:
            return (
                f"{key} up to {sheet.meters[key].most}" if key in sheet.meters else f"{key} plain"
            )
        case ["groups", key]:
            return f"{key} under {sheet.groups.get(key, 'no heading')}"
        case ["conditions", name, *_]:
            held = next((each for each in sheet.conditions if each.name == name), None)
            until = f" until round {held.until}" if held and held.until else ""
            return f"{name}{until}" if held else f"not {name}"
        case ["state", *_]:
            said = (parts.state_in_words(sheet, path[3:]) for parts in HERO_PARTS.all())
            return next(filter(None, said), None)
    return None


def sheet_in_words(sheet: Sheet) -> str:
    """All that is written on a hero's or a foe's sheet."""
    words = [sheet.health_in_words, *(held.name for held in sheet.conditions)]
    for key, value in sheet.stats.items():
        words.append(f"{key} {value}" + (f" ({sheet.groups[key]})" if key in sheet.groups else ""))
    words += (f"{item} ×{count}" for item, count in sheet.gear.items())
    words += (f"{name}: {' · '.join(items)}" for name, items in sheet.lists.items())
    for name, values in (pair for parts in HERO_PARTS.all() for pair in parts.held(sheet).items()):
        words.append(" ".join([name, *(f"{key} {value}" for key, value in values.items())]))
    return ", ".join(words)


_MERGING = Merging(
    json=("sheet",),
    whole=lambda path, value: path[1:] == ("pins",) or (path[1:2] == ("meters",) and len(path) > 2),
    adds=_adds,
    counts_from_zero=_counts_from_zero,
    pick=_graver,
    settle=_settle,
    words=lambda row: sheet_in_words(_sheet(row)),
    field_words=_field_in_words,
)


class Hero(Tracked, table=True):
    """A hero. `sheet` is a `Sheet` as JSON, without its name."""

    MERGING = _MERGING

    sheet: str

    def read(self) -> Sheet:
        return from_json(Sheet, self.sheet, name=self.name)

    def readings(self) -> dict[str, Reading]:
        sheet = self.read()
        if sheet.hp is None:
            found = {"taken": Reading("damage taken", sheet.lost, when_absent=0, in_fight_log=True)}
        else:
            found = {"hp": Reading("hp", sheet.hp, sheet.max_hp, in_fight_log=True)}
        found["status"] = Reading("status", sheet.status, in_fight_log=True)
        for key, value in sheet.stats.items():
            most = sheet.meters[key].most if key in sheet.meters else None
            when_absent = 0 if key == "xp" else None
            found[f"stat {key}"] = Reading(
                key, value, most, when_absent, erasable=True, kind="stat"
            )
        for name, items in sheet.lists.items():
            for item in items:
                found[f"list {name} {item}"] = Reading(name, item)
        for held in sheet.conditions:
            found[f"condition {name_key(held.name)}"] = Reading(
                "condition", held.name, in_fight_log=True
            )
        for item, count in sheet.gear.items():
            found[f"gear {item}"] = Reading(item, count, when_absent=0, kind="gear")
        for parts in HERO_PARTS.all():
            found |= parts.readings(sheet)
        return found


_EVERY = select(Hero).order_by(col(Hero.id))


class StoredHeroes:
    """Each hero's row and sheet, for the length of a transaction."""

    def __init__(self, db: Session) -> None:
        self._db = db
        self._known = [(row, row.read()) for row in db.exec(_EVERY)]

    def by_id(self) -> dict[int, Sheet]:
        return {row.id: sheet for row, sheet in self._known}

    def with_uid(self, uid: str) -> Sheet | None:
        return next((sheet for row, sheet in self._known if row.uid == uid), None)

    def row_of(self, sheet: Sheet) -> Hero:
        return next(row for row, known in self._known if known is sheet)

    def write(self, sheets: list[Sheet]) -> list[Hero]:
        """Store these sheets, and return the heroes who are new or renamed."""
        newly_named = []
        rows = {id(sheet): row for row, sheet in self._known}
        for sheet in sheets:
            row = rows.get(id(sheet)) or Hero(name="", key="", sheet="")
            written = to_json(sheet, leave_out={"name"})
            if row.name != sheet.name:
                newly_named.append(row)
            if (row.name, row.sheet) != (sheet.name, written):
                row.name, row.key, row.sheet = sheet.name, name_key(sheet.name), written
            if id(sheet) not in rows:
                self._known.append((row, sheet))
                self._db.add(row)
                self._db.flush()
        return newly_named

    def all_but(self, sheets: list[Sheet]) -> list[Hero]:
        kept = set(map(id, sheets))
        return [row for row, sheet in self._known if id(sheet) not in kept]
