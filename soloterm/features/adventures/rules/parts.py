"""A book as parts to play: which kind of book it is, where it starts, and what each part shows.

A `module` has places, each with some text for the heroes and some for the referee. A `gamebook`
has numbered passages that send the reader to one another. `prompts` are numbered along a track,
and `cards` are prompts that a deck chooses.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal

from soloterm.features.books.document import Book, Paragraph, Section
from soloterm.rules.names import name_key
from soloterm.rules.tables.decks import Deck, decks

Kind = Literal["module", "gamebook", "prompts", "cards"]
Role = Literal["play", "preface", "notes", "ending"]
"""Play passes through a `preface` on its way to the first prompt, but never through `notes`."""
Step = tuple[Paragraph, ...]
"""What is shown at one time."""

TURN_TO = re.compile(
    r"(?i)\b(?:turn|go|proceed|continue|return|skip|jump|move)(?:ing)?"
    r"(?: (?:back|now|on|straight|immediately|instead|at once))? (?:to|at) "
    r"(?:(?:section|paragraph|page|entry|passage|prompt|number|no\.) |[§#] ?)?(\d{1,4})\b"
    r"(?![-–/]\d|d\d)"
)
_NUMBER = re.compile(
    r"(?i)(?:(?:area|room|location|hex|section|entry|prompt|paragraph|scene|encounter) |[§#] ?)?"
    r"([a-z]{0,2}-?\d{1,4}(?:\.\d{1,2})?[a-z]?)(?:[.:)]\s*|\s+(?:[-–—:]\s*)?|$)(.*)"
)
_START = re.compile(
    r"(?:the |strong |adventure )?start(?: here)?|(?:start|beginn)ing the adventure|prologue"
    r"|opening scene|(?:the )?adventure begins|(?:the )?(?:adventure )?hooks?"
)
_ENDING = re.compile(
    r"(?:the )?(?:conclu(?:sion|ding)|epilogue|aftermath|wrapping up|ending\b|end$)"
)
_LEGAL = r"credits?|(?:table of )?contents|licen[cs]e|legal|copyright|acknowledge?ments|index"
_LICENCE = re.compile(r"(?i)\b(?:open|game|gaming|commons) licen[cs]e")
_NOTES = re.compile(
    rf"(?:{_LEGAL}|introduction|rewards?|monsters|(?:new )?magic items|handouts?|maps?|factions)$"
    r"|(?:appendix|customi[sz]ing|expanding|running|scaling|adapting|about th|how to use|using th)"
    r"|.*\b(?:background|summary|synopsis|overview|npcs|dramatis personae|secrets|rumou?rs"
    r"|stat blocks|bestiary|(?:gm|dm|referee|warden|keeper)s?|what(?:'s| is) (?:really )?going on"
    r"|what (?:really )?happened|the truth|timeline|(?:random|wandering) (?:encounter|monster)s)\b"
)
_BACKGROUND = re.compile(
    r"\b(?:introduction|background|summary|synopsis|overview|npcs|dramatis personae|secrets"
    r"|factions|going on|happened|truth|timeline|expanding)\b"
)
_DETAIL = re.compile(
    r"(?:treasures?|developments?|tactics|creatures?|traps?|loot|secret doors?|awarding .*)$"
)
_FIGURES = re.compile(r"(?is)(?:.{0,80}\n)?(?:(?:armou?r class|hit points|ac|h[pd]):? \d|\d+ hp\b)")
_READ_ALOUD = re.compile(r"(?i)(?:read[- ]aloud|boxed text)(?: text)?[:.] *")
_CUE = re.compile(r"(?i)\bread (?:or paraphrase )?(?:the following|this|aloud)\b[^.]*[:.]$")
_ASIDE = re.compile(
    r"\b(?:DC ?\d|[GD]M\b|(?i:referee|armou?r class|hit points|the (?:characters|players|PCs)\b))"
    r"|^(?i:note|tip|warning|secret|sidebar|variant|treasure|trap)s?\b ?[:.!]|^\[!"
)
_SECRET = re.compile(
    r"\bDC ?\d|\d ?[gsc]p\b|(?i:\b(?:secret|hidden|hid(?:e|es|ing)\b|conceal|trap|disguis|lurk"
    r"|ambush|actually|really|in (?:fact|truth|reality)|unknown to|unbeknown|pretend|illus|invisib"
    r"|mimic|poison|curs|traitor|betray|saving throw|search|false|fake|if\b|unless|anyone who))"
)
_CONDITION = re.compile(
    r"(?i)(?:if|should|once|after|when|otherwise)\b(?!.*\b(?:enter|arriv|begin|ready))"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\d])|(?<=[.!?][”\")])\s+(?=[^a-z])|\n")
_VISIT = re.compile(
    r"(?i)(?:\d{0,3}[a-e][.):]|[1-5][.)]|(?:first|second|third|fourth) (?:visit|time)[.:])\s+"
)
_LISTED = re.compile(r"(?i)(\d{1,3}[a-e]?)[.):]\s+(?=\S)")
_ROOM = re.compile(r"([A-Z]?\d{1,2}[a-z]?(?:[.):] [A-Z][^.:\n]{2,30}(?=[.:] ))?)[.):]\s+(?=\S)")
_SIDEBAR_LEVEL = 6
_SHORTEST_ROOM = 70
_RANK = r"ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|[2-9ajqk]|10"
_LISTED_CARD = re.compile(rf"(?i)((?:{_RANK})(?: of \w+| ?[♠♥♦♣])?)(?:[.:)]| [-–—·])\s+(?=\S)")
_SUIT = re.compile(r"(?i)\b(?:hearts|diamonds|clubs|spades)\b|[♠♥♦♣]")
_FEWEST_PROMPTS = 5
_FIRST_SENTENCES, _FIRST_CHARACTERS = 2, 200


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(text) if each.strip()]


def plain_title(title: str) -> str:
    """A title as it is compared: in lower case, with no article and no closing punctuation."""
    return name_key(title).replace("’", "'").strip(" .:!").removeprefix("the ")


@dataclass
class Part:
    """One place, passage or prompt. `steps[0]` shows on entering, and may be empty."""

    title: str
    role: Role
    steps: list[Step]
    """The rest are the referee's paragraphs. A prompt has a step for each visit instead."""
    number: str = ""
    """The key that the book prints, such as `12` or `b3`, or the face of a card."""
    name: str = ""
    """The title without its number."""
    chapter: int = -1
    address: str = ""
    """What a campaign knows it by. It tells nothing, and lasts through a new import."""


@dataclass
class Outline:
    kind: Kind
    parts: list[Part]
    deck: Deck | None = None
    stat_blocks: dict[str, list[Section]] = field(default_factory=dict)
    """The sections that hold each foe's figures, by the foe's name."""
    by_address: dict[str, Part] = field(default_factory=dict)

    def __post_init__(self) -> None:
        so_far = Counter[str]()
        for part in self.parts:
            so_far[key := name_key(part.title)] += 1
            part.address = sha256(f"{so_far[key]} {key}".encode()).hexdigest()[:10]
            self.by_address[part.address] = part

    def with_role(self, *roles: Role) -> list[Part]:
        return [part for part in self.parts if part.role in roles]

    @property
    def start(self) -> Part:
        return (self.with_role("preface") or self.with_role("play") or self.parts)[0]

    @property
    def preface(self) -> str:
        """The words in which a gamebook or a book of prompts gives its rules."""
        return " ".join(p.text for part in self.with_role("preface") for p in part.steps[0])

    @property
    def background(self) -> list[Part]:
        """The referee's notes that tell the story behind a module."""
        return [p for p in self.with_role("notes") if _BACKGROUND.search(plain_title(p.title))]

    def numbered(self, number: str, near: Part | None) -> Part | None:
        """The part with this key. Where chapters repeat their keys, the one in `near`'s chapter."""
        found = [part for part in self.parts if part.number == number]
        if near and len(found) > 1:
            found.sort(key=lambda part: (part.chapter < near.chapter, part.chapter))
        return found[0] if found else None


def _number_and_name(title: str) -> tuple[str, str]:
    found = _NUMBER.fullmatch(title.strip())
    if found is None or re.match(r"(?i)d\d+ \w", title):  # `d6 Rumours` is a table
        return "", title
    return found[1].lower().lstrip("0") or "0", found[2]


def has_keyed_headings(sections: Sequence[Section]) -> bool:
    """Whether several headings have numbers, such as `3. Bakery`."""
    return sum(bool(_number_and_name(each.title)[0]) for each in sections) >= 3


def _is_read_aloud(paragraph: Paragraph) -> bool:
    """A box may also hold advice or a stat block, which is not for the heroes."""
    if _READ_ALOUD.match(paragraph.text):
        return True
    has_a_label = bool(paragraph.bold) and re.match(
        rf"{re.escape(paragraph.bold[0].rstrip('.:'))}(?:[.:]|$)", paragraph.text
    )
    return paragraph.kind == "boxed" and not has_a_label and not _ASIDE.search(paragraph.text)


def _is_a_place(section: Section) -> bool:
    if _number_and_name(section.title)[0]:
        return True
    return not _is_notes(section.title) and any(map(_is_read_aloud, section.paragraphs))


def _is_notes(title: str) -> bool:
    return bool(_NOTES.match(plain_title(title)))


def _is_a_stat_block(section: Section) -> bool:
    has_figures = any(_FIGURES.match(each.text) for each in section.paragraphs[:3])
    return has_figures and not _is_a_place(section)


def _is_a_start(title: str) -> bool:
    return bool(_START.fullmatch(plain_title(title)))


def _is_an_ending(title: str) -> bool:
    return bool(_ENDING.match(plain_title(title)))


def _on_entering(paragraphs: list[Paragraph]) -> tuple[Step, list[Paragraph]]:
    """What the heroes notice at once, and the paragraphs that are left for the referee."""
    paragraphs = [
        replace(each, kind="boxed") if at and _CUE.search(paragraphs[at - 1].text) else each
        for at, each in enumerate(paragraphs)
    ]
    first = next((at for at, each in enumerate(paragraphs[:4]) if _is_read_aloud(each)), None)
    lead_in = sentences(paragraphs[first - 1].text)[-1:] if first else []
    if first is not None and not any(map(_CONDITION.match, lead_in)):
        end = first
        while end < len(paragraphs) and _is_read_aloud(paragraphs[end]):
            end += 1
        aloud = (Paragraph(_READ_ALOUD.sub("", p.text), "boxed") for p in paragraphs[first:end])
        before = [each for each in paragraphs[:first] if not each.text.endswith(":")]
        cues = [sentences(each.text)[:-1] for each in paragraphs[:first] if each not in before]
        before += [Paragraph(" ".join(told)) for told in cues if told]
        return tuple(aloud), [*before, *paragraphs[end:]]
    if not paragraphs or paragraphs[0].kind != "prose":
        return (), paragraphs
    opening, shown = paragraphs[0], ""
    for sentence in sentences(opening.text)[:_FIRST_SENTENCES]:
        if _SECRET.search(sentence) or len(shown) > _FIRST_CHARACTERS:
            break
        shown = opening.text[: opening.text.index(sentence, len(shown)) + len(sentence)]
    rest = replace(opening, text=opening.text[len(shown) :].strip())
    noticed = (replace(opening, text=shown),) if shown else ()
    return noticed, [*([rest] if rest.text else []), *paragraphs[1:]]


def _one_at_a_time(paragraphs: Sequence[Paragraph]) -> list[Step]:
    """A paragraph that only leads into the next is shown with it."""
    steps: list[Step] = []
    for paragraph in paragraphs:
        if steps and steps[-1][-1].text.endswith((":", ",")) and paragraph.kind != "item":
            steps[-1] += (paragraph,)
        else:
            steps.append((paragraph,))
    return steps


def _holders(sections: Sequence[Section]) -> list[list[int]]:
    """For each section, those that hold it, with the outermost first."""
    found, held_by = [], list[int]()
    for index, section in enumerate(sections):
        held_by = [each for each in held_by if sections[each].level < section.level]
        found.append(held_by)
        held_by = [*held_by, index]
    return found


def _split(
    section: Section, heading_of: Callable[[str], re.Match[str] | None], fewest: int
) -> list[Section]:
    """A section whose paragraphs or rows start with headings of their own, as one for each."""
    found = [replace(section, paragraphs=[])]
    for whole in section.paragraphs:
        rows = [Paragraph(f"{row[0]}. {' '.join(row[1:])}") for row in whole.rows[1:]]
        for paragraph in rows if any(heading_of(row.text) for row in rows) else [whole]:
            if heading := heading_of(paragraph.text):
                found.append(Section(heading[1], section.level + 1))
                kind = "prose" if paragraph.kind == "item" else paragraph.kind
                paragraph = replace(paragraph, text=paragraph.text[heading.end() :], kind=kind)
            found[-1].paragraphs += [paragraph] if paragraph.text else []
    return found if len(found) > fewest else [section]


def _with_rooms_apart(section: Section) -> list[Section]:
    """A short dungeon often keys its rooms in a list, with no heading for each."""
    keyed = [each.text for each in section.paragraphs if _ROOM.match(each.text)]
    is_a_table = re.search(r"(?i)\b\d?d\d|\btable", section.title) or _is_notes(section.title)
    if is_a_table or sum(map(len, keyed)) < _SHORTEST_ROOM * max(len(keyed), 3):
        return [section]
    return _split(section, _ROOM.match, 3)


def _unless_a_sidebar(section: Section) -> Section:
    """A box with a heading of its own is a sidebar for the referee. It has the deepest level."""
    if section.level < _SIDEBAR_LEVEL or _number_and_name(section.title)[0]:
        return section
    plain = [replace(p, kind="prose") if p.kind == "boxed" else p for p in section.paragraphs]
    return replace(section, paragraphs=plain)


def _module(sections: Sequence[Section]) -> Outline:
    sections = list(map(_unless_a_sidebar, sections))
    if not has_keyed_headings(sections):
        sections = [each for section in sections for each in _with_rooms_apart(section)]
    holders, is_a_place = _holders(sections), [_is_a_place(each) for each in sections]
    has_a_title_page = len(sections) > 1 and all(held[:1] == [0] for held in holders[1:])
    is_a_place[0] &= not has_a_title_page
    has_places = {holder for at, held in enumerate(holders) if is_a_place[at] for holder in held}
    starts = (at for at, each in enumerate(sections) if _is_a_start(each.title) or is_a_place[at])
    start = next(starts, int(has_a_title_page))
    if not _is_a_start(sections[start].title):  # an epigraph can look like text to read aloud
        numbered = (at for at, each in enumerate(sections) if _number_and_name(each.title)[0])
        before_the_rooms = range(start, next(numbered, len(sections)))
        start = next((at for at in before_the_rooms if _is_a_start(sections[at].title)), start)
    parts: dict[int, Part] = {}
    texts: dict[int, list[Paragraph]] = {}
    for at, section in enumerate(sections):
        above = [each for each in holders[at] if each or not has_a_title_page]
        owner = next((each for each in reversed(above) if each in parts), None)
        number, name = _number_and_name(section.title)
        is_notes = not number and (_is_notes(section.title) or _is_a_stat_block(section))
        if owner is not None and not number:
            is_of_a_place = is_a_place[owner] and owner not in has_places and not is_notes
            is_minor = is_of_a_place and not _is_an_ending(section.title) and not is_a_place[at]
            if (
                is_minor
                or section.level >= _SIDEBAR_LEVEL
                or _DETAIL.match(plain_title(section.title))
            ):
                label = f"{section.title.rstrip('.:')}:"
                texts[owner] += [Paragraph(label, bold=(label,)), *section.paragraphs]
                continue
        is_in_notes = not is_a_place[at] and any(
            _is_notes(sections[each].title) or _is_a_stat_block(sections[each]) for each in above
        )
        role: Role = "play"
        if at < start or is_notes or (is_in_notes and not _is_a_start(section.title)):
            role = "notes"
        elif _is_an_ending(section.title):
            role = "ending"
        parts[at] = Part(section.title, role, [], number, name, above[-1] if above else -1)
        texts[at] = list(section.paragraphs)
    for at, part in parts.items():
        noticed, hidden = ((), texts[at]) if part.role == "notes" else _on_entering(texts[at])
        part.steps = [noticed, *_one_at_a_time(hidden)]
    stat_blocks = {
        section.title: [section, *(sections[n] for n, held in enumerate(holders) if at in held)]
        for at, section in enumerate(sections)
        if _is_a_stat_block(section)
    }
    return Outline("module", [p for at, p in parts.items() if texts[at]], stat_blocks=stat_blocks)


def _around(sections: Sequence[Section], played: dict[int, Part]) -> list[Part]:
    """The parts that are played, with the other sections as a preface, endings or notes."""
    first, parts = min(played), []
    for at, section in enumerate(sections):
        title = plain_title(section.title)
        role: Role = "notes"
        if at in played:
            parts.append(played[at])
        elif section.paragraphs:
            if _is_an_ending(title) or re.search(r"\btower (?:falls|collapses)", title):
                role = "ending"
            elif at < first and not re.fullmatch(_LEGAL, title) and not _SUIT.search(title):
                role = "preface"
            steps = [tuple(section.paragraphs)]
            parts.append(Part(section.title, role, steps, name=section.title))
    return parts


def _cards(sections: Sequence[Section]) -> Outline | None:
    sections = [
        each
        for section in sections
        for each in _split(section, _LISTED_CARD.match, _FEWEST_PROMPTS)
    ]
    holders = _holders(sections)
    for deck in (decks()["cards"], decks()["tarot"]):
        played = {}
        for at, section in enumerate(sections):
            name = re.split(r":| [-–—] ", section.title)[0]
            suits = [suit for i in holders[at] for suit in _SUIT.findall(sections[i].title)]
            face = deck.face_for(name) or (suits and deck.face_for(f"{name} {suits[-1]}"))
            if face and section.paragraphs and (suits or not name.isdecimal()):
                title = deck.card(face).name + section.title[len(name) :]
                played[at] = Part(title, "play", [tuple(section.paragraphs)], face, title)
        if len(played) >= max(2 * _FEWEST_PROMPTS, len(sections) // 3):
            return Outline("cards", _around(sections, played), deck)
    return None


def _visits(paragraphs: Sequence[Paragraph]) -> list[Step]:
    """A prompt's entries, where it has one for each visit."""
    marks = [_VISIT.match(each.text) for each in paragraphs]
    is_a_list = len(paragraphs) > 1 and all(each.kind == "item" for each in paragraphs)
    if not is_a_list and not (any(marks[1:]) and (marks[0] or sum(map(bool, marks)) > 1)):
        return [tuple(paragraphs)]
    steps: list[Step] = []
    shared: Step = ()
    for mark, paragraph in zip(marks, paragraphs, strict=True):
        if mark or is_a_list:
            steps.append((*shared, Paragraph(paragraph.text[mark.end() if mark else 0 :])))
        elif steps:
            steps[-1] += (paragraph,)
        else:
            shared += (paragraph,)
    return steps


def _numbered(sections: Sequence[Section]) -> Outline | None:
    """A gamebook or a track of prompts, if most of the book's text is under numbers."""
    lone_number = re.compile(r"[§#]? ?(\d{1,4}[a-e]?)\.?$").match
    sections = [each for section in sections for each in _split(section, lone_number, 1)]
    if not any(_number_and_name(each.title)[0] for each in sections):
        sections = [
            each for section in sections for each in _split(section, _LISTED.match, _FEWEST_PROMPTS)
        ]
    holders, played, texts = _holders(sections), dict[int, Part](), dict[int, list[Paragraph]]()
    numbers = (at for at, each in enumerate(sections) if _number_and_name(each.title)[0])
    last_numbered = max(numbers, default=0)
    kept: list[Section] = []
    at_of: dict[int, int] = {}
    for at, section in enumerate(sections):
        number, name = _number_and_name(section.title)
        owner = next((at_of[each] for each in holders[at] if each in at_of), None)
        if owner is None and not number and section.paragraphs and at < last_numbered:
            owner = max(played, default=None)  # a foe's figures in capitals can pass for a heading
        if owner is not None and not number.isdecimal():
            mark = section.title if _VISIT.match(f"{section.title}. ") else ""
            texts[owner] += [Paragraph(f"{mark}. " if mark else section.title), *section.paragraphs]
            continue
        if re.fullmatch(r"\d+[a-e]?", number):
            at_of[at] = len(kept)
            played[len(kept)] = Part(section.title, "play", [], number, name)
            texts[len(kept)] = list(section.paragraphs)
        kept.append(section)
    words = [" ".join(each.text for each in text) for text in texts.values()]
    if len(played) < 3 or 2 * sum(map(len, words)) < sum(len(each.text) for each in sections):
        return None
    if 3 * sum(bool(TURN_TO.search(each)) for each in words) > len(words):
        for at, part in played.items():
            part.steps = [tuple(texts[at])]
        return Outline("gamebook", _around(kept, played))
    has_boxes = any(_is_read_aloud(each) for text in texts.values() for each in text)
    asks = 2 * sum("?" in each for each in words) >= len(words) and not has_boxes
    says_so = any(re.search(r"(?i)\bprompts?\b", f"{s.title} {s.text}") for s in sections)
    if not (asks or says_so) or any(re.search(r"\bDC ?\d|\bH[DP]:? \d", each) for each in words):
        return None  # a prompt is shown whole, so a book that may be a module is read as one
    by_number: dict[str, Part] = {}
    for at, part in played.items():  # 12a, 12b and 12c are the visits of prompt 12
        number = part.number.rstrip("abcde")
        title = f"Prompt {number}" + (f": {part.name}" if part.name else "")
        whole = by_number.setdefault(number, replace(part, title=title, number=number, steps=[]))
        visits = (tuple(p for p in step if p.text) for step in _visits(texts[at]))
        whole.steps += filter(None, visits)
        played[at] = whole
    parts = {id(part): part for part in _around(kept, played) if part.steps}
    return Outline("prompts", list(parts.values()))


def outline_of(book: Book, chapter: str = "") -> Outline:
    """The parts of a book, or of the chapter that has this title."""
    sections = book.sections
    if chapter:
        at = next((n for n, each in enumerate(sections) if each.title == chapter), None)
        sections = sections if at is None else [sections[n] for n in (at, *book.within(at))]
    sections = [each for each in sections if not _LICENCE.search(each.title)] or sections
    return _cards(sections) or _numbered(sections) or _module(sections)


def adventures_in(book: Book) -> Iterator[str]:
    """The titles of the chapters that are whole adventures, in a book that holds other things."""
    for at, section in enumerate(book.sections):
        for holder in book.above(at)[-1:] if _is_a_start(section.title) else ():
            inside = [book.sections[each] for each in book.within(holder)]
            is_whole = any(_is_an_ending(each.title) for each in inside)
            if is_whole and len(inside) < 0.8 * len(book.sections) - 1:
                yield book.sections[holder].title


_TO_A_REFEREE = re.compile(
    r"\bDC ?\d|\b(?:GM|DM|PCs)\b|(?i:\b(?:the (?:characters|players|adventurers|referee)"
    r"|this (?:adventure|module|scenario)|read aloud|saving throw|save vs|if the party)\b)"
)


def is_for_playing(book: Book) -> bool:
    """Whether a book reads like something to be played, and not like a journal or tables."""
    outline, text = outline_of(book), "\n".join(each.text for each in book.sections)
    if outline.kind != "module":
        played = outline.with_role("play")
        prompts = [" ".join(p.text for step in part.steps for p in step) for part in played]
        asking = sum(bool(re.search(r"(?i)\?|\byour?\b", each)) for each in prompts)
        has_rules = bool(re.search(r"(?i)\b(?:prompts?|journal|draw|roll)\b", outline.preface))
        return outline.kind == "gamebook" or (has_rules and 2 * asking > len(prompts))
    titles = [each.title for each in book.sections]
    framing = sum(_is_notes(each) or _is_a_start(each) or _is_an_ending(each) for each in titles)
    places, cues = sum(map(_is_a_place, book.sections)), len(_TO_A_REFEREE.findall(text))
    is_an_adventure = any(_is_a_start(each) or "adventure" in each.lower() for each in titles)
    if places >= 2:
        return cues >= 3 or (cues + framing >= 2 and framing >= 1)
    return is_an_adventure and framing >= 2 and cues >= 3
