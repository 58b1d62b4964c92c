"""Where everything goes, for any size of window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from textual.geometry import Region, Size

SMALLEST = Size(80, 24)
SIGN_WIDTH = 3
STORY = ("scene", "oracle", "lists")
"""The panes that share the first tab of a narrow window."""


@dataclass(frozen=True, slots=True)
class Wishes:
    """What the layout depends on besides the window. `heights` are without borders."""

    forward: str
    zoomed: str
    heights: Mapping[str, int]
    status: int
    prompt: int
    recap: int


def is_wide(size: Size) -> bool:
    """Whether the side panes show together rather than as tabs."""
    return size.width >= 120 and size.height >= 30


def side_width(size: Size) -> int:
    if is_wide(size):
        return min(48, 36 + (size.width - 120) // 5)
    return min(40, 31 + (size.width - 80) // 3)


def _stack(column: Region, heights: Sequence[tuple[str, int]]) -> dict[str, Region]:
    """Panes from the top down. The last takes what is left."""
    placed, y = {}, column.y
    for index, (name, height) in enumerate(heights, 1):
        height = column.bottom - y if index == len(heights) else height
        placed[name], y = Region(column.x, y, column.width, height), y + height
    return placed


def _right_column(column: Region, wishes: Wishes) -> dict[str, Region]:
    combat, oracle = wishes.heights["combat"] + 2, 13 if column.height >= 30 else 9
    if not wishes.heights["map"]:
        oracle = oracle if combat <= column.height - oracle else 9
        return _stack(column, [("oracle", oracle), ("combat", 0)])
    combat = min(combat, column.height - 9 - (7 if wishes.forward == "combat" else 14))
    return _stack(column, [("oracle", 9), ("combat", max(combat, 3)), ("map", 0)])


def _body(body: Region, size: Size, wishes: Wishes) -> dict[str, Region]:
    if wishes.zoomed:
        return {wishes.zoomed: body}
    middle, side = body.split_vertical(-side_width(size))
    if is_wide(size):
        left, middle = middle.split_vertical(min(40, 26 + (size.width - 120) // 5))
        placed = _stack(left, [("scene", 11), ("lists", 0)]) | _right_column(side, wishes)
    elif wishes.forward == "lists":
        placed = _stack(side, [("scene", 4), ("lists", 0)])
    elif wishes.forward in STORY:
        placed = _stack(side, [("scene", 4), ("oracle", 7), ("lists", 0)])
    else:
        placed = {wishes.forward: side}
    return placed | {"journal": middle}


def floating(size: Size, wanted_height: Callable[[int], int | None]) -> Region | None:
    """A card over the panes for an overlay with little to show; None if it needs the whole body."""
    width = min(size.width - 4, 92)
    lines = wanted_height(width - 4)
    if lines is None or lines + 2 > size.height - 7:
        return None
    return Region((size.width - width) // 2, (size.height - lines - 5) // 2 + 1, width, lines + 2)


def arrange(size: Size, wishes: Wishes) -> dict[str, Region]:
    """The region of everything that shows, by name. An `overlay` may cover the body."""
    width, height = size
    if width < SMALLEST.width or height < SMALLEST.height:
        return {"small": size.region}
    prompt = min(max(wishes.prompt, 1), height // 4)
    status = min(max(wishes.status, 4 if height >= 36 else 2), height // 4)
    body = Region(0, 1, width, height - 2 - prompt - status)
    recap = min(wishes.recap + 2, body.height - 5) if wishes.recap else 0
    if is_wide(size):
        placed = _body(body, size, wishes)
        if "journal" in placed:
            journal = placed["journal"]
            placed["journal"], placed["recap"] = journal.split_horizontal(journal.height - recap)
    else:
        above, below = body.split_horizontal(body.height - recap)
        placed = ({"journal": above} if recap else _body(body, size, wishes)) | {"recap": below}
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
