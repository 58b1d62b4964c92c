"""Rolling a game file's oracles and its scene test."""

from soloterm.rules.dice.source import Dice
from soloterm.rules.games.formulas import BUILT_IN, Formulas, Functions
from soloterm.rules.games.schema import Die, GameFile, Procedure, Rule
from soloterm.rules.oracles.model import Counters, Oracle, Outcome, Result

MOST_EXTRA_DICE = 4


def functions_of(game: GameFile) -> Functions:
    return {**BUILT_IN, **{name: lookup.at for name, lookup in game.lookups.items()}}


class Roller:
    """Rolls one procedure. Where the file is faulty, it raises ValueError."""

    def __init__(self, game: GameFile, procedure: Procedure, purpose: str) -> None:
        self._game, self._procedure, self._purpose = game, procedure, purpose
        self._formulas = Formulas(functions_of(game))

    def roll(self, lean: int, dice: Dice, counters: Counters) -> Result:
        """The result. It changes `counters` as the rows say."""
        return self.traced(lean, dice, counters)[0]

    def traced(self, lean: int, dice: Dice, counters: Counters) -> tuple[Result, list[Rule]]:
        """The result, with the row and the flags that made it."""
        names = {"odds": lean, **counters}
        for name, die in self._procedure.dice.items():
            names[name] = self._throw(die, dice, names)
        for name, formula in self._procedure.let.items():
            names[name] = self._formulas.value(formula, names)
        row = next((row for row in self._procedure.rows if self._holds(row.when, names)), None)
        if row is None:
            values = ", ".join(f"{name} {value}" for name, value in names.items())
            raise ValueError(f"no row takes the roll with {values}")
        self._set(row, names)
        flags = []
        for flag in self._procedure.flags:
            if self._holds(flag.when, names):
                self._set(flag, names)
                flags.append(flag)
        counters.update({name: names[name] for name in counters})
        raised = dict.fromkeys(flag.outcome for flag in flags if flag.outcome)
        return Result(row.outcome or "", tuple(raised), names.get("total")), [row, *flags]

    def _holds(self, test: str | None, names: dict[str, int]) -> bool:
        return test is None or bool(self._formulas.value(test, names))

    def _set(self, rule: Rule, names: dict[str, int]) -> None:
        for name, formula in rule.set.items():
            names[name] = self._game.counters[name].held(self._formulas.value(formula, names))

    def _throw(self, die: Die, dice: Dice, names: dict[str, int]) -> int:
        if not self._holds(die.when, names):
            return 0
        extra = self._formulas.value(die.keep, names) if die.keep else 0
        if abs(extra) > MOST_EXTRA_DICE:
            raise ValueError(f"keep gives {extra}, and the limit is {MOST_EXTRA_DICE} either way")
        first, sides = len(dice.faces), int(die.die[1:])
        faces = [dice.roll(sides, die.purpose or self._purpose) for _ in range(1 + abs(extra))]
        kept = faces.index(max(faces) if extra > 0 else min(faces))
        dice.drop(first + place for place in range(len(faces)) if place != kept)
        return faces[kept]


def oracles_of(game_id: str, game: GameFile) -> list[Oracle]:
    """The yes/no oracles that a game declares."""
    return [
        Oracle(
            id=oracle_id,
            source=section.source or game.preset.title,
            help=section.help,
            odds=dict(sorted(section.odds.items(), key=lambda odds: odds[1])),
            outcomes={
                outcome_id: Outcome(outcome.words, outcome.yes, outcome.note)
                for outcome_id, outcome in section.outcomes.items()
            },
            roll=Roller(game, section, "the answer").roll,
            counters=game.starts(),
            order=section.order,
            game=game_id,
        )
        for oracle_id, section in game.oracles.items()
    ]
