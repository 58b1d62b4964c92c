"""Reads what happens to a target, such as "takes 7 (2d6) fire damage and is knocked prone"."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from soloterm.features.d20.shapes import CONDITIONS, DAMAGE_TYPES, Damage, Effect

_TERM = r"(?:[1-9][0-9]{0,2})?d[1-9][0-9]{0,2}\b"
DICE = rf"{_TERM}(?: ?[-+] ?(?:{_TERM}|[0-9]{{1,3}}\b))*"
MODIFIER = r" (?:\+|plus) your spellcasting (?:ability )?modifier"
AMOUNT = rf"(?:[0-9]{{1,4}} ?\( ?{DICE} ?\)|\({DICE}\)|{DICE}(?:{MODIFIER})?|[0-9]{{1,4}}\b)"
TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
SUBJECT = r"(?:(?:the|a|an|that|each) (?:\w+ )?(?:target|creature)|it|they)"

_ONE_DAMAGE = (
    rf"(?:({AMOUNT}) (?:points of )?(?:({TYPE}) )?damage|({TYPE}) damage equal to ({AMOUNT}))"
)
DAMAGE = re.compile(rf"{_ONE_DAMAGE}(?:,? (?:plus|and) {_ONE_DAMAGE})*", re.IGNORECASE)
_DAMAGE_PART = re.compile(_ONE_DAMAGE, re.IGNORECASE)
_TAKES = re.compile(
    rf"(?:{SUBJECT} )?(?:also )?(?:takes?|taking|suffers?)? ?(?P<all>{DAMAGE.pattern})"
    r"(?: immediately)?",
    re.IGNORECASE,
)
_CONDITION = f"(?:{'|'.join(name for name in CONDITIONS if name != 'exhaustion')})"
_BECOMES = re.compile(
    rf"(?:{SUBJECT} )?(?:(?:is|are|be|becomes?|becoming|falls?|has|have) )?(?:also )?"
    rf"(?:magically )?(?:knocked |the )?(?P<names>{_CONDITION}(?:,? (?:and )?{_CONDITION})*)"
    r"(?: conditions?)?(?: by (?:you|webbing|(?:the|this) [a-z]+(?: (?:plants|tentacles))?))?"
    r"(?: \(escape DC (?P<escape>[0-9]{1,2})\)(?: from (?:one of \w+|both|all \w+) [a-z]+)?)?"
    r"(?: for (?P<span>[0-9]{1,3} (?:round|minute|hour|day))s?"
    r"| until the (?P<moment>start|end) of (?P<whose>its|their|your|the [a-z -]+'s?) next turn"
    r"| for the (?:spell's )?duration| until the spell ends| until (?P<yours>your) next turn"
    r"| until (?P<held>the grapple) ends)?",
    re.IGNORECASE,
)
_AND = re.compile(r",? and |, (?=becoming)|$")
_QUALIFIED = re.compile(r"\b(?:if|unless|when|whenever|while|instead|either|each|every)\b")
_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}


@dataclass
class Outcome:
    damage: list[Damage] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    is_whole: bool = True
    """False if some of the words were not understood."""


def dice_of(amount: str) -> str:
    """`2d6+3` for `10 (2d6 + 3)`, and `1d8+mod` for a spell that adds its caster's modifier."""
    written = re.sub(MODIFIER, "+mod", amount.lower()).rpartition("(")[2]
    return re.sub(r"(?<![0-9a-z])d", "1d", re.sub(r"[ )]", "", written))


def damage_in(text: str) -> list[Damage]:
    return [
        Damage(dice_of(amount or later_amount), (kind or first_kind).lower())
        for amount, kind, first_kind, later_amount in _DAMAGE_PART.findall(text)
    ]


def rounds_in(span: str) -> int | None:
    found = re.search(r"([0-9]{1,3}) (round|minute|hour|day)", span.lower())
    return int(found[1]) * _ROUNDS[found[2]] if found else None


def read_outcome(text: str) -> Outcome:
    """Read clauses that are joined by "and". Nothing is read after a clause with a proviso."""
    outcome, at = Outcome(), 0
    while at < len(text):
        found = _TAKES.match(text, at) or _BECOMES.match(text, at)
        joint = _AND.match(text, found.end()) if found else None
        if found and "all" in found.groupdict():
            if joint:
                outcome.damage += damage_in(found["all"])
            elif len(parts := list(_DAMAGE_PART.finditer(found["all"]))) > 1:
                outcome.damage += damage_in(found["all"][: parts[-1].start()])
        elif found and (
            joint or re.match(r",? (?:until|from|which|or until) ", text[found.end() :])
        ):
            outcome.effects += _effects(found, outcome.effects)
        if not joint:
            outcome.is_whole = False
            joint = _AND.search(text, found.end() if found else at)
            if joint is None or found or _QUALIFIED.search(text, at):
                break
        at = joint.end()
    return outcome


def _effects(found: re.Match[str], earlier: list[Effect]) -> list[Effect]:
    until: Literal["", "user-start", "user-end", "target-start", "target-end"] = ""
    if found["moment"]:
        is_start = found["moment"].lower() == "start"
        if re.fullmatch(r"(?i)its|their|the (?:target|creature)'s", found["whose"]):
            until = "target-start" if is_start else "target-end"
        else:
            until = "user-start" if is_start else "user-end"
    escape = int(found["escape"]) if found["escape"] else None
    if found["held"]:
        escape = next((effect.escape_dc for effect in earlier if effect.name == "grappled"), None)
    until = "user-start" if found["yours"] else until
    lasting = Effect("", rounds_in(found["span"] or ""), until, escape_dc=escape)
    names = re.findall(_CONDITION, found["names"].lower())
    return [Effect(name) if name == "prone" else replace(lasting, name=name) for name in names]
