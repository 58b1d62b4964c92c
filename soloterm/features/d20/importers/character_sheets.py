"""Reads a 5e character sheet that someone has written as text or Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from soloterm.features.d20.heroes.classes import short_name
from soloterm.features.d20.importers.blocks import (
    ABILITIES,
    ABILITY,
    is_scores,
    read_scores,
    tidy_name,
)
from soloterm.features.d20.importers.lines import Line, plain_words

_CLASS = re.compile(
    r"(?i)\b(barbarian|bard|cleric|druid|fighter|monk|paladin|ranger|rogue|sorcerer|warlock"
    r"|wizard|artificer)\b"
)
_LABELS = {
    "name": r"(?:character )?name|character",
    "class": r"class(?:es)?(?: ?(?:&|and|/|,) ?level)?",
    "subclass": r"subclass|archetype|(?:divine )?domain|(?:sacred )?oath|patron|arcane tradition",
    "level": r"(?:character )?level|lvl",
    "race": r"race|species|ancestry|lineage|race ?/ ?species",
    "xp": r"xp|exp|experience(?: points)?",
    "max hp": r"max(?:imum)? (?:hp|hit points)|(?:hp|hit points?) max(?:imum)?|maxhp",
    "current hp": r"current (?:hp|hit points)|hp current",
    "hp": r"hp|hit points",
    "ac": r"ac|ar?mou?r class",
    "saves": r"saving throws?(?: proficiencies)?|saves",
    "expertise": r"expertise",
    "skills": r"(?:\w+ )?skills|skill proficiencies",
    "fighting": r"fighting style(?: - .*)?",
    "feats": r"(?:\w+ )?feats?",
    "dc": r"(?:spell )?save dc|spell dc",
    "slots": r"(?:spell )?slots",
    "spells": r"(?:\w+ )?(?:spells?|cantrips?)(?: known| prepared| list)?|spell ?book(?: \w+)?"
    r"|spellcasting"
    r"|[1-9](?:st|nd|rd|th)(?:[- ]level)?(?: spells)?|level [1-9](?: spells)?|prepared",
    "gear": r"(?:\w+ )?(?:inventory|equipment|gear|items)|weapons?|armou?r|attacks?(?: .{1,20})?"
    r"|backpack|possessions",
    "coins": r"(?:gold|silver|copper|platinum|electrum)(?: pieces)?|money|"
    r"coins?|currency|wealth|treasure|[gscep]p",
    "derived": r"proficiency(?: bonus)?|prof|initiative|modifier|hit dic?e|passive \w+|type|tags"
    r"|spell attack(?: bonus| modifier)?|spellcasting ability|ac \w+"
    r"|(?:total )?weight|carrying capacity|(?:ability )?scores|stats|abilities",
}
_LABEL = re.compile("|".join(f"({pattern})" for pattern in _LABELS.values()), re.IGNORECASE)
_LISTS = ("saves", "expertise", "skills", "feats", "spells", "gear", "slots", "coins")
_UNMARKED = re.compile(r"(?i)\[ \]|[○☐◯❌✗]|\| ?(?:f|no|false|-) ?(?:\||$)")
_MARKED = re.compile(r"(?i)\[x\]|[●☑✓✔✅⭕◉]|\| ?(?:t|x|y|yes|true) ?(?:\||$)|proficient")
_COINS = re.compile(
    r"(?i)([0-9][0-9,]{0,8}) ?(pp|gp|ep|sp|cp|platinum|gold|silver|copper)\b(?: pieces)?"
)
_PAIR = re.compile(r"([^:.]{1,40}): ?(.*)")
_BETWEEN_PAIRS = re.compile(
    r" ?[|·•] ?(?=[^:|·•]{1,25}:)|(?:[,;]|(?<=[0-9)])) (?=[A-Z][\w ]{1,18}:)"
)
_ONLY_TRAINING = re.compile(
    r"(?i)(?:light|medium|heavy|all)(?: armou?r)?|(?:simple|martial)(?: weapons)?|shields"
    r"|none|unarmed(?: strike)?|"
)
_STYLE = re.compile(
    r"(?i)fighting style\W+(archery|defen[sc]e|dueling|great weapon|protection|two-weapon)"
)
_SKILL = (
    "acrobatics|animal handling|arcana|athletics|deception|history|insight|intimidation"
    "|investigation|medicine|nature|perception|performance|persuasion|religion|sleight of hand"
    "|stealth|survival"
)
_QUANTITY = re.compile(r"(?i)qty\.?|quantity|count|amount|#")
_MOST_WORDS_IN_A_NAME = 5
_LONGEST_THING = 50


@dataclass
class Character:
    """What a sheet says. A skill or a save has its written bonus, or None if it is only named."""

    name: str = ""
    classes: list[str] = field(default_factory=list)
    words: dict[str, str] = field(default_factory=dict)
    """Its subclass, race and fighting style."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Its level, XP, HP, AC and spell save DC."""
    scores: dict[str, int] = field(default_factory=dict)
    saves: dict[str, int | None] = field(default_factory=dict)
    skills: dict[str, int | None] = field(default_factory=dict)
    expertise: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    spells: list[str] = field(default_factory=list)
    gear: dict[str, int] = field(default_factory=dict)
    coins: dict[str, int] = field(default_factory=dict)
    slots: str = ""
    unread: list[str] = field(default_factory=list)
    """The labels and headings whose contents were not read."""


def character_in(lines: Sequence[Line], properties: dict[str, Any], title: str) -> Character | None:
    """The character, if the text gives a class and most of the six ability scores."""
    hero, scores = Character(), list[str]()
    for key, value in properties.items():
        label = re.sub(r"[-_]", " ", str(key))
        said = ", ".join(_flat(value))
        if label in ("stats", "abilities", "scores") and isinstance(value, list):
            scores.append(f"{' '.join(ABILITIES)} {said}")
        elif is_scores(f"{label} {said}"):
            scores.append(f"{label} {said}")
        else:
            _take(hero, label, said)
    section, section_level, heading = "", 0, ""
    for line in _with_headers_applied(lines):
        key = _key(line.text)
        if line.level or (key in _LISTS and _is_a_heading(line)):
            if key or not (section and line.level > section_level > 0):
                section, section_level = key if key in _LISTS else "", line.level
            heading = "" if key else re.sub(r"^\W+", "", line.text)
            if (pair := _PAIR.match(line.text)) and _key(pair[1]):
                heading = ""
                _take(hero, pair[1], pair[2])
            elif not key and not hero.name and line.number == lines[0].number:
                hero.name, heading = _named(hero, line.text), ""
            elif not key and section in ("spells", "feats") and line.level > section_level:
                _take(hero, section, line.text)
        elif section not in ("saves", "skills") and (found := _scores_on(line.text)):
            scores.append(found)
        elif pairs := _pairs(line, section):
            for label, value in pairs:
                _take(hero, label, value)
        elif section:
            _take(hero, section, line.text)
        elif line.number == lines[0].number and len(line.text) < 80:
            hero.name = hero.name or _named(hero, line.text)
        elif not hero.classes and len(line.text) < 80 and _is_a_class_and_level(line.text):
            _take(hero, "class", line.text)
        elif heading:
            hero.unread.append(heading)
        if style := _STYLE.search(line.text):
            hero.words["fighting"] = style[1].lower().replace("defence", "defense")
    hero.scores, saves = read_scores(" ".join(scores))
    hero.saves = {**saves, **hero.saves}
    hero.name = hero.name or title
    hero.unread = list(dict.fromkeys(hero.unread))
    return hero if hero.classes and len(hero.scores) > len(ABILITIES) // 2 else None


def _is_a_heading(line: Line) -> bool:
    """True for a line such as `Spells:`, and not for a spellbook in a list of gear."""
    is_short = len(line.text.split()) < _MOST_WORDS_IN_A_NAME and ":" not in line.text[:-1]
    return is_short and "|" not in line.text and (not line.is_listed or line.text.endswith(":"))


def _flat(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (f"{key} {' '.join(_flat(each))}" for key, each in value.items())
    elif isinstance(value, list):
        yield from (words for each in value for words in _flat(each))
    elif value is not None:
        yield plain_words(str(value))


def _is_a_class_and_level(text: str) -> bool:
    return bool(_CLASS.search(text) and re.search(r"[0-9]", text))


def _named(hero: Character, title: str) -> str:
    """The name in a title such as `Zanna, level 3 wizard` or `Character sheet: Zanna`."""
    title = re.sub(r"(?i)\W*\b(?:d&d |5e )*character sheet\b\W*", " ", title).strip()
    name, *rest = re.split(r" [-—|] |[,(]", title, maxsplit=1)
    if rest and _is_a_class_and_level(rest[0]):
        _take(hero, "class", rest[0])
    return tidy_name(re.sub(r"^\W+", "", name))


def _key(label: str) -> str:
    found = _LABEL.fullmatch(re.sub(r"\(.*\)|^\W+|\W+$", "", label).strip())
    if not found and (parts := re.split(r" (?:&|and) ", label))[1:]:
        return _key(parts[0])
    return list(_LABELS)[(found.lastindex or 1) - 1] if found else ""


def _with_headers_applied(lines: Sequence[Line]) -> Iterator[Line]:
    """Turn a table of labels over one row of values into a line for each label."""
    skipped = counts_in = -1
    for at, line in enumerate(lines):
        if at == skipped:
            continue
        below = lines[at + 1].cells if at + 1 < len(lines) else []
        keys = [_key(cell) for cell in line.cells] if "|" in line.text else []
        is_a_header = {"class", "ac", "hp", "race"} & set(keys[1:]) or keys[:1] in (["ac"], ["hp"])
        is_a_header = is_a_header or keys.count("coins") > 1
        if is_a_header and len(below) == len(keys) and not re.search(r"[0-9]", line.text):
            skipped = at + 1
            for label, value in zip(line.cells, below, strict=True):
                yield Line(line.number, f"{label}: {value}")
        elif keys and _is_a_header(lines, at):
            counts = (n for n, cell in enumerate(line.cells) if _QUANTITY.fullmatch(cell))
            counts_in = next(counts, -1)
        elif keys and 0 <= counts_in < len(keys) and line.cells[counts_in].isdecimal():
            yield replace(
                line, text=f"{line.cells[0 if counts_in else 1]} x{line.cells[counts_in]}"
            )
        else:
            yield replace(line, text=re.sub(r"^[0-9]{1,2}[.)] ", "", line.text))


def _is_a_header(lines: Sequence[Line], at: int) -> bool:
    """True for the row above a table's rule, which is the line that `lines_of` left out."""
    text = lines[at].text
    is_first = at == 0 or "|" not in lines[at - 1].text or lines[at].after_gap
    is_over_a_rule = at + 1 < len(lines) and lines[at + 1].number == lines[at].number + 2
    return is_first and is_over_a_rule and not re.search(r"[0-9]|:", text) and not is_scores(text)


def _scores_on(text: str) -> str:
    """The part of a line that gives ability scores."""
    if is_scores(text) and not re.match(r"(?i)\W*saves?\b", text):
        return text
    row = re.match(rf"(?i)\|? ?({ABILITY})(?: \(\w+\))?[ :|]+([0-9]{{1,2}}\b[-+0-9 |()]*)", text)
    return f"{row[1]} {row[2]}" if row else ""


def _pairs(line: Line, section: str) -> list[tuple[str, str]]:
    """The labels and values on a line. In a list, only a known label counts as one."""
    text, cells = line.text, line.cells
    if text.startswith("|") and ":" not in "".join(cells[1::2]):
        pairs = list(zip(cells[::2], cells[1::2], strict=False))
        pairs[1:] = [pair for pair in pairs[1:] if _key(pair[0]) or pair[0].endswith(":")]
    else:
        parts = _BETWEEN_PAIRS.split(text)
        pairs = [(found[1], found[2]) for part in parts if (found := _PAIR.match(part.strip("| ")))]
        if not pairs and line.bold and _key(line.bold):
            pairs = [(line.bold, text[len(line.bold) :])]
        elif not pairs and not section:
            pairs = re.findall(r"(?i)\b(ac|armou?r class|hp|hit points|xp) ([0-9][0-9/]*)", text)
            pairs = pairs if len(text) < 80 else []
    is_known = all(_key(label) for label, _ in pairs[:1])
    return pairs if is_known or not section else []


def _take(hero: Character, label: str, value: str) -> None:
    key, value = label if label in _LABELS else _key(label), value.strip(" :|")
    numbers = [int(n.replace(",", "")) for n in re.findall(r"[0-9][0-9,]{0,8}", value)]
    if not value or key == "derived":
        return
    if key == "name":
        hero.name = tidy_name(value)
    elif key == "class":
        _take_class(hero, value, numbers)
    elif key == "fighting":
        if style := _STYLE.search(f"fighting style {value}"):
            hero.words[key] = style[1].lower().replace("defence", "defense")
        elif not _STYLE.search(label):
            hero.unread.append(f"the fighting style “{value[:30]}”")
    elif key in ("subclass", "race"):
        hero.words[key] = value
    elif key == "hp" and re.match(r"[0-9]+ ?(?:/|of) ?[0-9]", value):
        hero.numbers |= {"current hp": numbers[0], "max hp": numbers[1]}
    elif key in ("level", "xp", "hp", "max hp", "current hp", "ac", "dc") and numbers:
        hero.numbers[key] = numbers[0]
    elif key in ("saves", "skills", "expertise"):
        _take_bonuses(hero, key, value)
    elif key == "slots":
        hero.slots = f"{hero.slots} {value}".strip()
    elif key == "coins" and len(numbers) == 1 and not _COINS.search(value):
        hero.coins[_coin(label)] = numbers[0]
    elif key in ("gear", "coins"):
        _take_gear(hero, value)
    elif key in ("spells", "feats"):
        names = (
            re.sub(r"\s*\(.*|^\[.\] |^.* plus ", "", each).strip(" .") for each in _listed(value)
        )
        for name in (name for name in names if re.match(r"[^\W\d]", name)):
            is_a_name = len(name.split()) <= _MOST_WORDS_IN_A_NAME and not value.endswith(".")
            if is_a_name or (name != value.rstrip(".") and len(name) < 25 and name.istitle()):
                getattr(hero, key).append(name)
            else:
                hero.unread.append(f"“{name[:30]}…”")
    else:
        hero.unread.append(label.strip(" |").lower())


def _coin(label: str) -> str:
    found = re.match(r"(?i)\W*(?:([scep])p\b|(silver|copper|electrum|platinum))", label)
    return f"{(found[1] or found[2])[0].lower()}p" if found else "gp"


def _take_class(hero: Character, value: str, numbers: list[int]) -> None:
    outside = re.sub(r"\(.*?\)", "", value)
    hero.classes = list(dict.fromkeys(name.lower() for name in _CLASS.findall(outside)))
    if numbers:
        hero.numbers["level"] = numbers[0]
    if subclass := re.search(r"\(([^()0-9]+)\)", value):
        hero.words.setdefault("subclass", subclass[1])
    before = re.sub(r"(?i)level|[0-9]+(?:st|nd|rd|th)?|[-,]+ |^-", "", _CLASS.split(outside)[0])
    if hero.classes and (race := before.strip(" -")):
        hero.words.setdefault("race", race)


def _listed(value: str) -> list[str]:
    """The things in a list, or the one in a table's row, without the remark after each."""
    if "|" in value:
        return [cell.strip() for cell in value.split("|") if re.search(r"[^\W\d]{3}", cell)][:1]
    value = re.split(r" [-—] |: ", value)[0]
    return [each.strip() for each in re.split(r"(?:[;·•]|,(?![0-9]))(?![^()]*\))", value)]


def _take_bonuses(hero: Character, key: str, value: str) -> None:
    names = ABILITY if key == "saves" else _SKILL
    found = list(re.finditer(rf"(?i)\b(?:{names})\b", value))
    if not found:
        hero.unread.append(f"“{value[:40]}”")
    for at, each in enumerate(found):
        after = value[each.end() : found[at + 1].start() if at + 1 < len(found) else None]
        around = value if len(found) == 1 else after
        bonuses = re.findall(r"[-+][0-9]{1,2}\b", around)
        name = short_name(each[0])
        if key == "expertise" or (key == "skills" and "expert" in around.lower()):
            hero.expertise.append(name)
        if bonuses:
            getattr(hero, "saves" if key == "saves" else "skills")[name] = int(bonuses[-1])
        elif not _UNMARKED.search(around) and ("|" not in value or _MARKED.search(around)):
            getattr(hero, "saves" if key == "saves" else "skills").setdefault(name, None)


def _take_gear(hero: Character, value: str) -> None:
    for thing in _listed(value):
        if not _COINS.sub("", thing).strip(" .&and"):
            for amount, coin in _COINS.findall(thing):
                hero.coins[f"{coin[0].lower()}p"] = int(amount.replace(",", ""))
            continue
        count = re.search(r"(?i)^([0-9]{1,4}) ?[x×]? (?!f(?:ee)?t)| ?\(?[x×] ?([0-9]{1,4})\)?$"
                          r"| \(([0-9]{1,4})(?: days?)?\)", thing)  # fmt: skip
        name = thing.replace(count[0], "") if count else thing
        name = re.sub(r"\s*\(.*|^\[.\] |^(?:and|an?) ", "", name).strip(" .")
        amount = int(count[count.lastindex or 1]) if count else 1
        if len(name) > _LONGEST_THING:
            hero.unread.append(f"“{name[:40]}…”")
        elif not _ONLY_TRAINING.fullmatch(name):
            singular = name.lower().removesuffix("s")
            known = next((e for e in hero.gear if e.lower().removesuffix("s") == singular), name)
            hero.gear[known] = max(amount, hero.gear.get(known, 0))
