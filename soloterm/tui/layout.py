"""Where everything goes, for any size of window."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from enum import Enum

from textual.geometry import Region, Size

SMALLEST = Size(80, 24)
SIGN_WIDTH = 3
_TALL = 30
"""In a column of at least this many rows, panes may take their `roomy` height."""
_LEAST_ABOVE_A_LOG = 4
_LEAST_ZOOMED = 14
"""A zoomed pane shares the window with a fight's log only if it keeps this many rows."""


class Slot(Enum):
    """The columns of a wide window. In a narrow one, LEFT and RIGHT become one column of tabs."""

    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a pane goes. Heights are in rows, with the frame."""

    slot: Slot
    tab: str = ""
    """The tab that it shows on in a narrow window. Panes may share one."""
    order: int = 100
    """A pane with a lower number is higher in its column, and earlier among the tabs."""
    least: int = 3
    grows: bool = True
    """True if the pane grows from `least` to its `wanted_height`, as far as there is room."""
    roomy: int = 0
    """Its height in a tall column that it shares with only one other pane, if that fits."""
    fills: bool = False
    """True if the pane takes the rows that are left over in its column."""
    tab_height: int = 0
    """The pane's height on a tab. With 0 it shares the rows that the others leave."""
    also_on: tuple[str, ...] = ()
    """Other panes' tabs that it shows on too."""
    is_left_out: bool = False
    """True if the game in play has no use for the pane, so that the others get its room."""

    def is_on(self, tab: str) -> bool:
        return tab == self.tab or tab in self.also_on


Placements = Mapping[str, Placement]
"""Each pane's placement by its name, sorted by `order`."""


@dataclass(frozen=True, slots=True)
class LayoutNeeds:
    """What the layout depends on besides the window.

    `heights` are those of the panes that grow, without frames. `idle` panes are left out of a wide
    window unless they are `forward`.
    """

    forward: str
    zoomed: str
    heights: Mapping[str, int]
    status: int
    prompt: int
    recap: int
    idle: Set[str] = frozenset()
    pins: int = 0
    """The height of the strip under the header, which shows the most important meters."""
    essentials: Mapping[str, int] = field(default_factory=dict)
    """The heights, without frames, that panes get before any other pane grows."""
    has_log: bool = False
    """True if a fight's log stands beneath the Journal, or beneath the pane that is zoomed."""


def most_status_lines(height: int) -> int:
    return height // 4


def is_wide(size: Size) -> bool:
    """Whether the side panes show together rather than as tabs."""
    return size.width >= 120 and size.height >= 30


def left_width(size: Size) -> int:
    return min(40, 26 + (size.width - 120) // 5)


def side_width(size: Size) -> int:
    if is_wide(size):
        return min(48, 36 + (size.width - 120) // 5)
    return min(40, 31 + (size.width - 80) // 3)


def story_width(size: Size) -> int:
    """The width of the recap, at its narrowest."""
    return size.width - left_width(size) - side_width(size) if is_wide(size) else size.width


def _log_height(size: Size) -> int:
    """It depends only on the window, so that nothing moves as the log grows."""
    return max(11, min(size.height * 3 // 8, 22))


def _stack(column: Region, heights: Mapping[str, int]) -> dict[str, Region]:
    """Place panes from the top of a column down. The last pane takes the remaining rows."""
    placed, y = {}, column.y
    for index, (name, height) in enumerate(heights.items(), 1):
        left = column.bottom - y
        height = left if index == len(heights) else min(height, left)
        placed[name] = Region(column.x, y, column.width, height)
        y += height
    return placed


def _column(column: Region, needs: LayoutNeeds, panes: Placements) -> dict[str, Region]:
    """Lay out one side of a wide window.

    Each pane gets its essential height. Then the forward pane grows, and then the lowest.
    """
    heights = {name: pane.least for name, pane in panes.items()}
    spare = column.height - sum(heights.values())
    upwards = list(reversed(heights))
    in_turn = sorted(upwards, key=lambda name: name != needs.forward)
    for wanted in (needs.essentials, needs.heights):
        for name in (name for name in in_turn if name in wanted):
            more = max(min(wanted[name] + 2 - heights[name], spare), 0)
            heights[name] += more
            spare -= more
    if column.height >= _TALL and len(heights) <= 2:
        for name in heights:
            more = panes[name].roomy - heights[name]
            if 0 < more <= spare:
                heights[name] += more
                spare -= more
    if filling := [name for name in heights if panes[name].fills]:
        heights[filling[-1]] = max(heights[filling[-1]] + spare, 0)
    return _stack(column, heights)


def _tab(column: Region, tab: str, panes: Placements) -> dict[str, Region]:
    """Lay out the panes of one tab, at the side of a narrow window."""
    fixed = {
        name: pane.tab_height
        for name, pane in panes.items()
        if pane.is_on(tab) and not pane.is_left_out
    }
    sharing = [name for name, height in fixed.items() if not height]
    share = max(column.height - sum(fixed.values()), 0) // max(len(sharing), 1)
    return _stack(column, {name: height or share for name, height in fixed.items()})


def _body(body: Region, size: Size, needs: LayoutNeeds, panes: Placements) -> dict[str, Region]:
    if needs.zoomed:
        return {needs.zoomed: body}
    middle, side = body.split_vertical(-side_width(size))
    left_out = {name for name, pane in panes.items() if pane.is_left_out}
    hidden = {_centre(panes), *left_out, *(needs.idle - {needs.forward})}
    shown = {name: pane for name, pane in panes.items() if name not in hidden}
    on_left = {name: pane for name, pane in shown.items() if pane.slot is Slot.LEFT}
    on_right = {name: pane for name, pane in shown.items() if pane.slot is Slot.RIGHT}
    if not is_wide(size):
        placed = _tab(side, panes[needs.forward].tab, panes)
    elif len(on_right) == 1:  # too little for two columns
        placed = _column(side, needs, shown)
    else:
        left, middle = middle.split_vertical(left_width(size))
        placed = _column(left, needs, on_left) | _column(side, needs, on_right)
    return placed | {_centre(panes): middle}


def _centre(panes: Placements) -> str:
    (name,) = (name for name, pane in panes.items() if pane.slot is Slot.CENTRE)
    return name


def floating(size: Size, wanted_height: Callable[[int], int | None]) -> Region | None:
    """The region for a small overlay that floats over the panes, or None if it needs them all."""
    width = min(size.width - 4, 92)
    lines = wanted_height(width - 4)
    if lines is None or lines + 2 > size.height - 7:
        return None
    return Region((size.width - width) // 2, (size.height - lines - 5) // 2 + 1, width, lines + 2)


def arrange(size: Size, needs: LayoutNeeds, panes: Placements) -> dict[str, Region]:
    """The region of everything that shows, by name. An `overlay` may cover the body."""
    width, height = size
    if width < SMALLEST.width or height < SMALLEST.height:
        return {"small": size.region}
    prompt = min(max(needs.prompt, 1), height // 4)
    status = min(max(needs.status, 4 if height >= 36 else 2), most_status_lines(height))
    body = Region(0, 1 + needs.pins, width, height - 2 - prompt - status - needs.pins)
    recap = min(needs.recap + 2, body.height - 5) if needs.recap else 0
    centre = _centre(panes)
    if recap and not is_wide(size):
        above, below = body.split_horizontal(body.height - recap)
        placed = {centre: above, "recap": below}
    else:
        placed = _body(body, size, needs, panes)
        if recap and centre in placed:
            placed[centre], placed["recap"] = placed[centre].split_horizontal(body.height - recap)
    if needs.has_log and not recap:
        above = placed[needs.zoomed or centre]
        kept = max(above.height - _log_height(size), _LEAST_ABOVE_A_LOG)
        if not needs.zoomed or kept >= _LEAST_ZOOMED:
            placed[needs.zoomed or centre], placed["log"] = above.split_horizontal(kept)
    placed["pins"] = Region(0, 1, width, needs.pins)
    y = height - 1 - prompt
    margin = max((width - 132) // 2, 0)
    return {name: region for name, region in placed.items() if region.area} | {
        "header": Region(0, 0, width, 1),
        "status": Region(0, y - status, width, status),
        "sign": Region(0, y, SIGN_WIDTH, prompt),
        "prompt": Region(SIGN_WIDTH, y, width - SIGN_WIDTH, prompt),
        "footer": Region(0, height - 1, width, 1),
        "overlay": Region(margin, 1, width - 2 * margin, height - 2),
    }
