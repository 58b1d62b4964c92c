"""Pruning: archiving threads and elements that the story has left behind."""

from collections.abc import Iterator
from typing import Annotated

from soloterm.engine.arguments import Name
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, offering
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.rules.text import shorten
from soloterm.store.models import journal, lists
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Element, Thread
from soloterm.story.lists.commands.lists import KINDS, OneOfThem, meant, names
from soloterm.story.lists.views.lists import (
    MOST_SHOWN,
    STALE_AFTER,
    addressed,
    label,
    some_names,
    stale,
    worth_pruning,
)


@offering(Rank.TIDYING)
def _prune_between_scenes(play: Play) -> Iterator[Offer]:
    scene = journal.last_scene(play.db)
    between = scene and (
        scene.ended or not journal.fields_used(play.db, scene.number) - {Part.ORACLE}
    )
    if between and (left := worth_pruning(play.db)):
        yield Offer("/prune", f"prune {some_names(left)}")


class PruneArgs(OneOfThem):
    name: Annotated[str, Name(choices=names(KINDS, "active"), limit=500)] = ""
    all: bool = False


def _preview_prune(play: Play, args: PruneArgs) -> str:
    if args.name:
        return f"Prune “{shorten(meant(play, args.name, args.list, 'active').name)}”"
    if args.all:
        return f"Prune what has gone untouched for {STALE_AFTER} scenes"
    return "Review the threads and elements, and choose what to prune"


def _review(play: Play) -> Reply:
    """List what has gone untouched, and after it the newest of the others."""
    left, untouched = stale(play.db), f"untouched for {STALE_AFTER} scenes"
    newest = [
        *lists.newest(play.db, Thread, MOST_SHOWN),
        *lists.newest(play.db, Element, MOST_SHOWN),
    ]
    listed = set(map(addressed, left))
    items = [Item(i.name, f"{label(i)} · {untouched}", then=f"/prune {addressed(i)}") for i in left]
    if left:
        items.append(Item("All of these", untouched, then="/prune all:yes"))
    others = (each for each in newest if addressed(each) not in listed)
    items += [Item(i.name, label(i), then=f"/prune {addressed(i)}") for i in others]
    if not items:
        return Reply("There are no threads or elements to prune.")
    return shown(Listing("What has the story left behind?", items, "prune"))


@action(
    "prune", also="archive", search="hide forget", example="/prune Miller", preview=_preview_prune
)
def prune(play: Play, args: PruneArgs) -> Reply:
    """Archive a thread or an element. Nothing is deleted.

    With no name it lists them for review, starting with those left untouched for four scenes.
    `all:yes` prunes the untouched ones.
    """
    if not (args.name or args.all):
        return _review(play)
    chosen = [meant(play, args.name, args.list, "active")] if args.name else stale(play.db)
    if not chosen:
        return Reply(f"Nothing has gone untouched for {STALE_AFTER} scenes.")
    for item in chosen:
        item.status = "pruned"
    more = [Offer("/prune", "prune another")] if stale(play.db, sample=True) else []
    return Reply(f"Pruned: {some_names(chosen)}", offers=more, pane="lists")


class RestoreArgs(OneOfThem):
    name: Annotated[str, Name(choices=names(KINDS, "pruned", "resolved"), limit=500)]


@action("restore", example="/restore Miller", for_games=True)
def restore(play: Play, args: RestoreArgs) -> Reply:
    """Bring back a pruned or resolved thread or element."""
    item = play.touch(meant(play, args.name, args.list, "pruned", "resolved"))
    item.status = "active"
    return Reply(f"Restored: {item.name}", pane="lists")
