"""The help on oracles, open questions, meetings and dice. Each page has only what is in use."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from soloterm.engine.game_rules import game_rules
from soloterm.engine.help_pages import own_section, table_section
from soloterm.engine.play import Play
from soloterm.engine.questions import ODDS_MARKS
from soloterm.engine.registry import topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.rules import reactions
from soloterm.rules.games.basics import CARD
from soloterm.rules.games.procedures import table_id
from soloterm.rules.oracles import Counters, Oracle
from soloterm.rules.text import percent
from soloterm.store.models import games, oracles, settings
from soloterm.store.models.oracles import counter_values
from soloterm.story.oracles.commands.oracles import answering, names_of

_MOST_ODDS_IN_WORDS = 5
_PROMPTS = ("soloterm/situations", "soloterm/descriptors")
_CARDS = """\
Cards come from a deck of 52 that is saved with the campaign and reshuffled when empty. To use a \
real card, type it as [QS]. soloterm also lets you use dice instead: a d12 for the rank, a d4 for \
the suit, and after a 12, a d2 for queen or king."""


def _page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _ids(play: Play, game_id: str, draws: Iterable[str]) -> list[str]:
    """The ids of the tables for some draws, without any table that the player has dropped."""
    ids = dict.fromkeys(table_id(game_id, name) for name in draws)
    return [each for each in ids if play.tables.get(each)]


def table_sections(play: Play, game_id: str, draws: Iterable[str]) -> str:
    return _page(*(table_section(play, each) for each in _ids(play, game_id, draws)))


def _marks(oracle: Oracle) -> dict[str, str]:
    """Short column headings, such as `?+`, for an oracle with too many odds to spell out."""
    many = reversed(list(oracle.odds)) if len(oracle.odds) > _MOST_ODDS_IN_WORDS else ()
    return {odds: f"?{ODDS_MARKS[odds]}" for odds in many if odds in ODDS_MARKS}


def oracle_section(oracle: Oracle, counters: Counters) -> str:
    """An oracle's help, and its odds as its counters now stand."""
    marks = _marks(oracle)
    columns = {
        marks.get(odds, odds.replace("very-", "v.")).rjust(3): oracle.chances(odds, counters)
        for odds in reversed(list(oracle.odds))
    }
    width = max(12, *map(len, oracle.outcomes))
    lines = [f"# {oracle.id} · {oracle.source}", oracle.help]
    if counters:
        lines.append("Now: " + ", ".join(f"{name} {value}" for name, value in counters.items()))
    lines.append(f"| {'':{width}}" + "".join(f"{head:>{len(head) + 2}}" for head in columns))
    for outcome in oracle.outcomes:
        cells = (
            f"{percent(chances.get(outcome, Fraction())):>{len(head) + 2}}"
            for head, chances in columns.items()
        )
        lines.append(f"| {outcome:{width}}" + "".join(cells))
    key = ", ".join(f"{mark} {odds.replace('-', ' ')}" for odds, mark in marks.items())
    return _page("\n".join(lines), key)


def _events(play: Play) -> str:
    """The tables of /event, less those that /help questions has."""
    for game in oracles.games_in_play(play.db):
        if game.file.event:
            draws = _ids(play, game.id, game.file.event.draw)
            of_questions = _tables_of_questions(play)
            own = (each for each in draws if each not in of_questions)
            lead = f"A random event, or /event, reads {names_of(play, draws)}."
            return _page(lead, table_sections(play, game.id, own))
    return table_section(play, "solus/events")


@topic("oracles")
def _oracles(play: Play) -> str:
    """The yes/no oracle in use, its odds, and random events."""
    if own := own_section(play, "oracles"):
        return own
    asked = game_rules(play).oracle_for(play.setting("oracle"))
    lead = f"""\
This campaign uses the {asked} oracle, and /set oracle lists the others. soloterm reminds you of \
answers and facts that you have already settled, but it never stops you from asking again."""
    if settings.names_tables(asked):
        return _page(lead, _events(play))
    oracle = play.oracles.choose(asked)
    outcomes = games.named(play.db, oracle.game).file.oracles[asked].outcomes.values()
    return _page(
        lead,
        oracle_section(oracle, oracles.counters_of(play.db, oracle)),
        table_sections(play, oracle.game, (name for outcome in outcomes for name in outcome.then)),
        _events(play),
    )


def _tables_of_questions(play: Play) -> list[str]:
    """The ids of the tables that ?? reads."""
    using, game = answering(play), settings.oracle_preset(play.db)
    if isinstance(using, str):
        return ["one-page/ranks", "one-page/suits"] if using == "cards" else list(_PROMPTS)
    suits = [game.file.cards.suits] if game.file.cards and _draws_cards(play) else []
    return _ids(play, game.id, [*using, *suits])


def _draws_cards(play: Play) -> bool:
    using = answering(play)
    return using == "cards" or any(name.startswith(CARD) for name in using)


@topic("questions")
def _questions(play: Play) -> str:
    """Open questions: what answers them, and how to read it."""
    if own := own_section(play, "questions"):
        return own
    names = names_of(play, _tables_of_questions(play)) or "a table that is gone"
    lead = f"This campaign answers ?? with {names}. /set open changes that."
    return _page(lead, _CARDS if _draws_cards(play) else "", question_tables(play))


def question_tables(play: Play) -> str:
    """The tables that ?? reads, written out."""
    return table_sections(play, settings.oracle_preset(play.db).id, _tables_of_questions(play))


def _reactions(play: Play) -> str:
    game = settings.preset(play.db)
    if play.setting("reaction") == "game" and game.file.reaction:
        return table_sections(play, game.id, game.file.reaction.draw)
    if play.setting("reaction") != "ladder":
        return _page(
            "soloterm rolls a d6 for their attitude, and then a d6 for what they do.",
            table_sections(play, "one-page", ["attitudes", "friendly", "neutral", "hostile"]),
        )
    situations = ", ".join(f"{name} {value:+}" for name, value in reactions.SITUATIONS.items())
    return f"""\
The ladder rolls 2d6, with +2 for a friendly stance and -2 for an unfriendly one. The situation \
adds or subtracts at most 2, by soloterm's own values: {situations}. After one of the middle \
three results you can keep talking with /parley. It rolls again at -4, 0 or +4, depending on that \
result, and the stance and no-language still count. The third roll is final.

{table_section(play, "solus/reactions")}"""


@topic("meetings")
def _meetings(play: Play) -> str:
    """Reactions, parleys and encounters."""
    lead = f"This campaign's /react uses {play.setting('reaction')}. /set reaction changes that."
    encounters = own_section(play, "encounters") or table_section(play, "one-page/encounter")
    return _page(lead, _reactions(play), encounters)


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
| d20+dex  d20+Pip.dex  a sheet's value, or a counter
| d20+dex who:all       for each hero
| 2d10 vs chaos+1       a target is any sum
| d20+5 adv  d20+5 dis  the higher or lower of two d20
| d20+5, 1d8+3          several rolls

# Real dice
To use your own dice, end the line with what they show: Is he honest? [6,3]. soloterm uses your \
numbers in order, and rolls any dice that remain. Type a d% as one number or as a pair (70,3), a \
d66 as two numbers, and a card as QS or 10C.

With /set dice manual the prompt asks for each die instead of rolling it."""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    counters = counter_values(play.db)
    yield Lead(["/chaos"]) if "chaos" in counters else Hide(["/chaos"])
    if not counters.keys() - {"chaos"}:
        yield Hide(["/game"])
