"""The help on the scene loop, and advice on playing alone."""

from collections.abc import Iterable

from soloterm.engine.help_pages import table_section
from soloterm.engine.play import Play
from soloterm.engine.registry import topic
from soloterm.rules.games.procedures import table_id
from soloterm.store.models import settings
from soloterm.story.party.views.party import makes_moves


def _scene_test(play: Play) -> str:
    """What /scene rolls in this game, with its tables."""
    game = settings.oracle_preset(play.db)
    test = game.file.scene
    if test is None:
        return f"""\
Each scene starts with a d6. On a 6 it is altered:

{table_section(play, "one-page/alterations")}

Drawing a card for an interruption, and rolling a d6 for difficulty, are soloterm's own rules."""

    def tables(draws: Iterable[str]) -> list[str]:
        return [table_section(play, table_id(game.id, draw)) for draw in draws]

    dice = ", ".join(die.die for die in test.dice.values())
    rows = [
        f"{row.when or 'else'}:  {test.outcomes[row.outcome].words}"
        for row in test.rows
        if row.outcome
    ]
    later = dict.fromkeys(draw for outcome in test.outcomes.values() for draw in outcome.then)
    section = "\n".join([f"# Scene test · {dice}", *rows])
    parts = ["Each scene starts with these rolls.", *tables(test.first), section, *tables(later)]
    return "\n\n".join(parts)


@topic("loop")
def _loop(play: Play) -> str:
    """The four steps of a scene, objectives and altered scenes."""
    steps = """\
A scene usually has four steps. You can skip any, or take them in any order.

  Goal    /goal says what you want, in a sentence.
  Oracle  Ask questions to set the facts.
  Check   Roll dice or fight, and write what happens.
  Record  ! records a fact, and > notes what comes next.

/help advice says how to play them well."""
    is_tested = play.setting("altered") == "on"
    if makes_moves(play.db) and not is_tested:
        return steps
    objectives = table_section(play, "one-page/objectives")
    test = _scene_test(play) if is_tested else "With /set altered on, dice test each new scene."
    return f"{steps}\n\n{test}\n\n/objective rolls what kind of scene this is.\n\n{objectives}"


@topic("advice")
def _advice(_: Play) -> str:
    """Three habits that keep a solo story moving."""
    return """\
# Ask only what could go either way
If the story already tells you, write it and go on. An inn has a door, and a sentry who saw you \
shouts. Save the dice for what you would be glad to have decided for you, and where you can \
picture both answers. Two or three questions are usually enough to start a scene.

# Ask leading questions
Put your best guess in the question, so that a yes gives you something to play.

| Is anything odd here?           a yes leaves you to invent it
| Is the miller hiding someone?   a yes gives you a scene

Ask about the most interesting possibility. If it is far-fetched, end with ?- to make a yes \
unlikely. When you have no guess at all, ask an open question with ?? and take the first meaning \
that fits.

# Take turns as the player and the referee
As the referee, set the scene, ask the oracle and speak for everyone else, without favour. Then \
switch roles. As the player, use only what your hero knows, say what they try, and roll. When you \
feel stuck, it usually helps to switch to the other role.

This advice is adapted from the solo games that come with soloterm."""
