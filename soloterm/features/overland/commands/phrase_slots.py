"""What the hex map adds to the slots of plain requests. Each function fills a slot."""

from collections.abc import Iterator

from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.features.overland.commands import charting
from soloterm.features.overland.commands.entering import open_land, place_names


@SLOTS.add
def place(play: Play) -> Iterator[Name]:
    return (Name(name, name) for name in [*place_names(play), *charting.place_names(play)])


@SLOTS.add
def on_land(play: Play) -> Iterator[Name]:
    """Nothing is typed. It fits while the party stands on a hex."""
    if open_land(play):
        yield Name("", "")


@SLOTS.add
def on_chart(play: Play) -> Iterator[Name]:
    """Nothing is typed. It fits while the party is on a chart, such as a sector."""
    if charting.on_a_chart(play):
        yield Name("", "")
