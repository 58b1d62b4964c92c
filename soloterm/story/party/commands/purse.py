"""The party's purse, a counter named for its coin, and the haul that has yet to become XP."""

from dataclasses import astuple, dataclass, replace

from soloterm.engine.play import Play
from soloterm.rules.characters.levels import xp_for_beating
from soloterm.rules.fights.state import Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.text import counted
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.state import State


@dataclass(frozen=True)
class Haul:
    """What has been won since the last share. `shares` is how many there have been.

    `left_over` is the few XP that the last share could not divide evenly.
    """

    gold: int = 0
    foes: int = 0
    foe_xp: int = 0
    shares: int = 0
    left_over: int = 0


def _haul_in_words(won: Haul) -> str:
    return f"{won.gold:,} gold and {counted(won.foes, 'foe')} beaten"


def _never_negative(won: Haul) -> Haul:
    """Two copies may each have shared the same haul."""
    return Haul(*(max(0, number) for number in astuple(won)))


HAUL = State(
    "haul",
    Haul,
    called="the haul that is not yet shared",
    words=_haul_in_words,
    adds=True,
    settle=_never_negative,
)


def haul(play: Play) -> Haul:
    return HAUL.get(play.db) or Haul()


def coin(play: Play) -> str:
    """The purse's name: gold if the player keeps that counter, or else the game's coin."""
    return "gold" if named_rows.named(play.db, Counter, "gold") else settings.preset(play.db).coin


def change(play: Play, gold: int) -> Counter:
    """Put gold in the purse, or take it out, and return the purse."""
    purse = named_rows.named_or_new(play.db, Counter, coin(play))
    play.db.flush()  # a new purse is saved empty first, so that a merge sees the gain
    purse.value += gold
    if purse.size:
        purse.value = max(0, min(purse.value, purse.size))
    return purse


def add_loot(play: Play, gold: int) -> int:
    """Put gold in the purse and the haul, and return what the purse then holds."""
    purse, won = change(play, gold), haul(play)
    HAUL.set(play.db, replace(won, gold=won.gold + gold))
    return purse.value


def within_a_thiefs_reach(play: Play) -> int:
    """A tenth of the purse, rounded up."""
    purse = named_rows.named(play.db, Counter, coin(play))
    return -(-max(0, purse.value) // 10) if purse and not purse.size else 0


def lose_loot(play: Play, gold: int) -> None:
    """Take gold from the purse. Gold that never comes home earns no XP."""
    change(play, -gold)
    if (won := haul(play)).gold:
        HAUL.set(play.db, replace(won, gold=max(0, won.gold - gold)))


def add_beaten_foes(play: Play, fight: Fight) -> None:
    """The foes that were overcome join the haul."""
    beaten = fight.foes_overcome()
    if beaten and rules_of(fight).has_levels:
        won, xp = haul(play), sum(map(xp_for_beating, beaten))
        HAUL.set(play.db, replace(won, foes=won.foes + len(beaten), foe_xp=won.foe_xp + xp))


def pay(play: Play, gold: int) -> str:
    """Pay from the purse if it holds enough, and say how it went. With no purse, say nothing."""
    purse = named_rows.named(play.db, Counter, coin(play))
    if purse is None or not gold:
        return ""
    if purse.value < gold:
        return (
            f"The purse holds only {purse.value:,} {purse.key}, so nothing was taken from it. "
            f"Unless the {gold:,} came from elsewhere, /undo and spend less."
        )
    purse.value -= gold
    return f"Paid from the purse, which now holds {purse.value:,} {purse.key}."
