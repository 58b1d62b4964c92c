"""Help pages for the party, fights and foe tactics."""

from collections.abc import Iterator

from soloterm.engine.help_pages import table_section
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import LATE_TOPICS, topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.rules.fights.state import MAX_COMBATANTS
from soloterm.rules.fights.system import FightSystem
from soloterm.rules.fights.systems import system_names, systems
from soloterm.rules.tables.rolling import need
from soloterm.rules.tactics import STATES, STYLES
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.story.party.views.party import fights_have_turns


@topic("party")
def _party(play: Play) -> str:
    """Heroes, gear, counters, clocks and macros."""
    hero = "/hero Kira hp:8 edge:2"
    harm = "/damage Kira 1d6           in a fight or out of one; /heal too"
    if not fights_have_turns(play.db):
        hero, harm = "/hero Kira edge:2", "health -1                  a meter; momentum +1 too"
    return f"""\
A character sheet can hold the stats of any game. The Party pane shows the heroes, and /sheet \
shows all of it.

| {hero:26} makes a hero, or changes one
| /generate hero             rolls a hero; /generate party rolls several
| /gear Kira torches 3       gives her 3 torches; -1 uses one
| /count rations 6           a counter; +1, -1 or off
| /count xp +50 who:Kira     a number on a sheet
| /clock Alarm 2/6           a clock; +1, -1 or off
| {harm}

# Macros
A macro saves a line, which you then play by typing /NAME. In that line, {{edge}} stands for a \
value from a sheet or a counter. {{1}} stands for the first word that you type after the macro's \
name, and {{2=0}} for the second word, or 0 if there is none.

| /macro act 1d6+{{1}}+{{2=0}} cap 10 vs 1d10, 1d10
| /act edge 1 face danger

When you roll against other dice, as here, your total has to be higher than theirs. It is a \
strong hit if you beat them all, a weak hit if you beat some, and a miss if you beat none. If \
those dice are equal, it is also a match."""


@topic("fights")
def _fights(play: Play) -> str:
    """Running a fight, in any game."""
    if not fights_have_turns(play.db):
        return settings.fight_system(play.db).help
    if (system := settings.fight_system(play.db)).title:
        opening = system.help
    else:
        opening = _which_systems(play)
    return f"""\
{opening}

| /foe Goblin count:3 hp:1d6   adds foes; /bestiary lists ready-made ones
| /fight                       puts everyone in order, and begins
| /done                        the next turn; a foe says what it does
| /done then:play              the same, and rolls that turn's attack
| g2 -3                        hurts the second goblin; g2 +2 heals it
| g1,g2 -1d6                   several at once; /heal all 2, /damage foes 3
| /condition g2 stunned 2      for two of its turns; “off” lifts it
| /order g2 1                  moves it to first place in the order
| /flee g1                     or /surrender, /remove, /join
| /forecast                    the odds, in any fight but a free one
| /endfight                    ends it, and writes a summary

Where there are turns, everyone who is up acts once a round, newcomers included. In a tie for \
initiative, heroes go first, and then whoever was added first. With /set shared-turns on, foes of \
one name act together. A fight holds at most {MAX_COMBATANTS} combatants. You can write, ask and \
roll all through it."""


def _which_systems(play: Play) -> str:
    with_pages = ", ".join(name for name, system in systems().items() if system.help)
    return f"""\
This campaign's fights are {play.setting("fights")}. /set fights changes the rules for the next \
fight. Free fights suit any game, because you judge each hit. The other rules have their own help \
pages: {with_pages}."""


def _style_section(play: Play, style: str) -> str:
    columns = [need(play.tables, f"tactics/{style}-{state}") for state in STATES]
    lines = [f"# {style.title()}", columns[0].about]
    lines.append("| d8  " + "".join(f"{state:15}" for state in STATES))
    for face in range(1, 9):
        rows = (next(iter(table.matching(face)), None) for table in columns)
        lines.append(
            f"|  {face}  " + "".join(f"{row.id or row.text if row else '':15.14}" for row in rows)
        )
    targets = need(play.tables, f"tactics/{style}-targets").rows
    return "\n".join([*lines, f"Targets: {'; '.join(row.text for row in targets)}."])


@topic("tactics")
def _tactics(play: Play) -> str:
    """What a foe does on its turn."""
    styles = "\n\n".join(_style_section(play, style) for style in STYLES)
    moves = "\n".join(f"{row.id:13}  {row.text}" for row in need(play.tables, "tactics/moves").rows)
    own = "".join(f"\n\n{each.tactics_help}" for each in systems().values() if each.tactics_help)
    return f"""\
A foe with a fighting style rolls a d8 on the column for its state. It is fresh above two thirds \
of its health, hurt above one third, and badly hurt below that. It is alone once all its allies \
are out. These states are soloterm's own. /tactic rolls again, and its state: chooses another \
column. The result is what the foe tries to do, and it may still fail.

{styles}

# Moves
{moves}

A foe with no style rolls a d6 for its first tactic. After that, a d6 of 1-4 keeps it and 5-6 \
rolls a new one. /set tactics one-page does this for every foe.

{table_section(play, "one-page/tactics")}{own}"""


def _declare_page(name: str, system: FightSystem) -> None:
    def write(play: Play) -> str:
        return "\n\n".join([system.help, *(table_section(play, t) for t in system.help_tables)])

    write.__doc__ = system.__doc__
    topic(name)(write)


@LATE_TOPICS.add
def _a_page_for_each_system() -> None:
    for name, system in systems().items():
        if system.help:
            _declare_page(name, system)


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    party, system = Party.of(play.db), play.setting("fights")
    yield Lead([system] if system in system_names() else [])  # its help topic
    yield Hide([name for name in system_names() if name != system])
    if party.fight.live:
        turn = (
            "/attack /done /cast /act /use /defend /take /fate /damage /heal /condition "
            "/deathsave /foe /flee"
        )
        yield Lead(
            [*turn.split(), "/forecast", "/endfight", "/set fights", "/set tactics", "fights"],
            Rank.FIGHT,
        )
    else:
        yield Hide(
            ["/done", "/attack", "/flee", "/surrender", "/join", "/order", "/log", "/threat"]
        )
    if not party.heroes:
        yield Hide(["/retire", "/list", "/pin", "/group", "/gear", "/funeral", "/share"])
    if not fights_have_turns(play.db):
        yield Hide(["/forecast", "/tactic", "/savefoe", "tactics"])
        yield Hide(["/set tactics", "/set shared-turns", "/key next-turn"])
    if play.setting("tactics") != "script":
        yield Hide(["/threat"])
