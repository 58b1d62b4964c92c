"""`/check`: previewing a game's check, rolling it, and writing it in the journal."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.game_lines import allowed_offers
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action
from soloterm.engine.reply import Note, Offer, Preview, Reply, combined
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.dice.named_values import Names
from soloterm.rules.dice.notation import Expression
from soloterm.rules.dice.reading import find_dice
from soloterm.rules.dice.spread import spread
from soloterm.rules.errors import Refusal
from soloterm.rules.games.check_rolls import CheckRules, Rolled
from soloterm.rules.games.check_schema import AGAINST
from soloterm.rules.records import Attempt, CheckRecord, Thrown
from soloterm.rules.settings import Preset
from soloterm.rules.text import percent
from soloterm.store.models import journal, settings
from soloterm.store.models.journal import Entry, Part
from soloterm.story.checks.commands import attacks, effects
from soloterm.story.checks.commands.check_lines import (
    CheckLine,
    Unfinished,
    begin_lines,
    completions,
)
from soloterm.story.checks.commands.costs import Payer
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.roll_names import who_choices


class CheckArgs(Args):
    text: Annotated[str, Text("[NAME] INPUTS [vs N] [: LABEL]", completes=completions)] = ""
    who: Annotated[str, Option("HERO", who_choices)] = ""


def _as_a_roll(play: Play, args: CheckArgs) -> Call | None:
    """In a game with no checks, the roll that the line gives instead."""
    if settings.game_with_checks(play.db):
        return None
    if find_dice(args.text, Names()) is None:
        raise Refusal(
            "In this game a check is typed as its dice: "
            f"{settings.fight_system(play.db).sample_roll}. "
            "/help checks says which games have checks by name."
        )
    return Call("roll", {"text": args.text, "who": args.who})


def _lines(play: Play, args: CheckArgs) -> Iterator[CheckLine]:
    game = settings.game_with_checks(play.db)
    assert game is not None  # otherwise the line is played as a roll
    return begin_lines(play, game, args.text, args.who)


def _attempt(line: CheckLine) -> tuple[Attempt, dict[str, int]]:
    """The attempt with the amendments that the line chose, and what they spend."""
    line.finish()
    payer = Payer(line.play, line.rules, line.who, line.keys)
    return payer.amend_early(line.rules.attempt(line.given), line.amendments)


def chances(odds: Mapping[str, Fraction] | None) -> str:
    """`success 25% · partial 50% · failure 25%`."""
    if odds is None:
        return "too many dice to count the odds"
    return " · ".join(f"{key.replace('-', ' ')} {percent(chance)}" for key, chance in odds.items())


@lru_cache(maxsize=32)
def _odds_in_words(rules: CheckRules, attempt: str, against: Expression | None) -> str:
    """Kept, so that typing a label does not count them again for each letter."""
    weights = spread(against.term) if against else None
    if against and weights is None:
        return chances(None)
    return chances(rules.odds(from_json(Attempt, attempt), against=weights))


def _inputs_in_words(line: CheckLine) -> str:
    own = ", ".join(words for name, words in line.shown.items() if name != AGAINST)
    default = (
        line.rules.section.inputs[AGAINST].default if AGAINST in line.rules.section.inputs else None
    )
    against = line.shown.get(AGAINST, "" if default is None else f"vs {default}")
    chosen = [line.rules.amendments[key].name for key in line.amendments]
    return " · ".join(filter(None, [f"{own} {against}".strip(), ", ".join(line.tags), *chosen]))


def _uncounted(line: CheckLine) -> str:
    return f"{line.who}'s conditions ({line.uncounted})"


def _preview(play: Play, args: CheckArgs) -> str | Preview:
    if call := _as_a_roll(play, args):
        roll, its_args = parser.prepare(play, call)
        return roll.preview(play, its_args) if roll.preview else ""
    try:
        lines = list(_lines(play, args))
    except Unfinished as unfinished:
        return Preview(str(unfinished))
    first = lines[0]
    rules, notes = first.rules, [Note("", first.rules.section.help)]
    try:
        attempts = [_attempt(line)[0] for line in lines]
    except Unfinished:
        others = [key for key in rules.game.checks if key != rules.id and not args.text]
        notes += [Note("Other checks", " · ".join(others))] if others else []
        return Preview(rules.name, f" · {first.usage}", notes=notes)
    uncounted = [Note("Not counted", _uncounted(line)) for line in lines if line.uncounted]
    odds = [
        _odds_in_words(rules, to_json(attempt), line.against)
        for line, attempt in zip(lines, attempts, strict=True)
    ]
    each = [
        Note(line.who, " · ".join(filter(None, [_inputs_in_words(line), words])))
        for line, words in zip(lines, odds, strict=True)
    ]
    if len(lines) > 1:
        return Preview(rules.name, f" · a roll each for {len(lines)}", notes=[*each, *uncounted])
    lead = " · ".join(filter(None, [first.who, _inputs_in_words(first)])) or rules.name
    return Preview(odds[0], notes=[Note(rules.name, lead), *uncounted, *notes])


@action(
    "check",
    example="/check dex : leap the gap",
    rolls=True,
    preview=_preview,
    for_games=True,
)
def check(play: Play, args: CheckArgs) -> Reply:
    """Make one of the game's checks: its first, or the one that you name.

    Give it a stat from the sheet or a number, and add a bonus as +1. `vs` takes a number, a key
    such as thug.fight, or dice. Start with a name, or add who:, for another hero or a foe. Your own
    account of the action can follow a colon. /help checks lists this game's checks.
    """
    if call := _as_a_roll(play, args):
        return parser.perform(play, call)
    lines = list(_lines(play, args))
    if not play.depth:
        effects.withdraw(play)
    return combined([_make(line) for line in lines], args.text)


def _make(line: CheckLine) -> Reply:
    play, rules = line.play, line.rules
    attempt, spent = _attempt(line)
    if not line.against:
        join_percentile_pair(play, rules, attempt)
    opposed = ""
    if line.against:
        rolled, opposed = _opposed(line, attempt, line.against)
    else:
        rolled = rules.roll(attempt, play.dice)
    attacks.forget_last_attack(play)
    if line.uncounted:
        play.remarks.append(f"Not counted in this roll: {_uncounted(line)}.")
    party, payer = lookup.party_of(play), Payer(play, rules, line.who, line.keys)
    hero = next((sheet for sheet in party.heroes if sheet.name == line.who), None)
    record = CheckRecord(
        line.game.id,
        rules.id,
        rolled.attempt,
        rolled.pools,
        rolled.outcomes,
        line.who,
        party.stored_heroes.row_of(hero).uid if hero else "",
        line.keys,
    )
    said = payer.pay(spent)[1]
    for key in line.amendments:
        said += payer.pay(payer.amounts(rules.amendments[key].change, rolled.names))[1]
    paid, own = payer.pay(payer.amounts(rules.section.change, rolled.names))
    play.reason = rules.name
    named = rules.name if line.label else ""
    reply = play.record(
        Part.TURN,
        ": ".join(filter(None, [line.who, line.label or rules.name])),
        kind="check",
        working=" · ".join(
            filter(None, [named, _inputs_in_words(line), dice_in_words(rules, rolled) + opposed])
        ),
        answer=answer_of(rules, rolled),
        detail=detail_of(rules, rolled),
        outcomes=rolled.outcomes,
        total=rolled.total,
        record=replace(record, paid=paid),
    )
    reply.text = "\n".join([reply.text, *said, *own])
    reply.offers = follow(line.game, payer, rolled, journal.latest(play.db)[0])
    return reply


def follow(game: Preset, payer: Payer, rolled: Rolled, entry: Entry) -> list[Offer]:
    """Put the effects of a check's outcomes on offer, and give all the offers that follow it."""
    play, rules, own = payer.play, payer.rules, []
    for outcome in (rules.section.outcomes[key] for key in rolled.outcomes):
        amounts = {key: rules.value(by, rolled.names) for key, by in outcome.worked_out.items()}
        effects.offer_effects(
            play, game.id, outcome, payer.who, entry=entry, amounts=amounts, keys=payer.keys
        )
        own += allowed_offers(play, game, [outcome.offer] if outcome.offer else [])
    changes = (e for e in effects.waiting(play) if e.entry == entry.uid and e.kind == "change")
    effects.say_what_waits(play, (each.label for each in changes))
    return [*effects.offers_after_a_roll(play), *own]


def join_percentile_pair(play: Play, rules: CheckRules, attempt: Attempt) -> None:
    """Where a check throws one d100 and nothing else, the faces `[40,7]` can only mean 47."""
    pools = list(rules.section.dice.values())
    if [pool.die for pool in pools] == ["d100"] and not play.depth:
        names, pool = rules.start_of(attempt), pools[0]
        if (rules.value(pool.count, names), rules.value(pool.keep, names)) == (1, 0):
            play.dice.join_percentile_pair()


def _opposed(line: CheckLine, attempt: Attempt, against: Expression) -> tuple[Rolled, str]:
    """The roll against other dice, and the words for those. They fall after the roller's own."""
    rules, dice = line.rules, line.play.dice
    own = rules.throw(attempt, dice)
    other = against.roll(dice, "the other side")
    attempt = replace(attempt, given=attempt.given | {AGAINST: other.total})
    total = "" if other.working == str(other.total) else f" = {other.total}"
    return rules.roll(attempt, dice, own), f" vs {other.working}{total}"


def dice_in_words(rules: CheckRules, rolled: Rolled) -> str:
    """`4, 2 = 7`, or with several pools `base 6, 1; skill 3`. A dropped die is in brackets."""

    def faces(pool: Thrown) -> Iterable[str]:
        for place, die in enumerate(pool.dice):
            words = "+".join(map(str, die))
            yield f"({words})" if place in pool.dropped else words

    pools = {name: ", ".join(faces(pool)) for name, pool in rolled.pools.items() if pool.dice}
    if len(rolled.pools) > 1 and any(len(pool.dice) > 1 for pool in rolled.pools.values()):
        words = "; ".join(f"{name.replace('_', ' ')} {each}" for name, each in pools.items())
    else:
        words = ", ".join(pools.values())
    if not rolled.pools:
        return "" if rolled.total is None else f"{rules.section.total_name} {rolled.total}"
    words = words or "no dice"
    return (
        words
        if rolled.total is None or words == str(rolled.total)
        else f"{words} · {rules.section.total_name} {rolled.total}"
    )


def answer_of(rules: CheckRules, rolled: Rolled) -> str:
    return " · ".join(rules.section.outcomes[key].words for key in rolled.outcomes)


def detail_of(rules: CheckRules, rolled: Rolled) -> str:
    return " ".join(filter(None, (rules.section.outcomes[key].note for key in rolled.outcomes)))
