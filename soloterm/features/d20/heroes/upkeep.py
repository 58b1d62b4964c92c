"""A d20 hero's sheet as it is written on: the words that /hero takes, and what follows a change."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from soloterm.features.d20.heroes import classes, features, starting
from soloterm.features.d20.heroes.classes import SCORES, SKILLS, STYLES, plain, short_name
from soloterm.features.d20.heroes.figures import DEADLY_EXHAUSTION, EXHAUSTION, HIT_DICE, Figures
from soloterm.features.d20.heroes.gear import OwnItems
from soloterm.rules.characters import arranging, stats
from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.characters.sheet import Bounds, Condition, Sheet
from soloterm.rules.characters.sheet_code import SheetCode
from soloterm.rules.characters.upkeep import write
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either

IMPROVEMENTS = "unspent_points"
"""The stat that holds the points of Ability Score Improvement which are yet to be spent."""
SAVES = {f"{score}_save": score for score in SCORES}
LISTS = ("skills", "expertise", "saves", "spells", "feats", "proficiencies")
_HALVING_EXHAUSTION = 4
_HIGHEST_SCORE = 30
_SIGNED = re.compile(r"[-+][0-9]{1,2}")
_COUNTED_ITEM = re.compile(r"(?:([0-9]{1,4}) (?!f[eo]+t|ft|lb))?(.+?)(?: [x×]?([0-9]{1,4}))?")
_CLASS_AND_LEVEL = re.compile(r"([a-zA-Z]+) ?([0-9]{1,2})")
_CHOICES = {"skills": SKILLS, "expertise": SKILLS, "saves": SCORES}
_OTHER_KEYS = {"prof": "proficiency", "spell_dc": "dc", "species": "race", "lvl": "level"}
_OTHER_KEYS |= dict.fromkeys(("feat", "invocation", "invocations"), "feats")


@dataclass(slots=True)
class HalvedHp:
    """How much exhaustion has taken off a hero's most HP."""

    withheld: int = 0


KEPT = (HalvedHp, OwnItems)


def _items(typed: str) -> list[str]:
    return [" ".join(part.split()) for part in typed.split(",") if part.strip()]


def _read_scores(sheet: Sheet, words: dict[str, str]) -> None:
    """Share out `scores:15,14,13,12,10,8`, and let `str:+2` raise the score of a hero."""
    if typed := words.pop("scores", ""):
        six = re.split(r"[,/ ]+", typed.strip())
        if len(six) != len(SCORES) or not all(map(str.isdecimal, six)):
            raise Refusal(
                f"scores: takes six numbers for {', '.join(SCORES)}, with commas between."
            )
        words |= dict(zip(SCORES, six, strict=True)) | words
    has_a_class = classes.class_named(words.get("class", sheet.text("class")))
    for key in (*SCORES, EXHAUSTION):
        if _SIGNED.fullmatch(words.get(key, "")) and key in sheet.stats:
            words[key] = str(sheet.number(key) + int(words[key]))
        if key in SCORES and words.get(key) and has_a_class:
            if words[key][0] in "+-":
                raise Refusal(f"{key} takes the score and not its modifier: {key}:16 gives +3.")
            stats.whole_number(key, words[key], 1, _HIGHEST_SCORE)


def _signed_items(name: str, typed: str) -> Iterator[tuple[str, str]]:
    """Each item of `+Web,Sleep,-Light` with its sign, which holds until the next sign."""
    sign = "+"
    for written in _items(typed):
        if written[0] in "+-":
            sign, written = written[0], written[1:].strip()
        if among := _CHOICES.get(name):
            what = "score" if name == "saves" else "skill"
            written = choose(short_name(written), among, str, what)
        if not written or (sign == "+" and written[0] in "+-"):
            raise Refusal(f"Put one sign before a name, as in {name}:+NAME or {name}:-NAME.")
        yield sign, written


def _take_off(sheet: Sheet, name: str, item: str) -> None:
    held = sheet.lists.get(name, [])
    if not held:
        raise Refusal(f"{sheet.name} has no {name} listed, so {item} cannot be taken off.")
    gone = choose(item, held, str, f"entry in {sheet.name}'s {name}")
    sheet.lists[name] = [each for each in held if each != gone]
    if not sheet.lists[name]:
        del sheet.lists[name]


def _read_lists(sheet: Sheet, words: dict[str, str]) -> None:
    """`spells:Sleep,Web` sets a list, and `spells:+Web,-Sleep` changes it. A number is a stat."""
    for name in LISTS:
        if name not in words or name in sheet.stats or words[name][:1].isdecimal():
            continue
        typed = words.pop(name)
        signed = list(_signed_items(name, typed))
        items = [item for sign, item in signed if sign == "+"]
        for item in (item for sign, item in signed if sign == "-"):
            _take_off(sheet, name, item)
        if not any(item[0] in "+-" for item in _items(typed)):
            sheet.lists.pop(name, None)
        elif name == "feats" and sheet.number(IMPROVEMENTS):
            taken = sum(plain(item) != plain(starting.USUAL_INVOCATION) for item in items)
            words[IMPROVEMENTS] = str(max(0, sheet.number(IMPROVEMENTS) - 2 * taken) or "")
        if items:
            arranging.add_to_list(sheet, name, items)
    for item in _items(words.pop("gear", "")):
        found = _COUNTED_ITEM.fullmatch(item)
        assert found  # any words fit it
        sheet.gear[found[2]] = max(1, int(found[1] or found[3] or 1))


def _read_style(words: dict[str, str]) -> None:
    if any(style in plain(words.get("style", "")) for style in STYLES):
        words["fighting"] = words.pop("style")
    if words.get("fighting"):
        typed = (plain(each).removesuffix(" fighting") for each in _items(words["fighting"]))
        words["fighting"] = ", ".join(choose(each, STYLES, str, "fighting style") for each in typed)


def _cautions(sheet: Sheet, words: Mapping[str, str]) -> Iterator[str]:
    """A remark for each choice that the SRD's figures do not cover."""
    own = classes.class_named(words.get("class", sheet.text("class")))
    if words.get("class") and own is None:
        yield (
            f"“{words['class']}” is not one of the SRD's twelve classes, so nothing follows from "
            "it. Give hp:, saves: and meters such as slots1:2/2 yourself"
        )
    if own and words.get("subclass") and not own.is_own_subclass(words["subclass"]):
        yield (
            f"the SRD's only {own.name} subclass is {own.subclass}, so name the features of "
            f"{words['subclass']} yourself with feats:"
        )
    if words.get("race") and plain(words["race"]) not in classes.races():
        like = classes.race_named(words["race"]).name
        has = f"only what every {like} has is counted" if like else "no traits follow from it"
        yield f"{words['race']} is not a race in the SRD, so {has}"


def _follow_hit_points(sheet: Sheet, before: Figures, now: Figures, typed: str) -> None:
    """Move the most HP by as much as the class's rule does. HP that the line gives stand."""
    halved = sheet.state[HalvedHp]
    is_given = typed not in ("", stats.FULL) and not typed.startswith(("+", "-"))
    if sheet.max_hp is None:
        if now.hero_class and not sheet.hp_dice:
            sheet.max_hp = now.hit_points()
        return
    gain = 0
    if before.hero_class and now.hero_class and not is_given:
        is_rolled = typed.startswith(("+", "-"))
        gain = now.hit_points(before.level if is_rolled else None) - before.hit_points()
    whole = max(1, sheet.max_hp + gain + (0 if is_given else halved.withheld))
    was_withheld = 0 if is_given else halved.withheld
    halved.withheld = whole - max(1, whole // 2) if now.exhaustion >= _HALVING_EXHAUSTION else 0
    sheet.max_hp = min(stats.MAX_HP, whole - halved.withheld)
    if typed != stats.FULL:  # those HP that the hero has stay, as far as they fit
        sheet.lost = max(0, sheet.lost + was_withheld - halved.withheld)
    if gain and sheet.status != "up":
        sheet.lost = sheet.max_hp
    elif gain < 0:
        sheet.lost = min(sheet.lost, sheet.max_hp - 1)


def _follow_meters(sheet: Sheet, before: Figures, now: Figures, words: Mapping[str, str]) -> None:
    """Give the sheet its class's meters. One that is there grows or shrinks by the difference."""
    was, wanted = before.meters(), now.meters()
    for key in was | wanted:
        most, change = wanted.get(key, 0), wanted.get(key, 0) - was.get(key, 0)
        if "/" in words.get(key, ""):
            continue
        if key in sheet.meters:
            change = change if before.hero_class or key in was else 0
            most, value = sheet.meters[key].most + change, sheet.number(key) + max(0, change)
        elif isinstance(written := sheet.stats.get(key, most), int):
            most, value = max(most, written), written
        else:
            continue
        if most > 0:
            sheet.stats[key], sheet.meters[key] = min(value, most), Bounds(most)
        else:
            sheet.stats.pop(key, None)
            sheet.meters.pop(key, None)


def _follow_bonuses(sheet: Sheet, before: Figures, now: Figures, words: Mapping[str, str]) -> None:
    """A skill, a save or a DC that is written as a number moves with its score and proficiency."""
    more = now.proficiency - before.proficiency
    for key, value in before.sheet.stats.items():
        if key in words or not isinstance(value, int) or key in sheet.meters:
            continue
        if score := (SKILLS.get(key) or SAVES.get(key)):
            is_trained = value - before.modifier(score) >= before.proficiency
            times = before.training(key) if key in SKILLS else is_trained
            sheet.stats[key] = value + now.modifier(score) - before.modifier(score) + times * more
        elif key in ("dc", "spell_attack"):
            sheet.stats[key] = value + now.spell_modifier - before.spell_modifier + more


def _follow_improvements(sheet: Sheet, before: Figures, now: Figures) -> None:
    if now.hero_class is None or now.hero_class is not before.hero_class:
        return
    levels = now.hero_class.improvements
    earned = sum(at <= now.level for at in levels) - sum(at <= before.level for at in levels)
    raised = sum(max(0, sheet.number(key) - before.sheet.number(key, 99)) for key in SCORES)
    if (points := sheet.number(IMPROVEMENTS) + 2 * earned - raised) > 0:
        sheet.stats[IMPROVEMENTS] = points
    else:
        sheet.stats.pop(IMPROVEMENTS, None)


def _settle_exhaustion(sheet: Sheet) -> None:
    level = sheet.stats.get(EXHAUSTION, 0)
    if not isinstance(level, int):
        raise Refusal(f"exhaustion takes a level from 0 to {DEADLY_EXHAUSTION}.")
    if level > 0:
        sheet.stats[EXHAUSTION] = min(level, DEADLY_EXHAUSTION)
    elif EXHAUSTION not in sheet.meters:
        sheet.stats.pop(EXHAUSTION, None)


def exhausting_conditions(sheet: Sheet) -> list[Condition]:
    return [each for each in sheet.conditions if plain(each.name) in (EXHAUSTION, "exhausted")]


def complete(sheet: Sheet) -> list[str]:
    """Give a sheet the meters that its class has and it lacks, and return their keys.

    Exhaustion that is held as a plain condition becomes a level of it.
    """
    tired = exhausting_conditions(sheet)
    if tired:
        sheet.conditions = [each for each in sheet.conditions if each not in tired]
        write(sheet, LAYOUT, {EXHAUSTION: str(sheet.number(EXHAUSTION) + 1)}, {})
    figures = Figures(sheet)
    lacking = [key for key in figures.meters() if key not in sheet.stats]
    if lacking:
        _follow_meters(sheet, figures, figures, {})
    return lacking + ["a level of exhaustion"] * bool(tired)


class HeroCode(SheetCode):
    keys = (
        *LISTS,
        "race",
        "subclass",
        "fighting",
        EXHAUSTION,
        IMPROVEMENTS,
        "background",
        "hitdie",
    )
    counts = (EXHAUSTION, "xp")
    bonuses = frozenset({*SKILLS, *SAVES, "init", "proficiency", "spell_attack"})

    def choices(self) -> Mapping[str, Collection[str]]:
        return {"class": list(classes.classes())}

    def values(self, sheet: Sheet) -> Mapping[str, int | str]:
        return Figures(sheet).shown()

    def lists(self, sheet: Sheet) -> Mapping[str, Sequence[str]]:
        figures = Figures(sheet)
        is_armed = figures.hero_class or figures.carried
        return {
            "attacks": [features.in_words(each) for each in features.attacks(figures) if is_armed],
            "features": [each.name for each in figures.features.values()],
            "always prepared": figures.granted_spells,
        }

    def marks(self, sheet: Sheet) -> list[str]:
        level = sheet.number(EXHAUSTION)
        return [f"exhaustion {level}"] if level else []

    def read(self, sheet: Sheet, words: dict[str, str], is_new: bool) -> list[str]:
        for key in [key for key in words if key.casefold() not in sheet.stats]:
            if key.casefold().startswith("invocation") and words[key][:1].isalpha():
                words[key] = f"+{words[key]}"  # they join the hero's other feats
            own = _OTHER_KEYS.get(key.casefold().replace("-", "_"), short_name(key))
            if own != key and own in (*SCORES, *SKILLS, *_OTHER_KEYS.values()):
                words[own] = words.pop(key)
        if found := _CLASS_AND_LEVEL.fullmatch(words.get("class", "")):
            words |= {"class": found[1], "level": words.get("level", found[2])}
        _read_style(words)
        typed = dict(words)
        starts = is_new or starting.take_back_the_usual(sheet, words)
        _read_scores(sheet, words)
        _read_lists(sheet, words)
        if words.get("meters") == stats.FULL and EXHAUSTION in sheet.meters:
            words.setdefault(EXHAUSTION, sheet.text(EXHAUSTION))
        remarks = list(_cautions(sheet, words))
        for name in () if is_new else sorted((typed.keys() - words.keys()) & {*LISTS, "gear"}):
            held = sheet.gear if name == "gear" else sheet.lists.get(name, ())
            remarks.append(f"{sheet.name}'s {name}: {', '.join(held) or 'none'}")
        if starts and (filled := starting.give_the_usual(sheet, words, typed)):
            parts = either(filled).replace(" or ", " and ")
            remarks.append(f"{sheet.name} has the usual {parts} of a {plain(words['class'])}")
        first = [key for key in ("race", "class", "subclass", "level", *SCORES) if key in words]
        for key in [key for key in (*first, *(k for k in words if k not in first)) if is_new]:
            words[key] = words.pop(key)  # a new sheet reads in the usual order
        return remarks

    @contextmanager
    def following(self, sheet: Sheet, words: Mapping[str, str]) -> Iterator[None]:
        before = Figures(
            Sheet("", stats=dict(sheet.stats), lists=sheet.lists, meters=dict(sheet.meters))
        )
        yield
        _settle_exhaustion(sheet)
        now = Figures(sheet)
        if now.hero_class and now.level > max(classes.TOP_LEVEL, before.level):
            raise Refusal(f"A {now.class_name}'s levels end at {classes.TOP_LEVEL}.")
        if now.hero_class and sheet.stats.get("level") == 0 and "level" in words:
            raise Refusal(f"A {now.class_name}'s levels begin at 1.")
        _follow_hit_points(sheet, before, now, words.get("hp", ""))
        _follow_meters(sheet, before, now, words)
        _follow_bonuses(sheet, before, now, words)
        _follow_improvements(sheet, before, now)
        if now.exhaustion >= DEADLY_EXHAUSTION > before.exhaustion:
            sheet.status, sheet.lost = "dead", sheet.max_hp or 0


LAYOUT = SheetLayout(
    groups={
        "Hero": ("race", "class", "subclass", "background", "level", "xp", IMPROVEMENTS),
        "Scores": SCORES,
        "Combat": (
            *("ac", "init", "speed", "proficiency", "passive", "bonus", "weapon", "damage"),
            *("attacks", "crit", "fighting", HIT_DICE, EXHAUSTION),
        ),
        "Saves": tuple(SAVES),
        "Skill bonuses": tuple(sorted(SKILLS)),
        "Magic": ("dc", "spell_attack"),
    },
    scores=SCORES,
    skills=SKILLS | SAVES,
    pins=("ac",),
).use_code(HeroCode())
