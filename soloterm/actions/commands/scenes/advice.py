"""What the games that we follow say about playing alone, in our own words."""

from soloterm.actions.play import Play
from soloterm.actions.registry import topic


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
