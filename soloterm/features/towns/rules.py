"""A game's prices, the ways to name a good, and what carrying one does to a sheet."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from soloterm.content.data_files import read_data
from soloterm.rules.characters.levels import is_of_class
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.games.town_schema import Good, TownSection
from soloterm.rules.names import name_key
from soloterm.rules.settings import Preset


@lru_cache(maxsize=8)
def town_of(game: Preset) -> TownSection:
    """The game's own `[town]`, with the usual one's value for each key that it leaves out."""
    usual, own = read_data("soloterm/town.toml")["town"], game.data.get("town", {})
    merged = usual | own
    if own.get("usual_goods"):
        merged["goods"] = usual["goods"] | own.get("goods", {})
    return TownSection.model_validate(merged)


def spellings(name: str) -> set[str]:
    """The name as one and as several, such as `torch` and `torches`. Not all are real words."""
    key = name_key(name).replace("armor", "armour")
    return {key, f"{key}s", f"{key}es", key.removesuffix("s"), key.removesuffix("es")}


def _run_together(name: str) -> str:
    """One spelling for `chain mail` and `chainmail`, or for `flasks of oil` and `oil flasks`."""
    holder, _, stuff = name_key(name).replace("armor", "armour").partition(" of ")
    return f"{stuff}{holder}".replace(" ", "").replace("-", "")


def same_item(typed: str, among: Iterable[str]) -> str:
    """The name that is the same as the typed one, apart from case, number and spacing."""
    names, forms = (
        list(among),
        {*map(_run_together, spellings(typed)), *spellings(_run_together(typed))},
    )
    exact = (name for name in names if name_key(name) == name_key(typed))
    alike = (name for name in names if _run_together(name) in forms)
    return next(exact, "") or next(alike, "")


def some(count: int, name: str) -> str:
    """`rope`, or `torches ×6`."""
    return name if count == 1 else f"{name} ×{count:,}"


def can_use(sheet: Sheet, good: Good) -> bool:
    return not any(is_of_class(sheet, name) for name in good.not_for)


def _as_good(town: TownSection, item: str) -> tuple[str, Good] | None:
    """The listed good that an item is. A `shield +1` is a shield that is one point better."""
    if name := same_item(item, town.goods):
        return name, town.goods[name]
    magic = re.fullmatch(r"(.+) \+([1-9])", item)
    if not magic or not (name := same_item(magic[1], town.goods)):
        return None
    good, plus = town.goods[name], int(magic[2])
    change = {key: by + (plus if by > 0 else -plus) for key, by in good.change.items()}
    better = good.model_copy(update={"change": change, "price": good.price + plus})
    return (name, better) if change else None


def _in_use(town: TownSection, sheet: Sheet, gear: Iterable[str]) -> list[Good]:
    """The carried goods that bear on a sheet. Of those in one slot, only the dearest does."""
    listed = filter(None, (_as_good(town, item) for item in gear))
    usable = ((name, good) for name, good in listed if can_use(sheet, good))
    by_price = sorted(usable, key=lambda each: each[1].price)
    held = {good.slot or name: (name, good) for name, good in by_price}.values()
    set_aside = {other for _, good in held for other in good.not_with}
    goods = (good for name, good in held if name not in set_aside)
    return [good for good in goods if good.set or good.change]


def is_spare(town: TownSection, sheet: Sheet, item: str) -> bool:
    """Whether a hero could part with one of an item, and fight just as well."""
    rest = [each for each, count in sheet.gear.items() if each != item or count > 1]
    return _in_use(town, sheet, rest) == _in_use(town, sheet, sheet.gear)


def _values_with(town: TownSection, goods: list[Good]) -> dict[str, str]:
    values = town.bare | {key: value for good in goods for key, value in good.set.items()}
    for good in goods:
        values |= {key: str(int(town.bare[key]) + _added(goods, key)) for key in good.change}
    return values


def _added(goods: list[Good], key: str) -> int:
    return sum(good.change.get(key, 0) for good in goods)


def after_trading(
    town: TownSection, sheet: Sheet, carried: Mapping[str, int]
) -> tuple[dict[str, str], dict[str, str]]:
    """The values that follow from a hero's gear, which was `carried` before the trade.

    The first result is safe to write. The second is for values that the player set by hand, and
    that the old gear does not explain, so they are only offered.
    """
    old, new = _in_use(town, sheet, carried), _in_use(town, sheet, sheet.gear)
    before, after = _values_with(town, old), _values_with(town, new)
    sure, unsure = {}, {}
    for key in dict.fromkeys([*before, *after]):
        was, now, held = before.get(key, ""), after.get(key, ""), sheet.stats.get(key)
        if was == now:
            continue
        if held is None or str(held) == was:
            sure[key] = now
        elif isinstance(held, int) and _added(old, key):
            sure[key] = str(held + _added(new, key) - _added(old, key))
        elif now and str(held) != now:
            unsure[key] = now
    return sure, unsure
