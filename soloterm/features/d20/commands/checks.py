"""Checks."""

from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of
from soloterm.engine.reply import Reply
from soloterm.rules.dice.named_values import Names
from soloterm.rules.dice.reading import find_dice
from soloterm.store.models import settings
from soloterm.story.checks.commands.checks import CheckArgs
from soloterm.story.oracles.commands.rolls import RollArgs, preview_roll, roll


def _as_d20(args: CheckArgs) -> RollArgs:
    """`dex vs 12 : climb` becomes `d20+dex vs 12 # climb`."""
    dice, _, label = f"{args.text} ".partition(": ")
    if find_dice(dice, Names()) is None:
        adds_a_value = dice.strip() and not dice.startswith(("+", "-", "vs "))
        dice = f"d20+{dice}" if adds_a_value else f"d20 {dice}"
    return RollArgs(text=f"{dice} # {label}".strip(" #"), who=args.who)


@instead_of(
    "check",
    when=lambda play: play.setting("fights") == "d20" and not settings.game_with_checks(play.db),
    preview=lambda play, args: preview_roll(play, _as_d20(args)),
)
def check(play: Play, args: CheckArgs) -> Reply:
    """Roll a d20 and add a score's modifier, a skill or a number: /check dex vs 12"""
    return roll(play, _as_d20(args))
