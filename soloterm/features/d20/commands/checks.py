"""Ability checks and saving throws, for /check and for a /roll that names one and has no dice."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of, rereading
from soloterm.engine.reply import Note, Preview, Reply, combined
from soloterm.engine.roll_lines import may_hold_dice, who_rolls
from soloterm.features.d20.heroes.classes import LONG_NAMES, SCORES, SKILLS, short_name
from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules.rolls import D20Test, saving_throw
from soloterm.rules import rolls
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.named_values import NamedValue, Names
from soloterm.rules.dice.reading import RollLine, find_dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.names import either, quoted
from soloterm.store.models import settings
from soloterm.store.models.journal import Part
from soloterm.story.oracles.commands.rolls import RollArgs, preview_roll, roll
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.roll_names import heroes_named, names_for, who_choices

_NAMES = sorted((*SCORES, *SKILLS, *LONG_NAMES, "initiative"), key=len)[::-1]
_NAME = "|".join(name.replace(" ", "['’]?[ _-]") for name in _NAMES)
_TEST = re.compile(
    r"\s*(?:(?:rolls?|makes?)(?: an?| for)? )?(?P<die>1?d20 ?\+ ?)?(?P<dc>dc ?[0-9]+ )?"
    rf"(?P<first>(?:save|saving throw) )?\+?(?P<name>{_NAME})(?![^\W_]|\.\w)"
    rf"(?: ?\(?(?P<skill>{_NAME})\b\)?)?(?:[ _-](?P<kind>save|saving throw|check|test)\b)?",
    re.IGNORECASE,
)
_EDGE = re.compile(r",? ?\b(?:with )?(?:(adv|advantage)|dis|disadv|disadvantage)\b", re.IGNORECASE)
_BONUS_AFTER_THE_DC = re.compile(
    r"(?i)\b((?:vs\.? ?|dc ?)+[0-9]+(?: adv| dis)?) ([-+][0-9][0-9d]*)"
)
_LABEL = re.compile(r":(?=\s|$)|#")
_FIGURES = r"(?: +(?:vs\.?|dc|adv|dis|(?:dc)?[-+]?[0-9][0-9d]*))*"
_NAMED_LATER = re.compile(
    rf"{_FIGURES}(?P<named> +(?:for |by )?(?P<who>[^\W\d][^:#]*?)){_FIGURES} *(?:[:#].*)?",
    re.IGNORECASE,
)
_EVERYONE = ("all", "everyone", "everybody", "party", "the party", "group")
_USUAL_DCS = range(5, 31)
_LEAST_SURE_DC = 10
"""A lower number after a hero and a skill may be meant as their bonus."""
_RELIABLE_FACE = 10


@dataclass(frozen=True)
class Asked:
    """A check or a save as a line names it. `rest` has the DC and any bonus, and then a label."""

    kind: Literal["check", "save"]
    score: str
    skill: str
    rest: str
    label: str
    advantage: bool
    disadvantage: bool
    has_die: bool
    """Whether the line begins with the die, as `d20+stealth` does."""

    @property
    def key(self) -> str:
        return f"{self.score}_save" if self.kind == "save" else self.skill or self.score

    @property
    def name(self) -> str:
        if self.skill and SKILLS.get(self.skill, self.score) != self.score:
            return f"{self.score} ({self.skill})"
        return self.key.replace("_", " ")


def _read(text: str) -> Asked | None:
    body, label = [*_LABEL.split(text, maxsplit=1), ""][:2]
    found = _TEST.match(body)
    if found is None:
        return None
    named = [short_name(each) for each in (found["name"], found["skill"]) if each]
    is_save = bool(found["first"]) or (found["kind"] or "").lower().startswith("sav")
    scores, skills = ([n for n in named if (n in SCORES) == want] for want in (True, False))
    if len(scores) > 1 or len(skills) > 1:
        return None
    skill = skills[0] if skills else ""
    if skill and is_save:
        raise Refusal(f"A save uses a score, and {skill} is a skill. Choose {either(SCORES)}.")
    rest = _BONUS_AFTER_THE_DC.sub(r" \2 \1", body[found.end() :])
    rest = re.sub(r"^ ([0-9]+)(?= |$)", r" vs \1", rest)
    edges = [bool(edge[1]) for edge in _EDGE.finditer(rest)]
    return Asked(
        "save" if is_save else "check",
        scores[0] if scores else SKILLS.get(skill, "dex"),
        skill,
        f"{_EDGE.sub('', rest).rstrip()} {found['dc'] or ''}",
        label.strip(),
        True in edges,
        False in edges,
        bool(found["die"]),
    )


def _bonus(figures: Figures, asked: Asked) -> int:
    if asked.kind == "save":
        return figures.save(asked.score)
    if asked.skill == "initiative":
        return figures.initiative
    if asked.skill:
        return figures.skill(asked.skill, asked.score)
    return figures.ability_check(asked.score)


def _rollers(play: Play, asked: Asked, named: list[str]) -> list[Sheet]:
    """Those named, or else whoever is acting, or else the hero who is best at the skill."""
    party = lookup.party_of(play)
    if any(named):
        sheets = {unit.name: unit.sheet for unit in lookup.everyone(party)}
        return [sheets[name] for name in named]
    active, able = party.fight.active, [s for s in party.living if s.status == "up"]
    if asked.skill and able and not (active and active.hero):
        return [max(able, key=lambda sheet: _bonus(Figures(sheet), asked))]
    return [lookup.hero(party)] if party.heroes else []


def _test(sheet: Sheet, asked: Asked) -> D20Test:
    figures = Figures(sheet)
    is_noisy = asked.skill == "stealth" and figures.armour and figures.armour.noisy
    helps = ["Feral Instinct"] * (asked.skill == "initiative" and figures.has("Feral Instinct"))
    if asked.kind == "save":  # as in `con save vs 13 against poison`
        words = tuple(re.findall(r"[a-z]+", f"{asked.rest} {asked.label}".lower()))
        helps += saving_throw(sheet, asked.score, "magic" in words, words).helps
    return D20Test(
        sheet,
        asked.score,
        asked.kind,
        _bonus(figures, asked),
        asked.advantage,
        asked.disadvantage,
        helps=helps,
        hinders=[figures.armour.name] if is_noisy and figures.armour else [],
    )


def _dice(test: D20Test, asked: Asked) -> str:
    """The test in the usual notation, so that its odds and /reroll are those of any roll."""
    figures, least = Figures(test.sheet), 1
    if asked.skill in SKILLS and figures.training(asked.skill) and figures.has("Reliable Talent"):
        least = _RELIABLE_FACE
    if (asked.kind, asked.score) == ("check", "str") and figures.has("Indomitable Might"):
        least = max(least, min(20, test.sheet.number("str") - (test.bonus or 0)))
    return test.notation(least) + test.sum_in_words


def _roll_line(play: Play, test: D20Test, asked: Asked) -> RollLine:
    sheet, bonus = test.sheet, test.bonus or 0
    line, *others = rolls.read_rolls(_dice(test, asked) + asked.rest, names_for(play, sheet.name))
    if others or not isinstance(line, RollLine):
        raise Refusal("A check is one roll against one number, as in /check stealth vs 12")
    own = NamedValue(f"{sheet.name}'s {asked.name}", bonus)
    if asked.key in sheet.stats and asked.key in SCORES:
        is_bare = bonus == Figures(sheet).modifier(asked.score)
        own = replace(own, score=sheet.number(asked.score) if is_bare else None)
    label = " ".join(filter(None, [line.label, asked.label]))
    return replace(line, sources=(own, *line.sources), label=label)


def _named_later(play: Play, text: str) -> tuple[list[str], str]:
    """Those named after the test, as in `stealth 12 all`, and the text without them.

    A name after Medicine is the patient's.
    """
    test = _TEST.match(text)
    later = _NAMED_LATER.fullmatch(text, test.end()) if test else None
    if not (test and later):
        return [], text
    who = "all" if later["who"].lower() in _EVERYONE else later["who"]
    if who != "all" and test["name"].lower() == "medicine":
        return [], text
    sheets = lookup.heroes_spelt_out(lookup.party_of(play), who.replace(" and ", ","))
    rest = text[: later.start("named")] + text[later.end("named") :]
    return [sheet.name for sheet in sheets], rest if sheets else text


def _tests(play: Play, text: str, who: str) -> tuple[Asked, list[D20Test]] | None:
    """The test that a line names, for each who makes it. A hero must have the score for it."""
    named, text = (heroes_named(play, who), text) if who else who_rolls(play, f"{text} ")
    first, _, rest = text.partition(" ")
    if not named and first.lower() in _EVERYONE:
        first = "all"
    if not (named or _TEST.match(text) or may_hold_dice(first)) and first and _TEST.match(rest):
        with suppress(Refusal):  # `all`, `foes` and `g1,g2` name those who roll
            units = lookup.all_meant(lookup.party_of(play), first)
            named, text = [unit.name for unit in units], rest
    if not named:
        named, text = _named_later(play, text)
    asked = _read(text)
    sheets = _rollers(play, asked, named) if asked else []
    heroes = lookup.party_of(play).heroes
    if asked is None or not sheets:
        return None
    for sheet in sheets:
        is_a_hero = any(sheet is each for each in heroes)
        if is_a_hero and not {asked.score, asked.key} & sheet.stats.keys():
            if any(asked.score in other.stats for other in sheets):
                raise Refusal(
                    f"{sheet.name} has no {asked.score} to roll with. "
                    f"Add it: /hero {quoted(sheet.name)} {asked.score}:N"
                )
            return None
    return asked, [_test(sheet, asked) for sheet in sheets]


def _of_those_able(play: Play, asked: Asked, tests: list[D20Test]) -> list[D20Test]:
    """The unconscious still make saves, but no checks."""
    out = ("dead", "down") if asked.kind == "save" else ("dead", "down", "unconscious")
    unable = [test.sheet for test in tests if test.sheet.status in out]
    if len(unable) == len(tests):
        raise Refusal(f"{unable[0].name} is {unable[0].status}, and makes no {asked.kind}.")
    play.remarks += [f"{sheet.name} is {sheet.status}, and does not roll." for sheet in unable]
    return [test for test in tests if test.sheet.status not in out]


def _preview(play: Play, asked: Asked, tests: list[D20Test]) -> str | Preview:
    def odds(test: D20Test, describe: bool) -> str:
        if test.fails_as:
            return f"{test.sheet.name} is {test.fails_as}, and fails with no roll"
        line = _roll_line(play, test, asked)
        said = (
            rolls.describe(line) if describe else f"{test.sum_in_words} · {rolls.prospects(line)}"
        )
        return f"{said} ({test.causes})" if test.causes else said

    tests = _of_those_able(play, asked, tests)
    if len(tests) == 1:
        return odds(tests[0], True) if tests[0].fails_as else f"Roll {odds(tests[0], True)}"
    notes = [Note(test.sheet.name, odds(test, False)) for test in tests]
    return Preview(f"Roll {asked.name} for {len(tests)}", notes=notes)


def _make(play: Play, asked: Asked, tests: list[D20Test]) -> Reply:
    """Roll for each, into the journal. In a fight, the log gets each result too."""
    tests = _of_those_able(play, asked, tests)
    lines = [_roll_line(play, test, asked) for test in tests]
    party, report, replies = lookup.party_of(play), Report(), []
    for test, line in zip(tests, lines, strict=True):
        label = f"{test.sheet.name}: {line.label or asked.name}"
        label += " (Halfling Luck rerolls a 1)" * Figures(test.sheet).has("Halfling Luck")
        if test.fails_as:
            working = f"{test.fails_as}, so no roll"
            reply = play.record(
                Part.TURN,
                label,
                kind="roll",
                working=working,
                answer="failure",
                outcomes=["failure"],
            )
        else:
            rolled = rolls.make(replace(line, label=label), play.dice)
            working = rolled.working + (f" ({test.causes})" if test.causes else "")
            reply = play.record_check("roll", label, replace(rolled, working=working))
            test.use_up()
        report.add(Line(label, working, reply.headline))
        replies.append(reply)
    tell(play, party, report)
    reply = combined(replies, asked.name)
    if asked.kind == "check" and len(tests) > 1 and lines[0].target:
        passed = list(reply.outcomes).count("success")
        verdict = "succeeds" if 2 * passed >= len(tests) else "fails"
        play.remarks.append(f"{passed} of {len(tests)} succeed, so as a group check it {verdict}.")
    return reply


# /check


def _completions(play: Play, typed: str) -> Iterator[tuple[str, str]]:
    head, _, begun = typed.rpartition(" ")
    is_first = not who_rolls(play, f"{head} ")[1].strip()
    words = [*SKILLS, *SCORES, "initiative"] if is_first else ["vs", "adv", "dis"]
    if head.lower().endswith(SCORES):
        words.insert(0, "save")
    for word in words if not _LABEL.search(typed) else ():
        if word.startswith(begun.lower()):
            yield f"{head} {word}".strip(), word


class CheckArgs(Args):
    text: Annotated[
        str,
        Text(
            "SKILL|SCORE [save] [vs DC] [adv|dis] [: LABEL]",
            completes=lambda play, typed: list(_completions(play, typed)),
        ),
    ] = ""
    who: Annotated[str, Option("HERO", who_choices)] = ""
    reason: Annotated[str, Option("LABEL")] = ""


def _in_full(play: Play, args: CheckArgs) -> str:
    """The line with the whole name of a skill that is only begun, as in `/check perc`."""
    unnamed = args.text if args.who else who_rolls(play, f"{args.text} ")[1]
    word = re.match(r"\s*([a-zA-Z]{3,})", unnamed)
    if word is None or _TEST.match(unnamed) or word[1].lower() in names_for(play, "").known:
        return args.text
    fitting = [name for name in (*SKILLS, "initiative") if name.startswith(word[1].lower())]
    if len(fitting) > 1:
        raise Refusal(f"“{word[1]}” could be {either(fitting)}.")
    return (
        args.text[: word.start(1)] + fitting[0] + args.text[word.end(1) :] if fitting else args.text
    )


def _with_its_label(play: Play, args: CheckArgs) -> str:
    text = _in_full(play, args)
    return f"{text}{' :' * (not _LABEL.search(text))} {args.reason}" if args.reason else text


def _as_a_roll(play: Play, text: str, who: str) -> RollArgs:
    """For any other number: `luck vs 12 : climb` becomes `d20+luck vs 12 # climb`."""
    named, text = ([who], text) if who else who_rolls(play, f"{text} ")
    dice, _, label = f"{text.strip()} ".partition(": ")
    if find_dice(dice, Names()) is None:
        adds_a_value = dice.strip() and not dice.startswith(("+", "-", "vs "))
        dice = f"d20+{dice}" if adds_a_value else f"d20 {dice}"
    return RollArgs(text=f"{dice} # {label}".strip(" #"), who=",".join(named))


def _preview_check(play: Play, args: CheckArgs) -> str | Preview:
    text = _with_its_label(play, args)
    found = _tests(play, text, args.who)
    return _preview(play, *found) if found else preview_roll(play, _as_a_roll(play, text, args.who))


@rereading("check")
def _concentration(play: Play, words: str) -> str | None:
    """Only /concentrate ends the spell when this save fails."""
    others, found = re.subn(r"(?i)\b(?:who:|concentration(?: save| check)?\b)", "", words)
    is_asked = found and re.search(r"(?i)^[^:]*(?<!who:)\bconcentration", words)
    return f"/concentrate {others}" if is_asked and _has_d20_checks(play) else None


def _has_d20_checks(play: Play) -> bool:
    return play.setting("fights") == "d20" and not settings.game_with_checks(play.db)


@instead_of("check", when=_has_d20_checks, preview=_preview_check)
def check(play: Play, args: CheckArgs) -> Reply:
    """Make an ability check or a saving throw: /check stealth vs 12, or /check dex save vs 13

    Proficiency, armour, conditions, exhaustion and spells such as Bless all count. Add adv, dis or
    a bonus such as +2 for anything else. Start with a name, or add who:, to say who rolls. With no
    name it is whoever is acting, or else the hero who is best at the skill.
    """
    text = _with_its_label(play, args)
    found = _tests(play, text, args.who)
    return _make(play, *found) if found else roll(play, _as_a_roll(play, text, args.who))


def _spellings(play: Play, keys: Iterable[str]) -> Iterator[Name]:
    if _has_d20_checks(play) and lookup.party_of(play).heroes:
        for key in keys:
            yield Name(key, key)
            yield from (Name(long, key) for long, short in LONG_NAMES.items() if short == key)


@SLOTS.add
def d20_score(play: Play) -> Iterator[Name]:
    return _spellings(play, SCORES)


@SLOTS.add
def d20_skill(play: Play) -> Iterator[Name]:
    return _spellings(play, SKILLS)


@SLOTS.add
def d20_dc(_: Play) -> Iterator[Name]:
    """A number that is taken for a DC with no `vs` before it."""
    return (Name(str(dc), str(dc)) for dc in _USUAL_DCS)


@SLOTS.add
def d20_sure_dc(_: Play) -> Iterator[Name]:
    return (Name(str(dc), str(dc)) for dc in _USUAL_DCS if dc >= _LEAST_SURE_DC)


@SLOTS.add
def d20_dc_or_bonus(_: Play) -> Iterator[Name]:
    return (Name(str(dc), str(dc)) for dc in _USUAL_DCS if dc < _LEAST_SURE_DC)


# /roll


def _test_in_a_roll(play: Play, args: RollArgs) -> tuple[Asked, list[D20Test]] | None:
    """`Pip stealth` and `d20+dex save` are tests. `d20+stealth` rolls only what it says."""
    if not re.search(_NAME, args.text, re.IGNORECASE) or ", " in _EDGE.sub("", args.text):
        return None
    found = _tests(play, args.text, args.who)
    if found is None:
        return None
    asked, tests = found
    is_a_save = asked.kind == "save" and not may_hold_dice(asked.rest)
    if asked.has_die and not is_a_save:
        if causes := ", ".join(dict.fromkeys(test.causes for test in tests if test.causes)):
            play.remarks.append(f"Not counted: {causes}. /check {asked.name} counts everything.")
        return None
    return found if is_a_save or not may_hold_dice(args.text) else None


def _preview_roll(play: Play, args: RollArgs) -> str | Preview:
    found = _test_in_a_roll(play, args)
    return _preview(play, *found) if found else preview_roll(play, args)


@instead_of("roll", when=_has_d20_checks, preview=_preview_roll)
def roll_or_check(play: Play, args: RollArgs) -> Reply:
    found = _test_in_a_roll(play, args)
    return _make(play, *found) if found else roll(play, args)


roll_or_check.__doc__ = roll.__doc__
