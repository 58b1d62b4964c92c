"""What some shown text calls for: checks, foes, treasure, dice, and ways to other parts.

Everything here is made from the words that the player has seen, so an offer gives nothing away.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from soloterm.features.adventures.rules.parts import (
    TURN_TO,
    Outline,
    Part,
    Step,
    plain_title,
    sentences,
)
from soloterm.features.books.document import Paragraph
from soloterm.rules.appearing import likely_singular, singular
from soloterm.rules.name_matching import COMMON_WORDS
from soloterm.rules.text import counted, shorten


@dataclass
class Lead:
    """Something to do that the text names. It is offered until it has been done."""

    kind: Literal[
        "check", "save", "foe", "dice", "damage", "condition", "coins", "item", "pull", "test",
        "change",
    ]  # fmt: skip
    """A `test` is a gamebook's roll against a score, and a `change` adds to a score."""
    what: str
    """The skill or ability, the foe, the dice, the condition, the coin or the item."""
    amount: str = ""
    """The DC, the number of foes, coins or rounds, the change, or the item's worth in gold."""
    detail: str = ""
    """A foe's figures as options of /foe, the kind of damage, what a save is against, or how long
    a condition lasts."""
    who: str = ""
    """`all` for a save that everyone makes, the hero who takes the damage, or a foe's own name."""
    is_pressing: bool = True
    """It is offered before reading on. A friendly creature is not, nor what was passed over."""
    follows_a_save: bool = False
    is_halved: bool = False
    """A successful save halves this damage, and does not prevent it."""


@dataclass
class Way:
    """Another part that the text names. `key` is what /go takes, in the text's own words."""

    key: str
    label: str
    address: str
    is_an_exit: bool = True
    """The text says that the heroes can go there, and does not just mention it."""
    direction: str = ""
    rolls: list[int] = field(default_factory=list)
    """The totals of the passage's roll that lead this way, if a roll decides."""
    passes: bool | None = None
    """Whether this is the way for one who passes the passage's test, if a test decides."""
    is_an_aside: bool = False
    """It opens notes that the text does not name, and that the adventure can end without."""


_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: str(number) for number, word in enumerate(_COUNTS, 1)} | {
    "a": "1", "an": "1", "a pair of": "2", "a dozen": "12", "fifteen": "15", "twenty": "20",
}  # fmt: skip
_DICE = r"\d{0,2}d(?:100|20|12|10|[23468])\b(?: ?[-+−] ?\d{1,3}\b(?!d))?"
_COUNT = rf"(?:{_DICE}|[1-9]\d?|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})"
_ABILITY = r"(?:strength|dexterity|constitution|intelligence|wisdom|charisma)"
_SKILL = (
    r"(?:acrobatics|animal handling|arcana|athletics|deception|history|insight|intimidation"
    r"|investigation|medicine|nature|perception|performance|persuasion|religion"
    r"|sleight of hand|stealth|survival)"
)
_TESTED = rf"(?P<what>{_ABILITY}|{_SKILL}|str|dex|con|int|wis|wil|cha)\b(?: \((?P<skill>[^()]+)\))?"
_HOW = r"(?P<how>saving throw|save|check|test)"
_CHECKS = [
    re.compile(rf"(?i)\bDC ?(?P<dc>\d\d?) {_TESTED}(?: {_HOW})?"),
    re.compile(rf"(?i)\b{_TESTED}(?: {_HOW})?,? \(?(?:vs\.? |against |at )?DC ?(?P<dc>\d\d?)"),
    re.compile(rf"(?i)\b{_TESTED} (?P<how>saving throw|save)\b(?P<dc>)"),
]
_EVERYONE = re.compile(r"(?i)\b(?:each|every|all|any) (?:creature|character|hero|PC)|\beveryone")
_ROLL = re.compile(rf"(?i)(?<![\w+])({_DICE})\)?(?: (?:points of )?(?:(\w+) )?(damage))?")
_CONDITION = re.compile(
    r"(?i)\b(?:or|and) (?:be|becomes?|is|are|falls?) (?:knocked )?(blinded|charmed|deafened"
    r"|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned"
    r"|unconscious)\b(?: for (\d\d?|an?|one) (round|minute|hour)s?\b)?"
)
_ROUNDS = {"round": 1, "minute": 10, "hour": 600}
_TEST = re.compile(r"(?i)\btest your (luck|skill)\b")
_CHANGE = re.compile(
    r"(?i)\b(?:(lose|deduct|subtract)|add|gain|regain|restore) (\d\d?) (?:points? )?"
    r"(?:(?:of|to|from) (?:your )?)?(stamina|endurance|skill|luck)\b"
)
_VERDICT = re.compile(r"(?i)^if you (?:are |were )?(?:(lucky|succe)|unlucky|unsucce|fail)")
_ABOUT_A_ROLL = re.compile(
    r"(?i)\b(?:roll(?:ed)?(?: is)?|thr[oe]w|on an?|(?:total|result|number|it)(?: rolled)? is) "
    r"(?:an? |between |from )?(?P<numbers>odd|even|\d+(?:(?:[-–, ]|\b(?:to|or|and|a)\b)+\d+)*)"
    r"(?: number)?(?: or (?:(?P<up>more|higher|above|over)|(?P<down>less|lower|below|under)))?$"
)
_HIGHEST_ROLL = 100
_AROUND_A_CHOICE = r"(?i)^(?:or|and|but|will you) |,? (?:then|by|you (?:may|must|should|can))$"
_HAS_HIT_POINTS = re.compile(r"(?i)^(?:this|the|each) ([a-z ]{3,30}?) has (\d{1,3}) hit points")
_ROLL_IN_WORDS = re.compile(r"(?i)\b(?:roll|throw) (a|one|two|three|four) (?:die|dice)\b")
_ACTS = re.compile(
    r"(?i)\b(?:attack|lurk|guard|hid(?:e|ing)|wander|fight|sleep|resid|dwell|live|wait|patrol|nest"
    r"|ambush|watch|emerg|charg|hostile|aggressive|prowl|feed|leap|rise|roost|are (?:here|in|usu))"
)
_PEACEFUL = re.compile(
    r"(?i)^(?:if|should)\b|\b(?:not (?:\w+ )?(?:aggressive|hostile)|friendly|harmless|peaceful"
    r"|(?:do|does|will) not attack|(?:doesn|don|won)['’]t attack|only (?:attacks?|fights?) if)"
)
_CALLED = re.compile(
    r"(?!(?:\w+ly|\w+side|\w+ing|Here|There|Above|Below|Beyond|Within|Nearby|Ahead|Overhead|Later"
    r"|Upstairs|Downstairs|Meanwhile|However|Otherwise|Instead|Sometimes|Soon|Next|Now),)"
    r"([A-Z][a-z'’-]{2,20}), an? "
)
"""The start of “Gardren, a bandit captain, waits here”."""
_FIGURE = re.compile(rf"(?i)\b(hp|ac|hd|dmg|damage):? ({_DICE}|\d{{1,3}})")
_GAMEBOOK_FOE = re.compile(
    r"\b([A-Z][A-Za-z' -]{1,30}?):?\s+(?:COMBAT )?SKILL:? (\d+),?\s+(?:STAMINA|ENDURANCE):? (\d+)"
)
_MONEY = r"(\d[\d,]{0,8}) ?(gp|sp|cp|ep|pp|gold|silver|copper|platinum)\b"
_VALUABLE = re.compile(
    rf"(?i)\b({_COUNT}) ((?:(?!(?:and|an?|of|in|is|are|with|holds?)\b)[a-z'’-]+ ){{1,4}}?)"
    rf"\(?(?:worth|valued at) {_MONEY}( each)?"
)
_COINS = re.compile(rf"(?i)(?<!worth )(?<!at )(?<![\w,]){_MONEY}(?! (?!pieces|coins)[a-z]+s\b)")
_IN_GOLD = {"g": 1, "s": 0.1, "c": 0.01, "e": 0.5, "p": 10}
_A_PRICE = re.compile(r"(?i)\b(?:costs?|pay|pays|price|offers?|charges?|sells?|owes?|lose|bribe)\b")
_MAGIC = re.compile(
    r"\+[1-3] (?:(?:long|short|great|hand|battle|war|light|heavy|chain|leather|plate) )?"
    r"(?:[a-z]*(?:sword|axe|bow|hammer)|dagger|mace|spear|staff|shield|armou?r|mail|rapier)\b"
    r"|\b(?i:potion|scroll|wand) of (?:(?:greater|superior|cure|magic|giant|fire) )?[A-Za-z]+"
)
_PULL = re.compile(r"(?i)\bpull (?:(?:a|one) block |once |(twice) )?from the tower")
_LEADS_TO = re.compile(
    r"(?i)\b(?:lead|open|door|stair|passage|path|tunnel|corridor|climb|descend|ladder|exit|track"
    r"|road|gate|follow|connect|go(?:es)?\b|continu|proceed|head|north|south|east|west"
    r"|(?:down|up)\b.* to )"
)
_AREA = re.compile(
    r"(?i)(?:\b(?:area|room|location|hex|section|entry|scene)s? |→ ?|#)([a-z]{0,2}\d{1,4}[a-z]?)\b"
    r"(?:,? (?:and|or) ([a-z]{0,2}\d{1,4}[a-z]?)\b)?|\b(?-i:([A-Z]{1,2}\d{1,3}[a-z]?))\b"
)
_REFERS_TO = re.compile(r"(?:[“\"]|\b(?:see|to) )(?:the )?$")
_DIRECTION = re.compile(r"(?i)\b((?:north|south)-?(?:east|west)?|east|west|up|down|left|right)\b")
_NTH_CARD = re.compile(r"(?i)\b(second|third|fourth|last) (ace|king|queen|jack)\b")
_NTH = {"second": 2, "third": 3, "fourth": 4, "last": 4}


def _saved_against(sentence: str) -> str:
    """The poison or the condition that a save wards off, since some heroes resist these."""
    if re.search(r"(?i)\bpoison(?:ed)?\b", sentence):
        return "poison"
    found = _CONDITION.search(sentence)
    return f"being {found[1].lower()}" if found else ""


def _checks(sentence: str) -> Iterator[Lead]:
    for pattern in _CHECKS:
        for found in (every := list(pattern.finditer(sentence))):
            is_a_save = (found["how"] or "").lower().startswith("sav")
            skill = re.match(f"(?i){_SKILL}", found["skill"] or found["what"])
            what = (skill[0] if skill else found["what"][:3]).lower()
            who = "all" if is_a_save and _EVERYONE.search(sentence) else ""
            against = _saved_against(sentence) if is_a_save else ""
            yield Lead("save" if is_a_save else "check", what, found["dc"], against, who)
        if every:
            return


def _dice(sentence: str, has_a_save: bool) -> Iterator[Lead]:
    for found in _ROLL.finditer(sentence):
        dice = found[1].replace(" ", "").replace("−", "-").lower()
        before = sentence[: found.start()].lower()
        if found[3] and re.search(r"\b(?:tak(?:e|es|ing)|suffers?)\b", before):
            lead = Lead("damage", dice, detail=(found[2] or "").lower(), follows_a_save=has_a_save)
            lead.is_halved, lead.is_pressing = "half" in sentence, False
            yield lead
        elif not re.search(r"(?:hp|hd|dmg|damage|hit points|hit):? ?\d* ?\(?$", before):
            yield Lead("dice", dice, is_pressing=bool(re.search(r"\b(?:roll|throw)", before)))
    for found in _ROLL_IN_WORDS.finditer(sentence):
        yield Lead("dice", f"{_NUMBERS[found[1].lower()]}d6")


def _scores(sentence: str) -> Iterator[Lead]:
    """A gamebook's tests of a score, and what it adds to one or takes away."""
    is_certain = not re.search(r"(?i)\b(?:if|may|each|every)\b", sentence)
    for found in _TEST.finditer(sentence):
        yield Lead("test", found[1].lower(), is_pressing=is_certain)
    for found in _CHANGE.finditer(sentence):
        amount = f"{'-' if found[1] else '+'}{found[2]}"
        yield Lead("change", found[3].lower(), amount, is_pressing=is_certain)


def _conditions(sentence: str) -> Iterator[Lead]:
    for name, count, unit in _CONDITION.findall(sentence):
        lead = Lead("condition", name.lower(), is_pressing=False, follows_a_save=True)
        if count:
            number = int(_NUMBERS.get(count.lower(), count))
            lead.amount = str(number * _ROUNDS[unit.lower()])
            lead.detail = counted(number, unit.lower())
        yield lead


def _treasure(sentence: str) -> Iterator[Lead]:
    is_found = not _A_PRICE.search(sentence)
    for found in _VALUABLE.finditer(sentence):
        count = _NUMBERS.get(found[1].lower(), found[1])
        gold = int(found[3].replace(",", "")) * _IN_GOLD[found[4][0].lower()]
        gold *= int(count) if found[5] and count.isdecimal() else 1
        name = found[2].strip() if count == "1" else f"{count} {found[2].strip()}"
        yield Lead("item", name, str(round(gold)), is_pressing=is_found)
    for found in _COINS.finditer(_VALUABLE.sub("", sentence)):
        coin = f"{found[2][0].lower()}p"
        yield Lead("coins", coin, found[1].replace(",", ""), is_pressing=is_found)
    for found in _MAGIC.finditer(sentence):
        yield Lead("item", found[0], is_pressing=is_found)


def in_gold(coins: Sequence[Lead]) -> int:
    """What some coins come to in whole gold pieces, at ten silver to one."""
    return int(round(sum(int(each.amount) * _IN_GOLD[each.what[0]] for each in coins), 2))


def _count_before(words: str) -> str:
    """The number before a foe's name, with at most three other words between them."""
    other = r"(?:(?!(?:of|the|and|as|to|in|with)\b)[\w'’-]+,? ){0,3}?"
    counts = (re.match(rf"(?i)({_COUNT}) {other}$", words[at:]) for at in _word_starts(words))
    found = next(filter(None, counts), None)
    return _NUMBERS.get(found[1].lower(), found[1].replace(" ", "")) if found else ""


def _word_starts(words: str) -> list[int]:
    return [found.start() for found in re.finditer(r"\b\w", words)][:-8:-1]


def _foes(sentence: str, paragraph: Paragraph, known: Sequence[str]) -> Iterator[Lead]:
    """A book marks its foes in bold. Without that, it takes a known name, a number and a deed."""
    for found in _GAMEBOOK_FOE.finditer(sentence):
        yield Lead("foe", found[1].strip().title(), "1", f"skill:{found[2]} hp:{found[3]}")
    if paragraph.kind == "boxed":
        return
    bold = [each for each in paragraph.bold if not re.search(r"[.:]$", each)]
    phrases = [each for each in bold if f"{each}:" not in sentence]
    if not bold:
        lower = sentence.lower()
        likely = sorted((name for name in known if name[:-2].lower() in lower), key=len)[::-1]
        names = "|".join(rf"{re.escape(name[:-1])}\w{{1,3}}" for name in likely)
        phrases = re.findall(rf"(?i)\b(?:{names})\b", sentence) if names else []
        phrases += re.findall(r"\b([A-Za-z]{3,})(?= ?[(:] ?(?i:hp|ac|hd):? \d)", sentence)
    for phrase in dict.fromkeys(phrases):
        if not (place := re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", sentence)):
            continue
        inside = re.fullmatch(rf"(?i)({_COUNT}) (.+)", phrase)
        words = inside[2] if inside else phrase
        count = _count_before(f"{inside[1]} " if inside else sentence[: place.start()])
        after = re.match(r" ?(?:\([^()]*\)|:.*)", sentence[place.end() :])
        figures = {key.lower(): n for key, n in _FIGURE.findall(after[0] if after else "")}
        name, acts = singular(words, known), bool(count and _ACTS.search(paragraph.text))
        is_a_stranger = _may_be_a_foe(words, bold) and (count != "1" or _ACTS.search(sentence))
        if figures or (name and phrase in bold) or (acts and (name or is_a_stranger)):
            name = name or (words if count == "1" else likely_singular(words))
            name = name if name in known else name.title().replace(" Of ", " of ")
            keys = " ".join(f"{k}:{n.replace(' ', '')}" for k, n in figures.items())
            is_hostile = not _PEACEFUL.search(sentence)
            called = _CALLED.fullmatch(sentence[: place.start()]) if count == "1" else None
            is_a_name = called and called[1].lower() not in COMMON_WORDS
            who = called[1] if called and is_a_name and sentence[place.end() :][:1] == "," else ""
            yield Lead("foe", name, count or "1", keys.replace("dmg", "damage"), who, is_hostile)


def _may_be_a_foe(words: str, bold: Sequence[str]) -> bool:
    """Some books also print in bold the things in a room."""
    things = r"(?:door|chest|statue|altar|pillar|table|lever|trap|pit|stair|key|book|pool)s?\b"
    return words in bold and len(words.split()) < 5 and not re.search(rf"(?i)\b{things}|\d", words)


def _note_hit_points(sentence: str, found: list[Lead], known: Sequence[str]) -> None:
    """“This stirge has 10 hit points” changes a foe that has been named, or else adds one."""
    if not (said := _HAS_HIT_POINTS.match(sentence)) or not (name := singular(said[1], known)):
        return
    foe = next((each for each in found if (each.kind, each.what) == ("foe", name)), None)
    if foe is None:
        found.append(Lead("foe", name, "1", f"hp:{said[2]}"))
    elif not foe.detail and (foe.amount == "1" or sentence.lower().startswith("each")):
        foe.detail = f"hp:{said[2]}"


def leads_in(step: Step, known_foes: Sequence[str]) -> list[Lead]:
    """What a step calls for, in the order of its text. Treasure comes after any fight for it."""
    found: list[Lead] = []
    for paragraph in step:
        for sentence in sentences(paragraph.text):
            checks = list(_checks(sentence))
            foes = list(_foes(sentence, paragraph, known_foes))
            has_a_save = any(each.kind == "save" for each in checks)
            dice = _dice(sentence, has_a_save)
            of_foes = " ".join(f"{foe.amount} {foe.detail}" for foe in foes)
            found += [*checks, *foes, *(each for each in dice if each.what not in of_foes)]
            found += _conditions(sentence) if has_a_save else ()
            found += _scores(sentence)
            _note_hit_points(sentence, found, known_foes)
            found += _treasure(sentence) if paragraph.kind != "boxed" else ()
            for pull in _PULL.finditer(sentence):
                found += [Lead("pull", "tower") for _ in range(2 if pull[1] else 1)]
    return sorted(found, key=lambda lead: lead.kind in ("coins", "item"))


def _choice(sentence: str, found: re.Match[str], after: int) -> str:
    """The words of a gamebook's choice, such as `If you open the door`."""
    words = sentence[after : found.start()].strip(" ,;:(—–-.)·")
    words = re.sub(_AROUND_A_CHOICE, "", words)
    if len(words) < 4 and not TURN_TO.search(sentence, found.end()):
        words = sentence[found.end() :].strip(" ,;:().")
    return words if len(words) > 3 else ""


def _rolls(choice: str) -> list[int]:
    """The totals that a choice such as `If you roll 1-3` is for."""
    if not (found := _ABOUT_A_ROLL.search(choice)):
        return []
    every, words = range(_HIGHEST_ROLL + 1), found["numbers"].lower()
    if words in ("odd", "even"):
        return list(every[words == "odd" :: 2])
    numbers = [int(each[:4]) for each in re.findall(r"\d+", words)]
    if found["up"] or found["down"]:
        return list(every[numbers[0] :] if found["up"] else every[: numbers[-1] + 1])
    is_a_range = len(numbers) == 2 and re.search(r"[-–]|\b(?:to|and)\b", words)
    return list(every[numbers[0] : numbers[1] + 1]) if is_a_range else numbers


def _turnings(text: str, outline: Outline, here: Part) -> Iterator[Way]:
    earlier = ""
    for sentence in sentences(text):
        after = 0
        for found in TURN_TO.finditer(sentence):
            words = _choice(sentence, found, after) or (earlier if earlier[-1:] == "?" else "")
            after, number = found.end(), found[1].lstrip("0") or "0"
            part = outline.numbered(number, here)
            label = f"{number}: {shorten(words, 60)}" if words else f"turn to {number}"
            way = Way(number, label, part.address if part else "", rolls=_rolls(words))
            way.passes = bool(verdict[1]) if (verdict := _VERDICT.match(words)) else None
            yield way
        earlier = sentence


def _named_in(sentence: str, outline: Outline, here: Part) -> Iterator[tuple[int, str, Part]]:
    """Each part that a sentence names, with where it does so and in which words."""
    for found in _AREA.finditer(sentence) if outline.kind == "module" else ():
        for number in filter(None, found.groups()):
            if part := outline.numbered(number.lower(), here):
                yield found.start(), number, part
    lower = sentence.lower().replace("’", "'")
    for part in outline.parts:
        name = plain_title(part.name)
        if len(name) < 4 or name not in lower or (outline.kind != "module" and part.number):
            continue
        for found in re.finditer(rf"(?i)(?<!\w){re.escape(name)}(?![\w'-])", lower):
            words, before = sentence[found.start() : found.end()], lower[: found.start()]
            if part.role == "play":
                is_meant = " " in name or bool(re.search(r"\b(?:the|to) $", before))
            else:
                is_meant = words[0].isupper() and bool(_REFERS_TO.search(before))
            if is_meant:
                yield found.start(), words, part
                break


def ways_in(step: Step, outline: Outline, here: Part, drawn: Sequence[str]) -> list[Way]:
    """The other parts that a step names. `drawn` holds the faces of the cards drawn so far."""
    text = "\n".join(paragraph.text for paragraph in step)
    ways = list(_turnings(text, outline, here)) if outline.kind != "module" else []
    for sentence in sentences(text):
        nth = _NTH_CARD.search(sentence) if outline.kind == "cards" else None
        if nth and sum(face[0] == nth[2][0].upper() for face in drawn) < _NTH[nth[1].lower()]:
            continue
        after = 0
        for at, words, part in sorted(_named_in(sentence, outline, here), key=lambda n: n[0]):
            if part is here:
                continue
            is_a_number = words.lower() == part.number
            article = sentence[:at].lower().endswith("the ")
            label = f"go to {'area ' if is_a_number else 'the ' * article}{words}"
            if part.role == "notes" and outline.kind == "module":
                ways.append(Way(words, f"read “{words}”", part.address, is_an_exit=False))
                continue
            directions = _DIRECTION.findall(sentence[after:at]) or [""]
            way, after = directions[-1].lower().replace("-", ""), at
            ways.append(Way(words, label, part.address, bool(_LEADS_TO.search(sentence)), way))
    return ways


def tower_size(preface: str) -> int:
    """How many dice stand in for a tower of blocks. A hundred last about as long as a real one."""
    found = re.search(
        r"(?i)\b(?:tower|pool) of (\d{1,3}|[a-z]+) (?:six-sided )?(?:dice|d6)", preface
    )
    size = _NUMBERS.get(found[1].lower(), found[1]) if found else ""
    return min(int(size), 100) if size.isdecimal() and int(size) else 100


def track_dice(preface: str) -> str:
    """The dice that a book's rules move by, such as `d10-d6`, or nothing."""
    die = r"\b1?(d\d{1,2})\b"
    if found := re.search(rf"(?i)subtract\b[^.]*?{die}[^.]*?\bfrom\b[^.]*?{die}", preface):
        return f"{found[2]}-{found[1]}".lower()
    if found := re.search(
        rf"(?i){die}(?: ?[-−–] ?|[^.]*?\b(?:minus|subtract)\b[^.]*?){die}", preface
    ):
        return f"{found[1]}-{found[2]}".lower()
    for sentence in sentences(preface):
        if re.search(r"(?i)\b(?:move|advance|forward)", sentence):
            for lead in _dice(sentence, has_a_save=False):
                return lead.what
    return ""
