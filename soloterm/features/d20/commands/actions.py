"""Attacks, class features, potions and monsters' actions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from soloterm.engine import parser
from soloterm.engine.arguments import (
    Modifier,
    Name,
    Option,
    Text,
    option_in,
    unquoted,
    words_of,
)
from soloterm.engine.phrases import SLOTS, phrasebook
from soloterm.engine.phrases import Name as Slot
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action, instead_of, rereading, shorthand
from soloterm.engine.reply import Item, Listing, Reply, shown
from soloterm.features.d20 import models
from soloterm.features.d20.commands.dying import not_d20
from soloterm.features.d20.commands.uses import (
    EDGES,
    UseArgs,
    UseLine,
    begins_their_turn,
    check_level,
    finished,
    play_use,
    preview_use,
    refuse_the_fallen,
    spells_of,
    those_who_may_act,
    with_targets,
)
from soloterm.features.d20.rules import (
    abilities,
    acting,
    attacks,
    choosing,
    effects,
    offers,
    reactions,
    wild_shape,
    wording,
)
from soloterm.features.d20.rules.abilities import Use
from soloterm.features.d20.shapes import Action, Monster
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.text import percent, shorten
from soloterm.store.models.fights import Party
from soloterm.story.fights.commands.fights import AttackArgs, aimed
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import all_names, no_fight, party_of

_VERBS = ("drink", "quaff", "use", "activate")
_ARTICLES = ("a", "an", "the", "my")
_IN_WORDS = {
    "(?:divine )?(smite|stun)": r"add:\1",
    "reckless(?:ly| attack)?": "reckless:yes",
    "(?:two|both)[- ]hand(?:ed|s)": "hands:2",
}


def _called(each: Action) -> str:
    return each.name or abilities.PLAIN


def _action_names(units: list[Combatant]) -> list[str]:
    return [*dict.fromkeys(_called(a) for unit in units for a in abilities.actions_of(unit))]


def _action_choices(play: Play, typed: str) -> list[str]:
    party = party_of(play)
    with suppress(Refusal):
        units = those_who_may_act(party, lookup.everyone(party), "")
        return with_targets(_action_names(units[:1] if party.fight.live else units), play, typed)
    return []


class ActArgs(UseArgs):
    text: Annotated[str, Text("ACTION TARGETS", _action_choices, limit=400)] = ""
    points: int | None = Field(default=None, ge=1, le=999)


def _beast(play: Play, druid: Combatant, typed: str) -> Monster:
    """The beast that `wolf` or `into a wolf` names."""
    name = re.sub(r"(?i)^(?:(?:into|to|as) )?(?:an? )?", "", typed)
    if found := models.find(play.db, Monster, name):
        return found
    every = models.every(play.db, Monster)
    allowed = [each for each in every if not wild_shape.why_not(druid.sheet, each)]
    if not name:
        raise Refusal(f"Name the beast: {either([each.name for each in allowed], 12)}.")
    return choose(name, allowed, lambda each: each.name, f"beast that {druid.name} can become")


def _acting(play: Play, args: ActArgs) -> Use:
    line = UseLine(play, args.text, args)
    fight, units = line.party.fight, those_who_may_act(line.party, line.present, line.by)
    names = _action_names(units[: fight.live]), _action_names(units)
    found = line.split(*names)
    if not found and len(line.words) > 1 and line.words[0].lower() in _VERBS:
        line.words = [
            word for word in line.words[1:] if word.lower() not in _ARTICLES
        ] or line.words
        found = line.split(*names)
    if not found:
        choices = either(_action_names(units[:1] if fight.live else units), 20)
        typed = " ".join(line.words)
        raise Refusal(f"Nobody here can “{shorten(typed)}”. Choose {choices}.", word=typed)
    name, typed = found
    owners = [(u, a) for u in units for a in abilities.actions_of(u) if _called(a) == name]
    if len(owners) > 1 and not (fight.live and owners[0][0] is units[0]):
        named = [pair for pair in owners if name_key(pair[0].name) == name_key(typed)]
        if not named:
            choices = either([f"by:{quoted(unit.name)}" for unit, _ in owners])
            raise Refusal(f"Who uses {name}? Add {choices}.")
        owners = named
    unit, chosen = owners[0]
    points, (before, _, last) = args.points, typed.rpartition(" ")
    if chosen.heal == "points" and last.isdecimal() and len(last) < 4:
        points, typed = int(last), before.removesuffix(" for")
    if args.points and chosen.heal != "points":
        raise Refusal(f"{name} spends no pool of points, so leave out points:")
    use = abilities.of_action(unit, chosen, check_level(chosen.slot, line.level, name))
    if name == wild_shape.NAME:
        use.beast, typed = _beast(play, unit, typed), ""
    use = finished(play, line, use, typed)
    if chosen.heal == "points":
        left = abilities.meter_left(unit.sheet, chosen.meter)
        lost = wild_shape.lost(use.targets[0].sheet)
        use.action = replace(use.action, points=points or max(1, min(left, lost)))
    return use


def _takes_the_hit(args: ActArgs) -> bool:
    return args.text.casefold() in (offers.TAKE_THE_HIT, "take", "take it", "take hit")


def _hit_taken(party: Party) -> str:
    hit = reactions.waiting_hit(party.fight)
    if hit is None:
        raise Refusal("No hit is waiting for an answer.")
    return f"{party.fight[hit.target].name} takes the hit · {wording.outcome(hit.action)}"


def _preview_act(play: Play, args: ActArgs) -> str:
    if _takes_the_hit(args):
        return _hit_taken(party_of(play))
    return preview_use(play, _acting(play, args)) if args.text else "Choose an action"


def _choice_of_actions(party: Party, by: str) -> Reply:
    unit = those_who_may_act(party, lookup.everyone(party), by)[0]
    whose = "" if party.fight.acting == [unit.handle] else f" by:{quoted(unit.name)}"
    items = []
    for each in abilities.actions_of(unit):
        use = abilities.of_action(unit, each)
        brief = wording.in_brief(replace(use.action, name=_called(each)))
        detail = [brief, each.text if each.is_played else "", abilities.lacking(use)]
        then = f"/act {_called(each).lower()}{whose} "
        note = shorten(wording.figures(use.action), 40)
        about = "\n\n".join(filter(None, detail))
        items.append(Item(_called(each), note, about, then, muted=bool(detail[2])))
    return shown(Listing(f"What {unit.name} can do", items, "use"))


@action(
    "act",
    search="use action feature dodge shove grapple potion breath rage",
    example="/act second wind",
    rolls=True,
    unavailable=not_d20,
    preview=_preview_act,
    for_games=True,
    gives_way=True,
)
def act(play: Play, args: ActArgs) -> Reply:
    """Use a class feature, a potion or a monster's action. With no name, list them.

    Anyone can also dodge, help, grapple, shove or escape. /use does the same in a d20 game. It
    takes the options of /cast, and points: for a pool such as Lay on Hands.
    """
    party, report = party_of(play), Report()
    if not args.text:
        return _choice_of_actions(party, args.by)
    if not _takes_the_hit(args):
        return play_use(play, _acting(play, args))
    _hit_taken(party)
    acting.answer(party.fight, None, play.dice, report)
    return tell(play, party, report)


@instead_of("use", when=lambda play: not not_d20(play), preview=_preview_act)
def use_(play: Play, args: ActArgs) -> Reply:
    """Use a class feature, a potion or a monster's action, as /act does, or use up some gear."""
    return act(play, args)


@rereading("use")
def _gear_that_does_nothing(play: Play, words: str) -> str | None:
    """`/use torch` only takes one from the gear."""
    text = " ".join(word[0] for word in words_of(words) if not option_in(word[0], ActArgs))
    if not_d20(play) or not text or not party_of(play).heroes:
        return None
    line = UseLine(play, text, ActArgs())
    has_an_owner = len(line.words) > 1 and lookup.heroes_spelt_out(line.party, line.words[0])
    first = line.words[1 if has_an_owner else 0]
    is_carried = any(
        name_key(first).removesuffix("s") in name_key(item)
        for hero in line.party.heroes
        for item in hero.gear
    )
    return (
        f"/gear {words} -1" if is_carried and not line.split(_action_names(line.present)) else None
    )


def _attack_names(play: Play, _: str) -> list[str]:
    fight = Party.of(play.db).fight
    units = [fight[handle] for handle in fight.acting]
    return [_called(a) for unit in units[:1] for a in abilities.actions_of(unit) if a.attack]


class D20AttackArgs(AttackArgs):
    target: Annotated[str, Name(choices=all_names)] = ""
    bonus: Annotated[str | None, Modifier()] = None
    using: Annotated[str, Option("ATTACK", _attack_names)] = Field(default="", alias="with")
    adding: Annotated[str, Option("FEATURE")] = Field(default="", alias="add")
    far: bool = False
    alone: bool = False
    reckless: bool = False
    hands: int = Field(default=1, ge=1, le=2)


def _attacking(play: Play, args: D20AttackArgs) -> Use:
    if reason := no_fight(play):
        raise Refusal(reason)
    if args.cost:
        raise Refusal("A d20 attack costs no points, so leave out cost:")
    fight = party_of(play).fight
    attack = aimed(play, fight, args)
    unit = attack.attacker
    use = choosing.usual_attack(fight, unit) if not args.using else _named_attack(unit, args.using)
    if "ranged" in attack.options and not args.using:
        use = _from_afar(use)
    if args.hands == 2:
        use.action = abilities.in_both_hands(use.action)
    use.action = abilities.overruled(use.action, attack.bonus, attack.damage)
    use.targets, use.far, use.alone = [attack.target], args.far, args.alone
    use.advantage, use.disadvantage = attack.advantage, attack.disadvantage
    use.opens_turn = not args.by
    refuse_the_fallen(use)
    if not begins_their_turn(fight, use) and (
        held := effects.held(unit.sheet, *effects.INCAPACITATED)
    ):
        lift = f"/condition {fight.address(unit)} {held[0]} off"
        raise Refusal(f"{unit.name} is {held[0]}, and cannot attack. To end that, type {lift}")
    return use


def _from_afar(usual: Use) -> Use:
    """The attack of one who shoots. A sheet that names no weapon has one attack for everything."""
    if usual.action.attack == "ranged" or not usual.action.name:
        return usual
    for each in abilities.attacks_of(usual.user):
        if each.attack == "ranged":
            return abilities.of_action(usual.user, each)
    raise Refusal(f"{usual.user.name} has no ranged weapon. To throw one, add with:NAME far:yes.")


def _recklessness(fight: Fight, use: Use, args: D20AttackArgs) -> Use | None:
    """The use of Reckless Attack that the line asks for, unless it holds already."""
    holds = effects.held(use.user.sheet, "reckless") and not begins_their_turn(fight, use)
    if not args.reckless or holds:
        return None
    own = [each for each in abilities.actions_of(use.user) if each.name == "Reckless Attack"]
    if not own:
        raise Refusal(f"{use.user.name} has no Reckless Attack. For advantage alone, add adv.")
    return replace(abilities.of_action(use.user, own[0]), targets=[use.user])


def _rider(use: Use, typed: str) -> Use | None:
    """What `add:` names, such as Divine Smite. It is paid for only after a hit."""
    if not typed:
        return None
    costly = [each for each in abilities.riders_of(use.user) if each.slot or each.meter]
    named = [each for each in costly if name_key(typed) in name_key(each.name)]
    if not named:
        raise Refusal(f"{use.user.name} has no “{shorten(typed)}” to add to a hit.", word=typed)
    rider = replace(abilities.of_action(use.user, named[0]), targets=use.targets)
    if rider.action.needs == "melee" and use.action.attack != "melee":
        raise Refusal(f"{rider.action.name} needs a melee attack.")
    if reason := abilities.lacking(rider):
        raise Refusal(reason)
    return rider


def _named_attack(unit: Combatant, typed: str) -> Use:
    own = [each for each in abilities.actions_of(unit) if each.attack]
    key = name_key(typed)
    if any(name_key(name).startswith(key) for name in spells_of(unit.sheet)) and not any(
        key in name_key(each.name) for each in own
    ):
        raise Refusal(f"That is a spell. Cast it with /cast {typed}", word=typed)
    if own and not own[0].name and key in phrasebook().spellings["weapon"]["weapon"]:
        own = [each for each in own if key in name_key(each.name)] or [replace(own[0], name=typed)]
    holding = [each for each in own if key in name_key(each.name) and each.cost == "action"]
    if len(holding) == 1 and not any(name_key(each.name) == key for each in own):
        return abilities.of_action(unit, holding[0])
    return abilities.of_action(unit, choose(typed, own, _called, f"attack of {unit.name}'s"))


def _preview_attack(play: Play, args: D20AttackArgs) -> str:
    thrown = len(play.dice.faces)
    use, fight = _attacking(play, args), party_of(play).fight
    target, using = use.targets[0], f" with {use.action.name}" * bool(use.action.name)
    who = f"{use.user.name} attacks {target.name}{using}"
    if rider := _rider(use, args.adding):
        who += f", and {rider.action.name} on a hit"
    if begins_their_turn(fight, use):
        target = effects.at_the_next_turn(fight, target, use.user)
        who, use.user = f"Next turn · {who}", effects.at_the_next_turn(fight, use.user, use.user)
    if first := _recklessness(fight, use, args):
        acting.perform(fight, first, play.dice, Report())
    if len(play.dice.faces) > thrown:  # the odds would be those of one throw of the bonus
        return f"{who} · roll {args.bonus} first"
    abilities.pay(use)
    odds = percent(attacks.hit_chance(fight, use, target))
    return f"{who} · {odds} to hit · {attacks.describe_attack(fight, use, target)}"


@instead_of("attack", when=lambda play: not not_d20(play), preview=_preview_attack)
def attack(play: Play, args: D20AttackArgs) -> Reply:
    """Roll an attack, by whoever's turn it is or by:NAME. with: names the weapon.

    adv or dis after the target gives advantage or disadvantage. Add far if the attacker is more
    than 5 feet away, and alone if no ally is beside the target. bonus: and damage: stand in for the
    attack's figures this once. With no target, it attacks the last target again. add:smite adds
    Divine Smite or Stunning Strike if it hits. A barbarian can add `recklessly`, and `two-handed`
    rolls a versatile weapon's larger die.
    """
    use, fight = _attacking(play, args), party_of(play).fight
    return play_use(play, use, _rider(use, args.adding), first=_recklessness(fight, use, args))


@rereading("attack")
def _rider_in_words(play: Play, words: str) -> str | None:
    """`g2 and smite` is `g2 add:smite`. `recklessly` and `two-handed` are options too."""
    rest, options = words, []
    for pattern, option in _IN_WORDS.items():
        if found := re.search(rf"(?i)(?<!\S)(?:(?:and|with|in) )?(?:{pattern})(?!\S)", rest):
            rest = " ".join(rest.replace(found[0], "", 1).split())
            options.append(found.expand(option))
    if not options or not_d20(play) or lookup.exactly(Party.of(play.db).fight.combatants, words):
        return None
    return " ".join([_weapon_in_words(play, rest) or f"/attack {rest}", *options])


@rereading("act")
def _a_flurry_that_fells(play: Play, words: str) -> str | None:
    """`flurry g2 prone` is `open hand technique g2`."""
    found = re.fullmatch(r"(?i)flurry(?: of blows)?(.*?),? (?:and )?(?:knock )?prone( .*)?", words)
    return f"/act open hand technique{found[1]}{found[2] or ''}" if found else None


@shorthand
def _by_the_name_of_a_feature(play: Play, line: str) -> Call | None:
    """`/smite` and `/flurry g2` are `/act smite` and `/act flurry g2`."""
    word = name_key(line[1:].partition(" ")[0])
    if not line.startswith("/") or len(word) < 4 or not_d20(play):
        return None
    heroes = [unit for unit in lookup.everyone(party_of(play)) if unit.hero]
    names = {each.name for unit in heroes for each in abilities.actions_of(unit)}
    is_one = any(word in name_key(name).split() for name in names)
    return parser.read(play, f"/act {line[1:]}") if is_one else None


@rereading("attack")
def _weapon_in_words(play: Play, words: str) -> str | None:
    """`g2 with the longbow adv` and `g2 with:longbow adv` are `g2 adv with:longbow`."""
    if not_d20(play):
        return None
    typed = [word[0] for word in words_of(words)]
    options = [word for word in typed if option_in(word, D20AttackArgs)]
    ways = [word for word in typed[1:] if word.lower() in (*EDGES, "far", "alone")]
    rest = " ".join(word for word in typed if word not in (*options, *ways))
    rest = re.sub(r"(?i)(?:^| )(?:with|at|and)$", "", rest)
    found = re.fullmatch(r"(?i)(.*?) ?\b(?:with|using) (?:(?:an?|my|the|his|her|its) )?(.+)", rest)
    if found and not lookup.exactly(Party.of(play.db).fight.combatants, unquoted(rest)):
        rest, options = found[1], [f"with:{quoted(found[2])}", *options]
    elif not (ways and options):
        return None
    return " ".join(filter(None, ["/attack", rest, *ways, *options]))


@SLOTS.add
def d20_action(play: Play) -> Iterator[Slot]:
    """Anything but an attack that someone present can do."""
    units = lookup.everyone(Party.of(play.db))
    found = {each.name for unit in units for each in abilities.actions_of(unit) if not each.attack}
    return (Slot(name, name.lower()) for name in sorted(found))
