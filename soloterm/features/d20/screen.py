"""What the screen shows of d20 heroes and foes: the party's table, and the rows of a sheet."""

from collections.abc import Iterator, Mapping

from soloterm.features.d20.heroes import features
from soloterm.features.d20.heroes.classes import SCORES, SKILLS, TOP_LEVEL, xp_for_level
from soloterm.features.d20.heroes.figures import HIT_DICE, Figures
from soloterm.features.d20.rules.effects import armour_class
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.names import quoted
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.tui.keys import Key
from soloterm.tui.panes.game_screen import GAME_SCREENS, Entry, GameScreen, Summary
from soloterm.tui.styled_text import line

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th")
_SLOT_LABELS = {f"slots{level}": label for level, label in enumerate(_ORDINALS, 1)}
_TRAINING = ("skills", "expertise", "saves")
_ORDER = ("Health", "Hero", "Scores", "Combat", "Attacks", "Meters", "Magic", "Saves", "Skills")


def _notes(figures: Figures, counts_xp: bool) -> Iterator[str]:
    sheet = figures.sheet
    if "class" in sheet.stats or "level" in sheet.stats:
        yield f"{sheet.text('class', 'level')} {figures.level}"
    if HIT_DICE in sheet.meters:
        yield f"hit dice {sheet.number(HIT_DICE)}/{sheet.meters[HIT_DICE].most}"
    if figures.slots():
        yield f"DC {figures.dc}"
    attack = features.attacks(figures)[0]
    yield f"{attack.name} {attack.bonus:+} {attack.damage[0].dice}"
    yield f"passive {figures.passive_perception}"
    if counts_xp and "xp" in sheet.stats and figures.level < TOP_LEVEL:
        yield f"XP {sheet.number('xp'):,}/{xp_for_level(figures.level + 1):,}"


def _summary(sheet: Sheet, with_notes: bool, counts_xp: bool) -> Summary:
    figures = Figures(sheet)
    labels = {each.key: each.short for each in figures.features.values() if each.short}
    notes = list(_notes(figures, counts_xp)) if with_notes else []
    return Summary({"AC": str(armour_class(sheet))}, _SLOT_LABELS | labels, notes, _TRAINING)


def _roll_row(sheet: Sheet, heading: str, key: str, bonus: int, training: int) -> Entry:
    """A save or a skill, with a dot for each time that it adds proficiency."""
    who, name = quoted(sheet.name), key.removesuffix("_save")
    keys = {
        "r": Key("roll", f"/check {key.replace('_', ' ')} who:{who} "),
        "e": Key("edit", f"/hero {who} {key}:"),
    }
    listed = "saves" if heading == "Saves" else "expertise" if training else "skills"
    holding = [each for each in ("expertise", "skills") if name in sheet.lists.get(each, ())]
    holding = ["saves"] * (name in sheet.lists.get("saves", ())) if heading == "Saves" else holding
    if key in sheet.stats:
        keys["delete"] = Key("work out", f'/hero {who} {key}:""')
    else:
        if training < (1 if heading == "Saves" else 2):
            keys["+"] = Key("train", f"/hero {who} {listed}:+{name}")
        if holding:
            keys["-"] = Key("untrain", f"/list {holding[0]} {name} off who:{who}")
    label = line((name, "ink" if training else "soft"), (f" {'●' * training}", "accent"))
    return Entry("drawn", heading, key, label, line((f"{bonus:+}", "ink")), keys)


def _own_rows(sheet: Sheet) -> Iterator[Entry]:
    figures, who = Figures(sheet), quoted(sheet.name)
    for attack in features.attacks(figures):
        value = line((f"{attack.bonus:+}  {attack.damage[0].dice}", "ink"))
        wield = Key("wield", f"/hero {who} weapon:{quoted(attack.name)}")
        keys = {"w": wield} if attack.name in sheet.gear else {}
        yield Entry("drawn", "Attacks", attack.name, line((attack.name, "soft")), value, keys)
    for score in SCORES:
        training = figures.is_proficient_in_save(score)
        yield _roll_row(sheet, "Saves", f"{score}_save", figures.save(score), int(training))
    for skill in sorted(key for key in SKILLS if key != "tools" or figures.training(key)):
        yield _roll_row(sheet, "Skills", skill, figures.skill(skill), figures.training(skill))
    for spell in figures.granted_spells:
        yield Entry("drawn", "Always prepared", spell, line((spell, "ink")))
    for feature in figures.features.values():
        keys = {"e": Key("read", f"/feature {feature.name} who:{who}")}
        value = line(("" if feature.counted else "by hand", "quiet"))
        yield Entry("drawn", "Features", feature.name, line((feature.name, "ink")), value, keys)


@GAME_SCREENS.add
class D20Screen(GameScreen):
    def summaries(self, db: Db) -> Mapping[str, Summary]:
        party, counts_xp = Party.of(db), settings.setting(db, "levels") == "xp"
        if party.fight.live and party.fight.system != "d20":
            return {}
        foes = {u.name: _summary(u.sheet, False, False) for u in party.fight.side(hero=False)}
        heroes = (sheet for sheet in party.heroes if not sheet.kind)
        return foes | {s.name: _summary(s, not party.fight.live, counts_xp) for s in heroes}

    def sheet_entries(self, db: Db, hero_name: str, usual: list[Entry]) -> list[Entry]:
        sheet = Party.of(db).hero_named(hero_name)
        if sheet.kind or Figures(sheet).hero_class is None:
            return usual
        drawn_anew = ("Saves", "Skill bonuses", *_TRAINING)
        entries = [*(each for each in usual if each.heading not in drawn_anew), *_own_rows(sheet)]
        places = {heading: place for place, heading in enumerate(_ORDER)}
        return sorted(entries, key=lambda each: places.get(each.heading, len(places)))
