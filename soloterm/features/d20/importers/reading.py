"""Reads 5e content from a text, a file or a folder. Other code calls the functions here."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soloterm.content.folder_files import Listing, files_in
from soloterm.content.front_matter import BadFrontMatter, split_front_matter
from soloterm.content.text_files import read_text_file
from soloterm.features.d20.bundled import Thing
from soloterm.features.d20.importers import records
from soloterm.features.d20.importers.blocks import LONGEST_NAME, Block, blocks_in
from soloterm.features.d20.importers.character_sheets import Character, character_in
from soloterm.features.d20.importers.items import item_from
from soloterm.features.d20.importers.lines import lines_of
from soloterm.features.d20.importers.monsters import monster_from
from soloterm.features.d20.importers.spells import missing_from, spell_from
from soloterm.features.d20.shapes import Item, Passage
from soloterm.importers.tables.json_and_yaml import load_json, load_yaml
from soloterm.importers.tables.raw_tables import MOST_BYTES, MOST_FILES, Unreadable
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.text import shorten

SUFFIXES = (".json", ".yaml", ".yml", ".md", ".markdown", ".txt")
MOST_THINGS = 10_000
MOST_HEROES = 12

_SIGNS = re.compile(
    rb"/api/|statblock|casting.time|attunement|wondrous item|[a-z)], (?:common|uncommon|rare)\b"
    rb"|\bdex|\bstats\W{0,2}:|(?:weapon|spell) attack|attack roll:|armou?r class"
    rb"|\"(?:attribs|basehitpoints|prototypetoken|creatureproperties|schema_version|build|items)\""
    rb"|orcpub"
)
"""A file with none of these is not read any further, which keeps other imports quick."""
_ABOUT_THE_FOLDER = re.compile(r"(?i)(?:^|/)[_# ]*(?:readme|licen[cs]e|legal|index|changelog)\b")
_FILES_FOR_A_NOTE = 10
"""A folder with more notes of other kinds than one for this many files is probably a journal."""
_FENCE = re.compile(r"^[> ]*(`{3,}|~{3,})statblock *\n(.*?)^[> ]*\1", re.DOTALL | re.MULTILINE)
_CHARACTER_FILES = {".dnd5e": "Aurora", ".ddb": "D&D Beyond", ".por": "Hero Lab", ".gcs": "GCS"}


@dataclass
class Content:
    """All that was found. Each remark is a sentence that names a file and a line."""

    things: dict[tuple[type, str], Thing] = field(default_factory=dict)
    heroes: list[Character] = field(default_factory=list)
    partly_read: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    repeated: Counter[str] = field(default_factory=Counter)
    """The names that came twice with different figures. The first of each is kept."""
    links: int = 0
    """How many of the database's records only point to others."""
    other_files: list[str] = field(default_factory=list)
    """The files in which nothing was found."""
    own_files: int = 0
    """How many files are mostly 5e content, and not a story or tables with some in them."""

    @property
    def is_plain(self) -> bool:
        """True if importing it as 5e content is clearly what the player wants."""
        others = [name for name in self.other_files if not _ABOUT_THE_FOLDER.search(name)]
        notes = [name for name in others if name.lower().endswith((".md", ".markdown", ".txt"))]
        return self.own_files > len(others) and self.own_files > _FILES_FOR_A_NOTE * len(notes)


class OtherTool(Refusal):
    """A character file that another program wrote."""

    def __init__(self, name: str, tool: str) -> None:
        super().__init__(
            f"{name} is a character file from {tool}, which soloterm does not read. Paste the "
            "sheet as text, or type it: /hero NAME class:wizard level:3 int:17"
        )


def read_text(text: str, credit: str = "") -> Content:
    """Read text, Markdown, JSON or YAML that has been pasted."""
    content = Content()
    is_json = re.match(r'\s*(?:\[\s*)?\{\s*"', text)
    is_yaml = re.search(r"(?m)^[- ]*\"?stats\"?:", text) and not re.match(r"\s*---", text)
    suffix = ".json" if is_json else ".yaml" if is_yaml and not _FENCE.search(text) else ".md"
    _File(content, "", credit).read(text, suffix)
    return content


def read_path(path: Path, progress: Progress = quietly) -> Content:
    """Read a file, or each file of a folder. A file that fails is named in `left_out`."""
    if path.suffix.lower() in _CHARACTER_FILES:
        raise OtherTool(path.name, _CHARACTER_FILES[path.suffix.lower()])
    content = Content()
    try:
        in_folder = path.is_dir()
        listing = Listing([path] if path.is_file() and _is_wanted(path) else [])
        if in_folder:
            listing = files_in(path, _is_wanted, MOST_FILES)
        if sum(file.stat().st_size for file in listing.files) > MOST_BYTES:
            most = MOST_BYTES // 10**6
            raise Refusal(f"{path.name} is too big: one import may be {most} MB at most. Split it.")
        for done, file in enumerate(listing.files):
            progress(f"Importing {shorten(path.name, 40)}", done, len(listing.files))
            name = file.relative_to(path).as_posix() if in_folder else file.name
            data = file.read_bytes().replace(b"\0", b"").lower()
            if not _SIGNS.search(data) or b"datasworn" in data[:100_000]:
                content.other_files.append(name)
                continue
            try:
                credit = file.name if file.suffix.lower() == ".json" else path.resolve().name
                _File(content, name, credit).read(read_text_file(file), file.suffix.lower())
            except Refusal as refusal:
                if _stops_everything(refusal, content, in_folder):
                    raise
                content.left_out.append(str(refusal))
                content.other_files.append(name)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from None
    content.left_out += listing.unread
    return content


def _stops_everything(refusal: Refusal, content: Content, in_folder: bool) -> bool:
    return len(content.things) > MOST_THINGS or (isinstance(refusal, OtherTool) and not in_folder)


def _is_wanted(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


@dataclass
class _File:
    content: Content
    name: str
    credit: str
    found: int = 0

    def read(self, text: str, suffix: str) -> None:
        if suffix in (".json", ".yaml", ".yml"):
            self._read_records(self._loaded(text.lstrip("\ufeff"), suffix))
            is_own = bool(self.found)
        else:
            is_own = self._read_prose(text.lstrip("\ufeff"))
        self.content.own_files += is_own
        if not self.found:
            self.content.other_files.append(self.name)

    def _place(self, line: int) -> str:
        return f"{self.name}, line {line}" if self.name else f"Line {line}"

    def _loaded(self, text: str, suffix: str, first: int = 0) -> Any:
        try:
            return load_json(text) if suffix == ".json" else load_yaml(text)
        except Unreadable as fault:
            place = f"{self._place(first)}, in its block at" if first else f"{self.name or 'Text'},"
            raise Refusal(f"{place} {fault}") from None

    def _read_records(self, data: Any) -> None:
        if tool := records.other_tool(data):
            raise OtherTool(self.name or "That", tool)
        if isinstance(data, dict) and "name" not in data:
            data = data.get("monsters") or data.get("results") or data.get("creatures")
        for record in data if isinstance(data, list) else [data]:
            if isinstance(record, dict) and (
                records.is_of_the_database(record)
                or records.is_a_monster(record)
                or {"name", "casting_time", "level"} <= set(record)
            ):
                self.found += 1
                try:
                    made = list(records.read_record(record, self.credit))
                except Refusal as refusal:
                    name = records.words(record.get("name"))
                    self._leave_out(getattr(record, "line", 1), name, str(refusal))
                    continue
                self.content.links += not made
                self._add(made)

    def _read_prose(self, text: str) -> bool:
        """Return True if the text is mostly 5e content."""
        properties: dict[str, Any] = {}
        body, first = text, 1
        with suppress(BadFrontMatter):
            properties, body, first = split_front_matter(text)
        title = records.words(properties.get("name") or properties.get("title"))
        title = title or Path(self.name).stem
        fences = list(_FENCE.finditer(body))
        for fence in fences:
            self._read_fence(fence[2], first + body.count("\n", 0, fence.start(2)), title)
        lines = lines_of(_FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), body), first)
        blocks = blocks_in(lines, title)
        is_a_stat_block = any("cr" in block.fields for block in blocks)
        hero = None if is_a_stat_block or fences else character_in(lines, properties, title)
        if hero and len(self.content.heroes) < MOST_HEROES:
            self.content.heroes.append(hero)
            self.found += 1
            return True
        if hero:
            self._leave_out(1, hero.name, f"one import brings at most {MOST_HEROES} heroes")
            return True
        if not fences and records.is_a_monster(properties):
            known = {key: each for key, each in properties.items() if key in records.MONSTER_KEYS}
            self._add([records.monster_block({**known, "name": title})])
            return True
        self._add(blocks)
        size = sum(block.size for block in blocks) + sum(len(fence[0]) for fence in fences)
        is_its_page = any(name_key(block.name) == name_key(title) for block in blocks)
        is_much = 2 * size > sum(len(line.text) for line in lines)
        return bool(self.found) and (is_much or is_its_page or len(fences) == 1)

    def _read_fence(self, yaml: str, line: int, title: str) -> None:
        try:
            record = self._loaded(re.sub(r"(?m)^(?:> ?)+", "", yaml), ".yaml", line)
        except Refusal as refusal:
            self.found += 1
            self.content.left_out.append(str(refusal))
            return
        record = record if isinstance(record, dict) else {}
        if other := record.get("monster") or record.get("creature") or record.get("extends"):
            why = f"it only points to {records.words(other)} in Fantasy Statblocks' own bestiary"
            self._leave_out(line, records.words(record.get("name") or other), why)
        else:
            block = records.monster_block({"name": title, **record})
            block.line = line
            self._add([block])

    def _leave_out(self, line: int, name: str, why: str) -> None:
        self.found += 1
        what = shorten(name, 40) or "A block"
        self.content.left_out.append(f"{self._place(line)}: {what} is left out, because {why}.")

    def _add(self, found: Iterable[Block | Item | Passage]) -> None:
        for each in found:
            line = each.line if isinstance(each, Block) else 1
            try:
                if not 0 < len(each.name) <= LONGEST_NAME + 20 * isinstance(each, Passage):
                    raise Refusal(f"it needs a name of 1 to {LONGEST_NAME} characters above it")
                thing = self._made(each) if isinstance(each, Block) else each
            except Refusal as refusal:
                self._leave_out(line, each.name, str(refusal))
                continue
            self.found += 1
            self._keep(thing)

    def _keep(self, thing: Thing) -> None:
        things, key = self.content.things, (type(thing), name_key(thing.name))
        first = things.setdefault(key, thing)
        if isinstance(first, Passage) and isinstance(thing, Passage):
            if thing.text not in first.text:
                text = f"{first.text}\n{thing.text}"
                things[key] = Passage(first.name, first.kind, text, first.credit)
        elif isinstance(first, Item) and isinstance(thing, Item) and first.rarity == "varies":
            things[key] = (
                thing  # the database has the family of healing potions, then the plain one
            )
        elif first is not thing:
            self.content.repeated[thing.name] += 1
        if len(things) > MOST_THINGS:
            raise Refusal(f"One import may hold {MOST_THINGS:,} things at most. Split it.")

    def _made(self, block: Block) -> Thing:
        thing: Thing
        if block.kind == "monster":
            thing = monster_from(block, self.credit)
            missing = list(thing.missing)
        elif block.kind == "spell":
            thing, missing = spell_from(block, self.credit), missing_from(block)
        else:
            thing, missing = item_from(block, self.credit), []
        if missing:
            said = f"{self._place(block.line)}: {block.name} was read without {', '.join(missing)}."
            self.content.partly_read.append(said)
        return thing
