"""`/help rules`, `/help checks`, and which of these commands a game lists."""

from collections.abc import Iterator

from soloterm.engine.amendments import amendments
from soloterm.engine.play import Play
from soloterm.engine.registry import topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.rules.features import choices_for
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.store.models import settings
from soloterm.story.checks.commands.check_lines import CheckLine, rules_of

_WITHOUT = (
    "This game has no checks of its own, so type the dice: d20+dex vs 12, or 2d6+1. "
    "Cairn, Blades in the Dark, Fate Condensed and Dungeon World have checks, and a game file of "
    "your own can declare them under [checks]."
)
_REROLL = "/reroll throws the last roll again at no cost, and /reroll 2 throws only its second die."


@topic("rules")
def _rules(play: Play) -> str:
    """How to play the game that you have chosen."""
    return "\n\n".join(
        f"# {game.title}\n{game.help.strip() or game.summary}\n\n{game.credit}"
        for game in settings.presets_in_play(play.db)
    )


@topic("checks")
def _checks(play: Play) -> str:
    """This game's checks, and the ways to change a roll."""
    game = settings.game_with_checks(play.db)
    if game is None:
        return f"{_WITHOUT}\n\n{_REROLL}"
    parts = [
        "Give a check a stat from the sheet, or a number. You can leave out the name of the first "
        "check, and add your own account after a colon."
    ]
    for check_id in game.file.checks:
        rules = rules_of(game, check_id)
        usage = CheckLine(play, game, rules, "").usage
        ways = [
            f"| /amend {key:16} {each.name}"
            for key, each in rules.amendments.items()
            if not each.before
        ]
        ways += [
            f"| {key:23} {each.name}, before the roll"
            for key, each in rules.amendments.items()
            if each.before
        ]
        parts.append("\n".join([f"# {rules.name}", rules.section.help, f"| {usage}", *ways]))
    return "\n\n".join([*parts, _REROLL])


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    if any(game.help and game.id != DEFAULT_PRESET for game in settings.presets_in_play(play.db)):
        yield Lead(["rules"])
    else:
        yield Hide(["rules"])
    if not amendments(play):
        yield Hide(["/amend"])
    if settings.game_with_checks(play.db):
        yield Lead(["/check"])
        return
    yield Hide(["/check", "checks"])
    own = choices_for("rules").get(play.setting("rules"))
    if not (own and "make" in own.keys):
        yield Hide(["/key make"])
