"""`/amend` and `/reroll`, and how they apply to a game's checks and to plain rolls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from soloterm.engine import amendments
from soloterm.engine.amendments import AMENDMENTS, REROLLS, Amendment, Plan, Revision, revise
from soloterm.engine.arguments import Args, Text, Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Offer, Reply
from soloterm.rules import rolls
from soloterm.rules.contests import Contest
from soloterm.rules.dice.named_values import Names
from soloterm.rules.dice.source import Dice, Face, Rethrow
from soloterm.rules.dice.terms import pools
from soloterm.rules.errors import Refusal
from soloterm.rules.games.check_rolls import Holding, Rolled
from soloterm.rules.names import choose, either
from soloterm.rules.records import Attempt, CheckRecord, RollRecord
from soloterm.rules.text import counted, percent, shorten
from soloterm.store.models import journal, settings
from soloterm.store.models.journal import Entry
from soloterm.story.checks.commands import attacks, checks, costs, effects
from soloterm.story.checks.commands.check_lines import rules_of
from soloterm.story.checks.commands.costs import Payer
from soloterm.story.party.commands import lookup


def _ids(play: Play, _: str = "") -> list[str]:
    return [amendment.id for amendment in amendments.amendments(play)]


def _no_amendments(play: Play) -> str | None:
    if _ids(play):
        return None
    return "This game has no way to amend a roll. /reroll throws the dice of any roll again."


class AmendArgs(Args):
    id: Annotated[str, Word(choices=_ids)] = ""
    words: Annotated[str, Text("HOW", limit=100)] = ""


def _meant(play: Play, args: AmendArgs) -> Amendment:
    known = amendments.amendments(play)
    if not args.id and len(known) > 1:
        raise Refusal(f"Say how to amend the roll: {either(_ids(play))}.")
    return choose(args.id or known[0].id, known, lambda each: each.id, "amendment")


@action(
    "amend",
    example="/amend push",
    rolls=True,
    unavailable=_no_amendments,
    preview=lambda play, args: amendments.preview(play, _meant(play, args), args.words),
    for_games=True,
)
def amend(play: Play, args: AmendArgs) -> Reply:
    """Change the last roll as the game allows: push it, spend something, or invoke an aspect.

    Its cost is paid at once, and the entry shows both results. Whatever you accepted from the old
    result is taken back.
    """
    return amendments.make(play, _meant(play, args), args.words)


class RerollArgs(Args):
    dice: Annotated[str, Text("DIE…", limit=400)] = ""


def _reroll(play: Play) -> Amendment:
    entry = amendments.last_roll(play)
    if entry is None:
        raise Refusal("There is no roll, check or move in this scene to reroll.")
    if attacks.is_behind_a_fight(play, entry):
        raise Refusal("The fight has moved on since that roll. To roll an attack again, undo it.")
    newest = journal.last_answer(play.db)
    is_its_offer = newest and newest.kind == "table" and amendments.taken_from(play, entry)
    if newest is not entry and not is_its_offer:
        raise Refusal(
            "The last dice were an oracle's or a table's. To roll those again, undo them."
        )

    def plan(words: str) -> Plan:
        typed = words.replace(",", " ").split()
        for word in typed:
            if not re.fullmatch(r"[1-9][0-9]{0,3}", word):
                raise Refusal(
                    f"“{shorten(word)}” is not the number of a die in the roll. /reroll 1 3 "
                    "throws the first "
                    "and the third again, and faces go in brackets: /reroll 1 3 [6,2]"
                )
        places = sorted({int(word) - 1 for word in typed})
        plans = (each(play, entry, places) for each in REROLLS.of(play.features))
        if found := next(filter(None, plans), None):
            return found
        raise Refusal("That roll has had its effect already. To roll it again, undo it.")

    return Amendment("reroll", entry, plan)


@action(
    "reroll",
    example="/reroll 2",
    rolls=True,
    preview=lambda play, args: amendments.preview(play, _reroll(play), args.dice),
    for_games=True,
)
def reroll(play: Play, args: RerollArgs) -> Reply:
    """Roll the dice of the last roll, check or move again.

    It rolls them all, unless you say which: /reroll 1 3 rolls the first and the third.

    It costs nothing, and the entry shows both results. Whatever you accepted from the old result is
    taken back.
    """
    return amendments.make(play, _reroll(play), args.dice)


def chosen(shown: Sequence[object], places: Sequence[int]) -> tuple[Sequence[int], str]:
    """The places that /reroll means among these dice, and the words for them: `the 2 and the 5`."""
    if not shown:
        raise Refusal("That roll has no dice to throw again.")
    if places and places[-1] >= len(shown):
        count = counted(len(shown), "die").replace("dies", "dice")
        raise Refusal(f"That roll has {count}, so there is no die {places[-1] + 1}.")
    if len(places) in (0, len(shown)) and len(shown) > 1:
        return range(len(shown)), "all the dice"
    return places or [0], " and ".join(f"the {shown[place]}" for place in places or [0])


@REROLLS.add
def _reroll_a_plain_roll(play: Play, entry: Entry, places: Sequence[int]) -> Plan | None:
    record = entry.read_record()
    if not isinstance(record, RollRecord) or entry.kind != "roll":
        return None
    (roll,) = rolls.read_rolls(record.notation, Names())
    parts = (roll.action, *roll.challenges) if isinstance(roll, Contest) else (roll.expression,)
    thrown = [pool for part in parts for pool in pools(part.term)]
    count = sum(pool.count for pool in thrown)
    is_plain = all(pool.throws() == pool.count for pool in thrown) and len(entry.faces) >= count
    if places and not is_plain:
        raise Refusal("These dice explode or reroll, so they can only be rerolled all together.")
    faces = entry.faces[:count] if is_plain else []  # any others were rolled for the target
    places, which = chosen([face.value for face in faces], places) if faces else ([], "the dice")

    def carry_out() -> Reply:
        if not play.depth and rolls.is_one_d100([roll]):
            play.dice.join_percentile_pair()
        dice = Rethrow(play.dice, faces, places)
        new = rolls.make(roll, dice, settings.fight_system(play.db).doubles_count)
        working = new.working.removeprefix(record.notation).removeprefix(" · ")
        how = " · ".join(filter(None, [f"rerolled {which}", working]))
        amended = replace(new.record, amendments=(*record.amendments, "reroll"))
        return revise(
            play, entry, Revision(how, new.answer, new.outcomes, new.total, amended, dice.faces)
        )

    return Plan(f"Reroll {which} · {record.notation}", carry_out)


class _LastCheck:
    """A check in the journal, read again by its game's rules."""

    def __init__(self, play: Play, entry: Entry, record: CheckRecord) -> None:
        self.play, self.entry, self.record = play, entry, record
        changed = Refusal("The game has changed since that check, so it cannot be amended.")
        game = settings.game_with_checks(play.db)
        if game is None or game.id != record.game or record.check not in game.file.checks:
            raise changed
        self.game, self.rules = game, rules_of(game, record.check)
        if set(record.attempt.given) != {*self.rules.section.inputs, *game.file.counters}:
            raise changed
        holding = {name: pool.dice for name, pool in record.pools.items()}
        self.rolled = self.rules.roll(record.attempt, Dice(), holding)
        if (self.rolled.pools, self.rolled.outcomes) != (record.pools, record.outcomes):
            raise changed
        hero = lookup.party_of(play).stored_heroes.with_uid(record.hero)
        self.payer = Payer(play, self.rules, hero.name if hero else record.who, record.keys)

    def amendment(self, key: str) -> Plan:
        rules, rolled, amendment = self.rules, self.rolled, self.game.file.amendments[key]
        if key not in rules.amendments:
            raise Refusal(f"“{amendment.name}” does not apply to this check: {rules.name}.")
        attempt = rules.amended(rolled.attempt, key, rolled.names, rolled.outcomes)
        holding = rules.holding(rolled, amendment)
        if amendment.reroll and not amendment.add and all(map(all, holding.values())):
            raise Refusal(f"“{amendment.name}” would leave every die as it is.")
        self.payer.refuse_a_full_burden(amendment.change)
        spent = self.payer.spending(amendment.spend, rolled.names)

        def carry_out() -> Reply:
            said = self.payer.pay(spent)[1]
            reply, new = self._roll_again(attempt, holding, amendment.name, amendment.change)
            self.play.reason, reply.step = amendment.name, amendment.name
            reply.text = "\n".join([reply.text, *said, *new])
            return reply

        odds = rules.odds(attempt, holding)
        better = sum(
            p for k, p in (odds or {}).items() if rules.rank(k) < rules.rank(rolled.outcome)
        )
        prospect = f"{percent(better)} to do better" if odds else ""
        if odds and len(odds) == 1:
            outcomes = rules.section.outcomes
            prospect = " → ".join(outcomes[each].words for each in (rolled.outcome, *odds))
        cost = costs.in_words(spent | _fixed(self.payer, amendment.change))
        label = " · ".join(filter(None, [amendment.name, cost, prospect]))
        helps = amendment.offered and not amendment.before and (better or odds is None)
        says = " · ".join(filter(None, [amendment.name, cost, checks.chances(odds)]))
        return Plan(says, carry_out, Offer(f"/amend {key}", label) if helps else None)

    def reroll(self, places: Sequence[int]) -> Plan:
        dice = [(name, die) for name, pool in self.rolled.pools.items() for die in pool.dice]
        places, which = chosen([sum(die) for _, die in dice], places)
        holding = {
            pool: [
                None if at in places else die for at, (name, die) in enumerate(dice) if name == pool
            ]
            for pool in self.rolled.pools
        }

        def carry_out() -> Reply:
            reply, said = self._roll_again(self.rolled.attempt, holding, f"rerolled {which}", {})
            self.play.reason, reply.text = self.rules.name, "\n".join([reply.text, *said])
            return reply

        odds = checks.chances(self.rules.odds(self.rolled.attempt, holding))
        return Plan(f"Reroll {which} · {odds}", carry_out)

    def _roll_again(
        self, attempt: Attempt, holding: Holding, how: str, change: dict[str, str]
    ) -> tuple[Reply, list[str]]:
        """Revise the entry and pay for the new result. Also gives the words for what was paid."""
        play, rules, payer = self.play, self.rules, self.payer
        checks.join_percentile_pair(play, rules, attempt)
        rolled = rules.roll(attempt, play.dice, holding)
        payer.pay({name: -amount for name, amount in self.record.paid.items()})
        paid, said = payer.pay(payer.amounts(rules.section.change, rolled.names))
        said += payer.pay(payer.amounts(change, rolled.names))[1]
        record = replace(
            self.record, attempt=attempt, pools=rolled.pools, outcomes=rolled.outcomes, paid=paid
        )
        is_same_dice = rolled.pools == self.rolled.pools and not play.dice.faces
        total = "" if rolled.total is None else f"{rules.section.total_name} {rolled.total}"
        revision = Revision(
            " · ".join(
                filter(None, [how, total if is_same_dice else checks.dice_in_words(rules, rolled)])
            ),
            checks.answer_of(rules, rolled),
            rolled.outcomes,
            rolled.total,
            record,
            _faces_of(rolled, [*self.entry.faces, *play.dice.faces]),
            checks.detail_of(rules, rolled),
        )
        reply = revise(play, self.entry, revision)
        effects.withdraw(play, self.entry)
        reply.offers = checks.follow(self.game, payer, rolled, self.entry)
        return reply, said


def _fixed(payer: Payer, changes: dict[str, str]) -> dict[str, int]:
    """The changes that are plain numbers, and so are known before the dice fall."""
    plain = {name: by for name, by in changes.items() if by.lstrip("+-").isdecimal()}
    return payer.amounts(plain, {})


def _faces_of(rolled: Rolled, thrown: Sequence[Face]) -> list[Face]:
    """The dice as they now stand. One counts as typed if the player typed such a face."""
    typed = {(face.value, face.die) for face in thrown if face.typed}
    return [
        Face(face, pool.die, (face, pool.die) in typed, place in pool.dropped)
        for pool in rolled.pools.values()
        for place, die in enumerate(pool.dice)
        for face in die
    ]


@REROLLS.add
def _reroll_a_check(play: Play, entry: Entry, places: Sequence[int]) -> Plan | None:
    record = entry.read_record()
    return (
        _LastCheck(play, entry, record).reroll(places) if isinstance(record, CheckRecord) else None
    )


def _plan_for_a_check(play: Play, entry: Entry | None, key: str, words: str) -> Plan:
    record = entry.read_record() if entry else None
    if entry is None or not isinstance(record, CheckRecord):
        raise Refusal("The last roll in this scene was not a check, so there is nothing to amend.")
    if attacks.is_behind_a_fight(play, entry):
        raise Refusal("The fight has moved on since the last roll, so it is too late to amend it.")
    if words:
        raise Refusal(f"“{shorten(words)}” is left over. /amend {key} takes no more words.")
    return _LastCheck(play, entry, record).amendment(key)


@AMENDMENTS.add
def _of_the_game(play: Play) -> Iterator[Amendment]:
    if game := settings.game_with_checks(play.db):
        entry = amendments.last_roll(play)
        attack = attacks.last_attack(play, entry)
        for key in game.file.amendments:
            if attack:
                yield Amendment(key, None, partial(attacks.plan_for_an_attack, play, attack, key))
            else:
                yield Amendment(key, entry, partial(_plan_for_a_check, play, entry, key))
