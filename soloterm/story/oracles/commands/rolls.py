"""Rolling dice."""

import re
from dataclasses import replace
from typing import Annotated, NoReturn

from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply, combined
from soloterm.engine.roll_lines import may_hold_dice, who_rolls
from soloterm.rules import rolls
from soloterm.rules.dice.notation import Target
from soloterm.rules.dice.reading import RollLine, split_rolls
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.rolls import AnyRoll
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.roll_names import heroes_named, names_for, who_choices
from soloterm.story.party.views.party import sheet_layout

_WORD = re.compile(r"[^\W\d]\w*(?:\.\w+)?")


class RollArgs(Args):
    text: Annotated[str, Text("DICE")]
    who: Annotated[str, Option("HERO", who_choices)] = ""


class _NoDie(Refusal):
    """The refusal of a roll in which nothing would be thrown."""


def _rolls_or_check(play: Play, text: str, who: str) -> list[AnyRoll]:
    """The rolls in the text. A score or a skill with no dice is the game's usual check."""
    names, system = names_for(play, who), settings.fight_system(play.db)
    layout = sheet_layout(play.db)
    words = [(names.key_for(word[0]), word) for word in _WORD.finditer(text.partition("#")[0])]
    rolled = (key for key, _ in words if key in names.usable())
    if not may_hold_dice(text) and all(isinstance(names.known[key].value, int) for key in rolled):
        for kind in (layout.skills, layout.scores) if system.check_die else ():
            for key, word in (each for each in words if each[0].rpartition(".")[2] in kind):
                check = f"{text[: word.start()]} {system.check_die}+{key}{text[word.end() :]}"
                return rolls.read_rolls(check, names)
        for key, _ in words[:1]:
            if key in names.usable() and not re.search("[*/]", text):
                aim = re.search(r"(?i)\b(?:vs|dc)\W*([0-9]{1,9})", text)
                _refuse_without_a_die(play, key, who, Target("vs", int(aim[1])) if aim else None)
    found = rolls.read_rolls(text, names)
    for one in found:
        if isinstance(one, RollLine) and rolls.throws_nothing(one):
            number = one.expression.text.removeprefix("+")
            if one.target or (number.isdecimal() and not play.depth):  # a sum is worked out
                _refuse_without_a_die(play, number, who, one.target)
    return found


def _refuse_without_a_die(play: Play, number: str, who: str, target: Target | None) -> NoReturn:
    die = settings.fight_system(play.db).sample_roll.partition("+")[0]
    whose = f" who:{quoted(who)}" if who else ""
    added = f"{die}+{number} {target or ''}".strip().replace("+-", "-")
    raise _NoDie(
        f"“{number}” is a number, so no die would be rolled. "
        f"Name the dice, as in /roll {added}{whose} or /roll {die} under {number}{whose}"
    )


def _rolls_by_hero(play: Play, args: RollArgs) -> dict[str, list[AnyRoll]]:
    """Each hero's rolls, all read before any die is thrown."""
    found = {}
    named, text = ([], args.text) if args.who else who_rolls(play, args.text)
    for start, end in [] if args.who else split_rolls(text, names_for(play, ""))[1:]:
        if (others := who_rolls(play, text[start:end])[0]) and others != named:
            raise Refusal(f"Put {others[0]}'s roll on a line of its own: {text[start:end][:60]}")
    for who in named or heroes_named(play, args.who):
        try:
            found[who] = _rolls_or_check(play, text, who)
        except Refusal as refusal:
            is_a_roll = isinstance(refusal, _NoDie) or any(map(str.isdigit, args.text))
            table = "" if is_a_roll else " For a table, use /table."
            whose = f"{who}: " if who else ""
            raise Refusal(f"{whose}{refusal}{table}") from None
    if "" in found:
        _refuse_hero_as_label(play, args.text, found[""])
    return found


def _refuse_hero_as_label(play: Play, text: str, own: list[AnyRoll]) -> None:
    """`d20+dex Pip dodges` would read another hero's dex, and put Pip's name on the result."""
    labels = [one.label for one in own if one.sources and one.label]
    party = lookup.party_of(play)
    for clause in (part for label in labels for part in re.split(r"(?i)\bfor |: ", label)):
        for name in who_rolls(play, f"{clause} ")[0]:
            if not any(sheet.name == name for sheet in party.heroes):
                continue
            roller = lookup.hero(party).name
            if name != roller and _rolls_or_check(play, text, name) != own:
                raise Refusal(
                    f"To read {name}'s sheet, write who:{quoted(name)}. "
                    f"For {roller}'s, write who:{quoted(roller)}."
                )


def preview_roll(play: Play, args: RollArgs) -> str:
    by_hero = _rolls_by_hero(play, args)
    if len(by_hero) == 1:
        (own,) = by_hero.values()
        if len(own) > 1 and len(set(own)) == 1:
            return f"Roll {len(own)} times · {rolls.describe(own[0])}"
        return "Roll " + "; ".join(map(rolls.describe, own))
    each = []
    for who, own in by_hero.items():
        values = ", ".join(str(source.value) for one in own for source in one.sources)
        odds = ", ".join(map(rolls.prospects, own)).replace(" success", "")
        each.append(f"{who} ({values}) {odds}" if values else f"{who} {odds}")
    return " · ".join([f"Roll for {len(each)}", *each])


@action(
    "roll",
    also="r dice",
    search="die throw test d20 morale",
    example="d20+3 vs 15 climb the wall",
    rolls=True,
    preview=preview_roll,
    for_games=True,
)
def roll(play: Play, args: RollArgs) -> Reply:
    """Roll dice, with a label and a target if you like. Short form: leave out /roll

    `vs N` succeeds on N or more, and `under N` on N or less. A name such as dex or Pip.dex is read
    from a sheet or a counter, adv and dis roll two d20, and a comma starts another roll. With yoma
    fights, doubles on 2d10 against a target are a critical or a fumble.

    Words work too: Stealth d20+2, Pip d20+dex, 4d6 drop lowest six times, 2 in 6. With d20 fights,
    a score or a skill needs no dice: Pip dex save dc 13.
    """
    by_hero = _rolls_by_hero(play, args)
    doubles = settings.fight_system(play.db).doubles_count
    if not play.depth and rolls.is_one_d100([one for own in by_hero.values() for one in own]):
        play.dice.join_percentile_pair()
    replies = []
    for who, own in by_hero.items():
        for one in own:
            label = ": ".join(filter(None, [who, one.label]))
            rolled = rolls.make(replace(one, label=label), play.dice, doubles)
            reply = play.record_check("roll", label, rolled)
            if settings.fight_system(play.db).logs_by_hand:
                Party.of(play.db).note(reply.text)
            chance = one.chance if isinstance(one, RollLine) else ""
            reply.asked = reply.asked or chance or rolled.record.notation
            replies.append(reply)
    return combined(replies, args.text)
