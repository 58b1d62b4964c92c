"""A finished fight in a few sentences, for a book. They are built from its record alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from soloterm.rules.records import FightRecord, Foe
from soloterm.rules.text import in_a_sentence

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_PLURAL_ENDINGS = (
    (r"(?<![Hh]u)(?<![Ss]ha)man$", "men"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?<=[lr])f$|(?<=[Tt]hie)f$", "ves"),
    (r"(?<=ss|us|ch|sh)$|(?<=[xz])$", "es"),
    (r"(?<=s)$|(?<=folk)$", ""),
    (r"(?:(?<!Yeti)(?<=i)|(?<=Yoko)|(?<=Kappa|Ogumo|Tengu|Onryo))$", ""),  # as `samurai` does
    (r"$", "s"),
)
_OPENINGS = ("fought", "came to blows with", "faced", "clashed with")
_FELLINGS = ("brought down", "felled", "struck down")
_UNHURT = ("came away without a scratch", "took no harm", "walked away unhurt")
_ROUTS = (
    "{} made short work of {}",
    "{} felled {} in a single round",
    "{} brought down {} before anyone was hurt",
    "{} needed only one round to beat {}",
    "{} fought {}, and it was over at once",
)
_OUT = ("down", "unconscious", "dead")
_LAST = 10**6
"""Sorts whatever happened in an unknown round after everything else."""


def tell(fight: FightRecord) -> str:
    """`Pip and Mira fought three Goblins. Pip brought down two of them, and the last fled.`

    It is empty for a fight that an earlier release saved, whose record has no heroes.
    """
    return " ".join(_Telling(fight).sentences()) if fight.heroes and fight.foes else ""


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def _plural(kind: str) -> str:
    head, *rest = re.split(r"(?= of | \(|, )", kind, maxsplit=1)
    pattern, ending = next(each for each in _PLURAL_ENDINGS if re.search(each[0], head))
    return re.sub(pattern, ending, head, count=1) + "".join(rest)


def _one(kind: str) -> str:
    return f"{'an' if kind[:1].lower() in 'aeiou' else 'a'} {kind}"


def _sentence(clauses: Sequence[str]) -> str:
    joined = ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))
    return f"{joined[0].upper()}{joined[1:]}."


def _were(heroes: Sequence[Foe], state: str) -> list[str]:
    """`Pip and Mira were hurt`, or no clause if there is nobody."""
    verb = "was" if len(heroes) == 1 else "were"
    return [f"{in_a_sentence([hero.name for hero in heroes])} {verb} {state}"] if heroes else []


def _is_badly_hurt(hero: Foe) -> bool:
    return hero.max_hp is not None and 2 * (hero.hp or 0) <= hero.max_hp


def _kind(foe: Foe) -> str:
    return foe.kind or foe.name


class _Telling:
    def __init__(self, fight: FightRecord) -> None:
        self._fight = fight
        self._how_many = Counter(map(_kind, fight.foes))
        self._left = self._how_many.copy()
        """How many of each kind are still fighting, at this point of the telling."""
        self._just_named = _kind(fight.foes[0]) if len(self._how_many) == 1 else ""
        self._last_attacker: dict[str, str] = {}
        self._variant = len(fight.lines)
        """Picks between wordings, so that fights differ but one fight always reads the same."""

    def sentences(self) -> Iterator[str]:
        fight = self._fight
        heroes = [hero.name for hero in fight.heroes]
        kinds = {_kind(foe): foe for foe in fight.foes}
        foes = [self._first_seen(foe) for foe in kinds.values()]
        party = in_a_sentence(heroes) if len(heroes) <= 3 else "the party"
        opening = f"{party} {self._pick(_OPENINGS)} {in_a_sentence(foes)}"
        if self._is_won_alone():
            yield _sentence([f"{opening} and won in {self._rounds()}{self._cost_to_one()}"])
            return
        if victors := self._victors_of_a_rout():
            self._variant += sum(len(line.text) for line in fight.lines)
            yield _sentence(
                [self._pick(_ROUTS).format(in_a_sentence(victors), in_a_sentence(foes))]
            )
            return
        yield _sentence([opening])
        clauses: list[str] = []
        for units in self._exits():
            if any(units[0] is hero for hero in fight.heroes):
                yield from [_sentence(clauses)] if clauses else []
                yield _sentence([self._heroes_fall(units)])
                clauses, self._just_named = [], ""
            else:
                clauses.append(self._foes_leave(units))
            if len(clauses) == 3:
                yield _sentence(clauses)
                clauses = []
        yield from [_sentence(clauses)] if clauses else []
        ending, cost = self._ending(), self._cost()
        if fight.result == "retreat" and cost:  # both parts begin with the names of heroes
            yield from (_sentence(cost), _sentence([ending]))
        else:
            yield _sentence([ending, *cost])

    def _is_won_alone(self) -> bool:
        """Whether a lone hero stayed up and felled every foe, which one sentence can tell."""
        hero, *others = self._fight.heroes
        felled_all = all(f.status in _OUT and f.hurt_by == hero.name for f in self._fight.foes)
        return felled_all and hero.status == "up" and not (others or hero.fell_in)

    def _victors_of_a_rout(self) -> list[str]:
        """Those who felled every foe in the first round, if the heroes took no harm."""
        fight = self._fight
        victors = list(dict.fromkeys(foe.hurt_by for foe in fight.foes))
        is_rout = (
            fight.rounds == 1
            and all(foe.status in _OUT for foe in fight.foes)
            and all(
                hero.status == "up" and not (hero.hurt_by or hero.lost) for hero in fight.heroes
            )
            and set(victors) <= {hero.name for hero in fight.heroes}
        )
        return victors if is_rout else []

    def _cost_to_one(self) -> str:
        (hero,) = self._fight.heroes
        if hero.lost:
            return f", but was {'badly hurt' if _is_badly_hurt(hero) else 'wounded'}"
        return ", without a scratch" if hero.max_hp and not hero.hurt_by else ""

    def _rounds(self) -> str:
        rounds = self._fight.rounds
        return "a single round" if rounds == 1 else f"{_number(rounds)} rounds"

    def _pick(self, wordings: Sequence[str]) -> str:
        self._variant += 1
        return wordings[self._variant % len(wordings)]

    def _exits(self) -> list[list[Foe]]:
        """Those who left the fight, in order. Foes who went in the same way are told together."""
        fight = self._fight
        exits: dict[tuple[object, ...], list[Foe]] = {}
        gone = [(True, hero) for hero in fight.heroes if hero.status in _OUT or hero.fell_in]
        gone += [(False, foe) for foe in fight.foes if foe.status != "up"]
        for is_hero, unit in sorted(gone, key=lambda each: self._when_gone(each[1])):
            if is_hero:
                key: tuple[object, ...] = unit.status, unit.fell_in, unit.hurt_by
            else:
                key = (None, unit.hurt_by) if unit.status in _OUT else (unit.status,)
            exits.setdefault(key, []).append(unit)
        return list(exits.values())

    def _when_gone(self, unit: Foe) -> tuple[int, int]:
        """Sorts by round, and then puts each unit before whoever felled it and fell as well."""
        everyone = (*self._fight.heroes, *self._fight.foes)
        fallen = {each.name: each for each in everyone if each.fell_in == unit.fell_in}
        later_falls, name = 0, unit.hurt_by
        while unit.fell_in and name in fallen:
            later_falls, name = later_falls + 1, fallen.pop(name).hurt_by
        return unit.fell_in or _LAST, -later_falls

    def _first_seen(self, foe: Foe) -> str:
        if (count := self._how_many[_kind(foe)]) > 1:
            return f"{_number(count)} {_plural(foe.kind)}"
        return _one(foe.kind) if foe.kind else foe.name

    def _called(self, name: str) -> str:
        """What the story calls the one who dealt a blow: `Pip`, `the Ogre` or `another Orc`."""
        foe = next((foe for foe in self._fight.foes if foe.name == name and foe.kind), None)
        if foe is None:
            return name
        if self._how_many[foe.kind] == 1:
            return f"the {foe.kind}"
        before, self._last_attacker[foe.kind] = self._last_attacker.get(foe.kind), name
        if before is None:
            return _one(foe.kind)
        return f"{'the same' if before == name else 'another'} {foe.kind}"

    def _some(self, foes: Sequence[Foe]) -> str:
        """Name some foes as they leave: `the Ogre`, `both Wolves` or `the last Orc`."""
        named = []
        for kind, count in Counter(map(_kind, foes)).items():
            if self._how_many[kind] == 1:
                named.append(self._called(next(foe.name for foe in foes if _kind(foe) == kind)))
            else:
                named.append(self._of_a_crowd(kind, count))
            self._just_named = kind
        return in_a_sentence(named)

    def _of_a_crowd(self, kind: str, count: int) -> str:
        """`two Orcs`, or `two of them` and `two more` where the Orcs have just been named."""
        is_first = self._left[kind] == self._how_many[kind]
        self._left[kind] -= count
        is_last, number = not self._left[kind], _number(count)
        if is_first and is_last:
            words, alone = "both" if count == 2 else f"all {number}", ""
        elif is_last and self._how_many[kind] == 2:
            words, alone = "the other", ""
        elif is_last:
            words, alone = "the last" if count == 1 else f"the last {number}", ""
        elif is_first:
            words, alone = number, " of them"
        else:
            words, alone = "another" if count == 1 else f"{number} more", ""
        if kind == self._just_named:
            return words + alone
        return f"{words} {kind if count == 1 else _plural(kind)}"

    def _foes_leave(self, foes: Sequence[Foe]) -> str:
        first, some = foes[0], self._some(foes)
        if first.status not in _OUT:
            return f"{some} {'fled' if first.status == 'fled' else 'surrendered'}"
        if not first.hurt_by:
            return f"{some} fell"
        are_dead = all(foe.status == "dead" for foe in foes)
        verb = "killed" if are_dead else self._pick(_FELLINGS)
        return f"{self._called(first.hurt_by)} {verb} {some}"

    def _heroes_fall(self, heroes: Sequence[Foe]) -> str:
        first, names = heroes[0], in_a_sentence([hero.name for hero in heroes])
        when = ""
        if self._fight.rounds > 1 and 0 < first.fell_in <= len(_ORDINALS):
            when = f"in the {_ORDINALS[first.fell_in - 1]} round "
        if first.status not in _OUT:  # whoever hurt them last may not be who felled them
            return f"{when}{names} went down, but rose again"
        if not first.hurt_by:
            return f"{when}{names} fell" + ", never to rise" * (first.status == "dead")
        blow = f"{when}{self._called(first.hurt_by)}"
        if first.status == "dead":
            return f"{blow} dealt {names} a mortal blow"
        return f"{blow} struck {names} {'senseless' if first.status == 'unconscious' else 'down'}"

    def _ending(self) -> str:
        fight, rounds = self._fight, self._rounds()
        if fight.result == "victory":
            return self._pick((f"it was over in {rounds}", f"the fight was won in {rounds}"))
        if fight.result == "retreat":
            ran = in_a_sentence([hero.name for hero in fight.heroes if hero.status == "fled"])
            return f"after {rounds} {ran} {self._pick(('fled', 'turned and ran', 'fell back'))}"
        return f"after {rounds} the fight {'was lost' if fight.result == 'defeat' else 'broke off'}"

    def _cost(self) -> list[str]:
        """What became of the heroes who did not fall."""
        fight = self._fight
        standing = [hero for hero in fight.heroes if hero.status not in _OUT]
        hurt = [hero for hero in standing if hero.lost > 0]
        badly = [hero for hero in hurt if _is_badly_hurt(hero)]
        fled = [hero.name for hero in standing if hero.status == "fled"]
        yielded = [hero for hero in standing if hero.status == "surrendered"]
        clauses = _were(yielded, "forced to surrender")
        if fled and fight.result != "retreat":
            clauses.append(f"{in_a_sentence(fled)} had fled")
        clauses += _were(badly, "badly hurt")
        clauses += _were([hero for hero in hurt if hero not in badly], "wounded")
        is_untouched = len(standing) == len(fight.heroes) and all(
            hero.max_hp and not (hero.hurt_by or hero.fell_in) for hero in standing
        )
        if is_untouched and not clauses and fight.result == "victory":
            who = standing[0].name if len(standing) == 1 else "the heroes"
            return [f"{who} {self._pick(_UNHURT)}"]
        return clauses
