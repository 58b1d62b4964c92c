"""Saving what the rules did, and telling it to the player."""

from dataclasses import dataclass

from soloterm.actions.play import Play
from soloterm.actions.reply import Reply
from soloterm.rules.dice.source import NeedDie
from soloterm.rules.fights import foes
from soloterm.rules.fights.report import Report
from soloterm.store.areas import journal
from soloterm.store.areas.party import FightLine, Party
from soloterm.store.areas.state import State
from soloterm.views.party import awaited


@dataclass(frozen=True)
class CallForHelp:
    """The uid of the journal's latest answer when a foe last called for help."""

    after: str


CALL_FOR_HELP = State("called for help", CallForHelp)


def _save(party: Party, rolled: bool = False) -> None:
    fight = party.fight
    if not rolled:
        fight.amendable = None
    if fight.waiting and not fight[fight.waiting.target].up:
        fight.waiting = None
    party.save()


def tell(play: Play, party: Party, report: Report, *, rolled: bool = False) -> Reply:
    """Save the party and log the report. Only what was just `rolled` stays open to Fate."""
    fight = party.fight
    if fight.live:
        play.db.add_all(FightLine(text=line) for line in report.lines)
        answer = journal.last_answer(play.db, within=50)
        party.tracker.last_answer = answer.id if answer else 0
        if "call-help" in report.outcomes:
            CALL_FOR_HELP.set(play.db, CallForHelp(answer.uid if answer else ""))
    _save(party, rolled)
    lines = [*report.lines, awaited(fight)] if fight.waiting or fight.decided else report.lines
    reply = Reply("\n".join(filter(None, lines)), report.outcomes, report.total, pane="combat")
    if decisive := next((line for line in reversed(report.lines) if " → " in line), ""):
        reply.asked = decisive.partition(" · ")[0]
        reply.headline = decisive.rpartition(" → ")[2].partition(" · ")[0].partition(":")[0]
    return reply


def tell_turn(play: Play, party: Party, report: Report) -> Reply:
    """Let the foes whose turn it now is decide, and then `tell`, ending on whose turn it is."""
    fight, thrown = party.fight, len(play.dice.faces)
    try:
        if fight.live:
            foes.act(fight, play.dice, play.tables, report)
    except NeedDie as need:
        need.so_far = "\n".join(report.lines[-3:])
        raise
    reply = tell(play, party, report)
    reply.first_drawn = thrown if len(play.dice.faces) > thrown else 0
    if fight.tactics == "script" and fight.system == "yoma":  # only the last attack's 2d10
        reply.first_drawn = max(reply.first_drawn, len(play.dice.faces) - 2)
    active = fight.active
    if active and not (fight.waiting or fight.decided or active.intent):
        reply.text = f"{reply.text}\n{awaited(fight)}".strip()
    return reply


def noted(party: Party, text: str) -> Reply:
    """Save a change to a sheet, which the fight's log has no use for."""
    _save(party)
    return Reply(text, pane="combat")
