"""The yoma game's commands: techniques, defences, Fate, the death check and encounters."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from soloterm.content.data_files import read_data
from soloterm.engine import amendments, phrases
from soloterm.engine.amendments import AMENDMENTS, Amendment, Plan, Revision, revise
from soloterm.engine.arguments import Args, Name, NewName, Option, Text, Word, unquoted
from soloterm.engine.help_pages import OWN_HELP
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering, rereading
from soloterm.engine.relevance import RELEVANCE, Hide
from soloterm.engine.reply import Offer, Reply
from soloterm.features.yoma.fight_system import Yoma, blows, state
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.checks import check
from soloterm.rules.dice.reading import split_roll
from soloterm.rules.dice.source import Dice, Face
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import turning_points, turns
from soloterm.rules.fights.report import Line, Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.records import RollRecord
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry
from soloterm.story.fights.commands import fights
from soloterm.story.generators.heroes import ABILITIES
from soloterm.story.oracles.commands.help import table_sections
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import noted, tell, tell_turn
from soloterm.story.party.commands.lookup import all_names, hero_names, no_fight, party_of
from soloterm.story.party.commands.party import OneHero
from soloterm.story.scenes.commands import scenes

_BY_ONE = "Fate moves a die by 1. Say which die, then +1 or -1: /fate 1 +1"
By = Annotated[str, Option("NAME", all_names)]


def is_yoma(fight: Fight) -> bool:
    return isinstance(rules_of(fight), Yoma)


def not_yoma(play: Play) -> str | None:
    if is_yoma(party_of(play).fight):
        return None
    return "That belongs to yoma fights. Between fights, switch with /set fights yoma."


def _no_yoma_fight(play: Play) -> str | None:
    return no_fight(play) or not_yoma(play)


def _no_hit_waits(play: Play) -> str | None:
    waiting = party_of(play).fight.state[state.YomaFight].waiting
    return None if waiting else "No hit is waiting for an answer."


def _technique_names(play: Play, _: str) -> list[str]:
    fight = party_of(play).fight
    units = [*filter(None, [fight.active]), *fight.side(hero=True)]
    return [technique.name for unit in units for technique in blows.repertoire(unit)]


def _defence_names(play: Play, _: str) -> list[str]:
    heroes = party_of(play).fight.side(hero=True)
    return [defence.name for unit in heroes for defence in blows.defences_of(unit)]


@phrases.SLOTS.add
def known_technique(play: Play) -> Iterator[phrases.Name]:
    defences = _defence_names(play, "")
    names = dict.fromkeys(_technique_names(play, ""))
    return (phrases.Name(name, name) for name in names if name not in defences)


@phrases.SLOTS.add
def defence(play: Play) -> Iterator[phrases.Name]:
    return (phrases.Name(name, name) for name in dict.fromkeys(_defence_names(play, "")))


@phrases.SLOTS.add
def no_hit_waiting(play: Play) -> Iterator[phrases.Name]:
    """Nothing is typed. It fits while no hit waits for an answer."""
    if _no_hit_waits(play):
        yield phrases.Name("", "")


@phrases.SLOTS.add
def check_bonus(play: Play) -> Iterator[phrases.Name]:
    """What a check may add to its 2d10."""
    bonuses = () if not_yoma(play) else ("physique", "fate", *(f"{n:+}" for n in range(-9, 10)))
    return (phrases.Name(each, each) for each in bonuses)


def _named(typed: str, among: Iterable[state.Technique], what: str) -> state.Technique:
    return choose(typed, among, lambda technique: technique.name, what)


class UseArgs(Args):
    text: Annotated[str, Text("TECHNIQUE [TARGET]", _technique_names, limit=400)]
    by: By = ""


def _used(fight: Fight, args: UseArgs) -> tuple[Combatant, state.Technique, fights.AttackArgs]:
    unit = lookup.actor(fight, args.by)
    known = blows.repertoire(unit)
    name, target = lookup.lead_name(args.text, (technique.name for technique in known))
    technique = _named(name, known, f"technique of {unit.name}'s")
    return unit, technique, fights.AttackArgs(target=target, by=args.by)


def _preview_use(play: Play, args: UseArgs) -> str:
    fight = party_of(play).fight
    unit, technique, aim = _used(fight, args)
    if technique.kind in ("attack", "limited"):
        attack = fights.aimed(play, fight, aim, technique.name)
        return f"{technique.name}: {fights.preview_attack(fight, attack, play)}"
    return f"{unit.name} readies {state.described(technique)}"


@action(
    "use",
    example="/use Iai o",
    rolls=True,
    unavailable=_no_yoma_fight,
    preview=_preview_use,
    for_games=True,
)
def use(play: Play, args: UseArgs) -> Reply:
    """Use a technique: attack with it, take its stance, or reserve it if it is a defence."""
    party, report = party_of(play), Report()
    unit, technique, aim = _used(party.fight, args)
    if technique.kind in ("attack", "limited"):
        return fights.roll_attack(play, party, fights.aimed(play, party.fight, aim, technique.name))
    blows.ready(party.fight, unit, technique, report)
    return tell(play, party, report)


class DefenceArgs(Args):
    defence: Annotated[str, Name(choices=_defence_names)] = ""


class ReserveArgs(fights.ThenArgs, DefenceArgs):
    by: By = ""


@action("reserve", example="/reserve parry", rolls=True, unavailable=_no_yoma_fight)
def reserve(play: Play, args: ReserveArgs) -> Reply:
    """Pay for a defence now, so that it is free against one hit this round.

    With then:play, the breath ends and the fight plays on to your next choice.
    """
    party, report = party_of(play), Report()
    unit = lookup.actor(party.fight, args.by)
    known = blows.defences_of(unit)
    defence = _named(args.defence, known, "defence") if args.defence else known[0]
    blows.ready(party.fight, unit, defence, report)
    if not args.plays_on:
        return tell(play, party, report)
    turning_points.stand_ground(party.fight)
    turns.end_turn(party.fight, report, play.dice)
    return tell_turn(play, party, report, plays_turn=True)


class DefendArgs(fights.ThenArgs, DefenceArgs):
    pass


def _defended(play: Play, args: DefenceArgs) -> tuple[Party, Report]:
    party, report = party_of(play), Report()
    known = blows.defences_of(party.fight[blows.waiting_blow(party.fight).target])
    defence = _named(args.defence, known, "defence") if args.defence else None
    blows.defend(party.fight, defence, report)
    return party, report


@action(
    "defend",
    example="/defend",
    rolls=True,
    unavailable=_no_hit_waits,
    preview=lambda play, args: _defended(play, args)[1].texts[0],
)
def defend(play: Play, args: DefendArgs) -> Reply:
    """Use a defence against the hit that is waiting.

    It is free if you reserved it. Otherwise it costs 1.5 times its Energy.
    """
    return tell_turn(play, *_defended(play, args), plays_turn=args.plays_on)


@action("take", example="/take", rolls=True, unavailable=_no_hit_waits)
def take(play: Play, args: fights.ThenArgs) -> Reply:
    """Accept the waiting hit. Here and in /defend, then:play goes on to your next choice."""
    party, report = party_of(play), Report()
    blows.take(party.fight, report)
    return tell_turn(play, party, report, plays_turn=args.plays_on)


def _encounter_if_there_is_one(play: Play) -> list[Offer]:
    """A yoma is rolled only once the oracle has said that there is one, in this scene."""
    for entry in journal.latest(play.db, count=12):
        if entry.scene != play.scene_number():
            break
        if entry.kind == "encounter":
            return []
        if entry.text == scenes.ASK_FOR_ENCOUNTER.line:
            return [] if entry.went_badly else [scenes.ROLL_AN_ENCOUNTER]
    return [scenes.ASK_FOR_ENCOUNTER]


@scenes.TRAVEL_OFFERS.add
def _ask_first(play: Play, offers: list[Offer]) -> list[Offer]:
    if settings.preset(play.db).encounter != "yoma":
        return offers
    others = [offer for offer in offers if offer != scenes.ROLL_AN_ENCOUNTER]
    return [*_encounter_if_there_is_one(play), *others]


@offering(Rank.UNDER_WAY)
def _the_encounter_that_was_promised(play: Play) -> Iterator[Offer]:
    """Once the oracle has said that there is an encounter, rolling it comes before all else."""
    for entry in journal.latest(play.db):
        if entry.text == scenes.ASK_FOR_ENCOUNTER.line and not entry.went_badly:
            yield scenes.ROLL_AN_ENCOUNTER


_CHECK = re.compile(
    r"(?:(?P<who>.+?) +)??(?P<bonus>physique|fate|[-+][0-9]+|vs)(?: +(?:vs|against))?"
    r" +(?P<target>[0-9]+)(?: +(?P<label>.*))?",
    re.IGNORECASE,
)


@rereading("check")
def _check_as_its_dice(play: Play, words: str) -> str | None:
    """`/check Kaede physique 12 climb` is `2d10+physique vs 12 climb`, rolled by Kaede."""
    found = _CHECK.fullmatch(words)
    if not found or not_yoma(play) or settings.game_with_checks(play.db):
        return None
    if found["who"] and not lookup.heroes_spelt_out(party_of(play), found["who"]):
        return None
    bonus = found["bonus"].lower()
    bonus = "" if bonus == "vs" else f"+{bonus}" if bonus.isalpha() else bonus
    who = f" who:{quoted(found['who'])}" if found["who"] else ""
    return f"/roll 2d10{bonus} vs {found['target']} {unquoted(found['label'] or '')}{who}"


@OWN_HELP.add
def _own_help(play: Play, name: str) -> str:
    if name != "encounters" or settings.preset(play.db).encounter != "yoma":
        return ""
    lead = "For a yoma, first ask whether you meet one. /encounter then rolls it and its Scent."
    return f"{lead}\n\n{table_sections(play, 'yoma', ['creatures', 'scents'])}".strip()


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide]:
    """A game can meet yoma and still fight them by other rules."""
    if "yoma" not in (play.setting("fights"), party_of(play).fight.system):
        yield Hide(["/technique", "/use", "/reserve", "/defend", "/take", "/fate", "/deathcheck"])


class FateArgs(fights.ThenArgs):
    die: Annotated[Literal["1", "2", "save"], Word("1|2|save")]
    change: Annotated[str, Word("+1|-1")] = ""
    by: Annotated[str, Option("HERO", hero_names)] = ""


def _preview_fate(play: Play, args: FateArgs) -> str:
    if args.die == "save":
        return "Turn the waiting hit into a miss, for all the Fate you have left"
    return amendments.preview(play, _fate(play, args.by), f"{args.die} {_step(args)}")


def _step(args: FateArgs) -> int:
    if args.plays_on:
        raise Refusal("then:play goes only with /fate save.")
    if args.change not in ("+1", "1", "-1"):
        raise Refusal(_BY_ONE)
    return int(args.change)


def _latest_roll(play: Play, party: Party) -> Entry | None:
    """The journal's last roll or answer, unless the fight has moved on since."""
    entry = journal.last_answer(play.db, within=50)
    return entry if entry and not party.fight.has_moved_on_from(entry.uid) else None


@action("fate", example="/fate 1 +1", rolls=True, unavailable=not_yoma, preview=_preview_fate)
def fate_(play: Play, args: FateArgs) -> Reply:
    """Use Fate to change die 1 or 2 of a hero's 2d10 by one, or to “save” them.

    “save” turns a hit that would take the hero's last Wound into a miss.

    It amends the attack, check or death check just rolled, and never the oracle.
    """
    if args.die == "save":
        party, report = party_of(play), Report()
        blows.save_by_fate(party.fight, report)
        return tell_turn(play, party, report, plays_turn=args.plays_on)
    return amendments.make(play, _fate(play, args.by), f"{args.die} {_step(args)}")


def _fate(play: Play, by: str = "") -> Amendment:
    entry = _latest_roll(play, party_of(play))
    return Amendment("fate", entry, partial(_plan_fate, play, entry, by))


@AMENDMENTS.add
def _amendments(play: Play) -> list[Amendment]:
    return [] if not_yoma(play) else [_fate(play)]


def _plan_fate(play: Play, entry: Entry | None, by: str, words: str) -> Plan:
    """`words` are the die and its change. With none, a roll that is one short gains that one."""
    party, record = party_of(play), entry.read_record() if entry else None
    if not words and entry and isinstance(record, RollRecord) and _is_one_short(entry, record):
        first, second = (int(face.value) for face in entry.faces)
        words = "1 +1" if first <= second else "2 +1"
    move = re.fullmatch(r"([12]) ([-+]?1)", words)
    if move is None:
        raise Refusal(_BY_ONE)
    die, change, report = int(move[1]), int(move[2]), Report()
    if entry is None:
        blows.amend_attack(party.fight, die, change, report)  # nothing is saved until it is told
        return Plan(report.texts[1], lambda: tell(play, party, report))
    is_2d10 = [face.die for face in entry.faces] == ["d10", "d10"]
    if (
        not (isinstance(record, RollRecord) and is_2d10)
        or "fate" in record.amendments
        or entry.kind == "fate"
    ):
        raise Refusal(
            "Fate can change a die only once, right after a hero's own 2d10. It cannot change the "
            "oracle's dice."
        )
    sheet = party.stored_heroes.with_uid(record.hero) or lookup.hero(party, by)
    old = int(entry.faces[0].value), int(entry.faces[1].value)

    def carry_out() -> Reply:
        faces = blows.intervene(sheet, old, die, change, report)
        if entry.kind == "death-check":
            new = blows.death_check(sheet, faces)
        else:
            line = split_roll(record.notation, insist=True)
            assert line is not None
            new = check(line, Dice(typed=map(str, faces)), doubles=True)
        party.save()
        amended = replace(new.record, hero=record.hero, amendments=(*record.amendments, "fate"))
        how, shown = f"Fate makes it {faces[0]}, {faces[1]}", [Face(face, "d10") for face in faces]
        reply = revise(
            play, entry, Revision(how, new.answer, new.outcomes, new.total, amended, shown)
        )
        reply.text = f"{report.texts[0]}\n{reply.text}"
        return reply

    aim = "Fate can still save them" if entry.kind == "death-check" else "call on Fate"
    offer = Offer(f"/fate {words}", f"one short: {aim}") if state.fate_left(sheet) else None
    return Plan("Move a die of the 2d10 just rolled", carry_out, offer)


def _is_one_short(entry: Entry, record: RollRecord) -> bool:
    is_against = record.comparison == "vs" and len(entry.faces) == 2
    return is_against and record.target is not None and entry.total == record.target - 1


@action("deathcheck", example="/deathcheck Brand", rolls=True)
def deathcheck(play: Play, args: OneHero) -> Reply:
    """Roll for a fallen hero's life, when you have put it at stake.

    It rolls 2d10 and adds the higher of Physique and Fate. On 11 or more they live, with 1 Wound.
    """
    party = party_of(play)
    sheet = lookup.hero(party, args.name)
    if sheet.status == "dead":
        raise Refusal(f"{sheet.name} is already dead.")
    asked = f"{sheet.name}'s death check"
    rolled = blows.death_check(sheet, (play.dice.roll(10, asked), play.dice.roll(10, asked)))
    hero_uid = party.stored_heroes.row_of(sheet).uid
    rolled = replace(rolled, record=replace(rolled.record, hero=hero_uid))
    tell(play, party, Report([Line(asked, rolled.working, rolled.answer)]))
    reply = play.record_check("death-check", asked, rolled)
    reply.offers = list(amendments.offers_to_amend(play))
    return reply


MAX_TECHNIQUES = 30


def _listed_techniques() -> dict[str, state.Technique]:
    """The ready-made techniques, by the keys of their names."""
    listed = read_data("yoma/techniques.toml")["techniques"]
    return {name_key(name): state.Technique(name, **keys) for name, keys in listed.items()}


def _listed_names(_: Play, __: str) -> list[str]:
    return [each.name for each in _listed_techniques().values()]


@ABILITIES.add
def _learn_a_listed_technique(sheet: Sheet, old: str, new: str) -> None:
    learnt = [_named(new, _listed_techniques().values(), "listed technique")] if new else []
    own, replaced = sheet.state[state.YomaSheet], (old, *(each.name for each in learnt))
    own.techniques = [*(each for each in own.techniques if each.name not in replaced), *learnt]


class TechniqueArgs(Args):
    who: Annotated[str, Word(choices=all_names)]
    name: Annotated[str, NewName(choices=_listed_names)]
    kind: state.TechniqueKind | None = None
    cost: int | None = Field(None, ge=0, le=state.BREATH)
    bonus: int | None = Field(None, ge=-99, le=99)
    wounds: int | None = Field(None, ge=0, le=99)
    defense: int | None = Field(None, ge=-99, le=99)
    uses: Annotated[str | None, Option("1/fight")] = None
    condition: Annotated[str | None, Option("WORD")] = None
    forget: bool = False


@action("technique", example="/technique Brand Iai kind:limited cost:3 bonus:2 wounds:2")
def technique(play: Play, args: TechniqueArgs) -> Reply:
    """Teach a hero or a foe a yoma technique, or change one.

    A ready-made one, such as Iai Draw, needs only its name, and Tab lists them.

    bonus adds to the attack roll, or for a defence to Defense. A stance's bonus and defense last
    the fight. uses is N/fight or N/round, and a limited technique has 1/fight unless you say.
    """
    party = party_of(play)
    unit = lookup.anyone(party, args.who)
    known, own = unit.sheet.state[state.YomaSheet].techniques, unit.state[state.YomaUnit]
    old = next((t for t in known if name_key(t.name) == name_key(args.name)), None)
    if args.forget:
        old = choose(args.name, known, lambda t: t.name, "technique")
        known.remove(old)
        own.stance = "" if own.stance == old.name else own.stance
        own.reserved = [name for name in own.reserved if name != old.name]
        return noted(party, f"{unit.name} forgets {old.name}.")
    changes = args.model_dump(exclude={"who", "name", "forget"}, exclude_none=True)
    start = old or (None if args.kind else _listed_techniques().get(name_key(args.name)))
    learnt = state.write_technique(start or state.Technique(args.name), changes, new=start is None)
    if old:
        known[known.index(old)] = learnt
    elif len(known) < MAX_TECHNIQUES:
        known.append(learnt)
    else:
        raise Refusal(f"A sheet holds at most {MAX_TECHNIQUES} techniques. Drop one: forget:yes.")
    return noted(party, f"{unit.name} knows {state.described(learnt)}")
