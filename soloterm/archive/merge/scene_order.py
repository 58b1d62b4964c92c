"""Putting scenes where the other copy has moved them. Each copy numbers its scenes for itself."""

from itertools import pairwise

from soloterm.archive.merge.planning import Plan
from soloterm.store import scene_numbers
from soloterm.store.campaign import Db


def follow_their_order(db: Db, plan: Plan) -> None:
    """A scene that they moved, split off or kept alive goes after the one that it follows there."""
    ours, theirs, merged = plan.ours.rows["scene"], plan.theirs.rows["scene"], plan.rows["scene"]

    def is_placed_by_them(uid: str) -> bool:
        if uid in ours:
            return bool(merged[uid]["moves"] != ours[uid]["moves"])
        return bool(merged[uid]["moves"]) or plan.ours.removed(uid)

    numbers = scene_numbers.by_uid(db)
    order = list(numbers)
    their_order = sorted(theirs.keys() & merged.keys(), key=lambda uid: theirs[uid]["number"])
    placed = [
        (before, uid) for before, uid in pairwise(["", *their_order]) if is_placed_by_them(uid)
    ]
    for before, uid in placed:
        order.remove(uid)
        order.insert(order.index(before) + 1 if before else 0, uid)
    slots = list(numbers.values())
    if order == their_order and (placed or ours.keys() - merged.keys()):
        slots = [theirs[uid]["number"] for uid in order]
    scene_numbers.renumber(db, {numbers[u]: slot for u, slot in zip(order, slots, strict=True)})
