"""Offering what the move just made gives, and accepting it."""

from collections.abc import Iterator

from soloterm.engine import amendments, parser
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import instead_of, offering
from soloterm.engine.reply import Offer, Reply
from soloterm.features.ironsworn.commands import (
    effect_choices,
    move_reading,
    plays_ironsworn,
)
from soloterm.features.ironsworn.commands.effect_choices import Accepted, Choice, MadeMove, Step
from soloterm.features.ironsworn.commands.track_lookup import last_move
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.move_lines import Roller
from soloterm.rules.characters.stats import whole_number
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.story.checks.commands.effects import AcceptArgs, waiting

ACCEPTED = State("accepted", Accepted, passing=True)


def last_made(play: Play) -> MadeMove | None:
    """The last move, if a hero made it from a book, with what has been accepted of it."""
    last, scene = last_move(play), journal.last_scene(play.db)
    if last is None or scene is None or scene.ended:
        return None

    (entry, record), books, party = last, in_use(play.db), Party.of(play.db)
    move, sheet = books.move(record.id), party.stored_heroes.with_uid(record.hero)
    if books and not record.id and record.action_die is not None:
        move = move_reading.plain_action_roll()
    if move is None or sheet is None:
        return None
    accepted = ACCEPTED.get(play.db)
    if accepted is None or (accepted.entry, accepted.result) != (entry.uid, record.result):
        accepted = Accepted(entry.uid, record.result)
    return MadeMove(play, Roller(books, sheet, party.heroes), move, record, accepted)


def _offer(number: int, choice: Choice) -> Offer:
    return choice.steps[0].then or Offer(f"/accept {number}", choice.label)


def _left(play: Play) -> list[Choice]:
    made = last_made(play)
    return effect_choices.choices(made) if made else []


def has_progress_left(play: Play) -> bool:
    """Whether the last move still offers to mark a track."""
    return any(step.call and step.call.name == "mark" for c in _left(play) for step in c.steps)


def will_change_the_fight(play: Play) -> bool:
    """Whether the last move has a consequence left that changes a position or ends a track."""
    calls = (step.call for choice in _left(play) for step in choice.steps)
    return any(call and call.name in ("position", "track") for call in calls)


@offering(Rank.LAST_ROLL)
def _of_the_last_move(play: Play) -> Iterator[Offer]:
    made = last_made(play) if plays_ironsworn(play) else None
    if made is None:
        return

    offers = [_offer(n, choice) for n, choice in enumerate(effect_choices.choices(made), 1)]
    at = sum(offer.line.startswith("/accept") for offer in offers)  # before any next move
    at = 0 if made.lacking_track else at
    offers[at:at] = filter(None, [effect_choices.track_to_start(made)])
    yield from offers
    yield from (Offer(line, label) for line, label in made.accepted.next_moves.items())


def _meant(play: Play, args: AcceptArgs) -> tuple[MadeMove, Choice]:
    made = last_made(play)
    if made is None:
        raise Refusal("You have not made a move that leaves anything to take. Make one with /make.")
    left = effect_choices.choices(made)
    if not left:
        raise Refusal(f"{made.move.name} has nothing more to take.")
    return made, left[whole_number("/accept", args.number, 1, len(left)) - 1]


def _preview(play: Play, args: AcceptArgs) -> str:
    made, choice = _meant(play, args)
    return f"{choice.label} · from {made.move.name}"


def _play_step(made: MadeMove, step: Step) -> Reply:
    play, accepted, kept, name = made.play, made.accepted, step.remembers, made.sheet.name
    if step.call:
        before = len(play.dice.faces)
        reply = parser.perform(play, step.call)
        if kept:  # a table was rolled, perhaps more than once
            faces = [int(face.value) for face in play.dice.faces[before:] if face.die == "d100"]
            accepted.table_of, accepted.rolled = kept.key, reply.headline
            accepted.rolls = list(dict.fromkeys([reply.total or 0, *faces[1:]]))
            reply.offers = []  # “roll again” would stand before what is left to take
        return reply
    if step.then and step.then.line.startswith("/make"):
        accepted.next_moves[step.then.line] = step.label
    if kept is None:
        return Reply(f"Next: {step.label}", offers=list(filter(None, [step.then])))
    if kept.kind == "choice":
        accepted.choices.append(kept.key)
        return Reply(f"{made.move.name}: {kept.key}")
    if kept.kind == "points":
        accepted.points += kept.amount
        return Reply(f"{counted(accepted.points, 'repair point')} to spend")
    move_reading.keep_waiting(play, made.record.hero, kept)
    if kept.kind == "reward":
        return Reply(f"A hit on that roll gives {kept.amount:+} momentum")
    return Reply(
        f"{name} adds {step.label if kept.key else f'{kept.amount:+} to the next action roll'}"
    )


@instead_of(
    "accept", when=lambda play: plays_ironsworn(play) and not waiting(play), preview=_preview
)
def accept(play: Play, args: AcceptArgs) -> Reply:
    """Take what the last Ironsworn move gives: its first offer, or the one with this number.

    The offers last until the next move or scene.
    """
    return _take(*_meant(play, args))


def roll_its_table(play: Play) -> Reply | None:
    """Take the offer to roll on the table of the move just made, if it has one."""
    made = last_made(play)
    for choice in effect_choices.choices(made) if made else ():
        if made and choice.steps[0].call and choice.steps[0].call.name == "table":
            return _take(made, choice)
    return None


def _offer_each_move_once(made: MadeMove, replies: list[Reply]) -> None:
    """A loss may offer the move that the outcome names too. The loss's line knows its card."""
    first: dict[str, Offer] = {}
    for offer in (*made.play.offers, *(offer for each in replies for offer in each.offers)):
        first.setdefault(offer.label, offer)
    moves = made.accepted.next_moves
    for each in replies:
        each.offers = [first[o.label] if o.line in moves else o for o in each.offers]
    made.accepted.next_moves = {
        first[label].line if label in first else line: label for line, label in moves.items()
    }


def _take(made: MadeMove, choice: Choice) -> Reply:
    play = made.play
    made.accepted.used += choice.uses
    amendments.note_taken(play, made.accepted.entry, choice.label)
    replies = [_play_step(made, step) for step in choice.steps]
    _offer_each_move_once(made, replies)
    ACCEPTED.set(play.db, made.accepted)
    play.reason = f"{made.move.name}, {choice.source}" if choice.source else made.move.name
    reply = replies[-1]
    reply.text = "\n".join(each.text for each in replies)
    reply.offers = [offer for each in replies for offer in each.offers]
    if choice.is_owed and (reply.offers or play.offers):  # such as a full track's progress move
        # What is owed comes first, because it is lost once another move is made.
        left = enumerate(_left(play), 1)
        owed = [_offer(n, c) for n, c in left if c.is_owed and not c.steps[0].then]
        moves = [offer for offer in play.offers if offer.line.startswith("/make")]
        play.offers = [offer for offer in play.offers if offer not in moves]
        reply.offers = list(dict.fromkeys([*owed, *moves, *reply.offers]))
    reply.step = choice.label
    return reply
