"""What a hero can do, as actions: attacks with weapons, class features, and potions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from soloterm.features.d20.heroes.classes import Feature, plain
from soloterm.features.d20.heroes.figures import RAGING, Figures
from soloterm.features.d20.heroes.gear import OwnItems, Weapon
from soloterm.features.d20.shapes import ANY_NUMBER, Action, Damage, Effect, Growth, Save
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.errors import Refusal

FRENZIED = "frenzied"
UNARMED = "unarmed strike"
_FIST = Weapon(UNARMED, "simple", "1", "bludgeoning", name=UNARMED)
_PLAIN_WEAPON = "1d6"
_POTIONS = {"supreme": "10d4+20", "superior": "8d4+8", "greater": "4d4+4", "healing": "2d4+2"}
_HEALING_POTION = re.compile(r"potions?(?: of)? (?:\w+ )?healing|healing potion")


def actions(sheet: Sheet) -> list[Action]:
    """The attacks, with the usual one first, and then all else that the hero can use."""
    figures = Figures(sheet)
    return [*attacks(figures), *_feature_actions(figures), *_item_actions(sheet)]


def with_modifier(dice: str, added: int) -> str:
    if dice.isdecimal():
        return str(max(0, int(dice) + added))
    return f"{dice}{added:+}" if added else dice


# Weapons


def in_words(attack: Action) -> str:
    """`longsword +5 (1d8+3 slashing)`."""
    damage = attack.damage[0]
    return f"{attack.name} {attack.bonus:+} ({f'{damage.dice} {damage.type}'.strip()})"


def attacks(figures: Figures) -> list[Action]:
    """The sheet's own `weapon` or `damage`, then each weapon carried, and last a bare fist."""
    sheet = figures.sheet
    weapons = [each for each in figures.carried if isinstance(each, Weapon)]
    chosen = figures.recognise(sheet.text("weapon"))
    weapons.sort(key=lambda weapon: (weapon != chosen, -_merit(figures, weapon)))
    found = [_attack_with(figures, weapon) for weapon in weapons]
    has_own = "damage" in sheet.stats or bool(weapon_dice(sheet))
    if has_own and isinstance(chosen, Weapon):
        found[0] = replace(found[0], damage=(Damage(sheet.text("damage"), chosen.type),))
    elif has_own or not (found or (figures.has("Martial Arts") and "weapon" not in sheet.stats)):
        found.insert(0, _written_attack(figures))
    found.append(_attack_with(figures, _FIST))
    if "bonus" in sheet.stats:
        found[0] = replace(found[0], bonus=sheet.number("bonus"))
    found += _off_hand(figures, weapons)
    if any(each.name == FRENZIED for each in sheet.conditions):
        melee = next(each for each in found if each.attack == "melee")
        found.append(replace(melee, name=f"frenzied {melee.name}", cost="bonus"))
    return list({each.name.casefold(): each for each in reversed(found)}.values())[::-1]


def weapon_dice(sheet: Sheet) -> str:
    """The sheet's `weapon`, if that is dice and not a name."""
    try:
        return parse(sheet.text("weapon")).text if "weapon" in sheet.stats else ""
    except Refusal:
        return ""


def _written_attack(figures: Figures) -> Action:
    """An attack from `damage:` or `weapon:`, by the better of str and dex.

    Dice that have a number added, as `1d8+3` has, are the whole damage.
    """
    sheet = figures.sheet
    added = max((figures.modifier(key) for key in ("str", "dex") if key in sheet.stats), default=0)
    dice = weapon_dice(sheet)
    is_whole = re.search(r"[-+] ?[0-9]+(?![0-9]*d)", dice)
    damage = dice if is_whole else with_modifier(dice or _PLAIN_WEAPON, added)
    return Action(
        "weapon" if dice else sheet.text("weapon", "weapon"),
        attack="melee",
        bonus=figures.proficiency + added,
        properties=("finesse",) if figures.modifier("dex") >= figures.modifier("str") else (),
        damage=(Damage(sheet.text("damage", damage)),),
    )


def _is_martial_art(figures: Figures, weapon: Weapon) -> bool:
    if not figures.has("Martial Arts") or figures.armour or figures.shield:
        return False
    is_simple = weapon.kind == "simple" and not {"ranged", "two-handed"} & set(weapon.tags)
    return is_simple or weapon.base == "shortsword"


def _modifier_for(figures: Figures, weapon: Weapon) -> int:
    if "finesse" in weapon.tags or _is_martial_art(figures, weapon):
        return max(figures.modifier("str"), figures.modifier("dex"))
    return figures.modifier("dex" if "ranged" in weapon.tags else "str")


def _average(dice: str) -> float:
    found = re.match(r"([0-9]+)(?:d([0-9]+))?", dice)
    return int(found[1]) * (int(found[2] or 1) + 1) / 2 if found else 0


def _dice_and_bonus(figures: Figures, weapon: Weapon) -> tuple[str, int]:
    """A weapon's damage dice as this hero holds it, and what a fighting style adds."""
    is_melee = "ranged" not in weapon.tags and weapon is not _FIST
    duels = is_melee and "two-handed" not in weapon.tags and figures.has_style("dueling")
    in_both_hands = weapon.versatile and not (figures.shield or duels)
    dice = weapon.versatile if in_both_hands else weapon.dice
    if _is_martial_art(figures, weapon):
        dice = max(dice, f"1d{4 + 2 * ((figures.class_level + 1) // 6)}", key=_average)
    if is_melee and figures.has_style("great weapon"):
        dice += "ro<3" if in_both_hands or "two-handed" in weapon.tags else ""
    return dice, 2 * duels


def _to_hit(figures: Figures, weapon: Weapon) -> int:
    trained = figures.proficiency * (weapon is _FIST or figures.can_use(weapon))
    archery = 2 * ("ranged" in weapon.tags and figures.has_style("archery"))
    return _modifier_for(figures, weapon) + trained + weapon.plus + archery


def _merit(figures: Figures, weapon: Weapon) -> float:
    """The damage that it deals on average to AC 14. One that needs the shield's hand comes last."""
    dice, style = _dice_and_bonus(figures, weapon)
    damage = _average(dice) + style + weapon.plus + _modifier_for(figures, weapon)
    if figures.has("Sneak Attack") and {"finesse", "ranged"} & set(weapon.tags):
        damage += 3.5 * ((figures.class_level + 1) // 2)
    if "loading" in weapon.tags:
        damage /= figures.attacks
    is_awkward = figures.shield and "two-handed" in weapon.tags
    return damage * (7 + _to_hit(figures, weapon)) - 1000 * bool(is_awkward)


def _attack_with(figures: Figures, weapon: Weapon) -> Action:
    dice, style = _dice_and_bonus(figures, weapon)
    added = _modifier_for(figures, weapon) + weapon.plus + style
    is_magical = weapon.plus or (weapon is _FIST and figures.has("Ki-Empowered Strikes"))
    properties = [tag for tag in weapon.tags if tag in ("finesse", "magical")]
    properties += [word for word in ("silvered", "adamantine") if word[:6] in plain(weapon.name)]
    notes = []
    if figures.shield and "two-handed" in weapon.tags:
        notes.append("It needs both hands, so the shield must be put down.")
    if "loading" in weapon.tags and figures.attacks > 1:
        notes.append("It must be loaded, so it fires only once in an action.")
    return Action(
        weapon.name,
        unplayed=" ".join(notes),
        attack="ranged" if "ranged" in weapon.tags else "melee",
        bonus=_to_hit(figures, weapon),
        properties=(*properties, *["magical"] * bool(is_magical)),
        damage=(Damage(with_modifier(dice, added), weapon.type),),
    )


def _off_hand(figures: Figures, weapons: list[Weapon]) -> Iterator[Action]:
    """The bonus attack of a hero who holds two light melee weapons."""
    gear = figures.sheet.gear
    light = [each for each in weapons if "light" in each.tags and "ranged" not in each.tags]
    held = [each for each in light for _ in range(min(2, gear.get(each.name, 1)))]
    if len(held) > 1 and weapons[0] == held[0] and not figures.shield:
        weapon, modifier = held[1], _modifier_for(figures, held[1])
        added = weapon.plus + (modifier if figures.has_style("two weapon") else min(0, modifier))
        yield replace(
            _attack_with(figures, weapon),
            name=f"off-hand {weapon.name}",
            cost="bonus",
            damage=(Damage(with_modifier(weapon.dice, added), weapon.type),),
        )


# Features and items


def _feature_actions(figures: Figures) -> Iterator[Action]:
    meters = figures.meters()
    for feature in figures.features.values():
        meter = feature.spends or (feature.key if feature.key in meters else "")
        base = Action(feature.name, feature.text, meter=meter)
        if played := _played(figures, feature, base):
            yield played
        elif meter and not feature.counted:
            yield replace(base, cost=feature.cost, aim="self", unplayed=feature.text)


def _played(figures: Figures, feature: Feature, base: Action) -> Action | None:
    """The action of a feature that the rules play, made from one with its name, text and meter."""
    level, on_self = figures.class_level, replace(base, aim="self")
    match feature.name:
        case "Second Wind":
            return replace(on_self, cost="bonus", heal=f"1d10+{level}")
        case "Action Surge":
            return replace(on_self, cost="free", extra_action=True)
        case "Rage":
            return replace(on_self, cost="bonus", effects=(_rage(level),))
        case "Frenzy":
            meter = "rage" if "rage" in figures.meters() else ""
            caused = _rage(level), Effect(FRENZIED)
            return replace(on_self, cost="bonus", meter=meter, effects=caused)
        case "Wild Shape":
            return replace(on_self, effects=(Effect("wild shape", rounds=600 * (level // 2)),))
        case "Reckless Attack":
            reckless = Effect(
                "reckless", until="user-start", attacks_with="advantage", attacked_with="advantage"
            )
            return replace(on_self, cost="free", effects=(reckless,))
        case "Sneak Attack":
            return replace(
                base, cost="hit", needs="sneak", damage=(Damage(f"{(level + 1) // 2}d6"),)
            )
        case "Divine Smite":
            smite, grows = (Damage("2d8", "radiant"),), Growth("1d8", most=3)
            unplayed = "An undead or a fiend takes 1d8 more."
            return replace(
                base,
                cost="hit",
                needs="melee",
                damage=smite,
                slot=1,
                grows=grows,
                unplayed=unplayed,
            )
        case "Improved Divine Smite":
            return replace(base, cost="hit", needs="melee", damage=(Damage("1d8", "radiant"),))
        case "Divine Strike":
            return replace(base, cost="hit", damage=(Damage(f"{1 + (level >= 14)}d8", "radiant"),))
        case "Colossus Slayer":
            return replace(base, cost="hit", damage=(Damage("1d8"),))
        case "Lay on Hands":
            return replace(base, aim="ally", heal="points", points=0, never=("undead", "construct"))
        case "Preserve Life":
            shared = replace(base, aim="ally", targets=ANY_NUMBER, properties=("shared",))
            return replace(shared, heal=str(5 * level), never=("undead", "construct"))
        case "Wholeness of Body":
            return replace(on_self, heal=str(3 * level))
        case "Turn Undead" | "Turn the Unholy":
            only = ("undead",) if feature.name == "Turn Undead" else ("undead", "fiend")
            turned = Save("wis", effects=(Effect("turned", rounds=10, damage_ends=True),))
            return replace(base, targets=ANY_NUMBER, only=only, save=turned)
        case "Sacred Weapon":
            added = str(max(1, figures.modifier("cha")))
            return replace(on_self, effects=(Effect("sacred weapon", 10, attack_bonus=added),))
        case "Bardic Inspiration":
            die = f"1d{6 + 2 * min(3, level // 5)}"
            inspired = Effect(
                "inspired", 100, once=True, attack_bonus=die, save_bonus=die, check_bonus=die
            )
            return replace(base, cost="bonus", aim="ally", effects=(inspired,))
        case "Martial Arts" | "Flurry of Blows" | "Open Hand Technique":
            strike, repeats = _attack_with(figures, _FIST), 1 + (feature.name != "Martial Arts")
            strike = replace(strike, name=base.name, text=base.text, meter=base.meter)
            if feature.name == "Open Hand Technique":
                strike = replace(strike, save=Save("dex", figures.dc, effects=(Effect("prone"),)))
            return replace(strike, cost="bonus", repeats=repeats)
        case "Patient Defense":
            return replace(on_self, cost="bonus", effects=(Effect("dodging", until="user-start"),))
        case "Stunning Strike":
            stunned = Save("con", figures.dc, effects=(Effect("stunned", until="user-end"),))
            return replace(base, cost="hit", needs="melee", save=stunned)
        case "Infernal Legacy" if base.meter:
            dc = 8 + figures.proficiency + figures.modifier("cha")
            flames = Save("dex", dc, (Damage("3d10", "fire"),), half=True)
            return replace(base, cost="reaction", save=flames, properties=("spell",))
        case "Breath Weapon":
            dice = f"{2 + sum(level >= at for at in (6, 11, 16))}d6"
            breath = Damage(dice, figures.sheet.text("resist").partition(",")[0])
            dc = 8 + figures.proficiency + figures.modifier("con")
            score = "con" if breath.type in ("poison", "cold") else "dex"
            return replace(base, targets=ANY_NUMBER, save=Save(score, dc, (breath,), half=True))
    return None


def _rage(level: int) -> Effect:
    return Effect(
        RAGING,
        rounds=10,
        resists=("bludgeoning", "piercing", "slashing"),
        weapon_damage=Damage(str(2 + (level >= 9) + (level >= 16))),
        melee_only=True,
        save_advantage=("str",),
    )


def _item_actions(sheet: Sheet) -> Iterator[Action]:
    for name in sheet.gear:
        item, meter = sheet.state[OwnItems].by_name.get(name), f"gear:{name}"
        if _HEALING_POTION.search(plain(name)):
            dice = next(dice for kind, dice in _POTIONS.items() if kind in plain(name))
            yield Action(name, aim="ally", heal=dice, meter=meter)
        elif item and item.action:
            yield replace(item.action, name=name, meter=meter if item.used_up else "")
