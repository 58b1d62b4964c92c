"""XP for beaten foes, the offers to gain a level, and what a change to a sheet brings with it."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Name, Text
from soloterm.engine.phrases import SLOTS
from soloterm.engine.phrases import Name as Slot
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering, rereading
from soloterm.engine.reply import Offer, Reply, combined
from soloterm.engine.sheet_rules import AFTER_A_CHANGE
from soloterm.features.d20 import bundled, models
from soloterm.features.d20.commands.features import not_d20
from soloterm.features.d20.heroes import classes, features, resting, starting, upkeep
from soloterm.features.d20.heroes.classes import SCORES, SKILLS, TOP_LEVEL, plain, xp_for_level
from soloterm.features.d20.heroes.figures import COUNTED_ITEMS, EXHAUSTION, Figures
from soloterm.features.d20.heroes.gear import Armour, OwnItems, Weapon, from_item, recognise
from soloterm.features.d20.rules.kept import StatBlock
from soloterm.features.d20.rules.monsters import foe_xp
from soloterm.features.d20.shapes import Item, Spell
from soloterm.rules.characters.sheet import HIRELING, Sheet
from soloterm.rules.characters.stats import write_stats
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import Fight
from soloterm.rules.names import name_key, quoted
from soloterm.rules.text import counted
from soloterm.store.models.fights import Party
from soloterm.store.models.heroes import Hero
from soloterm.store.tracked_rows import Touched
from soloterm.story.fights.commands.endings import AFTER_A_FIGHT
from soloterm.story.party.commands import lookup

_EXHAUSTION_BRINGS = (
    "disadvantage on checks",
    "half speed",
    "disadvantage on attacks and saves",
    "half of the most HP",
    "no speed",
    "death",
)
_EXHAUSTION = re.compile(r"(.+?) (?:is )?exhaust(?:ion|ed)(?: level)?(?: ([-+]?[0-9]|off))?", re.I)
_OTHER_SUBRACES = "wood|dark|mountain|stout|forest|deep|variant"
_NUMBER_ON_A_SHEET = rf"(?:{'|'.join(SCORES)}|hp|ac|level) ?[0-9]{{1,3}}"
_ITEM_WITH_A_PLUS = re.compile(r'([^,:"+]*)(?<!\S)(\+[1-3])((?: [^,:"+0-9]*)?)')
_XP = r"(?<!\S)([-+]?[0-9][0-9,]{0,8})(?:xp)?(?!\S)"
_TOLD = {"ac": "AC", "dc": "spell DC", "proficiency": "proficiency", "attacks": "attacks in a turn"}


# Short ways to type a sheet


def _class_spellings() -> dict[str, str]:
    """Each class by its name, and by each start of three letters or more that no other shares."""
    names = list(classes.classes())
    starts = {name[:size]: name for name in names for size in range(3, len(name) + 1)}
    return {
        start: name
        for start, name in starts.items()
        if start == name or sum(other.startswith(start) for other in names) == 1
    }


@rereading("hero")
def _class_and_level_in_plain_words(play: Play, words: str) -> str | None:
    """`/hero Pip halfling rogue 3 8 17 14 12 13 10` gives a race, a class, a level and scores.

    A subclass may stand before the class. `dex 17` and `with a rapier` may follow the level.
    """
    races = "|".join(name.replace(" ", "[ -]") for name in sorted(classes.races(), key=len)[::-1])
    races = f"(?:(?:{_OTHER_SUBRACES}) )?(?:{races})"
    spellings = _class_spellings()
    subclasses = "|".join(re.escape(each.subclass) for each in classes.classes().values())
    found = re.fullmatch(
        rf'(?P<name>[^:"]+?|"[^"]+"),?(?: an?)?(?: (?:level|lvl) ?(?P<first>[0-9]+))?'
        rf"(?: (?P<race>{races}))?(?: (?P<subclass>(?-i:{subclasses})))?"
        rf" (?P<class>{'|'.join(classes.classes())}|(?-i:{'|'.join(spellings)})(?= [0-9]))"
        r"(?:,? (?:level |lvl )?(?P<level>[0-9]{1,2}))?(?P<scores>(?:[ ,/]+[0-9]{1,2}){6})?"
        rf"(?P<numbers>(?:,? {_NUMBER_ON_A_SHEET})*)"
        r'(?:,? with (?P<gear>[^:"]+?))?(?P<rest> \S+:.*)?',
        " ".join(words.split()),
        re.IGNORECASE,
    )
    if found is None or found["name"].lower().split()[-1] == "the":
        return None
    if lookup.heroes_spelt_out(lookup.party_of(play), words[: found.end("class")]):
        return None
    gear = re.split(r",? and |, ?", found["gear"] or "")
    values = [
        ("race", plain(found["race"] or "")),
        ("class", spellings[found["class"].lower()]),
        ("subclass", found["subclass"]),
        ("level", found["level"] or found["first"]),
        ("scores", ",".join(re.findall("[0-9]+", found["scores"] or ""))),
        *re.findall("([a-z]+) ?([0-9]+)", found["numbers"].lower()),
        ("gear", ",".join(re.sub("^an? ", "", item) for item in gear)),
    ]
    keys = " ".join(f"{key}:{quoted(value)}" for key, value in values if value)
    return f"/hero {found['name']} {keys}{found['rest'] or ''}"


@SLOTS.add
def d20_class(_: Play) -> Iterator[Slot]:
    return (Slot(typed, name) for typed, name in _class_spellings().items())


@SLOTS.add
def d20_race(_: Play) -> Iterator[Slot]:
    return (Slot(name, name) for name in classes.races())


@rereading("gear")
def _a_plus_is_magic(play: Play, words: str) -> str | None:
    """`longsword +1` is a magic sword. `javelin +1` is one more, for a hero who carries some."""
    found, party = _ITEM_WITH_A_PLUS.fullmatch(words.strip()), lookup.party_of(play)
    if found is None or not party.heroes or not (text := f"{found[1]}{found[3].strip()}".strip()):
        return None
    name, item = lookup.lead_name(text, map(lookup.name_of, party.heroes))
    if not lookup.heroes_spelt_out(party, name):
        name, item = "", text
    thing, sheets = recognise(item), lookup.heroes_meant(party, name)
    if found[3] and found[1].strip() not in ("", name):
        return None  # the words after the number are a reason
    if thing is None or item.lower().startswith(("add ", "get ")):
        return None
    is_carried = any(each.base == thing.base for s in sheets for each in Figures(s).carried)
    if isinstance(thing, Weapon) and "thrown" in thing.tags and (is_carried or item[-1] == "s"):
        return None
    return f'/gear "{found[2]} {item}" +1 who:{quoted(",".join(map(lookup.name_of, sheets)))}'


@rereading("condition")
def _exhaustion_is_a_level(play: Play, words: str) -> str | None:
    """`/condition Mira exhaustion 2` sets a level, and with no number it adds one."""
    found, party = _EXHAUSTION.fullmatch(words.strip()), lookup.party_of(play)
    if found is None:
        return None
    units = lookup.all_meant(party, found[1].strip('"'))
    change = {None: "+1", "off": "0"}.get(found[2] and found[2].lower(), found[2])
    if change == "0" and any(upkeep.exhausting_conditions(unit.sheet) for unit in units):
        return None  # it is held as a plain condition, which /condition lifts
    if all(unit.hero for unit in units):
        return f"/count {EXHAUSTION} {change} who:{quoted(','.join(unit.name for unit in units))}"
    level = units[0].sheet.number(EXHAUSTION) + int(change) if change[0] in "+-" else change
    return f"/foe {quoted(units[0].name)} {EXHAUSTION}:{level}" if len(units) == 1 else None


# XP and levels


def _can_gain_a_level(sheet: Sheet) -> bool:
    level = sheet.number("level", 1)
    has_a_next = 0 < level < TOP_LEVEL and "xp" in sheet.stats
    return has_a_next and sheet.number("xp") >= xp_for_level(level + 1)


@AFTER_A_FIGHT.add
def _award_xp(play: Play, fight: Fight) -> str:
    """Share the XP of the foes who fell, fled or gave up among the heroes who fought and live."""
    beaten = fight.foes_overcome()
    living = (unit.sheet for unit in fight.side(hero=True) if unit.sheet.status != "dead")
    heroes = [sheet for sheet in living if HIRELING not in sheet.stats]
    if fight.system != "d20" or play.setting("levels") != "xp" or not (beaten and heroes):
        return ""
    lacking = dict.fromkeys(s.name.rstrip("0123456789 ") for s in beaten if foe_xp(s) is None)
    unpaid = f"No XP is known for {', '.join(lacking)}. Add any with /xp N." if lacking else ""
    total = sum(foe_xp(sheet) or 0 for sheet in beaten)
    if not total:
        return unpaid
    share, play.reason = total // len(heroes), "foes beaten"
    for sheet in heroes:
        least = xp_for_level(Figures(sheet).class_level)
        if sheet.number("xp") < least:
            play.reason = "foes beaten, and the XP for levels already gained"
        sheet.stats["xp"] = max(sheet.number("xp"), least)
        write_stats(sheet, {"xp": f"+{share}"}, {})
    said = f"{total:,} XP" + (f", which is {share:,} each." if len(heroes) > 1 else ".")
    return f"{said} {unpaid}".strip()


class XpArgs(Args):
    text: Annotated[str, Text("AMOUNT [each|HERO]", limit=200)]


def _xp_line(play: Play, args: XpArgs) -> Offer:
    amounts = re.findall(_XP, args.text)
    if len(amounts) != 1:
        raise Refusal("Give one amount, as in /xp 300 for the party to share, or /xp 100 each.")
    party, amount = lookup.party_of(play), int(amounts[0].replace(",", ""))
    words = re.sub(_XP, " ", args.text).split()
    who = " ".join(word for word in words if word.lower() not in ("xp", "to", "for"))
    if who.lower() in ("", "each"):
        heroes = lookup.heroes_meant(party, "all")
        sheets = [each for each in heroes if HIRELING not in each.stats and not each.kind] or heroes
    else:
        sheets = lookup.heroes_meant(party, who)
    share = amount if who else int(amount / len(sheets))
    names = [sheet.name for sheet in sheets]
    line = f"/count xp {share:+} who:{quoted(','.join(names))}"
    return Offer(line, f"{share:+,} XP {'each ' * (len(names) > 1)}for {', '.join(names)}")


@action(
    "xp",
    search="experience award",
    example="/xp 300",
    unavailable=lambda play: not_d20(play) and "In this game, /count xp +100 adds XP.",
    preview=lambda play, args: _xp_line(play, args).label,
    gives_way=True,
)
def xp(play: Play, args: XpArgs) -> Reply:
    """Share XP among the d20 heroes. With “each” or a hero's name, they get the whole amount."""
    return parser.perform(play, parser.read(play, _xp_line(play, args).line))


def _level_offers(sheet: Sheet) -> Iterator[Offer]:
    figures = Figures(sheet)
    level, sides, con = figures.level + 1, resting.hit_die(figures), figures.modifier("con")
    line, label = f"/hero {quoted(sheet.name)} level:{level}", f"take {sheet.name} to level {level}"
    average = max(1, sides // 2 + 1 + con) + figures.toughness
    rolled = features.with_modifier(f"1d{sides}", con + figures.toughness)
    if sheet.max_hp is None:
        yield Offer(line, label)
    else:
        fixed = "" if figures.hero_class else f" hp:+{average}"
        yield Offer(line + fixed, f"{label}, with {average} more HP")
        yield Offer(f"{line} hp:+{rolled}", f"{label}, and roll {rolled} for HP")


class LevelArgs(Args):
    name: Annotated[str, Name(choices=lookup.hero_names)] = ""
    roll: bool = False


def _level_lines(play: Play, args: LevelArgs) -> list[Offer]:
    party = lookup.party_of(play)
    ready = [sheet for sheet in party.living if _can_gain_a_level(sheet)]
    if not (args.name or ready or play.setting("levels") == "milestone" or len(party.living) < 2):
        raise Refusal("Nobody has the XP for a level. To gain one anyway, name a hero, or all.")
    sheets = lookup.heroes_meant(party, args.name or "all") if args.name or not ready else ready
    if args.name.lower() == "all" and ready and play.setting("levels") == "xp":
        sheets = ready
    if other := next((sheet for sheet in sheets if sheet.kind), None):
        raise Refusal(f"{other.name} is a {other.kind}, and has no levels.")
    return [list(_level_offers(sheet))[-1 if args.roll else 0] for sheet in sheets]


@action(
    "level",
    also="levelup",
    search="advance xp",
    example="/level Brand",
    rolls=True,
    unavailable=not_d20,
    preview=lambda play, args: "; ".join(each.label for each in _level_lines(play, args)),
    gives_way=True,
)
def level(play: Play, args: LevelArgs) -> Reply:
    """Raise a hero by one level.

    A d20 hero gains the average HP, or with roll:yes a rolled hit die.

    With no name or “all”, it is each hero who has the XP. With /set levels milestone, it is
    everyone. In other games that give XP for treasure, it raises the heroes who have enough XP.
    """
    lines = [each.line for each in _level_lines(play, args)]
    return combined([parser.perform(play, parser.read(play, line)) for line in lines], "")


def _improvement_offer(sheet: Sheet) -> Iterator[Offer]:
    own, points = Figures(sheet).hero_class, min(2, sheet.number(upkeep.IMPROVEMENTS))
    for score in own.usual["scores"] if own else ():
        if score in sheet.stats and (room := starting.HIGHEST_SCORE - sheet.number(score)) > 0:
            by, name = min(points, room), quoted(sheet.name)
            label = f"raise {sheet.name}'s {score} to {sheet.number(score) + by}"
            hint = f"/hero {name} dex:+1 con:+1 raises others  feats:+NAME takes a feat"
            yield Offer(f"/hero {name} {score}:+{by}", label, hint)
            return


@offering(Rank.OWED)
def _levels_and_improvements(play: Play) -> Iterator[Offer]:
    party = Party.of(play.db)
    for sheet in () if party.fight.combatants else party.living:
        if sheet.status == "up" and sheet.number(upkeep.IMPROVEMENTS) > 0:
            yield from _improvement_offer(sheet)
        if sheet.status == "up" and _can_gain_a_level(sheet) and play.setting("levels") == "xp":
            yield from _level_offers(sheet)


# What a change brings


def _attack_in_words(figures: Figures) -> str:
    return features.in_words(features.attacks(figures)[0])


def _changed_figures(before: Figures, now: Figures) -> Iterator[str]:
    """The figures that are not written on the sheet, and that have moved."""
    was, shown = before.shown(), now.shown()
    for key, name in _TOLD.items():
        if key in shown and key not in now.sheet.stats and was.get(key) != shown[key]:
            yield f"{name} {was[key]} → {shown[key]}" if key in was else f"{name} {shown[key]}"
    if (now.hero_class or now.carried) and _attack_in_words(before) != _attack_in_words(now):
        yield f"attacks with {_attack_in_words(now)}"


def _new_level(play: Play, before: Figures, now: Figures) -> Iterator[str]:
    own, sheet = now.hero_class, now.sheet
    if own is None or before.hero_class is None:
        return
    if now.level <= before.level:
        was, room = (own.spells_ready(f.class_level, f.spell_modifier) for f in (before, now))
        if room > was:
            yield f"{sheet.name} now has room for {counted(room, 'spell')}. /learn adds one."
        return
    for key, feature in now.features.items():
        if key not in before.features:
            yield f"New: {feature.name}. {feature.text}"
    name, usual = quoted(sheet.name), {}
    if before.level < own.subclass_level <= now.level and "subclass" not in sheet.stats:
        yield f"{sheet.name} can now choose a subclass, with subclass:NAME."
        usual["subclass"] = own.subclass
    if now.has("Fighting Style") > before.has("Fighting Style") and "fighting" not in sheet.stats:
        usual["fighting"] = own.usual["fighting"]
    if any(before.level < at <= now.level for at in own.expertise):
        yield f"{sheet.name} gains expertise in two skills: /hero {name} expertise:+SKILL,SKILL"
    if sheet.number(upkeep.IMPROVEMENTS) > before.sheet.number(upkeep.IMPROVEMENTS):
        yield f"{sheet.name} can raise one score by 2 or two by 1, or take a feat."
    if ready := own.spells_ready(now.class_level, now.spell_modifier):
        cantrips = own.cantrips_known(now.class_level)
        counts = [counted(cantrips, "cantrip")] * bool(cantrips) + [counted(ready, "spell")]
        yield f"{sheet.name} now has room for {' and '.join(counts)}."
        listed = set(sheet.lists.get("spells", ()))
        has_the_usual = listed and listed <= {each for some in own.usual["spells"] for each in some}
        new = ", ".join(starting.spells_to_learn(now))
        if new and (has_the_usual or not own.slots(before.class_level)):
            usual["spells"] = f"+{new}"
    if usual:
        words = " ".join(f"{key}:{quoted(value)}" for key, value in usual.items())
        label = f"give {sheet.name} {', '.join(usual.values()).replace('+', '')}"
        play.offers.append(Offer(f"/hero {name} {words}", label))


def _unusable(before: Figures, now: Figures) -> Iterator[str]:
    """A remark for each new thing on the sheet that does not count as the player may expect."""
    sheet = now.sheet
    for thing in (each for each in now.carried if each not in before.carried):
        if not now.can_use(thing):
            result = "it is not worn" if isinstance(thing, Armour) else "it adds no proficiency"
            kind = thing.kind if isinstance(thing, Armour) else thing.base
            yield (
                f"{sheet.name} is not proficient with {thing.name}, so {result}. To allow it: "
                f"/hero {quoted(sheet.name)} proficiencies:{quoted(f'+{kind}')}"
            )
    wears_another = (now.armour, now.shield) != (before.armour, before.shield)
    if wears_another and now.armour_class != now.armour_class_by_gear:
        yield (
            f"{sheet.name}'s AC stays {now.armour_class}, as it is written on the sheet. "
            f'With /hero {quoted(sheet.name)} ac:"" it would be {now.armour_class_by_gear}.'
        )
    for name, among in (("skills", SKILLS), ("expertise", SKILLS), ("saves", SCORES)):
        for item in sheet.lists.get(name, ()):
            is_new = item not in before.sheet.lists.get(name, ())
            if is_new and classes.short_name(item) not in among:
                yield f"“{item}” is not one of the SRD's {name}, so no roll reads it."
    for key, feature in now.features.items():
        if key not in before.features and not feature.text:
            yield f"{feature.name} shows on the sheet by name, and its rules are yours to apply."


def _find_imported_gear(play: Play, sheet: Sheet, before: Sheet) -> None:
    """Keep on the sheet the figures of each imported item that it carries."""
    own = sheet.state[OwnItems]
    own.by_name = {name: item for name, item in own.by_name.items() if name in sheet.gear}
    for name in (name for name in sheet.gear if name not in before.gear):
        item = models.find(play.db, Item, name, keep_copy=False)
        is_special = item and (item.rarity or item.plus or recognise(name) is None)
        if item and (item.action or (is_special and from_item(item, name))):
            own.by_name[name] = item
        if item and item.rarity and not (item.action or plain(name) in COUNTED_ITEMS):
            thing = Figures(sheet).recognise(name)
            rest = "is not counted, so its power"
            if thing:
                plus = f"+{thing.plus} " if thing.plus else ""
                rest = f"counts as {plus}{thing.base}, and any other power"
            play.remarks.append(f"{name} {rest} is yours to apply. /lookup {name} tells it.")


def _find_imported_spells(play: Play, sheet: Sheet) -> None:
    """Keep on the sheet the imported cantrips, healing and reactions, which may be offered."""
    names = [name for name in Figures(sheet).spells if name_key(name) not in bundled.every(Spell)]
    found = filter(None, (models.find(play.db, Spell, name, keep_copy=False) for name in names))
    sheet.state[StatBlock].spells = tuple(
        each
        for each in found
        if each.action.is_played
        and (not each.level or each.action.heal or each.action.cost == "reaction")
    )


def _what_rules_read(sheet: Sheet) -> object:
    written = {key: value for key, value in sheet.stats.items() if key not in sheet.meters}
    return written, sheet.number(EXHAUSTION), sheet.lists, sheet.gear.keys()


@AFTER_A_CHANGE.add
def _tell_what_follows(play: Play, touched: Sequence[Touched]) -> None:
    party, must_save = Party.of(play.db), False
    for change in touched:
        sheet = party.stored_heroes.with_uid(change.row.uid) if change.after else None
        if sheet is None or sheet.kind or sheet.status == "dead":
            continue
        is_new = not isinstance(change.old_row, Hero)
        old = change.old_row.read() if isinstance(change.old_row, Hero) else Sheet(sheet.name)
        if added := upkeep.complete(sheet):
            play.remarks.append(f"{sheet.name}'s sheet gains {', '.join(added).replace('_', ' ')}.")
        elif _what_rules_read(old) == _what_rules_read(sheet):
            continue
        must_save = True
        _find_imported_gear(play, sheet, old)
        if "spells" in sheet.lists or "spells" in old.lists:
            _find_imported_spells(play, sheet)
        before, now = Figures(old), Figures(sheet)
        if is_new and now.hero_class and not play.depth:
            play.remarks.append(f"{sheet.name}: AC {now.armour_class} · {_attack_in_words(now)}")
        elif not is_new and (moved := " · ".join(_changed_figures(before, now))):
            play.remarks.append(f"{sheet.name}: {moved}")
        play.remarks += [*_new_level(play, before, now), *_unusable(before, now)]
        if now.exhaustion > before.exhaustion:
            brings = ", ".join(_EXHAUSTION_BRINGS[: now.exhaustion])
            play.remarks.append(f"{sheet.name}'s exhaustion brings {brings}.")
    if must_save:
        party.save()
