"""Finds the stat blocks, spells and magic items in a text, and splits each into its parts.

Nothing here knows what the words mean. The readers of JSON and YAML make the same blocks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from soloterm.features.d20.importers.lines import Line

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
ABILITY = (
    r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?"
    r"|cha(?:risma)?)"
)
LONGEST_NAME = 60

_SIZE = r"(?:tiny|small|medium|large|huge|gargantuan)"
KIND_LINE = re.compile(
    rf"(?P<size>{_SIZE})(?: or (?:{_SIZE}|smaller|larger))?,? (?P<type>[a-z][a-z /]{{2,40}}?)"
    r"(?: ?\((?P<tags>[^()]*)\))?(?:[,;] ?(?P<alignment>[^.]{0,70}))?\.?",
    re.IGNORECASE,
)
SCHOOL = (
    r"(?:abjuration|conjuration|divination|enchantment|evocation|illusion|necromancy|transmutation)"
)
LEVEL_LINE = re.compile(
    rf"(?:(?P<a>[1-9])(?:st|nd|rd|th)[- ]level,? {SCHOOL}|level (?P<b>[0-9]),? {SCHOOL}"
    rf"|{SCHOOL},? cantrip|cantrip,? {SCHOOL}|{SCHOOL},? (?:level )?(?P<c>[0-9])\w*(?: level)?)"
    r"(?: spell)?(?: ?\([^()]*\))*\.?",
    re.IGNORECASE,
)
ITEM_LINE = re.compile(
    r"(?P<kind>armou?r|weapon|potion|ring|rod|scroll|staff|wand|wondrous items?)"
    r"(?: \((?P<base>[^()]*)\))?, (?P<rarity>(?:un)?common|(?:very )?rare|legendary|artifact"
    r"|(?:rarity )?varies|rarity by \w+)\b.{0,120}",
    re.IGNORECASE,
)

_MONSTER_LABELS = {
    "ac": r"armou?r class|ac",
    "hp": r"hit points|hp",
    "speed": r"speed",
    "initiative": r"initiative",
    "saves": r"saving throws|saves",
    "skills": r"skills",
    "vulnerabilities": r"(?:damage )?vulnerabilit(?:y|ies)",
    "resistances": r"(?:damage )?resistances?",
    "condition immunities": r"condition immunit(?:y|ies)",
    "immunities": r"(?:damage )?immunit(?:y|ies)",
    "senses": r"senses",
    "languages": r"languages?",
    "cr": r"challenge(?: rating)?|cr",
    "proficiency": r"proficiency(?: bonus)?(?: \(pb\))?|pb",
    "gear": r"gear",
}
_SPELL_LABELS = {
    "time": r"casting time",
    "range": r"range(?:/area)?",
    "components": r"components?",
    "duration": r"duration",
    "classes": r"class(?:es)?(?=:)|spell lists?(?=[.:])",
    "level": r"level(?=:| ?$)",
    "school": r"school(?=:| ?$)",
    "summary": r"attack/save|damage/effect",
}
_SECTIONS = {
    "traits": r"(?:special )?(?:traits|abilities|features)",
    "actions": r"actions?|attacks",
    "bonus actions": r"bonus actions?",
    "reactions": r"reactions?",
    "legendary actions": r"legendary actions?(?: \(.*\))?",
    "other": r"(?:lair|mythic|villain) actions?|regional effects",
}
_STAT_HEADINGS = re.compile(
    r"(?:(?:core|basic|combat|ability) )?(?:stats|statistics|scores|stat ?block|attributes)"
    r"|defen[cs]es|proficiencies|details|senses(?: .*)?",
    re.IGNORECASE,
)
_TITLE = (
    r"[A-Z][\w'/-]*(?:,? (?:[A-Z+0-9][\w'/-]*|of|the|and|or|with|in|to|a|an|from|on|for|by)){0,6}"
)
_PLAIN_ENTRY = re.compile(rf"({_TITLE}(?: ?\([^()]{{1,70}}\))?)(?:[.!](?: |$)|: )")
_NO_NAME = re.compile(
    r"(?:hit|miss|hit or miss|trigger|response|at will|cantrips.*|[0-9].*|.*saving throw"
    r"|(?:melee|ranged).* attack(?: roll)?|(?:first |second |subsequent )?failures?.*|success"
    r"|legendary action uses|dc [0-9]+.*|half damage)",
    re.IGNORECASE,
)
_SCORE_WORDS = re.compile(
    rf"\b(?:{ABILITY}|mod(?:ifier)?|saves?|scores?|stats?|ability|attribute)\b|[-+0-9()|:,;·•/\s]",
    re.IGNORECASE,
)
_SCORE_PARTS = re.compile(rf"\b({ABILITY})(?![a-z])|([-+] ?[0-9]+)|(\()?([0-9]+)", re.IGNORECASE)


def _any_of(patterns: dict[str, str]) -> str:
    return "|".join(f"({pattern})" for pattern in patterns.values())


_MONSTER_LABEL = re.compile(rf"(?:{_any_of(_MONSTER_LABELS)})(?![a-z'])[ :.|]*", re.IGNORECASE)
_SPELL_LABEL = re.compile(rf"(?:{_any_of(_SPELL_LABELS)})(?![a-z'])[ :.|]*", re.IGNORECASE)
_SECTION = re.compile(rf"(?:{_any_of(_SECTIONS)})[:.]?", re.IGNORECASE)
_NEXT_ON_THE_LINE = re.compile(
    r"[ ,;|·•]+(?=(?:Hit Points|HP|Speed|Initiative|Proficiency Bonus|Challenge|CR):? [-+]?[0-9]"
    r"|(?:Range|Components?|Duration):)"
)


@dataclass(slots=True)
class Entry:
    """A trait or an action. `section` is a key of `_SECTIONS`. An introduction has no name."""

    section: str
    name: str
    text: str


@dataclass(slots=True)
class Block:
    """A monster, a spell or an item as it is written, under labels that every layout shares."""

    kind: str
    name: str
    line: int = 1
    fields: dict[str, str] = field(default_factory=dict)
    scores: dict[str, int] = field(default_factory=dict)
    saves: dict[str, int] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    text: str = ""
    """The description of a spell or an item."""
    stray: list[str] = field(default_factory=list)
    """Lines or keys among its figures that were not understood."""
    size: int = 0
    """How many characters of the text it takes up."""


def blocks_in(lines: Sequence[Line], title: str = "") -> list[Block]:
    """Every block in the lines. `title` names a block that stands first and has no name."""
    starts = list(_starts(lines))
    names = [_name_before(lines, at, kind) for at, kind in starts]
    blocks = []
    for place, (at, kind) in enumerate(starts):
        named = names[place]
        end = len(lines)
        if place + 1 < len(starts):
            end = following if (following := names[place + 1]) is not None else starts[place + 1][0]
        heading = Line(lines[at].number, "" if place else title) if named is None else lines[named]
        block = Block(kind, tidy_name(heading.text), heading.number, size=len(heading.text))
        read = _read_monster if kind == "monster" else _read_description
        read(block, lines[at:end], heading.level)
        blocks.append(block)
    return blocks


def tidy_name(written: str) -> str:
    name = re.sub(r"(?i)^name: | ?\((?:cr|challenge) [^()]*\)$| stat ?block$", "", written)
    name = re.sub(r"(?<=[a-z]) \([A-Z][A-Za-z]*[A-Z]{2}\)$", "", name)  # a source, such as (DMG)
    name = name.strip(" .:|")
    return re.sub(r"[\w']+", lambda word: word[0].capitalize(), name) if name.isupper() else name


def _label(pattern: re.Pattern[str], keys: dict[str, str], text: str) -> tuple[str, str]:
    """The key of the label that the text starts with, and the rest of the text."""
    found = pattern.match(text := text.strip("| "))
    return (list(keys)[(found.lastindex or 1) - 1], text[found.end() :]) if found else ("", text)


def _monster_label(text: str) -> tuple[str, str]:
    return _label(_MONSTER_LABEL, _MONSTER_LABELS, text)


def _labels_among(lines: Sequence[Line]) -> set[str]:
    parts = (part for line in lines for part in _NEXT_ON_THE_LINE.split(line.text))
    return {_monster_label(part)[0] for part in parts} - {""}


def _starts(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Where each block's figures begin, and its kind."""
    last, last_kind, has_armour = -100, "", False
    for at, line in enumerate(lines):
        kind = ""
        if len(line.text) > 200:
            continue
        key, value = _monster_label(line.text)
        if KIND_LINE.fullmatch(line.text) and _labels_among(lines[at + 1 : at + 4]) & {"ac", "hp"}:
            kind, has_armour = "monster", False
        elif key == "ac" and (value[:1].isdigit() or not value):
            is_expected = last_kind == "monster" and not has_armour and at - last < 8
            kind = "monster" if not is_expected and _is_of_this_game(lines[at : at + 45]) else ""
            has_armour = True
        elif LEVEL_LINE.fullmatch(line.text):
            near = (_label(_SPELL_LABEL, _SPELL_LABELS, x.text)[0] for x in lines[at + 1 : at + 4])
            kind = "spell" if {"time", "range", "duration"} & set(near) else ""
        elif ITEM_LINE.fullmatch(line.text):
            kind = "item"
        elif line.text.lower().startswith("casting time") and not (
            last_kind == "spell" and at - last < 5
        ):
            levels = [n for n in range(max(at - 3, 0), at) if _is_a_level(lines[n].text)]
            if levels:
                at, kind = levels[0], "spell"
        if kind:
            last, last_kind = at, kind
            yield at, kind


def _is_a_level(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)level(?:: ?(?:[0-9]\w*|cantrip))?|[1-9]\w\w[- ]level \w+", text))


def _is_of_this_game(lines: Sequence[Line]) -> bool:
    """Other games have AC and HP too, but not with 5e's challenge or its wording of an attack."""
    words = " ".join(line.text for line in lines)
    signs = r"(?i)(?:weapon|spell) attack:|attack roll:|\b(?:challenge|cr):? [0-9/]+ \(.{0,8}xp"
    return "hp" in _labels_among(lines[:5]) and bool(re.search(signs, words))


def _name_before(lines: Sequence[Line], at: int, kind: str) -> int | None:
    """The place of a block's name. A heading such as `Stats`, or a remark, may come between."""
    before = range(at - 1, max(at - 7, -1), -1)
    for place in before:
        line = lines[place]
        is_a_remark = not line.level and (
            line.text.endswith(".") or re.match(r"(?i)(?!name)[\w ]+:|\|", line.text)
        )
        is_a_figure = kind == "monster" and not line.level and KIND_LINE.fullmatch(line.text)
        if is_a_remark or _STAT_HEADINGS.fullmatch(line.text) or len(line.text) > 2 * LONGEST_NAME:
            continue
        if is_a_figure and "," in line.text:
            continue
        return place if place == at - 1 or line.level or line.bold == line.text else None
    return None


def read_scores(text: str) -> tuple[dict[str, int], dict[str, int]]:
    """The ability scores in a table of any shape, and its saving throws if it has them."""
    scores: dict[str, int] = {}
    signed: dict[str, list[int]] = {}
    waiting: list[str] = []
    last, is_a_row = "", False
    for ability, modifier, bracket, score in _SCORE_PARTS.findall(text):
        if ability and ability[:3].lower() not in waiting:
            waiting.append(ability[:3].lower())
            is_a_row = len(waiting) > 1
        elif score and waiting and not bracket:
            last = waiting.pop(0)
            scores.setdefault(last, int(score[:4]))
        elif (modifier or score) and last and not is_a_row:
            signed.setdefault(last, []).append(int((modifier or score).replace(" ", "")[:4]))
    return scores, {ability: found[1] for ability, found in signed.items() if len(found) == 2}


def is_scores(text: str) -> bool:
    return not _SCORE_WORDS.sub("", text)


def _read_monster(block: Block, lines: Sequence[Line], level: int) -> None:
    scores, section, section_level, last_key = [], "", 0, ""
    has_bold_names = any(line.bold and _entry_name(line, True) for line in lines)
    previous = lines[0]
    for line in lines:
        text = line.text
        opened = _SECTION.fullmatch(text) if line.level or text[0].isupper() else None
        if line is lines[0] and KIND_LINE.fullmatch(text):
            block.fields["kind"] = text
        elif re.match(r"(?i)variant\b", text):
            section, section_level, last_key = "other", line.level, ""
            block.entries.append(Entry(section, *text.partition(". ")[::2]))
        elif opened:
            section, section_level = list(_SECTIONS)[(opened.lastindex or 1) - 1], line.level
            last_key = ""
        elif line.level and _STAT_HEADINGS.fullmatch(text):
            section = last_key = ""
        elif line.level:
            if not (0 < section_level < line.level and level < line.level):
                break
            block.entries.append(Entry(section, text.rstrip(".:"), ""))
        elif last_key and not block.fields[last_key] and not _monster_label(text)[0]:
            block.fields[last_key] = text
        elif not (block.entries and (section or block.scores)) and is_scores(text):
            scores.append(text)
            last_key = ""
        elif key := _read_fields(block, line, in_a_section=bool(section or block.entries)):
            last_key = key
        elif name := _entry_name(line, has_bold_names, previous, block):
            block.entries.append(
                Entry(section or "traits", name, text[len(name) :].lstrip(" .:!-"))
            )
            last_key = ""
        elif block.entries and block.entries[-1].section == (section or "traits"):
            if line.bold and line.after_gap and not line.is_listed and _is_lore(line):
                break
            block.entries[-1].text = joined(block.entries[-1].text, line)
        elif section:
            block.entries.append(Entry(section, "", text))
        elif last_key and not (line.after_gap or line.bold or line.is_listed or "|" in text):
            block.fields[last_key] += f" {text}"
        elif re.search(r"(?i)attack(?: roll)?:", text):
            block.entries.append(Entry("actions", "", text))
        elif not re.fullmatch(
            r"(?i)[|\s]*(?:(?:attribute|stat|property|field|value)[|\s]*)+", text
        ):
            block.stray.append(text)
        block.size += len(text)
        previous = line
    block.scores, block.saves = read_scores(" ".join(scores))


def _is_lore(line: Line) -> bool:
    """True for a paragraph such as `**Acolytes** are junior members of a clergy`."""
    return not _NO_NAME.fullmatch(line.bold.rstrip(":."))


def _read_fields(block: Block, line: Line, in_a_section: bool) -> str:
    """Keep each labelled figure on the line, and return the key of the last."""
    key, value = _monster_label(line.text)
    if key and block.fields.get(key) == value:
        return key
    if not key or key in block.fields:
        return ""
    if in_a_section and (
        line.bold.rstrip(":").lower() != line.text[: -len(value)].strip(": ").lower()
    ):
        return ""
    for part in _NEXT_ON_THE_LINE.split(line.text):
        found, value = _monster_label(part)
        key = found or key
        block.fields.setdefault(key, value.strip(" |"))
    return key


def _entry_name(
    line: Line, has_bold_names: bool, previous: Line | None = None, block: Block | None = None
) -> str:
    """The name of the trait or action that the line starts, if it starts one."""
    if has_bold_names:
        found = re.match(r"( ?\([^()]*\))?([.:!]| -| —|$)?", line.text[len(line.bold) :])
        assert found
        is_closed = line.bold.endswith((".", ":", "!")) or found[2] is not None
        is_an_attack = re.match(r" ?(?:Melee|Ranged) ", line.text[len(line.bold) :])
        name = (line.bold + (found[1] or "")) if line.bold and (is_closed or is_an_attack) else ""
        name = name.rstrip(".:! ")
        if block is None and (_monster_label(name)[0] or is_scores(name) or name == line.text):
            return ""
    else:
        follows_a_stop = previous is None or previous.text.endswith((".", ")", ":", "!"))
        follows_a_list = previous is not None and re.match(r"[^.]{1,30}: [^.]*$", previous.text)
        is_first = block is not None and (
            not block.entries or (previous is not None and _SECTION.fullmatch(previous.text))
        )
        could_start = line.after_gap or follows_a_stop or follows_a_list or is_first
        plain = _PLAIN_ENTRY.match(line.text) if could_start else None
        name = plain[1] if plain else ""
    return "" if _NO_NAME.fullmatch(name) else name


def joined(text: str, line: Line) -> str:
    """The text with one more line, which is a new paragraph or else the rest of a wrapped one."""
    starts_a_list = re.match(
        r"(?i)(?:cantrips|at will|[0-9]\S* ?(?:level|day|/day))[^.:]*:", line.text
    )
    if (
        not text
        or line.after_gap
        or line.is_listed
        or line.bold
        or starts_a_list
        or "|" in line.text
    ):
        return f"{text}\n{line.text}".lstrip()
    if re.search(r"[a-z]-$", text[-2:]) and line.text[0].islower():
        is_a_compound = re.search(r"(?:foot|[0-9]\w\w|non|half)-$", text[-6:])
        return text + line.text if is_a_compound else text[:-1] + line.text
    return f"{text} {line.text}"


def _read_description(block: Block, lines: Sequence[Line], level: int) -> None:
    """Read a spell or an item: a line that says what it is, any labels, and then paragraphs."""
    last_key = ""
    for line in lines:
        key, _ = _label(_SPELL_LABEL, _SPELL_LABELS, line.text)
        is_a_label = block.kind == "spell" and key and key not in block.fields
        if line is lines[0] and not (is_a_label and key == "level"):
            block.fields["kind"] = line.text
        elif line.level and (line.level <= level or not level):
            break
        elif is_a_label and (not block.text or key == "classes"):
            for part in _NEXT_ON_THE_LINE.split(line.text):
                last_key, value = _label(_SPELL_LABEL, _SPELL_LABELS, part)
                block.fields[last_key] = value.strip(" |")
        elif last_key and not block.text and _is_unfinished(last_key, block.fields[last_key], line):
            block.fields[last_key] = f"{block.fields[last_key]} {line.text}".strip()
        else:
            block.text = joined(block.text, line)
        block.size += len(line.text)


def _is_unfinished(key: str, value: str, line: Line) -> bool:
    if not value or value.count("(") > value.count(")") or value.lower() == "concentration":
        return True
    return key == "time" and not line.after_gap
