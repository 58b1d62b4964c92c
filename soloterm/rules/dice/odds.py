"""The chance that a roll meets its target."""

from fractions import Fraction

from soloterm.rules.dice.notation import Expression, Target
from soloterm.rules.dice.spread import spread
from soloterm.rules.dice.terms import Operation


def chance(expression: Expression, target: Target) -> Fraction | None:
    """Exact, or within 0.1% for exploding dice. None when it is too much work to count."""
    term = expression.term
    weights = spread(Operation(term, "-", target.dice.term) if target.dice else term)
    if weights is None:
        return None
    met = sum(weight for total, weight in weights.items() if target.met(total))
    return Fraction(met, sum(weights.values()))
