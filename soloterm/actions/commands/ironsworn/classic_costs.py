"""What Classic and Delve charge for a move by a rank or a rule that its outcome leaves unsaid."""

from collections.abc import Iterator, Sequence

from soloterm.actions.commands.ironsworn import special_tracks, track_lookup
from soloterm.actions.commands.ironsworn.effect_steps import MadeMove
from soloterm.rules.ironsworn.clauses import Effect
from soloterm.rules.ironsworn.effects import Consequence
from soloterm.rules.ironsworn.ids import last_part
from soloterm.rules.ironsworn.legacies import reward_level
from soloterm.rules.text import shorten
from soloterm.store.models import tracks
from soloterm.store.models.fights import Party


def _by_rank(meter: str, rank: str) -> Effect:
    return Effect("meter", meter, -reward_level(rank, "full"))


def _harm(made: MadeMove, given: Sequence[Consequence]) -> Iterator[Consequence]:
    """The usual price in a fight is the foe's harm, from 1 for troublesome to 5 for epic."""
    effects = [effect for each in given for option in each.options for effect in option]
    linked = [effect.key for effect in effects if effect.kind == "move"]
    if "pay_the_price" in map(last_part, [made.move.id, *linked]):
        for foe in tracks.in_the_fight(made.play.db):
            option = (_by_rank("health", foe.rank), Effect("move", "endure_harm"))
            yield Consequence("harm", (option,), source=shorten(foe.name, 24))


def _forsaking(made: MadeMove) -> Iterator[Consequence]:
    if last_part(made.move.id) == "forsake_your_vow":
        vows = track_lookup.fitting(made.play, "vow")
        options = [(Effect("forsake", vow.name), _by_rank("spirit", vow.rank)) for vow in vows]
        yield Consequence("forsake", tuple(options))


def _failure(made: MadeMove) -> Iterator[Consequence]:
    """Delve's failure track is optional, so it is offered once the hero has marked it."""
    key = special_tracks.keys_by_word(made.play).get("failure")
    if not key or made.record.result != "miss" or made.record.using == "failure":
        return
    hero = Party.of(made.play.db).stored_heroes.row_of(made.sheet)
    if tracks.special(made.play.db, hero.id, key):
        ticks = 1 if made.move.roll_type == "action_roll" else 2
        yield Consequence("failure", ((Effect("ticks", "failure", ticks),),))


def consequences(made: MadeMove, given: Sequence[Consequence]) -> Iterator[Consequence]:
    """`given` is what the move's own words give."""
    if not made.books.has_legacies:
        yield from _harm(made, given)
        yield from _forsaking(made)
        yield from _failure(made)
