"""Rolling dice."""

from typing import Annotated

from soloterm.actions.arguments import Args, Text
from soloterm.actions.play import Play
from soloterm.actions.registry import action, topic
from soloterm.actions.reply import Reply
from soloterm.rules.checks import check
from soloterm.rules.dice.notation import RollLine, split_roll
from soloterm.rules.dice.odds import chance
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.systems import system_named
from soloterm.rules.macros import read_contest
from soloterm.rules.text import percent, shorten


class RollArgs(Args):
    text: Annotated[str, Text("DICE")]

    def line(self) -> RollLine:
        try:
            line = split_roll(self.text, insist=True)
        except Refusal as refusal:
            if any(map(str.isdigit, self.text)):
                raise
            raise Refusal(f"{refusal} For a table, use /table.") from None
        assert line is not None
        return line


def _preview_roll(_: Play, args: RollArgs) -> str:
    if contest := read_contest(args.text):
        return contest.preview()
    line = args.line()
    dice, target = line.expression, line.target
    parts = [f"Roll {dice.text}" + (f" {target}" if target else "")]
    if target and (success := chance(dice, target)) is not None:
        parts.append(f"{percent(success)} success")
    elif dice.minimum is not None:
        most = "or more" if dice.maximum is None else f"to {dice.maximum}"
        parts.append(f"{dice.minimum} {most}")
    return " · ".join(filter(None, [*parts, shorten(line.label, 40)]))


@action("roll", example="d20+3 vs 15 climb the wall", rolls=True, preview=_preview_roll)
def roll(play: Play, args: RollArgs) -> Reply:
    """Roll dice, with a label and a target if you like. Short form: start with a die

    `vs N` is to meet or beat, and `under N` is N or less. With yoma fights, doubles on 2d10
    against a target are a critical or a fumble.
    """
    if contest := read_contest(args.text):
        reply = play.record_check("roll", contest.label, contest.roll(play.dice))
        reply.asked = reply.asked or str(contest)
        return reply
    line = args.line()
    rolled = check(line, play.dice, doubles=system_named(play.setting("fights")).doubles_count)
    reply = play.record_check("roll", line.label, rolled)
    reply.asked = reply.asked or rolled.record.notation
    return reply


@topic("dice")
def _dice(_: Play) -> str:
    """Dice notation, and playing with real dice."""
    return """\
# Notation
| 2d6+1  d%  4dF  d66   dice; + - * / and ( )
| 4d6kh3  2d20kl1       keep highest, lowest
| 4d6dl1  4d6dh1        drop lowest, highest
| 2d6!  2d6!!           explode, compound
| 2d6r1  2d6ro<3        reroll, reroll once
| 2d6min2  2d6max5      limit each die
| 5d10>=7  5d10>=7f<3   count successes
| d20+3 vs 15 climb     meet or beat, with a label
| d% under 45           45 or less

# Real dice
End any line that rolls with the faces you threw: Is he honest? [6,3]. They fill the dice in \
order, and the app rolls any that remain. A d% is one face, a d66 two, and a card is QS or 10C.

With /set dice manual the prompt asks for each die instead of rolling it."""
