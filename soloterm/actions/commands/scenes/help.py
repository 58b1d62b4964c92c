"""The help on the scene loop, and advice on playing alone."""

from soloterm.actions.help_pages import table_section
from soloterm.actions.play import Play
from soloterm.actions.registry import topic


@topic("loop")
def _loop(play: Play) -> str:
    """The four steps of a scene, objectives and altered scenes."""
    steps = """\
A scene goes round four steps. They guide, and never block.

  Goal    /goal says what you want, in a sentence.
  Oracle  Ask questions to set the facts.
  Check   Roll dice or fight, and write what happens.
  Record  ! fixes a fact, and > says where the story points.

/help advice says how to play them well."""
    if play.setting("rules") == "ironsworn" and play.setting("altered") == "off":
        return steps
    return f"""\
{steps}

{table_section(play, "one-page/objectives")}

With /set altered on, each scene starts with a d6. On a 6 it is altered:

{table_section(play, "one-page/alterations")}

The card for an interruption and the d6 for difficulty are ours."""


@topic("advice")
def _advice(_: Play) -> str:
    """Three habits that keep a solo story moving."""
    return """\
# Ask only what could go either way
If the story already tells you, write it and go on. An inn has a door, and a sentry who saw you \
shouts. Save the dice for what you would be glad to have decided for you, and where you can \
picture both answers. Two or three questions are usually enough to start a scene.

# Ask leading questions
Put your best guess in the question, so that a yes hands you something to play.

| Is anything odd here?           a yes leaves you to invent it
| Is the miller hiding someone?   a yes is a scene

Ask for the interesting thing, and let the odds say how far-fetched it is: ?- for a long shot. \
When you have no guess at all, ask with ?? and take the first reading that fits.

# Take turns as the player and the referee
As the referee, set the scene, ask the oracle and speak for everyone else, without favour. Then \
change chairs. As the player, use only what your hero knows, say what they try, and roll. When you \
feel stuck, it is usually the other chair's turn.

This follows the solo aids that soloterm plays, in our own words."""
