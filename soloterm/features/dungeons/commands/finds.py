"""What the things that the party has carried out of dungeons are worth."""

import re
from dataclasses import dataclass, field

from soloterm.engine.play import Play
from soloterm.features.dungeons.rules.model import Thing
from soloterm.rules.names import name_key
from soloterm.rules.tables.rolling import need
from soloterm.store.models.state import State
from soloterm.story.party.commands import purse


@dataclass(frozen=True)
class Worth:
    """What an item sells for. One that `is_useful` does something, and may be better kept."""

    gold: int
    is_useful: bool = False


@dataclass(frozen=True)
class Finds:
    """The worth of each kind of item that has been looted, by the key of its name."""

    worth: dict[str, Worth] = field(default_factory=dict)


_FINDS = State("finds", Finds, passing=True, by_key=True)


def note_worth(play: Play, found: Thing) -> None:
    if found.worth:
        keep_worth(play, found.item, Worth(found.worth, found.is_useful))


def keep_worth(play: Play, item: str, worth: Worth) -> None:
    known = (_FINDS.get(play.db) or Finds()).worth
    _FINDS.set(play.db, Finds(known | {name_key(item): worth}))


def worth_of(play: Play, item: str) -> Worth | None:
    """What an item sells for, by its note, the treasure table, or else its own name."""
    key = name_key(item)
    if noted := (_FINDS.get(play.db) or Finds()).worth.get(key):
        return noted
    priced = (row for row in need(play.tables, "solus/treasure").rows if row.worth)
    listed = (Worth(row.worth, row.useful) for row in priced if name_key(row.item) == key)
    return next(listed, None) or _worth_in_name(play, item)


def _worth_in_name(play: Play, item: str) -> Worth | None:
    """The price that a player has written into a name, as in `ruby worth 900 gp`."""
    if "worth" not in item.lower():
        return None
    coin = rf"gp|gold(?: pieces| coins)?|coins|{re.escape(purse.coin(play))}"
    found = re.search(rf"(?i)\bworth ([1-9][0-9,]{{0,8}}) ?(?:{coin})?[).]*$", item)
    return Worth(int(found[1].replace(",", ""))) if found else None
