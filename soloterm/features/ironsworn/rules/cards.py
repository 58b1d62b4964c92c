"""A hero's asset cards: reading, taking, upgrading and filling them in, and what that costs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from soloterm.features.ironsworn.rules import schema
from soloterm.features.ironsworn.rules.book import Books
from soloterm.features.ironsworn.rules.book_text import fits, last_part
from soloterm.features.ironsworn.rules.hero import HeldAsset, IronswornSheet
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import whole_number
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.text import shorten

NUMBERS = ("condition_meter", "clock", "counter")
BOXES = ("checkbox", "card_flip")
_STOPS_RECOVERY = ("battered", "unequipped")
RARITY = "rarity"
"""The key under which a card keeps the name of the rarity that was bought for it."""


def choices_of(choices: Mapping[str, schema.Choice]) -> dict[str, schema.Choice]:
    """The choices by key, with any groups of choices flattened."""
    found: dict[str, schema.Choice] = {}
    for key, choice in choices.items():
        found |= choices_of(choice.choices) or {key: choice}
    return found


@dataclass(frozen=True)
class CardField:
    """An option or a control, with the value that it has on one card."""

    key: str
    control: schema.Control
    value: int | bool | str
    most: int | None

    @property
    def label(self) -> str:
        return self.control.label or self.key.replace("_", " ")

    @property
    def is_a_number(self) -> bool:
        return self.control.field_type in NUMBERS

    @property
    def is_a_box(self) -> bool:
        return self.control.field_type in BOXES

    @property
    def choices(self) -> dict[str, schema.Choice]:
        return choices_of(self.control.choices)

    @property
    def chosen(self) -> schema.Choice | None:
        return self.choices.get(str(self.value))

    @property
    def spelt(self) -> str:
        """`2/3`, `yes`, or the words that are filled in or chosen."""
        if self.is_a_box:
            return "yes" if self.value else "no"
        if self.is_a_number and self.most is not None:
            return f"{self.value}/{self.most}"
        return (self.chosen.label if self.chosen else "") or str(self.value)

    def __str__(self) -> str:
        return f"{self.label} {self.spelt}"


def _with_nested(controls: Mapping[str, schema.Control]) -> Iterator[tuple[str, schema.Control]]:
    for key, control in controls.items():
        yield key, control
        yield from _with_nested(control.controls)


def _typed_value(control: schema.Control, value: int | bool | str | None) -> int | bool | str:
    """A value of the control's own type, whatever another edition of the book left there."""
    if control.field_type in BOXES:
        return bool(value)
    if control.field_type in NUMBERS:
        return int(value) if isinstance(value, int) else control.min
    return str(value or "")


@dataclass(frozen=True)
class Card:
    """A held card with its entry in the book. If the book is gone, `asset` has only the name."""

    held: HeldAsset
    asset: schema.Asset

    @classmethod
    def of(cls, books: Books, held: HeldAsset) -> "Card":
        heirs = (a for a in books.assets.values() if any(fits(p, held.id) for p in a.replaces))
        printed = (a for book in books.books for a in book.section("assets") if a.id == held.id)
        asset = books.assets.get(held.id) or next(heirs, None) or next(printed, None)
        blank = {"_id": held.id, "name": held.name, "abilities": ()}
        return cls(held, asset or schema.Asset.model_validate(blank))

    @classmethod
    def new(cls, asset: schema.Asset) -> "Card":
        enabled = [place for place, ability in enumerate(asset.abilities) if ability.enabled]
        card = cls(HeldAsset(asset.id, asset.name, enabled), asset)
        card.fill_in()
        return card

    def fill_in(self) -> None:
        """Write down every value, so that a change line can say what it was before."""
        self.held.values |= {key: field.value for key, field in self.fields.items()}

    @property
    def name(self) -> str:
        return self.held.name

    @property
    def given_name(self) -> str:
        return str(self.held.values.get("name", ""))

    @property
    def title(self) -> str:
        """`Otter (Pip)`."""
        return f"{self.name} ({self.given_name})" if self.given_name else self.name

    @property
    def rarity(self) -> str:
        return str(self.held.values.get(RARITY, ""))

    @property
    def enabled(self) -> list[schema.Ability]:
        return [a for place, a in enumerate(self.asset.abilities) if place in self.held.abilities]

    def _controls(self) -> dict[str, schema.Control]:
        """The card's own, then those of its abilities. A key that repeats gets a number."""
        found: dict[str, schema.Control] = {}
        parts: list[schema.Asset | schema.Ability] = [self.asset, *self.enabled]
        for part in parts:
            for key, control in [*_with_nested(part.options), *_with_nested(part.controls)]:
                if key in found and isinstance(part, schema.Ability):
                    found[f"{key}_{self.asset.abilities.index(part) + 1}"] = control
                else:
                    found[key] = control
        return found

    @property
    def choices_made(self) -> list[schema.Choice]:
        if not any(value and isinstance(value, str) for value in self.held.values.values()):
            return []
        made = (
            choices_of(control.choices).get(str(self.held.values.get(key)))
            for key, control in self._controls().items()
        )
        return [choice for choice in made if choice]

    @property
    def _changes(self) -> list[schema.AssetChange]:
        parts: list[schema.Ability | schema.Choice] = [*self.enabled, *self.choices_made]
        return [part.enhance_asset for part in parts if part.enhance_asset]

    @property
    def fields(self) -> dict[str, CardField]:
        raised = {
            key: control.max
            for change in self._changes
            for key, control in change.controls.items()
            if control.max is not None
        }
        found = {}
        for key, control in self._controls().items():
            value = _typed_value(control, self.held.values.get(key, control.value))
            most = raised.get(key, control.max)
            if control.field_type in NUMBERS and most is not None:
                value = min(int(value), most)
            found[key] = CardField(key, control, value, most)
        return found

    @property
    def is_disabled(self) -> bool:
        return any(box.control.disables_asset for box in self.ticked)

    @property
    def ticked(self) -> list[CardField]:
        """Most cards have no ticked box, and that is quick to see."""
        if not any(value is True for value in self.held.values.values()):
            return []
        return [field for field in self.fields.values() if field.value is True]

    @property
    def impacts(self) -> list[str]:
        """Each ticked box that is an impact, and the card itself if it counts as one."""
        found = [f"{self.name} {box.label}" for box in self.ticked if box.control.is_impact]
        said = [c.count_as_impact for c in self._changes if c.count_as_impact is not None]
        counts = said[-1] if said else self.asset.count_as_impact
        return [self.name, *found] if counts else found

    def box_that_stops(self, meter: str) -> str:
        """The ticked box that keeps a meter from rising, as `battered` does integrity."""
        boxes = self.fields[meter].control.controls
        return next((key for key in _STOPS_RECOVERY if key in boxes and self.fields[key].value), "")

    def needs_repair(self, meter: str) -> bool:
        """Whether repair points can raise this meter now."""
        field = self.fields.get(meter)
        if field is None or field.value == field.most or self.box_that_stops(meter):
            return False
        return meter == "integrity" or "repair" in map(
            last_part, field.control.moves.get("recover", ())
        )

    def takes(self, attachment_id: str) -> bool:
        """Whether the card with that id can be fitted to this one."""
        allowed = [self.asset.attachments, *(change.attachments for change in self._changes)]
        return any(fits(p, attachment_id) for each in allowed if each for p in each.assets)


def cards_of(books: Books, sheet: Sheet) -> list[Card]:
    return [Card.of(books, held) for held in sheet.state[IronswornSheet].assets]


ASSET_XP = 3
UPGRADE_XP = 2
STARTING_ASSETS = 3
MOST_COUNTED = 9999
_TICKS = {"yes": True, "on": True, "no": False, "off": False}


def _is_vehicle(asset: schema.Asset, kind: str) -> bool:
    return asset.category.casefold() == f"{kind} vehicle"


def asset_price(books: Books, sheet: Sheet, asset: schema.Asset) -> int:
    """A hero starts with three cards and a command vehicle. An incidental vehicle is only lent."""
    held = [card.asset for card in cards_of(books, sheet)]
    if _is_vehicle(asset, "incidental"):
        return 0
    if _is_vehicle(asset, "command"):
        return ASSET_XP if any(_is_vehicle(each, "command") for each in held) else 0
    return 0 if starting_cards_left(books, sheet) else ASSET_XP


def starting_cards_left(books: Books, sheet: Sheet) -> int:
    held = [card.asset for card in cards_of(books, sheet)]
    counted = [a for a in held if not (_is_vehicle(a, "command") or _is_vehicle(a, "incidental"))]
    return max(STARTING_ASSETS - len(counted), 0)


def free_command_vehicles(books: Books, sheet: Sheet) -> list[schema.Asset]:
    """The command vehicles that the hero can take for free. There are none once they hold one."""
    vehicles = [asset for asset in books.assets.values() if _is_vehicle(asset, "command")]
    return [asset for asset in vehicles if asset_price(books, sheet, asset) == 0]


def upgrade_price(card: Card) -> int:
    """A card that comes with no ability enabled has its first one free."""
    return UPGRADE_XP if card.held.abilities else 0


def rarities_for(books: Books, card: Card) -> list[schema.Rarity]:
    return [each for each in books.rarities.values() if each.asset in (card.held.id, card.asset.id)]


def _place(card: Card, number: int) -> int:
    count = len(card.asset.abilities)
    if not count:
        raise Refusal(f"The abilities of {card.name} are in a book that this campaign lacks.")
    if not 1 <= number <= count:
        numbers = either([str(each + 1) for each in range(count)])
        raise Refusal(f"{card.name} has no ability {number}. Choose {numbers}.")
    return number - 1


def enable(card: Card, number: int) -> int:
    """Enable an ability, counted from 1, and return its price."""
    place, cost = _place(card, number), upgrade_price(card)
    if place in card.held.abilities:
        raise Refusal(f"Ability {number} of {card.name} is enabled already.")
    card.held.abilities = sorted([*card.held.abilities, place])
    card.fill_in()
    return cost


def disable(card: Card, number: int) -> None:
    place = _place(card, number)
    if place not in card.held.abilities:
        raise Refusal(f"Ability {number} of {card.name} is not enabled.")
    card.held.abilities.remove(place)
    card.fill_in()


def add_rarity(card: Card, rarity: schema.Rarity) -> int:
    if card.rarity:
        raise Refusal(f"{card.name} has {card.rarity} already. To part with it: rarity:off")
    card.held.values[RARITY] = rarity.name
    return rarity.xp_cost


def typed_key(key: str) -> str:
    """A key or a label as a line spells it: `out-of-action`."""
    return "-".join(name_key(key.replace("_", " ")).split())


def field_called(card: Card, typed: str) -> CardField:
    fields, key = list(card.fields.values()), typed_key(typed)
    found = [field for field in fields if typed_key(field.key) == key]
    found += [field for field in fields if typed_key(field.label) == key]
    if not found:
        keys = either([f"{typed_key(field.key)}:" for field in fields])
        hint = f"Choose {keys}" if keys else "It has nothing to fill in."
        raise Refusal(f"{card.name} has no {shorten(typed)}. {hint}")
    return found[0]


def _number(field: CardField, typed: str) -> int:
    """A signed number moves a meter as far as it goes, and a bare one sets it."""
    least, most = field.control.min, MOST_COUNTED if field.most is None else field.most
    if not typed.startswith(("+", "-")):
        return whole_number(field.label, typed, least, most)
    change = whole_number(field.label, typed, -MOST_COUNTED, MOST_COUNTED)
    return max(least, min(most, int(field.value) + change))


def write_field(card: Card, field: CardField, typed: str) -> None:
    value: int | bool | str = typed
    if field.is_a_number:
        value = _number(field, typed)
        if typed.startswith("+") and (box := card.box_that_stops(field.key)):
            line, key = f"/asset {quoted(card.name)}", typed_key(field.key)
            raise Refusal(
                f"{card.name} is {box}, so {field.label} cannot rise. Clear that with "
                f"{line} {box}:no, or overrule with {line} {key}:{value}"
            )
    elif field.is_a_box:
        if typed.lower() not in _TICKS:
            raise Refusal(f"{field.label} takes yes or no, not “{shorten(typed)}”.")
        value = _TICKS[typed.lower()]
    elif field.choices and typed.lower() in ("", "off"):
        value = ""
    elif field.choices:
        labels = {typed_key(choice.label or key): key for key, choice in field.choices.items()}
        value = labels[choose(typed_key(typed), labels, str, f"choice of {field.label}")]
    card.held.values[field.key] = value
    card.fill_in()
