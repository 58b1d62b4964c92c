"""Keeping the answers about a foe's call for help, so that the help arrives in its round."""

from soloterm.engine.play import NEW_ENTRY
from soloterm.rules.fights import roster, turning_points
from soloterm.rules.fights.state import Help
from soloterm.rules.fights.systems import rules_of
from soloterm.store.campaign import Db
from soloterm.store.models import lists
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry
from soloterm.store.models.lists import Element
from soloterm.story.party.commands.fight_replies import WHEN_HELP_COMES, WHETHER_HELP_COMES


def _answer_whether(db: Db, party: Party, entry: Entry) -> None:
    """The help is one more of the caller's kind. Someone with a name of their own gets an ally."""
    fight = party.fight
    if (unit := turning_points.caller(fight)) is None:
        return
    foe = roster.fresh_copy(rules_of(fight).unharmed(unit.sheet))
    is_named = lists.named(db, Element, unit.group) is not None
    foe.name = f"{unit.group}'s ally" if is_named else unit.group
    fight.help = Help(None if entry.went_badly else foe)
    party.save()


def _answer_when(party: Party, entry: Entry, rounds: int) -> None:
    fight = party.fight
    if fight.help and fight.help.foe:
        fight.help.round = fight.round + max(1, rounds) - 1
        later = f"Counting this round, help arrives in round {fight.help.round}."
        entry.detail = later if rounds > 1 else "Help arrives as soon as this turn ends."
        party.save()


@NEW_ENTRY.add
def _keep_the_answer(db: Db, entry: Entry) -> None:
    asked = entry.text.casefold()
    if entry.kind == "ask" and asked == WHETHER_HELP_COMES.casefold():
        _answer_whether(db, Party.of(db), entry)
    elif asked == WHEN_HELP_COMES and entry.total is not None:
        _answer_when(Party.of(db), entry, entry.total)
