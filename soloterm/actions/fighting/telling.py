"""Saving what the rules did, and telling it to the player."""

from soloterm.actions.play import Play
from soloterm.actions.reply import Reply
from soloterm.rules.checks import Check
from soloterm.rules.dice.source import NeedDie
from soloterm.rules.fights import foes, yoma
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Fight
from soloterm.rules.names import either
from soloterm.rules.text import counted
from soloterm.store.areas import journal
from soloterm.store.areas.journal import Part
from soloterm.store.areas.party import FightLine, Party


def tell(play: Play, party: Party, report: Report, *, rolled: bool = False) -> Reply:
    """Save the party and log the report. Only what was just `rolled` stays open to Fate."""
    fight = party.fight
    if not rolled:
        fight.amendable = None
    if fight.waiting and not fight[fight.waiting.target].up:
        fight.waiting = None
    if fight.live:
        play.db.add_all(FightLine(text=line) for line in report.lines)
        answer = journal.last_answer(play.db, within=50)
        party.tracker.last_answer = answer.id if answer else 0
    party.save()
    lines = [*report.lines, standing(fight)] if fight.waiting or fight.decided else report.lines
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
        need.so_far = report.lines[-1] if report.lines else ""
        raise
    reply = tell(play, party, report)
    reply.first_drawn = thrown if len(play.dice.faces) > thrown else 0
    active = fight.active
    if active and not (fight.waiting or fight.decided or active.intent):
        reply.text = f"{reply.text}\n{standing(fight)}".strip()
    return reply


def noted(party: Party, text: str) -> Reply:
    """Save a change to a sheet, which the fight's log has no use for."""
    party.fight.amendable = None
    party.save()
    return Reply(text, pane="combat")


def record_check(play: Play, kind: str, label: str, check: Check) -> Reply:
    """Write a judged roll to Turn."""
    return play.record(
        Part.TURN,
        label,
        kind=kind,
        working=check.working,
        answer=check.answer,
        outcomes=check.outcomes,
        total=check.total,
    )


def standing(fight: Fight) -> str:
    """What the fight is waiting for."""
    if not fight.live:
        return ""
    if blow := fight.waiting:
        wounds = counted(yoma.wounds_of(fight, blow), "Wound")
        ways = ["/defend"] * any(yoma.turns(blow, each) for each in yoma.answers(fight, blow))
        ways += ["/fate save"] * yoma.can_save(fight, blow)
        choice = either([*ways, "/take"]) if ways else "no defence is enough, so /take"
        return f"{fight[blow.target].name} faces {wounds}: {choice}"
    if fight.decided:
        out = "Everyone is"
        if any(unit.up for unit in fight.combatants):
            out = "The heroes are" if fight.beaten(hero=True) else "Every foe is"
        return f"{out} down or gone. /endfight ends the fight."
    active = fight.active
    if active is None:
        return "Nobody is acting. /done moves on."
    if fight.system != "yoma":
        return f"{', '.join(fight[handle].name for handle in fight.acting)} to act"
    if not active.hero and fight.tactics == "script":
        return f"{active.name}'s breath is spent, with {active.energy} Energy left"
    return (
        f"{active.name}'s breath: {yoma.budget(fight, active)} of {active.energy} Energy to spend"
    )
