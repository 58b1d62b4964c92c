"""How the party is doing: hurt, fallen, unlit, hungry or laden. Offers are ordered by it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from soloterm.engine.play import Play
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.features import Hook
from soloterm.rules.names import name_key
from soloterm.rules.text import counted
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.store.tracked_rows import unrecorded
from soloterm.story.party.commands import purse

TORCHES = ("torches", "torch")
RATIONS = ("rations", "ration")
_LASTING_LIGHTS = ("lantern", "lamp")
PIPS_IN_A_LOAD = 5
"""One hero's load of treasure, in the game's `coins_per_pip`. That is 200 gold in most games."""

UNSOLD: Hook[Callable[[Play], int]] = Hook("commands")
"""Gives the worth in coin of treasure that the party carries and has yet to sell."""

PACKED: Hook[Callable[[Play, Sheet, dict[str, int]], list[str]]] = Hook("commands")
"""Brings a sheet up to date with a find, given the gear that it had before. Says what changed."""


@dataclass(frozen=True)
class Torch:
    """How many moves the lit torch has burned for. It is counted until it goes out."""

    moves: int = 0


TORCH = State("torch", Torch, passing=True)


@dataclass(frozen=True)
class PartyState:
    """A party with no heroes is in no trouble, and neither is one that counts no supplies."""

    standing: Sequence[Sheet] = ()
    wounded: Sequence[Sheet] = ()
    """The living heroes who have lost any health, the worst off first."""
    fallen: Sequence[Sheet] = ()
    """The heroes who are unconscious or down, and those dead who have had no funeral."""
    torches: int = 0
    rations: int = 0
    treasure: int = 0
    """The worth of the coin and goods that have been won since the party last came home."""
    is_hurt: bool = False
    """The living have lost half of their health between them, or one is down to a third."""
    is_unlit: bool = False
    is_hungry: bool = False
    """There is less than a day's food."""
    is_laden: bool = False

    @property
    def is_wiped_out(self) -> bool:
        return bool(self.fallen) and not self.standing

    @property
    def reason_to_turn_back(self) -> str:
        """Why the party should make for home, such as `the party is hurt`, or else nothing."""
        if self.fallen:
            names = [sheet.name for sheet in self.fallen]
            return f"{names[0]} has fallen" if len(names) == 1 else f"{len(names)} have fallen"
        if self.is_hurt:
            return "the party is hurt"
        if self.is_unlit:
            return "the party has no light"
        if self.is_laden:
            return "the party is laden with treasure"
        return "the party is short of food" if self.is_hungry else ""


def health_left(sheets: Sequence[Sheet]) -> float:
    """The share of their health that some sheets still have, from 0 to 1."""
    most = sum(sheet.max_hp or 0 for sheet in sheets)
    return sum(max(0, sheet.hp or 0) for sheet in sheets) / most if most else 1


def _supply(db: Db, living: Sequence[Sheet], names: Sequence[str]) -> int | None:
    """How many the counter and the heroes' gear hold together, or None if neither has the name."""
    counter = named_rows.named(db, Counter, names[0])
    held = [n for sheet in living for item, n in sheet.gear.items() if name_key(item) in names]
    if counter and not counter.size:
        held.append(max(0, counter.value))
    return sum(held) if held else None


def eat_a_days_food(play: Play) -> str | None:
    """Use a ration for each hero, and say so. With too few, use none and give None.

    A party that counts no rations needs none, and nothing is said.
    """
    party = Party.of(play.db)
    held, owed = _supply(play.db, party.living, RATIONS), len(party.living)
    if held is None or not owed or settings.chosen(play.db, "rations") == "off":
        return ""
    if held < owed:
        return None
    eat(play.db, owed)
    return f"The party eats, and has {counted(held - owed, 'ration')} left."


def eat(db: Db, count: int) -> None:
    """Use rations from the counter first, and then from whichever pack holds most."""
    party, counter = Party.of(db), named_rows.named(db, Counter, RATIONS[0])
    packs = [(s, item) for s in party.living for item in s.gear if name_key(item) in RATIONS]
    with unrecorded(db):
        if counter and (taken := min(count, max(0, counter.value))):
            counter.value, count = counter.value - taken, count - taken
        if not (count and packs):
            return
        for _ in range(count):
            sheet, item = max(packs, key=lambda pack: pack[0].gear.get(pack[1], 0))
            if sheet.gear.get(item, 0) > 1:
                sheet.gear[item] -= 1
            else:
                sheet.gear.pop(item, None)
        party.save()


def _has_a_lasting_light(living: Sequence[Sheet]) -> bool:
    words = {word for sheet in living for item in sheet.gear for word in name_key(item).split()}
    return not words.isdisjoint(_LASTING_LIGHTS)


def party_state(play: Play) -> PartyState:
    """How the party is doing now."""
    db, party = play.db, Party.of(play.db)
    heroes, living = [sheet for sheet in party.heroes if not sheet.kind], party.living
    if not heroes:
        return PartyState()
    torches, rations = _supply(db, living, TORCHES), _supply(db, living, RATIONS)
    counts_torches = torches is not None or TORCH.get(db) is not None
    treasure = purse.haul(play).gold + sum(worth(play) for worth in UNSOLD.of(play.features))
    levels = sum(max(1, sheet.number("level", 1)) for sheet in living)
    load = PIPS_IN_A_LOAD * settings.preset(db).coins_per_pip * levels
    down = [sheet for sheet in living if sheet.status in ("down", "unconscious")]
    return PartyState(
        standing=[sheet for sheet in living if sheet.status not in ("down", "unconscious")],
        wounded=sorted((s for s in living if s.lost), key=lambda sheet: health_left([sheet])),
        fallen=[*down, *(s for s in heroes if s.status == "dead" and not s.buried)],
        torches=torches or 0,
        rations=rations or 0,
        treasure=treasure,
        is_hurt=health_left(living) <= 1 / 2 or any(health_left([s]) <= 1 / 3 for s in living),
        is_unlit=counts_torches and not torches and not _has_a_lasting_light(living),
        is_hungry=rations is not None and rations < len(living),
        is_laden=0 < load <= treasure,
    )
