"""A Datasworn file as a book, the books of one campaign, and the rules that differ by book."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from pydantic import ValidationError

from soloterm.features.ironsworn.rules import schema
from soloterm.features.ironsworn.rules.book_text import fits, last_part
from soloterm.features.ironsworn.rules.hero import STATS, Position
from soloterm.rules.characters.layout import Meter, SheetLayout
from soloterm.rules.text import clean, shorten

T = TypeVar("T", bound=schema.Item)

SECTIONS: dict[str, type[schema.Item]] = {
    "moves": schema.Move,
    "assets": schema.Asset,
    "truths": schema.Truth,
    "npcs": schema.Npc,
    "rarities": schema.Rarity,
    "delve_sites": schema.Site,
    "site_themes": schema.SiteCard,
    "site_domains": schema.SiteCard,
}
"""The keys of a file that play reads, and what each holds."""


def is_a_book(document: Any) -> bool:
    """Whether some JSON is a whole Datasworn ruleset or expansion."""
    return (
        isinstance(document, dict)
        and document.get("type") in ("ruleset", "expansion")
        and isinstance(document.get("_id"), str)
    )


@dataclass(eq=False)
class Book:
    """One Datasworn file. Each section is read on first use, without its malformed items."""

    document: dict[str, Any]
    malformed: Counter[str] = field(default_factory=Counter)
    """How many items were left out, of each section that has been read."""
    _read: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return str(self.document["_id"])

    @property
    def ruleset(self) -> str:
        """The id of the book that an expansion adds to, or else its own."""
        is_an_expansion = self.document.get("type") == "expansion"
        return str(self.document.get("ruleset")) if is_an_expansion else self.id

    @property
    def title(self) -> str:
        return shorten(" ".join(clean(self.source.title).split()), 80) or self.id

    @property
    def licences(self) -> list[str]:
        """The book's own licence, then any other that one of its parts states."""
        stated = [self.source.license, *_licences(self.document)]
        return list(dict.fromkeys(licence.rstrip("/") for licence in stated if licence))

    @property
    def atlas_entries(self) -> int:
        """How many atlas entries the book has. Play does not use them."""
        return sum(1 for _ in _items(self.document.get("atlas"), ""))

    @cached_property
    def source(self) -> schema.Source:
        return schema.Source.model_validate({"title": self.id} | self.document)

    @cached_property
    def rules(self) -> schema.Rules:
        return schema.Rules.model_validate(self.document.get("rules") or {})

    def section(self, key: str) -> list[Any]:
        if key not in self._read:
            self._read[key] = []
            for found in _items(self.document.get(key), ""):
                try:
                    self._read[key].append(SECTIONS[key].model_validate(found))
                except ValidationError:
                    self.malformed[key] += 1
        return self._read[key]


def _licences(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("license"), str):
            yield value["license"]
        for part in value.values():
            yield from _licences(part)


def _items(holder: Any, group: str) -> Iterator[dict[str, Any]]:
    """A section's items in one flat list, each with the name of its collection."""
    for value in holder.values() if isinstance(holder, dict) else ():
        if not isinstance(value, dict):
            yield {}
        elif "contents" in value or "collections" in value:
            name = str(value.get("name", group))
            yield from _items(value.get("contents"), name)
            yield from _items(value.get("collections"), name)
        else:
            yield value | {"group": group}


@dataclass(eq=False)
class Books:
    """A ruleset and its expansions. Items are kept by id, except those that a book `replaces`."""

    books: Sequence[Book] = ()

    def __bool__(self) -> bool:
        return bool(self.books)

    def _every(self, key: str, kind: type[T]) -> dict[str, T]:
        found: dict[str, T] = {}
        for book in self.books:
            own: list[T] = book.section(key)
            replaced = [pattern for item in own for pattern in item.replaces]
            found = {i: it for i, it in found.items() if not any(fits(p, i) for p in replaced)}
            found |= {item.id: item for item in own}
        return found

    @cached_property
    def moves(self) -> dict[str, schema.Move]:
        """The moves that any hero can make. An asset's own moves are on its abilities."""
        return self._every("moves", schema.Move)

    def move(self, move_id: str) -> schema.Move | None:
        """The move with this id, or the one that has taken its place."""
        heirs = (m for m in self.moves.values() if any(fits(p, move_id) for p in m.replaces))
        return self.moves.get(move_id) or self.asset_moves.get(move_id) or next(heirs, None)

    def move_by_key(self, key: str) -> schema.Move | None:
        """The move whose id ends in this, such as `endure_harm`, in whichever book."""
        return next((move for move in self.moves.values() if last_part(move.id) == key), None)

    @cached_property
    def asset_moves(self) -> dict[str, schema.Move]:
        abilities = (ability for asset in self.assets.values() for ability in asset.abilities)
        return {move.id: move for ability in abilities for move in ability.moves.values()}

    @cached_property
    def assets(self) -> dict[str, schema.Asset]:
        return self._every("assets", schema.Asset)

    @cached_property
    def truths(self) -> dict[str, schema.Truth]:
        return self._every("truths", schema.Truth)

    @cached_property
    def npcs(self) -> dict[str, schema.Npc]:
        return self._every("npcs", schema.Npc)

    @cached_property
    def rarities(self) -> dict[str, schema.Rarity]:
        return self._every("rarities", schema.Rarity)

    @cached_property
    def sites(self) -> dict[str, schema.Site]:
        return self._every("delve_sites", schema.Site)

    @cached_property
    def themes(self) -> dict[str, schema.SiteCard]:
        return self._every("site_themes", schema.SiteCard)

    @cached_property
    def domains(self) -> dict[str, schema.SiteCard]:
        return self._every("site_domains", schema.SiteCard)

    @cached_property
    def rules(self) -> schema.Rules:
        """An expansion adds to its ruleset's stats, meters, impacts and special tracks."""
        merged: dict[str, dict[str, Any]] = {key: {} for key in schema.Rules.model_fields}
        for book in self.books:
            for key, declared in book.rules:
                merged[key] |= declared
        return schema.Rules.model_validate(merged)

    @property
    def credits(self) -> list[str]:
        """Each book's own credit, and any other that something in it carries."""
        sources = [book.source for book in self.books]
        sources += [i.source for b in self.books for key in SECTIONS for i in b.section(key)]
        licences: dict[str, list[str]] = {source.work: [] for source in sources if source.title}
        for work, licence in dict.fromkeys((s.work, s.license) for s in sources if s.title):
            licences[work] += [licence] if licence else []
        return [f"{work} ({' and '.join(of)})" if of else work for work, of in licences.items()]

    @property
    def stats(self) -> tuple[str, ...]:
        """The stats of a hero, in the order in which `/hero` takes them."""
        own = tuple(key.casefold() for key in self.rules.stats)
        return STATS if not own or set(own) == set(STATS) else own

    @property
    def has_legacies(self) -> bool:
        """Whether experience comes from legacy tracks, as in Starforged, and not from vows."""
        return not self or "quests_legacy" in self.rules.special_tracks

    @property
    def ending_move(self) -> str:
        """The name of the progress move that ends a fight."""
        return "Take Decisive Action" if self.has_legacies else "End the Fight"

    def suiting_moves(self, position: Position) -> list[str]:
        """The names of the action rolls to make from a position."""
        if position == "in control":
            return ["Strike", "Gain Ground" if self.has_legacies else "Secure an Advantage"]
        if position == "in a bad spot":
            return ["Clash", "React Under Fire" if self.has_legacies else "Face Danger"]
        return ["Enter the Fray"]

    def position_words(self, position: Position) -> str:
        """A position in the words of the book in use."""
        classic = {"in control": "has initiative", "in a bad spot": "lacks initiative"}
        return position if self.has_legacies else classic.get(position, "")


def with_rules(layout: SheetLayout, rules: schema.Rules) -> SheetLayout:
    """The layout with the book's stats and meters in place of the usual ones. Momentum stays."""
    own = {
        key.casefold(): Meter(min=it.min, max=it.max, start=max(it.min, min(it.max, it.value)))
        for key, it in rules.condition_meters.items()
        if it.min <= it.max
    }
    stats = {"Stats": tuple(key.casefold() for key in rules.stats)} if rules.stats else {}
    usual = {key: it for key, it in layout.meters.items() if not own or key in (*own, "momentum")}
    pins = [key for key in layout.pins if key in usual or key not in layout.meters]
    pins += [key for key in own if key not in usual]
    changed = {"groups": layout.groups | stats, "meters": usual | own, "pins": tuple(pins)}
    return layout.model_copy(update=changed)


def foes(books: Books) -> Iterator[schema.Npc]:
    """The books' NPCs, each followed by its variants, which inherit what they leave out."""
    for npc in books.npcs.values():
        yield npc
        for variant in npc.variants.values():
            inherited = ("group", "source", "nature", "features", "drives", "tactics")
            lacking = [key for key in inherited if key not in variant.model_fields_set]
            yield variant.model_copy(update={key: getattr(npc, key) for key in lacking})
