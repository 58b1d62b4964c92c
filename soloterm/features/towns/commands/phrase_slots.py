"""What towns add to the slots of plain requests. Each function fills a slot."""

from collections.abc import Iterator

from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.features.towns.commands.market import counter_for
from soloterm.features.towns.commands.paying import prices
from soloterm.features.towns.rules import spellings
from soloterm.features.towns.whereabouts import town_here
from soloterm.story.party.commands.lookup import party_of


@SLOTS.add
def good(play: Play) -> Iterator[Name]:
    for name in ("supplies", "healing", *prices(play).goods) if town_here(play) else ():
        yield from (Name(typed, name) for typed in sorted(spellings(name)))


@SLOTS.add
def to_sell(play: Play) -> Iterator[Name]:
    for sheet in party_of(play).heroes if town_here(play) else ():
        for item in sheet.gear:
            yield from (Name(typed, item) for typed in sorted(spellings(item)))
            yield from (Name(word, word) for word in item.split() if len(word) > len("the"))
    for name in prices(play).goods if town_here(play) else ():
        if counter_for(play, name):
            yield from (Name(typed, name) for typed in sorted(spellings(name)))


@SLOTS.add
def hireling(play: Play) -> Iterator[Name]:
    return (Name(kind, kind) for kind in prices(play).hirelings)


@SLOTS.add
def in_town(play: Play) -> Iterator[Name]:
    """Nothing is typed. It fits while the party is in a town."""
    if town_here(play):
        yield Name("", "")
