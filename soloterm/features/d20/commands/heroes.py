"""Checks and rests."""

from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of
from soloterm.engine.reply import Reply, combined
from soloterm.features.d20.rules import dying, numbers
from soloterm.rules.dice.named_values import Names
from soloterm.rules.dice.reading import find_dice
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.store.models import settings
from soloterm.story.checks.commands.checks import CheckArgs
from soloterm.story.fights.commands.resting import RestArgs, rest_meant
from soloterm.story.oracles.commands.rolls import RollArgs, preview_roll, roll
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.commands.party import HeroArgs, hero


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


@instead_of("rest", when=lambda play: play.setting("fights") == "d20")
def rest(play: Play, args: RestArgs) -> Reply:
    """Take a long rest: HP and every meter are full again, and temporary HP end.

    With no name, the whole party rests. For a short rest, roll each hit die with /heal.
    """
    taken = rest_meant(play, args)
    sheets = taken.sheets or lookup.heroes_meant(party_of(play), "all")
    if taken.is_short:
        sheet = max(sheets, key=lambda each: each.lost)
        dice = numbers.with_modifier("1d8", numbers.modifier(sheet, "con"))
        raise Refusal(
            "A short rest heals by the hit dice that you choose to spend. "
            f"For one d8, type /heal {quoted(sheet.name)} {dice}"
        )
    refill = {"hp": "full", "meters": "full", dying.TEMP: ""}
    replies = [hero(play, HeroArgs(name=sheet.name, **refill)) for sheet in sheets]
    return combined(replies, "")
