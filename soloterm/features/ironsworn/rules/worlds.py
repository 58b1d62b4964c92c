"""Generators built from the books' tables: by `worlds.toml`, or by the shape of a collection."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import count, product
from typing import Any

from soloterm.features.ironsworn.rules.book import Book, Books
from soloterm.features.ironsworn.rules.book_tables import place, tables_of
from soloterm.features.ironsworn.rules.book_text import last_part, without_markup
from soloterm.rules.games.generator_schema import HERO, NAME, Generator, Recipe, Way
from soloterm.rules.games.generators import needs
from soloterm.rules.tables.model import Tables
from soloterm.rules.tables.templates import link, links_in, parts_of

REGION = "region"
ROW = "row:"
"""Before a table's id, this asks for the row's own words, and not for what the row leads to."""
Written = dict[str, Any]
"""A generator, a field or a case, as `worlds.toml` writes it."""

_BLANK = re.compile(r"\{([a-z][a-z0-9-]*)\}")
_ROLL = re.compile(r"<([^<>*]+)(?:\*(\d))?>")
_WORDS_OF_THE_COMMAND = ("again", "count", "heir", "words", "kind", "stance")
_WHILE_EXPLORING = ("peril", "opportunity", "feature", "danger")
_FIRST_LOOK = 6
_MOST_FIELDS = 40
_LONGEST_KEY = 30


@cache
def _data() -> Written:
    return tomllib.loads(files(__package__).joinpath("worlds.toml").read_text(encoding="utf-8"))


@cache
def _renamed() -> dict[str, str]:
    return {place(old): place(new) for old, new in _data()["renamed"].items()}


def place_now(oracle_id: str) -> str:
    """Where the latest version of the files keeps this table or collection."""
    at = place(oracle_id)
    old = next((old for old in _renamed() if f"{at}/".startswith(f"{old}/")), None)
    at = at if old is None else _renamed()[old] + at.removeprefix(old)
    return re.sub(r"s+(?=/|$)", "", at)  # so that the place of a place is the same


def slug(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower()))


def regions_of(book_id: str) -> list[str]:
    return list(_data()["books"].get(book_id, {}).get("regions", ()))


def _parts(node: Any, key: str) -> dict[str, Written]:
    held = node.get(key) if isinstance(node, dict) else None
    pairs = held.items() if isinstance(held, dict) else ()
    return {k: v for k, v in pairs if isinstance(v, dict) and isinstance(v.get("_id"), str)}


def _tables_under(collection: Written) -> Iterator[Written]:
    yield from _parts(collection, "contents").values()
    for inner in _parts(collection, "collections").values():
        yield from _tables_under(inner)


def _ids(given: Any) -> list[str]:
    return [each for each in (given if isinstance(given, list) else [given]) if type(each) is str]


@dataclass(frozen=True)
class Launch:
    """How a book starts a campaign, beyond the steps that every book has."""

    steps: Sequence[str] = ()
    tables: Mapping[str, str] = field(default_factory=dict)
    """The id of the table that a step rolls, by the step."""
    vehicles: Sequence[str] = ()
    of_the_ship: Sequence[str] = ()
    of_the_settlement: Sequence[str] = ()
    """The deeper details that the first settlement gets at once."""


@dataclass
class Worlds:
    """The generators of some books, the latest book's first."""

    books: Books
    generators: dict[str, Generator] = field(default_factory=dict)
    by_collection: dict[str, str] = field(default_factory=dict)
    """The id of the generator that rolls each collection, by the collection's place."""
    launch: Launch = field(default_factory=Launch)
    _nodes: dict[str, Written] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for book in self.books.books:
            for collection in _parts(book.document, "oracles").values():
                self._nodes |= {place_now(t["_id"]): t for t in _tables_under(collection)}

    def table(self, path: str) -> str | None:
        """The id of the table in force at a place, such as `starforged/core/action`."""
        node = self._nodes.get(place_now(path))
        return tables_of(self.books).in_force(node["_id"]) if node else None

    def in_region(self, region: str) -> dict[str, Generator]:
        """The generators, of which those that know this region take it as their usual one."""
        found = dict(self.generators)
        for key, generator in self.generators.items():
            recipe = generator.fields.get(REGION)
            if recipe and recipe.text and region in recipe.choices:
                fields = generator.fields | {REGION: recipe.model_copy(update={"text": region})}
                found[key] = generator.model_copy(update={"fields": fields})
        return found

    def _on_table(self, path: str, times: int = 0, prefix: str = "") -> Way | None:
        """A roll on the table at a place, or else on one of the tables of the collection there."""
        if table_id := self.table(path):
            advice = self._nodes[place_now(path)].get("recommended_rolls")
            least = advice.get("min") if isinstance(advice, dict) else 1
            times = times or (least if type(least) is int else 1)
            if times > 1:
                return Way(text=link(table_id, times=times, distinct=True))
            return Way(table=prefix + table_id)
        inside = [
            t["_id"] for at, t in self._nodes.items() if at.rpartition("/")[0] == place_now(path)
        ]
        return Way(one_of=list(map(link, inside))) if 1 < len(inside) <= 100 else None

    def _text(self, book: str, written: str) -> str | None:
        tables = {path: self.table(f"{book}/{path}") for path, _ in _ROLL.findall(written)}
        if not all(tables.values()):
            return None
        return _ROLL.sub(lambda roll: link(tables[roll[1]] or "", times=int(roll[2] or 1)), written)

    def _way(self, book: str, written: Written | str) -> Way | None:
        written = {"table": written} if isinstance(written, str) else written
        if path := written.get("table") or written.get("row"):
            prefix = ROW if "row" in written else ""
            return self._on_table(f"{book}/{path}", written.get("times", 0), prefix)
        given = written.get("one_of") or ([written["text"]] if "text" in written else [])
        texts = [text for each in given if (text := self._text(book, each))]
        if len(texts) > 1:
            return Way(one_of=texts)
        return Way(text=texts[0]) if texts else None

    def _cases(self, book: str, written: Written, fields: Mapping[str, Written]) -> dict[str, Way]:
        """The way for each value of the blanks in a place. `Ice World` is `ice_world` or `ice`."""
        key = "row" if "row" in written else "table"
        blanks, cases = _BLANK.findall(written[key]), {}
        for values in product(*(fields[blank].get("choices", ()) for blank in blanks)):
            spellings = [(slug(v).replace("-", "_"), slug(v).partition("-")[0]) for v in values]
            for steps in product(*spellings):
                path = written[key].format_map(dict(zip(blanks, steps, strict=True)))
                if way := self._way(book, written | {key: path}):
                    cases[" ".join(values)] = way
                    break
        return cases

    def _recipes(self, book: str, fields: Mapping[str, Written]) -> Iterator[tuple[str, Recipe]]:
        for key, written in fields.items():
            own: Written = {k: written[k] for k in ("later", "choices") if k in written}
            if blanks := _BLANK.findall(written.get("table") or written.get("row") or ""):
                by, cases = "-and-".join(blanks), self._cases(book, written, fields)
                if cases and len(blanks) > 1:
                    joined = " ".join(f"{{{blank}}}" for blank in blanks)
                    yield by, Recipe(text=joined, to="nowhere", later=own.get("later", False))
                if cases:
                    yield key, Recipe(by=by, cases=cases, text=written.get("otherwise"), **own)
                continue
            way = self._way(book, written)
            ways = {case: self._way(book, each) for case, each in written.get("cases", {}).items()}
            if cases := {case: each for case, each in ways.items() if each}:
                own |= {"by": written["by"], "cases": cases}
                is_always_one = set(cases) == set(fields[written["by"]].get("choices", ()))
                way = way or (Way() if is_always_one else Way(text=""))
            if way:
                yield key, Recipe(**way.model_dump(exclude_none=True), **own)

    def _built(self, book: Book, written: Written) -> Generator | None:
        fields = {
            k: {"table": v} if isinstance(v, str) else v for k, v in written["fields"].items()
        }
        if REGION not in fields and f"{{{REGION}}}" in str(fields):
            home = _data()["books"][book.id if regions_of(book.id) else book.ruleset]
            fields = {REGION: {"text": home["usual_region"], "choices": home["regions"]}} | fields
        recipes = dict(self._recipes(book.id, fields))
        words = {k: written[k] for k in ("title", "about", "kind", "also") if k in written}
        while any(recipe.table or recipe.cases or recipe.one_of for recipe in recipes.values()):
            generator = Generator(fields=recipes, **words)
            whole = {k: r for k, r in recipes.items() if {*needs(generator, k)} <= recipes.keys()}
            if len(whole) == len(recipes):
                return generator
            recipes = whole
        return None

    def add(self, book: Book, tables: Tables) -> None:
        """Add a book's generators. They take the place of any with the same id."""
        official, own = _data()["books"].get(book.id), {}
        for key, written in official["generators"].items() if official else ():
            if generator := self._built(book, written):
                own[key] = generator
                if "collection" in written:
                    self.by_collection[place_now(f"{book.id}/{written['collection']}")] = key
        shapes = _Shapes(self, book, tables)
        for key, collection in _parts(book.document, "oracles").items():
            if heirs := self._rolled_by(collection.get("enhances")):
                self._enhance(heirs[0], self._built(book, shapes.generator(collection)))
            elif not official and (generator := self._built(book, shapes.generator(collection))):
                called = self._free_id(book, key, collection, own)
                own[called], self.by_collection[place_now(collection["_id"])] = generator, called
        self.generators = own | {k: each for k, each in self.generators.items() if k not in own}
        if official and "launch" in official and {"settlement", "character"} <= own.keys():
            places = official["launch"].get("tables", {}).items()
            ids = {step: found for step, at in places if (found := self.table(f"{book.id}/{at}"))}
            self.launch = Launch(**official["launch"] | {"tables": ids})

    def _rolled_by(self, collections: Any) -> list[str]:
        places = map(place_now, _ids(collections))
        return [self.by_collection[at] for at in places if at in self.by_collection]

    def _free_id(self, book: Book, key: str, collection: Written, own: Mapping[str, Any]) -> str:
        if replaced := self._rolled_by(collection.get("replaces")):
            return replaced[0]
        called = re.sub(r"(?<![sui])s$", "", slug(key).removesuffix("-oracles"))
        called = re.sub(r"(?<=[rt])ie$", "y", called)  # `entities` and `territories`
        taken = {HERO, "party", *own, *self.generators}
        taken.update(word for each in self.generators.values() for word in each.also)
        return f"{slug(book.id)}-{called}" if called in taken or not called else called

    def _enhance(self, key: str, added: Generator | None) -> None:
        """Give a generator the plain tables that an expansion adds, to be rolled later."""
        generator = self.generators[key]
        more = {
            each: recipe.model_copy(update={"later": True})
            for each, recipe in (added.fields.items() if added else ())
            if each not in (NAME, REGION, *generator.fields) and not recipe.by
            if recipe.to == "field"
        }
        self.generators[key] = generator.model_copy(update={"fields": generator.fields | more})


@dataclass
class _Shapes:
    """Writes a generator for any collection, as `worlds.toml` would."""

    worlds: Worlds
    book: Book
    tables: Tables

    def generator(self, collection: Written) -> Written:
        about = " ".join(without_markup(str(collection.get("summary") or "")).split())
        title = re.sub(r" Oracles$", "", str(collection.get("name") or ""))
        fields = dict(list(self._fields(collection).items())[:_MOST_FIELDS])
        now = [k for k in fields if k != NAME and not k.endswith(_WHILE_EXPLORING)][:_FIRST_LOOK]
        at_once = [key for key in fields if key in (NAME, *now)]
        read_now = {
            key for each in at_once for key in _BLANK.findall(fields[each].get("table", ""))
        }
        for key, written in fields.items():
            written["later"] = bool(now) and key not in (NAME, *now, *read_now)
        return {"title": title[:60], "about": about[:200], "fields": fields}

    def _path(self, node: Written) -> str:
        return place_now(node["_id"]).partition("/")[2]

    def _fields(self, collection: Written) -> dict[str, Written]:
        tables, inner = _parts(collection, "contents"), _parts(collection, "collections")
        skipped = self._rolled_by_others(collection)
        own = f"{last_part(collection['_id'])}_"  # some packs begin every table's key with it
        plain = {
            _field_key(key if key.removeprefix(own) in tables else key.removeprefix(own)): table
            for key, table in tables.items()
            if table["_id"] not in skipped
        }
        fields: dict[str, Written] = {key: {"table": self._path(t)} for key, t in plain.items()}
        if by := self._chooser(fields, plain, list(inner)):
            for key, each in [(k, c) for k, c in inner.items() if _names(fields[by]["choices"], k)]:
                del inner[key]
                for step in _parts(each, "contents"):
                    path = f"{self._path(collection)}/{{{by}}}/{step}"
                    fields.setdefault(_field_key(step), {"table": path, "otherwise": ""})
        for key, each in inner.items():
            columns, called = _parts(each, "contents"), _field_key(key)
            if columns and set(columns) <= set(map(slug, regions_of(self.book.ruleset))):
                fields[called] = {"table": f"{self._path(each)}/{{{REGION}}}", "otherwise": ""}
            elif by := self._chooser(fields, plain, list(columns)):
                called = f"{by}-detail" if called == by else called
                fields[called] = {"table": f"{self._path(each)}/{{{by}}}", "otherwise": ""}
            elif called == NAME and each.get("oracle_type") == "table_shared_rolls":
                parts = list(columns.values())
                fields[NAME] = {"text": " ".join(f"<{self._path(t)}>" for t in parts[:2])}
            elif str(each.get("oracle_type")).startswith("table_shared_text") and len(columns) > 1:
                by = _column_field(fields, [slug(step).replace("-", " ") for step in columns])
                fields[called] = {"table": f"{self._path(each)}/{{{by}}}"}
            else:
                for step, table in columns.items():
                    if table["_id"] not in skipped:
                        fields[_field_key(f"{key} {step}")] = {"table": self._path(table)}
        return fields

    def _rolled_by_others(self, collection: Written) -> set[str]:
        """The tables that another's rows lead to, that replace others, or that a curse rolls."""
        skipped, known = set(), tables_of(self.worlds.books)
        for node in _tables_under(collection):
            table = self.tables.get(node["_id"])
            if table is None or (node.get("replaces") and not collection.get("replaces")):
                skipped.add(node["_id"])
            if twin := known.cursed_twin(node["_id"]):
                skipped.add(twin.id)
            for row in table.rows if table else ():
                targets = (each.target for each in links_in(parts_of(row.template or "")))
                skipped.update(target for target in targets if target != node["_id"])
        return skipped

    def _chooser(
        self, fields: dict[str, Written], tables: Mapping[str, Written], steps: Sequence[str]
    ) -> str:
        """The field whose rows name at least two of these steps. It gains those rows as choices."""
        for key, node in tables.items():
            table = self.tables.get(node["_id"])
            rows = [without_markup(row.text) for row in table.rows] if table else []
            rows = [row for row in dict.fromkeys(rows) if 0 < len(row) <= 60]
            if key != NAME and len(rows) <= 100 and sum(_names(rows, s) for s in steps) > 1:
                fields[key] = {"row": self._path(node), "choices": rows}
                return key
        return ""


def _column_field(fields: dict[str, Written], columns: list[str]) -> str:
    """The field in which a die picks one of these columns. It is added if there is none yet."""
    written = {"one_of": columns[:_MOST_FIELDS], "choices": columns[:_MOST_FIELDS]}
    keys = (f"variant-{number}" if number > 1 else "variant" for number in count(1))
    return next(key for key in keys if fields.setdefault(key, written) == written)


def _names(rows: Sequence[str], step: str) -> bool:
    return any(slug(step) in (slug(row), slug(row).partition("-")[0]) for row in rows)


def _field_key(step: str) -> str:
    """A key that is too long loses words from its middle, as its ends tell it from others."""
    words = slug(last_part(step)).split("-")
    while words[2:] and len("-".join(words)) > _LONGEST_KEY:
        del words[1]
    key = "-".join(words)[:_LONGEST_KEY]
    key = NAME if key == "names" else key
    return key if key[:1].isalpha() and key not in _WORDS_OF_THE_COMMAND else f"its-{key}"


def worlds_of(books: Books, tables: Tables) -> Worlds:
    worlds = Worlds(books)
    for book in books.books:
        worlds.add(book, tables)
    return worlds
