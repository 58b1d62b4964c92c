"""Changing the move just rolled: burning momentum, a plain reroll, and what an ability allows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from soloterm.engine import amendments
from soloterm.engine.amendments import AMENDMENTS, REROLLS, Amendment, Plan, Revision, revise
from soloterm.engine.arguments import Args
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.engine.voyages import after_a_reroll
from soloterm.features.ironsworn.commands import moves, plays_ironsworn
from soloterm.features.ironsworn.commands.consequences import last_made
from soloterm.features.ironsworn.commands.effect_choices import MadeMove
from soloterm.features.ironsworn.commands.move_reading import other_rules
from soloterm.features.ironsworn.commands.track_lookup import last_move
from soloterm.features.ironsworn.models import books
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import effects, rolls
from soloterm.features.ironsworn.rules.abilities import Ability, number_meant
from soloterm.features.ironsworn.rules.assets import momentum_reset
from soloterm.rules.characters.stats import whole_number
from soloterm.rules.dice.source import Face, Rethrow
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.text import percent
from soloterm.store.models import changes, journal
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Entry
from soloterm.story.checks.commands.amending import chosen


def _plan_burn(play: Play, words: str) -> Plan:
    """The burn that would better the last move, or a refusal that says why none would."""
    found = last_move(play)
    if words:
        raise Refusal("Burning momentum takes no more words.")
    if found is None:
        raise Refusal("There is no roll to burn momentum on. /make makes a move.")
    entry, record = found
    party, in_use = Party.of(play.db), books.in_use(play.db)
    sheet, move = party.stored_heroes.with_uid(record.hero), in_use.move(record.id)
    if record.score is None:
        raise Refusal(f"{record.name} rolled nothing, so there is nothing to burn momentum on.")
    if record.action_die is None:
        raise Refusal("Momentum is never burned on a progress roll.")
    if record.burned is not None:
        raise Refusal("Momentum has been burned on this roll already.")
    if move and move.allow_momentum_burn is False:
        raise Refusal(f"{record.name} does not allow burning momentum.")
    if sheet is None:
        raise Refusal("No hero made that roll, so there is no momentum to burn.")
    momentum = sheet.number("momentum")
    result = rolls.result_of(record, momentum)
    if rolls.RESULTS.index(result) >= rolls.RESULTS.index(rolls.result_named(record.result)):
        against = " and ".join(map(str, record.challenge))
        was = rolls.in_words(record.result).lower()
        raise Refusal(
            f"Burning momentum {momentum} against {against} would do no better than your {was}."
        )
    burned = replace(record, burned=momentum, result=result, result_unburned=record.result)
    reset = momentum_reset(in_use, sheet, party.heroes)

    def carry_out() -> Reply:
        reply = _revise(play, entry, burned, f"burned {momentum} momentum", entry.faces)
        sheet.stats["momentum"], play.reason = reset, "burned"
        party.save()
        reply.text += f"\nMomentum resets to {reset}."
        return reply

    change = f"{record.result} → {result}, momentum ".replace("-", " ") + f"{momentum} → {reset}"
    is_accepted = changes.following(play.db, [entry.id], [])
    offer = None if is_accepted else Offer("/burn", f"Burn momentum: {change}")
    return Plan(f"Burn momentum · {change}", carry_out, offer)


def _revise(play: Play, entry: Entry, new: MoveRecord, how: str, faces: Sequence[Face]) -> Reply:
    move = books.in_use(play.db).move(new.id)
    detail = moves.words_for(move, new.result) if move else ""
    total = new.score if new.burned is None else new.burned
    answer, outcomes = rolls.answer_of(new), rolls.outcomes_of(new)
    reply = revise(play, entry, Revision(how, answer, outcomes, total, new, faces, detail))
    after_a_reroll(play)
    return reply


def _burn(play: Play) -> Amendment:
    found = last_move(play)
    return Amendment("burn", found[0] if found else None, partial(_plan_burn, play))


@action(
    "burn",
    example="/burn",
    unavailable=other_rules,
    preview=lambda play, _: amendments.preview(play, _burn(play)),
    for_games=True,
)
def burn(play: Play, _: Args) -> Reply:
    """Burn momentum to improve the move just rolled. It is short for /amend burn.

    Momentum takes the place of the score, and then resets. The entry shows both results.
    """
    return amendments.make(play, _burn(play))


def _faces(entry: Entry, record: MoveRecord) -> list[Face]:
    """The action die, if there is one, and both challenge dice."""
    if record.burned is not None:
        raise Refusal("Momentum has been burned on this roll. Undo that, and reroll first.")
    action_die = [] if record.action_die is None else [Face(record.action_die, "d6")]
    faces = [*action_die, *(Face(die, "d10") for die in record.challenge)]
    # The entry's own faces know whether they were typed, but an imported move has none.
    return entry.faces if [f.value for f in faces] == [f.value for f in entry.faces] else faces


def _momentum(play: Play, record: MoveRecord) -> int:
    sheet = Party.of(play.db).stored_heroes.with_uid(record.hero)
    return sheet.number("momentum") if sheet else 0


def _throw_again(
    play: Play, entry: Entry, record: MoveRecord, places: Sequence[int], how: str
) -> Reply:
    dice = Rethrow(play.dice, _faces(entry, record), places)
    if record.action_die is not None:
        die = dice.roll(6, "the action")
        if 0 in places:
            record = rolls.with_action_die(record, die, _momentum(play, record))
    challenge = dice.roll(10, "the challenge"), dice.roll(10, "the challenge")
    new = rolls.scored(replace(record, challenge=challenge, set_aside=None))
    return _revise(play, entry, new, f"{how} · {rolls.working_of(new)}", dice.faces)


@REROLLS.add
def _reroll(play: Play, entry: Entry, places: Sequence[int]) -> Plan | None:
    record = entry.read_record()
    if not isinstance(record, MoveRecord):
        return None
    places, which = chosen([face.value for face in _faces(entry, record)], places)
    carry_out = partial(_throw_again, play, entry, record, places, f"rerolled {which}")
    return Plan(f"Reroll {which} · {record.name}", carry_out)


_RULES = {
    "any": "any dice",
    "all": "all the dice",
    "action": "the action die",
    "challenge": "one challenge die",
    "challenges": "the challenge dice",
    "both": "both challenge dice",
    "ten": "a challenge die that shows 10",
}


def _before_the_dice(made: MadeMove, ability: Ability) -> MoveRecord:
    """The roll with the ability's add and preset die. An ability that cannot be used refuses."""
    record, use, title = made.record, ability.use, ability.title

    def number(written: str) -> int:
        return number_meant(written.removesuffix(" instead"), made.roller, ability.card)

    if ability.id in record.amended_by or (use.preset and ability.id in record.abilities):
        raise Refusal(f"{title} has been used on this roll already.")
    if use.must_be_declared and ability.id not in record.abilities:
        raise Refusal(f"{title} is decided before the roll. Undo it, and add +{ability.word}.")
    if not effects.holds(use.needs, made.facts) or not ability.can_pay:
        raise Refusal(f"{title} does not apply to this roll. /asset shows the card.")
    if use.below and (record.action_die or 0) >= number(use.below):
        raise Refusal(f"{title} needs an action die of less than {number(use.below)}.")
    record = replace(
        record,
        amended_by=(*record.amended_by, ability.id),
        counted_as=record.counted_as | dict(use.counts),
    )
    if use.boost.endswith(" instead"):
        record = replace(record, using=use.boost.split()[0], value=number(use.boost))
    elif use.boost:
        record = replace(record, adds=record.adds + number(use.boost))
    if use.preset:
        record = rolls.with_action_die(record, number(use.preset), made.sheet.number("momentum"))
    return record


def _plan_ability(made: MadeMove, entry: Entry, ability: Ability, words: str) -> Plan:
    """With no words, reroll the dice that give the best result on average."""
    was, use, faces = made.record, ability.use, _faces(entry, made.record)
    record, momentum = _before_the_dice(made, ability), made.sheet.number("momentum")
    allowed = rolls.rerolls_allowed(record, use.reroll)
    if words:
        typed = words.replace(",", " ").split()
        places = tuple(sorted({whole_number("A die's place", n, 1, len(faces)) - 1 for n in typed}))
        allowed = [each for each in allowed if each == places]
    if not allowed:
        raise Refusal(f"{ability.title} rerolls {_RULES.get(use.reroll, 'no dice')}.")
    odds = {each: rolls.odds_again(record, each, momentum) for each in allowed}
    places = max(allowed, key=lambda each: rolls.worth(odds[each]))
    which = chosen([face.value for face in faces], places)[1] if places else ""
    does = [f"action die {record.action_die}"] if use.preset else []
    does += [f"{record.adds - was.adds:+}"] if record.adds != was.adds else []
    does += ["improve the result"] if use.improves else []
    how = ", ".join([*does, *([f"rerolled {which}"] if places else [])])
    better = rolls.RESULTS[: rolls.RESULTS.index(rolls.result_named(was.result))]
    prospect = f"{percent(sum((odds[places][r] for r in better), Fraction()))} to do better"
    if not places:
        prospect = f"{was.result} → {rolls.scored(record).result}".replace("-", " ")
    costs = ", ".join(either([effects.in_words(o) for o in c.options]) for c in use.costs)
    to_do = ", ".join([*does, *([f"reroll {which}"] if places else [])])
    says = " · ".join(filter(None, [f"{ability.title}: {to_do}", prospect, costs]))
    helps = rolls.worth(odds[places]) > rolls.worth({rolls.result_named(was.result): Fraction(1)})
    carry_out = partial(_throw_again, made.play, entry, record, places, f"{ability.title}: {how}")
    return Plan(says, carry_out, Offer(f"/amend {ability.word}", says) if helps else None)


def _plan_afresh(play: Play, word: str, words: str) -> Plan:
    """Read the move again, since offers that were taken from it have just been taken back."""
    for made, entry, ability in _abilities(play):
        if ability.word == word:
            return _plan_ability(made, entry, ability, words)
    raise Refusal("That ability no longer applies to the last roll.")


def _abilities(play: Play) -> Iterator[tuple[MadeMove, Entry, Ability]]:
    """The abilities that could change the dice of the last move."""
    found, made = last_move(play), last_made(play)
    if found and made and made.record.score is not None:
        yield from ((made, found[0], a) for a in made.abilities if a.use.changes_the_dice)


def _is_likely(made: MadeMove, ability: Ability) -> bool:
    """Whether an ability is worth the first offer: it was declared, or is free for this move."""
    is_free = ability.names_the_move and not (ability.use.costs or ability.use.counts)
    return is_free or ability.id in made.record.abilities


@AMENDMENTS.add
def _amendments(play: Play) -> Iterator[Amendment]:
    if not plays_ironsworn(play):
        return

    def unoffered(word: str, words: str) -> Plan:
        return replace(_plan_afresh(play, word, words), offer=None)

    for made, entry, ability in _abilities(play):
        plan = partial(_plan_afresh, play) if _is_likely(made, ability) else unoffered
        yield Amendment(ability.word, entry, partial(plan, ability.word))
    yield _burn(play)


@offering(Rank.OWED)
def _less_likely_abilities(play: Play) -> Iterator[Offer]:
    """An ability that costs something, or that only the story allows, follows the outcome."""
    newest = journal.latest(play.db) if plays_ironsworn(play) else []
    for made, entry, ability in _abilities(play) if any(map(amendments.is_a_roll, newest)) else ():
        if not (_is_likely(made, ability) or made.accepted.used):
            with suppress(Refusal):
                yield from filter(None, [_plan_ability(made, entry, ability, "").offer])
