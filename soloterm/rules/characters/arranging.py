"""Lists, groups and pins on a hero's sheet. The player's choices win over the game's."""

from collections.abc import Mapping, Sequence

from soloterm.rules.characters.layout import MAX_GROUPS, MAX_LISTS, MAX_PINS, SheetLayout
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.values import modifiers, unwritten
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key
from soloterm.rules.text import MAX_NAME, shorten

MAX_LISTED = 100
UNGROUPED = "Stats"


def lists_of(sheet: Sheet, layout: SheetLayout) -> dict[str, tuple[str, ...]]:
    """The game's lists, even while they are empty, and then the player's."""
    own = layout.of(sheet.kind)
    names = [name for name in (*own.lists, *sheet.lists) if name not in sheet.stats]
    return {name: tuple(sheet.lists.get(name, ())) for name in names}


def groups_of(
    sheet: Sheet, layout: SheetLayout, held: Mapping[str, int | str]
) -> dict[str, list[str]]:
    """Each value `held` under one heading. Scores and meters with no place get their own."""
    usual = layout.of(sheet.kind).groups
    placed = {key: title for title, keys in usual.items() for key in keys} | sheet.groups
    for title, keys in (("Scores", modifiers(sheet, layout, held)), ("Meters", sheet.meters)):
        for key in keys:
            placed.setdefault(key, title)
    groups: dict[str, list[str]] = {}
    for key in dict.fromkeys([*placed, *held]):
        if key in held:
            groups.setdefault(placed.get(key, UNGROUPED), []).append(key)
    return groups


def _keys_on(sheet: Sheet, layout: SheetLayout) -> list[str]:
    return [*sheet.stats, *unwritten(sheet, layout), *lists_of(sheet, layout), "gear"]


def check_keys(sheets: Sequence[Sheet], layout: SheetLayout, keys: Sequence[str]) -> None:
    """Refuse a key that none of the sheets has."""
    known = list(dict.fromkeys(key for sheet in sheets for key in _keys_on(sheet, layout)))
    for key in keys:
        if key == "hp":
            raise Refusal("hp is always shown beside the hero's name, so leave it out.")
        if key not in known:
            whose = f"{sheets[0].name}'s sheet has no" if len(sheets) == 1 else "No sheet has"
            raise Refusal(f"{whose} “{shorten(key)}”. Choose {either(known)}.")


def pins_of(sheet: Sheet, layout: SheetLayout) -> list[str]:
    """The player's pins, or else the game's pins and any meters that its layout leaves out."""
    wanted, own = sheet.pins, layout.of(sheet.kind)
    if wanted is None:
        placed = set(own.meters).union(*own.groups.values()) if own.pins else set()
        wanted = list(dict.fromkeys([*own.pins, *(k for k in sheet.meters if k not in placed)]))
    held = _keys_on(sheet, layout) if wanted else []
    return [key for key in wanted if key in held][:MAX_PINS]


def pin(sheet: Sheet, layout: SheetLayout, keys: Sequence[str]) -> None:
    held = [key for key in keys if key in _keys_on(sheet, layout)]
    sheet.pins = list(dict.fromkeys([*pins_of(sheet, layout), *held]))
    if len(sheet.pins) > MAX_PINS:
        raise Refusal(f"A sheet has at most {MAX_PINS} pins. Take one out: /pin KEY off")


def unpin(sheet: Sheet, layout: SheetLayout, keys: Sequence[str]) -> None:
    """Unpin these keys, or every key if none is given."""
    sheet.pins = [key for key in pins_of(sheet, layout) if keys and key not in keys]


def group(sheet: Sheet, title: str, keys: Sequence[str], scores: bool | None) -> None:
    title = next((t for t in sheet.groups.values() if name_key(t) == name_key(title)), title)
    sheet.groups |= dict.fromkeys(keys, title)
    if len(set(sheet.groups.values())) > MAX_GROUPS:
        raise Refusal(f"A sheet has at most {MAX_GROUPS} groups. Drop one: /group HEADING off")
    if scores is not None:
        sheet.scores = [key for key in sheet.scores if key not in keys]
    if scores:
        for key in keys:
            if key in sheet.meters or not isinstance(sheet.stats.get(key), int):
                raise Refusal(
                    f"{sheet.name}'s {key} is not a plain number, so it cannot be a score."
                )
        sheet.scores += keys


def ungroup(sheet: Sheet, title: str, keys: Sequence[str]) -> None:
    """Take these keys out of a group, or drop the whole group if none is given."""
    title = choose(title, dict.fromkeys(sheet.groups.values()), str, "group of your own")
    members = [key for key, under in sheet.groups.items() if under == title]
    for key in keys or members:
        sheet.groups.pop(choose(key, members, str, f"stat in {title}"), None)


def add_to_list(sheet: Sheet, name: str, items: Sequence[str], in_place_of: str = "") -> None:
    """Add items to a list. An item that is there already stays where it is."""
    if name == "gear":
        raise Refusal("Gear is not kept as a list. Add it with /gear, as in /gear rope")
    if name in sheet.stats or name == "hp":
        raise Refusal(f"{name} is a stat on {sheet.name}'s sheet. Give the list another name.")
    held = sheet.lists.setdefault(name, [])
    at = len(held)
    if in_place_of:
        at = held.index(choose(in_place_of, held, str, f"item in {name}"))
        del held[at]
    for item in items:
        if len(item) > MAX_NAME:
            raise Refusal(f"An item has at most {MAX_NAME} characters.")
        if name_key(item) not in map(name_key, held):
            held.insert(at, item)
            at += 1
        if len(held) > MAX_LISTED:
            raise Refusal(f"A list holds at most {MAX_LISTED} items.")
    if len(sheet.lists) > MAX_LISTS:
        raise Refusal(f"A sheet holds at most {MAX_LISTS} lists. Drop one: /list NAME off")


def drop_from_list(sheet: Sheet, name: str, items: Sequence[str]) -> None:
    """Drop these items from a list, or drop the whole list if none is given."""
    if name not in sheet.lists:
        raise Refusal(f"{sheet.name} has no {name}.")
    held = sheet.lists[name]
    for item in items:
        held.remove(choose(item, held, str, f"item in {sheet.name}'s {name}"))
    if not (items and held):
        del sheet.lists[name]
