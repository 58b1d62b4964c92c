"""Reads the scenes, entries, subjects and heroes of our own Markdown and Obsidian exports."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import cast

from soloterm.content.presets import bundled_oracles
from soloterm.importers.journals.found import (
    FieldName,
    FoundCounter,
    FoundElement,
    FoundEntry,
    FoundJournal,
    FoundScene,
    FoundThread,
    FoundTrack,
)
from soloterm.importers.journals.links import Links, without_links
from soloterm.importers.journals.notes import Notes
from soloterm.importers.journals.readers import games
from soloterm.rules.characters.sheet import Bounds, Sheet, Status
from soloterm.rules.codec import from_json
from soloterm.rules.fights.systems import systems
from soloterm.rules.names import name_key
from soloterm.rules.oracles import outcome_of
from soloterm.rules.reactions import STANCES
from soloterm.rules.records import QuestionRecord, RollRecord, TableRecord
from soloterm.rules.text import MAX_NAME, shorten
from soloterm.rules.tracks import SIZES, Track
from soloterm.store.models.heroes import HERO_PARTS

SCENE_HEADING = re.compile(r"Scene (\d{1,9})(?: — (.*))?")
_LINK_AFTER_A_NAME = re.compile(r" \[\[[^\[\]|]*\|↗\]\]")
_FACT = re.compile(r" · (?:\[\[[^\[\]|]*\|)?scene \d+\]*\Z")
LABEL = re.compile(r"^\*\*(Goal|Oracle|Turn|Fixed|Next|Changes)\*\* *$", re.MULTILINE)
STARLESS = r"(?:[^*\\\n]|\\.)+"
_RETCON = re.compile(r"~~(.*)~~ · no longer true since (?:\[\[[^|]*\|)?scene (\d{1,9})\]*")
_DICE = re.compile(r"(\d*d[\d%F]\S*)(?: cap (\d{1,9}))?(?: (vs|under) (-?\d{1,9})(?![\w,]))?")
_TOTAL = re.compile(r"(-?\d{1,9})(?:, (.+))?")
_VERDICTS = {
    **{word: (word,) for word in ("success", "failure", "miss", "dead", "survives")},
    "critical": ("success", "critical"),
    "fumble": ("failure", "fumble"),
    "strong hit": ("strong-hit",),
    "weak hit": ("weak-hit",),
    "with a match": ("match",),
}
"""The outcome ids of the words that follow a roll's total."""
_COUNTER = re.compile(r"(.+) (-?\d[\d,]{0,20})(?:/(\d{1,9}))?")
_HEALTH = re.compile(r"(?:HP|Wounds) (-?\d{1,9})/(\d{1,9})")
_STAT = re.compile(r"([^\sA-Z,]+) (.+)")
_NUMBER = re.compile(r"(-?\d{1,12})(?:/(\d{1,9})|( \([+-]\d+\)))?")
_GEAR = re.compile(r"(.+) ×(\d[\d,]{0,12})")
_STATUSES: tuple[Status, ...] = ("unconscious", "down", "dead", "fled", "surrendered")
_USUAL_GROUPS = ("Stats", "Scores", "Meters")
LABELLED = re.compile(rf"\*\*({STARLESS})\*\*(?: (.*))?")


def sections(markdown: str, hashes: str) -> list[tuple[str, str]]:
    """Split Markdown into (heading, text) at headings of one level. The first heading is empty."""
    runs = ["", *re.split(rf"(?m)^{hashes} (.*)$", markdown)]
    return [
        (unescaped(a.strip()), b.strip("\n")) for a, b in zip(runs[::2], runs[1::2], strict=True)
    ]


class Exported:
    """Builds `found` from the parts of one export.

    Put every element in `found` before describing any: a relation or a link may name a later one.
    """

    def __init__(self, notes: Notes, read_as: str) -> None:
        self.found = FoundJournal(read_as)
        self.links = Links(notes, self.found)

    def text(self, markdown: str) -> str:
        return self.links.text(_LINK_AFTER_A_NAME.sub("", markdown))

    def add_scene(self, heading: str, markdown: str) -> FoundScene:
        numbered = SCENE_HEADING.fullmatch(heading)
        scene = FoundScene((numbered[2] or "") if numbered else heading)
        scene.entries += entries_of(markdown, int(numbered[1]) if numbered else 0, self.text)
        self.found.scenes.append(scene)
        return scene

    def set_traits(self, subject: FoundElement | FoundThread, label: str) -> None:
        """Set a subject's kind, stance and status from a label such as `faction · pruned`."""
        traits = label.split(" · ")
        if isinstance(subject, FoundElement):
            subject.kind = traits.pop(0)
        for trait in traits:
            points = re.fullmatch(r"(\d\d?)/(\d\d)", trait)
            if trait in ("resolved", "pruned"):
                subject.status = "resolved" if trait == "resolved" else "pruned"
            elif isinstance(subject, FoundElement) and trait in STANCES:
                subject.stance = trait
            elif isinstance(subject, FoundThread) and points and int(points[2]) in SIZES:
                subject.track = Track(int(points[2]), min(int(points[1]), int(points[2])))
            elif trait not in ("thread", "active", ""):
                _add_note(subject, trait)

    def describe(self, subject: FoundElement | FoundThread, markdown: str, sheet: str = "") -> None:
        """Read list items as fields, relations or a hero's sheet, and the rest as notes."""
        is_a_hero = isinstance(subject, FoundElement) and subject.kind == "hero"
        sheet_lines = []
        for is_an_item, text in pieces(markdown):
            labelled = LABELLED.fullmatch(text)
            if not is_an_item or isinstance(subject, FoundThread):
                _add_note(subject, self.text(text), gap="\n\n")
            elif labelled:
                key, value = unescaped(labelled[1]), unescaped(labelled[2] or "")
                if is_a_hero and (key != key.lower() or " " in key):
                    sheet_lines.append((key, value))
                else:
                    subject.fields[key] = value
            elif not self._relate(subject, self.links.words(_LINK_AFTER_A_NAME.sub("", text))):
                _add_note(subject, self.text(text))
        if is_a_hero:
            for line in add_hero(self.found, subject.name, sheet_lines, sheet):
                _add_note(subject, without_links(line))

    def _relate(self, element: FoundElement, sentence: str) -> bool:
        """True if the sentence is a relation. Exports list it twice, so only its source adds it."""
        words = sentence.split(" ") if len(sentence) < 3 * MAX_NAME else []
        own = len(element.name.split())

        def named(some: list[str]) -> FoundElement | None:
            return self.found.elements.get(name_key(" ".join(some)))

        if named(words[:own]) is element:
            for start in range(own + 1, len(words)):
                if (other := named(words[start:])) and other is not element:
                    element.relations.append((" ".join(words[own:start]), other.name))
                    return True
        starts = (words[:end] for end in range(1, len(words) - own))
        return named(words[-own:]) is element and any(map(named, starts))

    def add_section(self, heading: str, markdown: str) -> None:
        """Read a section's tracks and counters. Its other text is added to the last scene."""
        left = []
        for _, text in pieces(markdown):
            labelled = LABELLED.fullmatch(text)
            name, rest = (unescaped(labelled[n] or "") for n in (1, 2)) if labelled else ("", "")
            is_a_count = heading in ("Party", "Counters and clocks")
            if heading == "Tracks" and (track := track_from(name, rest)):
                self.found.tracks[name_key(name)] = track
            elif is_a_count and (counter := counter_from(unescaped(text))):
                self.found.counters[name_key(counter.name)] = counter
            elif not (heading in ("World dictionary", "Facts") and _FACT.search(text)):
                left.append(self.links.words(re.sub(r"(?m)^> ?", "", text)))
        if left:
            self.found.scenes = self.found.scenes or [FoundScene()]
            entry = FoundEntry(without_links(heading) or left.pop(0), detail="\n".join(left))
            self.found.scenes[-1].entries.append(entry)
            self.found.remarks.append(
                f"“{shorten(entry.text)}” is kept as words in the last scene."
            )

    def add_map(self, name: str, markdown: str) -> None:
        """Keep a map as a place's notes. Only a JSON export holds a map that can be played on."""
        place = self.found.elements.setdefault(name_key(name), FoundElement(name, "place"))
        for index, run in enumerate(re.split(r"(?m)^```+$", markdown)):
            if index % 2:
                _add_note(place, without_links(run.strip("\n")))
            else:
                for _, text in pieces(re.sub(r"(?m)^### ", "", run)):
                    _add_note(place, self.text(text))
        self.found.remarks.append(
            f"The map of {shorten(name)} is kept as a place's notes. Only JSON keeps it in play."
        )


def _add_note(subject: FoundElement | FoundThread, text: str, gap: str = "\n") -> None:
    subject.notes = gap.join(filter(None, [subject.notes, text]))


_ANSWER = re.compile(rf"(?:^| → )\*\*({STARLESS})\*\*(?: — |\Z)")
_WORKING = re.compile(rf"(?:^| · )\*({STARLESS})\*\Z")


def unescaped(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def pieces(markdown: str) -> Iterator[tuple[bool, str]]:
    """Each paragraph or outermost list item, and whether it is an item."""
    for piece in re.split(r"\n\n(?=[^ \n])|\n(?=- )", markdown):
        is_an_item = piece.lstrip("\n").startswith("- ")
        text = piece.strip()[2:].replace("\n  ", "\n") if is_an_item else piece.strip()
        if text:
            yield is_an_item, "\n".join(line.rstrip() for line in text.split("\n"))


def entries_of(markdown: str, number: int, text_of: Callable[[str], str]) -> Iterator[FoundEntry]:
    """Read the entries of the scene with this `number`. Text with no field goes in the Turn."""
    runs = ["Turn", *LABEL.split(markdown)]
    for label, run in zip(runs[::2], runs[1::2], strict=True):
        texts = [text for _, text in pieces(run)]
        if label == "Changes":
            yield FoundEntry("Changes", detail=unescaped("\n".join(texts)))
        elif label == "Goal":
            yield FoundEntry(text_of("\n\n".join(texts)), "goal")
        else:
            yield from (_entry(t, cast(FieldName, label.lower()), number, text_of) for t in texts)


def _entry(text: str, part: FieldName, number: int, text_of: Callable[[str], str]) -> FoundEntry:
    line, _, quoted = f"\n{text}".partition("\n>")
    line = line.strip()
    entry = FoundEntry("", part, detail=unescaped(re.sub(r"\n> ?", "\n", quoted)).strip())
    if retcon := _RETCON.fullmatch(line):
        line, entry.retconned = retcon[1], True
        entry.scenes_true = max(0, int(retcon[2]) - number)
    answer = _ANSWER.search(line)
    # Outside the Oracle field, a line that opens in bold is the player's own emphasis.
    if answer and (answer.start() or part == "oracle"):
        entry.answer, entry.reading = unescaped(answer[1]), text_of(line[answer.end() :])
        line = line[: answer.start()]
    working = _WORKING.search(line)
    if working and (entry.answer or (working.start() and re.search(r"\d", working[1]))):
        entry.working, line = unescaped(working[1]), line[: working.start()]
    entry.text = text_of(line)
    if entry.answer:
        _classify(entry)
    return entry


@cache
def _outcome_ids() -> dict[str, str]:
    """The id of each answer of our oracles, by its words."""
    oracles = bundled_oracles().all
    return {said.words: key for oracle in oracles for key, said in oracle.outcomes.items()}


@cache
def _odds_ids() -> dict[str, str]:
    return {odds.replace("-", " "): odds for odds in bundled_oracles().odds()}


def _classify(entry: FoundEntry) -> None:
    """Set the kind, outcomes and record of an entry that has an answer.

    An export in story mode leaves out the dice, and puts the questions in the Turn field.
    """
    how = entry.working.partition(" · ")[0]
    dice, total = _DICE.match(how), _TOTAL.fullmatch(entry.answer)
    odds = _odds_ids().get(how, "")
    verdict = (total[2] or "") if total else entry.answer
    verdicts = tuple(key for words in verdict.split(", ") for key in _VERDICTS.get(words, ()))
    if entry.part == "turn" and any(game.exported_move(entry) for game in games()):
        return
    if entry.part != "oracle" and (total or verdicts):
        entry.kind, entry.outcomes = "roll", verdicts
        entry.total = int(total[1]) if total else None
        if dice:
            cap, target = (int(dice[n]) if dice[n] else None for n in (2, 4))
            under = dice[3] == "under"
            entry.record = RollRecord(dice[1], "under" if under else "vs", target, (), cap, verdict)
    elif odds or entry.text.rstrip("*").endswith(("?", "？")):
        known = _outcome_ids().get(entry.answer)
        entry.outcomes = outcome_of(entry.answer) or ((known,) if known else ())
        entry.kind = "ask" if entry.outcomes or odds else "open"
        entry.record = QuestionRecord(odds) if odds else None
    else:
        entry.kind = "table"
        entry.record = TableRecord(dice[1]) if dice else None
    if entry.part == "turn" and entry.kind in ("ask", "open", "table") and not entry.working:
        entry.part = "oracle"


def counter_from(text: str) -> FoundCounter | None:
    found = _COUNTER.fullmatch(text)
    if not found:
        return None
    return FoundCounter(found[1], int(found[2].replace(",", "")), int(found[3] or 0) or None)


def track_from(name: str, standing: str) -> FoundTrack | None:
    return next(filter(None, (game.exported_track(name, standing) for game in games())), None)


def _hidden_sheet(name: str, unseen: str) -> Sheet | None:
    try:
        sheet = from_json(Sheet, unseen, name=name)
        kinds = [kind for system in systems().values() for kind in system.keeps]
        sheet.state.check([*kinds, *(kind for parts in HERO_PARTS.all() for kind in parts.keeps)])
    except (ValueError, TypeError, RecursionError):
        return None
    return sheet


def add_hero(
    found: FoundJournal, name: str, lines: list[tuple[str, str]], unseen: str
) -> Iterator[str]:
    """Read a sheet's labelled lines, and yield those that it cannot hold, to be kept as notes.

    `unseen` is the JSON of what the lines only describe, such as cards. Older exports have none.
    """
    whole = _hidden_sheet(name, unseen)
    sheet = found.heroes[name_key(name)] = whole or Sheet(name)
    cards = tuple(name for parts in HERO_PARTS.all() for name in parts.held(sheet))
    for label, text in lines:
        if label in ("Health", "Impacts"):
            marks = _read_health(sheet, text)
            if marks and not whole:
                yield f"{label}: {marks}"
        elif label == "Gear":
            for item in text.split(", "):
                many = _GEAR.fullmatch(item)
                sheet.gear[many[1] if many else item] = int(many[2].replace(",", "")) if many else 1
        elif legacy := track_from(label.lower(), text):
            legacy.kind, legacy.hero = legacy.name, name
            if legacy.ticks:
                found.tracks[name_key(f"{name} {label}")] = legacy
        elif label == "Techniques" or "●" in text or label.startswith(cards):
            if not whole:
                yield f"{label}: {text}"
        elif not _read_stats(sheet, label, text, arrange=not whole):
            sheet.lists[label.lower()] = text.split(", ")


def _read_health(sheet: Sheet, text: str) -> str:
    """Set the sheet's HP and status from a Health line, and return the rest of the line."""
    marks = []
    for part in text.split(" · "):
        if health := _HEALTH.fullmatch(part):
            sheet.max_hp, sheet.lost = int(health[2]), int(health[2]) - int(health[1])
        elif part in _STATUSES:
            sheet.status = part
        else:
            marks.append(part)
    return " · ".join(marks)


def _read_stats(sheet: Sheet, group: str, text: str, arrange: bool) -> bool:
    """Put a line's stats on the sheet. Return False if the line is a list, and not stats."""
    parts = text.split(" · ")
    stats = {found[1]: found[2] for part in parts if (found := _STAT.fullmatch(part))}
    is_a_group = group in (*_USUAL_GROUPS, *sheet.groups.values()) or len(parts) > 1
    if len(stats) < len(parts) or not (is_a_group or all(map(_NUMBER.fullmatch, stats.values()))):
        return False
    for key, value in stats.items():
        number = _NUMBER.fullmatch(value)
        sheet.stats[key] = int(number[1]) if number else value
        if number and number[2] and (arrange or key in sheet.meters):
            least = sheet.meters[key].least if key in sheet.meters else min(0, int(number[1]))
            sheet.meters[key] = Bounds(int(number[2]), least)
        elif number and number[2]:
            sheet.stats[key] = value
        if arrange and number and number[3]:
            sheet.scores.append(key)
        if arrange and group not in _USUAL_GROUPS:
            sheet.groups[key] = group
    return True
