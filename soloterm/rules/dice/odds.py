"""The chance that a roll meets its target."""

from fractions import Fraction

from soloterm.rules.dice.notation import Expression, Target
from soloterm.rules.dice.spread import spread


def chance(expression: Expression, target: Target) -> Fraction | None:
    """Exact, or within 0.1% for exploding dice. None when it is too much work to count."""
    weights = spread(expression.term)
    if weights is None:
        return None
    met = sum(weight for total, weight in weights.items() if target.met(total))
    return Fraction(met, sum(weights.values()))
