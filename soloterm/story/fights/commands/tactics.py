"""Asking what a foe does, and whom it aims at."""

from typing import Annotated, Literal

from soloterm.engine.arguments import Args, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.store.models.journal import Part
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import foe_names, no_fight, party_of
from soloterm.story.party.commands.party import OneHero
from soloterm.story.party.views.party import awaited


class TacticArgs(Args):
    name: Annotated[str, Name(choices=foe_names)] = ""
    state: Literal["fresh", "hurt", "badly-hurt", "alone"] | None = None
    using: Literal["style", "one-page", "script"] | None = None
    style: Literal["cowardly", "brute", "sneaky", "disciplined", "mindless"] | None = None


def _deciding(fight: Fight, name: str) -> Combatant:
    """The foe named, or the acting foe, or the only foe. With no foes, a blank one is made up."""
    known, up = fight.side(hero=False), fight.standing(hero=False)
    if not known and not fight.live:
        return Combatant(Sheet(name or "The foe"), "")
    if name:
        return lookup.combatant(fight, name, known)
    if fight.active and not fight.active.hero:
        return fight.active
    if not up:
        raise Refusal("No foe is up. Add one with /foe.")
    if len(up) > 1:
        raise Refusal(f"Which foe? Name {', '.join(unit.name for unit in up)}.")
    return up[0]


@action("tactic", example="/tactic g1 state:hurt", rolls=True, for_games=True)
def tactic(play: Play, args: TacticArgs) -> Reply:
    """Ask what a foe does. Its turn asks this by itself.

    state: and style: apply to this one roll. To make them last, give them to /foe. Outside a fight
    the answer goes in the journal.
    """
    party, report = party_of(play), Report()
    fight, unit = party.fight, _deciding(party.fight, args.name)
    if not unit.up:
        raise Refusal(f"{unit.name} is out of the fight ({unit.sheet.status}).")
    using = args.using or (
        "style" if args.style or (args.state and unit.sheet.text("style")) else ""
    )
    if (using or (fight.tactics if fight.live else "")) == "script":
        return _scripted(play, fight, unit)
    turns.decide(fight, unit, play.dice, play.tables, report, using, args.state, args.style)
    if unit.handle not in fight.acting:
        unit.intent = None
    reply = tell(play, party, report)
    if not fight.live:
        decision = report.lines[0]
        play.record(
            Part.ORACLE,
            f"What does {unit.name} do?",
            kind="tactic",
            working=decision.working,
            answer=decision.result + decision.detail,
            outcomes=report.outcomes,
            total=report.total,
        )
    return reply


def _scripted(play: Play, fight: Fight, unit: Combatant) -> Reply:
    """Play the rest of the acting foe's turn. For another foe, say how its next turn opens."""
    system = rules_of(fight)
    if not fight.live or not system.has_script:
        raise Refusal(
            "Scripted tactics spend Energy, so they work only in a yoma fight. Try using:style."
        )
    system.refuse_if_waiting(fight)
    report = Report()
    if unit is fight.active:
        system.run_script(fight, play.dice, report)
        return tell(play, party_of(play), report) if report.lines else Reply(awaited(fight))
    system.script_opening(fight, unit, report)
    return Reply("\n".join(report.texts), report.outcomes)


@action("threat", example="/threat Brand", unavailable=no_fight)
def threat(play: Play, args: OneHero) -> Reply:
    """Choose the hero whom scripted foes attack. Until you do, it is the first hero."""
    party = party_of(play)
    unit = lookup.combatant(party.fight, args.name, party.fight.side(hero=True))
    party.fight.threat = unit.handle
    return tell(play, party, Report.saying(f"{unit.name} is now the greatest threat"))
