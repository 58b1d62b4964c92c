"""Making a move."""

from typing import Annotated

from soloterm.actions.arguments import Args, Text
from soloterm.actions.commands.party import lookup
from soloterm.actions.play import Play
from soloterm.actions.registry import action
from soloterm.actions.reply import Reply
from soloterm.rules.names import choose
from soloterm.rules.records import MoveRecord
from soloterm.store.models.books import in_use
from soloterm.store.models.journal import Part


class MakeArgs(Args):
    text: Annotated[str, Text("MOVE")]
    who: lookup.Who = ""


@action("make", example="/make face danger edge +1", rolls=True, since=3)
def make(play: Play, args: MakeArgs) -> Reply:
    """Make an Ironsworn move."""
    from soloterm.rules.ironsworn import rolls, words

    party = lookup.party_of(play)
    sheet = lookup.hero(party, args.who)
    typed = args.text.split()
    adds = int(typed.pop()) if typed[-1][0] in "+-" else 0
    stat = typed.pop() if typed[-1] in sheet.stats else ""
    move = choose(" ".join(typed), in_use(play.db).moves.values(), lambda m: m.name, "move")
    hero = party.stored_heroes.row_of(sheet).uid
    if move.roll_type == "no_roll":
        record = MoveRecord(move.name, move.id, hero)
        detail = words.plain(move.text)
        return play.record(Part.TURN, move.name, kind="move", detail=detail, record=record)
    die, value = play.dice.roll(6, "the action"), sheet.number(stat)
    score = rolls.action_score(die, value + adds, sheet.number("momentum"))
    against = rolls.challenge(play.dice)
    result, pair = against.result(score), (against.first, against.second)
    return play.record(
        Part.TURN,
        move.name,
        kind="move",
        answer=result,
        detail=words.plain(move.outcomes[result.replace("-", "_")].text),
        outcomes=[result, "match"] if against.is_a_match else [result],
        total=score,
        record=MoveRecord(
            move.name, move.id, hero, stat, value, adds, die, False, score, pair, result
        ),
    )
