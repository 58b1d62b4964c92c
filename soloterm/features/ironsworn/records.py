"""What the journal keeps of Ironsworn's moves and truths."""

from dataclasses import dataclass, field

from soloterm.rules.records import Record, record_type


@record_type("truth/1")
@dataclass(frozen=True)
class TruthRecord(Record):
    """A fact that settles one of a book's truths."""

    id: str
    option: int | None = None
    """The place of the book's option, from 0. The player's own words have none."""


@record_type("move/1")
@dataclass(frozen=True)
class MoveRecord(Record):
    """An Ironsworn move. One that rolls nothing has no `score`."""

    name: str
    id: str = ""
    """Empty for a move that no book has."""
    hero: str = ""
    """The uid of the hero who made it."""
    using: str = ""
    """What was rolled with, such as `edge`, or a track's name."""
    value: int = 0
    adds: int = 0
    action_die: int | None = None
    cancelled: bool = False
    """Negative momentum cancelled the action die."""
    score: int | None = None
    challenge: tuple[int, ...] = ()
    result: str = ""
    """`strong-hit`, `weak-hit` or `miss`, after any burn."""
    track: str = ""
    """The uid of the track that a progress move rolled."""
    burned: int | None = None
    """The momentum that took the score's place."""
    result_unburned: str = ""
    is_worsened: bool = False
    """The hero was in a bad spot, which makes this progress roll's hit a step lower."""
    abilities: tuple[str, ...] = ()
    """The ids of the abilities that were declared before the roll."""
    amended_by: tuple[str, ...] = ()
    """The ids of those that have changed its dice since."""
    counted_as: dict[str, str] = field(default_factory=dict)
    """The results that an ability counts as other results."""
    set_aside: int | None = None
    """A third challenge die, which was not kept."""
    reward: int = 0
    """The momentum that an earlier move promised for a hit on this one."""

    is_action = can_be_amended = True

    def only_names_a_rule(self, text: str) -> bool:
        return not self.result and text == self.name

    @property
    def is_a_match(self) -> bool:
        return len(self.challenge) == 2 and self.challenge[0] == self.challenge[1]
