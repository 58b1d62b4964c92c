"""What a new hero of a class starts with, for each part of the sheet that the player leaves out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from soloterm.features.d20.heroes.classes import SKILLS, HeroClass, plain, short_name, xp_for_level
from soloterm.features.d20.heroes.figures import Figures
from soloterm.rules.characters.sheet import Sheet

STANDARD_ARRAY = (15, 14, 13, 12, 10, 8)
HIGHEST_SCORE = 20
SUPPLIES = {"torch": 5, "rations": 5}
USUAL_INVOCATION = "Agonizing Blast"
_FIGHTING_KEYS = ("ac", "aac", "weapon", "damage", "gear")


def _scores(figures: Figures, own: HeroClass) -> dict[str, int]:
    """The standard array, raised by the race and by each Ability Score Improvement so far."""
    best_first = zip(own.usual["scores"], STANDARD_ARRAY, strict=True)
    scores = {key: value + figures.race.scores.get(key, 0) for key, value in best_first}
    for _ in range(2 * sum(at <= figures.level for at in own.improvements)):
        scores[next(key for key, value in scores.items() if value < HIGHEST_SCORE)] += 1
    return scores


def spells_to_learn(figures: Figures) -> Iterator[str]:
    """The class's usual spells that the hero lacks and has room for, cantrips first."""
    own, level = figures.hero_class, figures.class_level
    if own is None or not (slots := own.slots(level)):
        return
    cantrips, *by_level = own.usual["spells"]
    listed = figures.sheet.lists.get("spells", [])
    held = set(map(plain, [*listed, *figures.granted_spells]))
    ready = own.spells_ready(level, figures.spell_modifier)
    room = own.cantrips_known(level) + ready - len(listed)
    in_turn = filter(None, chain(*zip_longest(*by_level[: max(slots)])))
    room -= max(0, own.cantrips_known(level) - len(cantrips))  # the player chooses the rest
    wanted = [*cantrips[: own.cantrips_known(level)], *in_turn]
    yield from [name for name in wanted if plain(name) not in held][: max(0, room)]


def take_back_the_usual(sheet: Sheet, words: dict[str, str]) -> bool:
    """Clear the way for another class or race, if the hero still has just what the old ones gave.

    It says whether it did. The keys to rub out go into `words`.
    """
    old: dict[str, str] = {
        key: sheet.text(key) for key in ("race", "class", "level") if key in sheet.stats
    }
    if all(
        plain(words.get(key, old.get(key, ""))) == plain(old.get(key, ""))
        for key in ("race", "class")
    ):
        return False
    fresh, usual = Sheet(""), dict(old)
    if not give_the_usual(fresh, usual, old) or fresh.lists != sheet.lists:
        return False
    if any(sheet.text(key) != usual[key] for key in usual.keys() - {"xp"}):
        return False
    sheet.lists = {}
    sheet.gear = dict(Counter(sheet.gear) - Counter(fresh.gear))
    for key in ("subclass", "fighting"):
        if key in sheet.stats:
            words.setdefault(key, "")
    words |= old | {"xp": sheet.text("xp")} | words
    return True


def give_the_usual(sheet: Sheet, words: dict[str, str], typed: Mapping[str, str]) -> list[str]:
    """Fill in `words`, and the sheet's lists and gear. It gives the names of the parts filled.

    `typed` are the words as the line gave them. A line with `hp:` is copying a finished sheet, so
    it gets nothing that the player may have chosen otherwise.
    """
    numbers = {key: int(text) for key, text in words.items() if text.isdecimal() and len(text) < 9}
    draft = Sheet("", stats={**words, **numbers}, lists=sheet.lists)
    figures = Figures(draft)
    own, filled = figures.hero_class, []
    if own is None:
        return []
    words.setdefault("level", "1")
    if figures.level > 1:
        words.setdefault("xp", str(xp_for_level(figures.class_level)))
    if "hp" in typed:
        return []
    scores = {key: value for key, value in _scores(figures, own).items() if key not in words}
    if scores:
        words |= {key: str(value) for key, value in scores.items()}
        filled.append("scores" if len(scores) == len(STANDARD_ARRAY) else ", ".join(scores))
    if "subclass" not in typed and figures.level >= own.subclass_level:
        words["subclass"] = own.subclass
        filled.append("subclass")
    if "fighting" not in typed and figures.has("Fighting Style"):
        words["fighting"] = own.usual["fighting"]
        filled.append("fighting style")
    if "feats" not in typed and figures.has("Eldritch Invocations"):
        sheet.lists["feats"] = [USUAL_INVOCATION]
        filled.append("invocation")
    if not ("skills" in typed or SKILLS.keys() & words.keys()):
        sheet.lists["skills"] = list(own.usual["skills"])
        filled.append("skills")
    doubled = 2 * sum(at <= figures.level for at in own.expertise)
    if doubled and "expertise" not in typed and "skills" in sheet.lists:
        sheet.lists["expertise"] = [short_name(each) for each in sheet.lists["skills"][:doubled]]
        filled.append("expertise")
    if not any(key in typed for key in _FIGHTING_KEYS):
        sheet.gear = own.usual["gear"] | SUPPLIES | sheet.gear
        filled.append("gear")
    draft.stats |= {**scores, "subclass": words.get("subclass", "")}
    if "spells" not in typed and (spells := list(spells_to_learn(Figures(draft)))):
        sheet.lists["spells"] = spells
        filled.append("spells")
    return filled
