"""What the party can pay, and paying it."""

from soloterm.engine.play import Play
from soloterm.features.towns.rules import town_of
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.games.town_schema import Price, TownSection
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import purse


def prices(play: Play) -> TownSection:
    return town_of(settings.preset(play.db))


def coins(play: Play, amount: int) -> str:
    return f"{amount:,} {purse.coin(play)}"


def price_tag(play: Play, price: Price) -> str:
    """`2 gold`, or `5 gold for 20`."""
    return coins(play, price.price) + (f" for {price.lot}" if price.lot > 1 else "")


def _purse(play: Play) -> Counter | None:
    return named_rows.named(play.db, Counter, purse.coin(play))


def _payers(play: Play, buyer: Sheet | None) -> list[Sheet]:
    """A hero's own coin pays only for that hero's things, or for the whole party's."""
    sheets = [buyer] if buyer else Party.of(play.db).living
    return [sheet for sheet in sheets if sheet.number(purse.coin(play)) > 0]


def funds(play: Play, buyer: Sheet | None = None) -> int:
    """The coin in the purse, and any that the buyer keeps on their sheet."""
    held = _purse(play)
    own = sum(sheet.number(purse.coin(play)) for sheet in _payers(play, buyer))
    return max(0, held.value if held else 0) + own


def refuse_beyond_the_purse(
    play: Play, cost: int, what: str, buyer: Sheet | None = None, otherwise: str = ""
) -> None:
    if cost <= (has := funds(play, buyer)):
        return
    if _purse(play) is None and not has:
        otherwise = f"/count {purse.coin(play)} 100 starts a purse."
    said = f"{what} would cost {coins(play, cost)}, and the party has {has:,}."
    raise Refusal(f"{said} {otherwise}".strip())


def pay(play: Play, cost: int, buyer: Sheet | None = None) -> str:
    """Pay from the purse and then from the sheets, and say what is left. The rest is a debt."""
    coin, held = purse.coin(play), _purse(play)
    due = cost - max(0, min(cost, held.value if held else 0))
    from_sheets = 0
    for sheet in _payers(play, buyer):
        part = min(due - from_sheets, sheet.number(coin))
        sheet.stats[coin] = sheet.number(coin) - part
        from_sheets += part
    if cost > from_sheets:
        held = purse.change(play, from_sheets - cost)
    if held and held.value < 0:
        return f"The party owes {coins(play, -held.value)}."
    return f"{coins(play, funds(play, buyer))} left."
