"""The d20 of an attack, a save or a check, with all that helps or hinders it."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from soloterm.features.d20.heroes.figures import Figures
from soloterm.features.d20.rules import effects, wild_shape
from soloterm.features.d20.rules.effects import HELPLESS, effects_on, has, held
from soloterm.features.d20.shapes import Effect
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.dice.spread import spread
from soloterm.rules.fights.report import Line, Report, plus

_EXHAUSTION_THAT_HINDERS = {"check": 1, "attack": 3, "save": 3}


class Thrown(NamedTuple):
    face: int
    total: int
    working: str


@dataclass
class D20Test:
    """One roll of the d20: `D20Test(sheet, "dex", "save").roll(dice, report, 13, "Pip's save")`.

    With no `bonus`, it is the sheet's own for that save or ability check. `helps` and `hinders`
    name the causes of advantage and disadvantage, and the roller's own conditions add to them.
    """

    sheet: Sheet
    score: str = ""
    kind: Literal["attack", "save", "check"] = "save"
    bonus: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    least_face: int = 1
    """A lower face counts as this, as with Reliable Talent."""
    helps: list[str] = field(default_factory=list)
    hinders: list[str] = field(default_factory=list)
    added: dict[str, str] = field(default_factory=dict, init=False)
    """The dice that effects add, such as `{"blessed": "1d4"}`."""
    fails_as: str = field(default="", init=False)
    """The condition by which it fails with no roll."""
    _used_up: list[str] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        sheet = self.sheet
        if self.bonus is None:
            figures = Figures(sheet)
            self.bonus = (figures.save if self.kind == "save" else figures.ability_check)(
                self.score
            )
        self.bonus += wild_shape.difference(sheet, self.score)
        if sheet.number("exhaustion") >= _EXHAUSTION_THAT_HINDERS[self.kind]:
            self.hinders.append("exhaustion")
        for effect in effects_on(sheet):
            if self._take_account_of(effect) and effect.once:
                self._used_up.append(effect.name)
        if self.kind == "check":
            self.hinders += held(sheet, "poisoned", "frightened")
        elif self.kind == "save" and self.score in ("str", "dex"):
            fallen = ["unconscious"] * (sheet.status == "unconscious")
            self.fails_as = next(iter(held(sheet, *HELPLESS) + fallen), "")
            if self.score == "dex":
                self.hinders += held(sheet, "restrained")
                if has(sheet, "Danger Sense") and not held(sheet, "blinded", "deafened"):
                    self.helps.append("Danger Sense")

    def _take_account_of(self, effect: Effect) -> bool:
        """Add what an effect does to this roll, and say whether it does anything."""
        bonuses = {"attack": effect.attack_bonus, "save": effect.save_bonus}
        if dice := bonuses.get(self.kind, effect.check_bonus):
            self.added[effect.name] = dice
        edge: str = effect.attacks_with if self.kind == "attack" else ""
        is_covered = self.kind == "save" or (self.kind == "check" and effect.name == "raging")
        if is_covered and self.score in effect.save_advantage:
            edge = "advantage"
        if edge:
            (self.helps if edge == "advantage" else self.hinders).append(effect.name)
        return bool(dice or edge)

    @property
    def edge(self) -> str:
        """`advantage`, `disadvantage`, or nothing where there is neither or both."""
        helped = self.advantage or bool(self.helps)
        if helped == (self.disadvantage or bool(self.hinders)):
            return ""
        return "advantage" if helped else "disadvantage"

    @property
    def causes(self) -> str:
        """`restrained, blessed`: all that bears on the roll."""
        return ", ".join(dict.fromkeys([*self.helps, *self.hinders, *self.added]))

    @property
    def sum_in_words(self) -> str:
        """`+5+1d4`."""
        dice = "".join(each if each[0] in "+-" else f"+{each}" for each in self.added.values())
        return f"{self.bonus:+}{dice}"

    def notation(self, least_face: int = 1) -> str:
        """The d20 alone in the usual notation, such as `2d20kh1`."""
        keep = {"advantage": "kh1", "disadvantage": "kl1"}.get(self.edge, "")
        floor = f"min{least_face}" * (least_face > 1)
        return f"{'2' * bool(keep)}d20{'ro1' * self._is_lucky}{floor}{keep}"

    def chance(self, needed: int, sure_from: int = 21) -> Fraction:
        """The chance to reach a number. An attack is sure from a critical face, and a 1 misses."""
        if self.fails_as:
            return Fraction(0)
        extras = Counter({self.bonus or 0: 1})
        for dice in self.added.values():
            weights = spread(parse(_signed(dice)).term) or {0: 1}
            before, extras = extras, Counter()
            for total, ways in before.items():
                for amount, weight in weights.items():
                    extras[total + amount] += ways * weight
        faces, good = self._face_weights(), 0
        for face, ways in faces.items():
            if not (self.kind == "attack" and face == 1):
                enough = (
                    w
                    for n, w in extras.items()
                    if face >= sure_from or max(face, self.least_face) + n >= needed
                )
                good += ways * sum(enough)
        return Fraction(good, sum(faces.values()) * extras.total())

    def _face_weights(self) -> dict[int, int]:
        one = dict.fromkeys(range(1, 21), 1)
        if not self.edge and not self._is_lucky:
            return one
        keep = {"advantage": max, "disadvantage": min}.get(self.edge)
        pairs = [(a, b) for a in one for b in one] if keep else [(a, a) for a in one]
        weights: Counter[int] = Counter()
        for low, high in map(sorted, pairs):
            if low == 1 and self._is_lucky:
                weights.update(keep(again, high) if keep else again for again in one)
            else:
                weights[keep(low, high) if keep else low] += 20
        return weights

    @property
    def _is_lucky(self) -> bool:
        """A halfling rolls one natural 1 again."""
        return "race" in self.sheet.stats and has(self.sheet, "Halfling Luck")

    def throw(self, dice: Dice, purpose: str, report: Report) -> Thrown:
        """Roll the d20, or two of them, and then the dice that effects add."""
        edge, first = self.edge, len(dice.faces)
        faces = [dice.roll(20, purpose) for _ in range(2 if edge else 1)]
        shown = list(map(str, faces))
        if 1 in faces and self._is_lucky:
            place = faces.index(1)
            faces[place] = dice.roll(20, f"{purpose}, again for luck")
            shown[place] = f"{faces[place]} (a 1, rolled again)"
        face = min(faces) if edge == "disadvantage" else max(faces)
        kept = faces.index(face)
        working = shown[kept]
        if edge:
            working = ", ".join(s if at == kept else f"({s})" for at, s in enumerate(shown))
            if len(dice.faces) > first:
                dice.drop([first + 1 - kept])
        working += f" (counts as {self.least_face})" * (face < self.least_face)
        total = max(face, self.least_face) + (self.bonus or 0)
        added = plus(self.bonus or 0)
        for name, notation in self.added.items():
            amount = parse(_signed(notation)).roll(dice, f"{purpose}, {name}").total
            total, added = total + amount, added + plus(amount)
        self.use_up()
        return Thrown(face, total, f"{working}{added} = {total}" if added else working)

    def use_up(self) -> None:
        """End the effects that last for only one roll."""
        effects.cure(self.sheet, self._used_up, Report())

    def roll(self, dice: Dice, report: Report, dc: int, subject: str) -> bool:
        """Roll a save or a check against a DC, tell it, and return whether it succeeds."""
        if self.fails_as:
            report.add(Line(subject, f"{self.fails_as}, so no roll", "failure"), "failure")
            return False
        thrown = self.throw(dice, subject, report)
        report.total = thrown.total
        result = "success" if thrown.total >= dc else "failure"
        causes = f" ({self.causes})" if self.causes else ""
        report.add(Line(subject, f"{thrown.working} vs DC {dc}{causes}", result), result)
        return thrown.total >= dc


def _signed(dice: str) -> str:
    return f"0{dice}" if dice[0] in "+-" else dice


def saving_throw(
    sheet: Sheet, score: str, magical: bool = False, against: tuple[str, ...] = ()
) -> D20Test:
    """A save, with the traits that help `against` these conditions and types of damage."""
    helping = {
        "Magic Resistance": magical,
        "Gnome Cunning": magical and score in ("int", "wis", "cha"),
        "Brave": "frightened" in against,
        "Fey Ancestry": "charmed" in against,
        "Dark Devotion": "charmed" in against or "frightened" in against,
        "Dwarven Resilience": "poison" in against or "poisoned" in against,
    }
    helps = [name for name, applies in helping.items() if applies and has(sheet, name)]
    return D20Test(sheet, score, "save", helps=helps)
