"""Threads and elements, and what the journal knows of each."""

from dataclasses import dataclass

from soloterm.rules.features import Hook
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, settings
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.lists import Element, Listed, Thread
from soloterm.store.picking import not_named_since

STALE_AFTER = 4
MOST_SHOWN = 100


def traits(item: Listed) -> list[str]:
    """Its kind, any stance, and its status unless it is active."""
    parts = [item.kind, item.stance] if isinstance(item, Element) else ["thread"]
    if isinstance(item, Thread) and item.track:
        parts.append(str(item.track))
    return list(filter(None, [*parts, "" if item.status == "active" else item.status]))


def label(item: Listed) -> str:
    """`faction · friendly`, `thread · resolved`."""
    return " · ".join(traits(item))


def addressed(item: Listed) -> str:
    """The words that name exactly this thread or element in a command."""
    return f"list:{type(item).__name__.lower()} {quoted(item.name)}"


def stale(db: Db, sample: bool = False) -> list[Listed]:
    """What is active, but has not been linked, noted, picked or named in the last scenes.

    A `sample` looks only at the oldest few, however long the lists are.
    """
    scene = journal.last_scene(db)
    since = (scene.number + scene.ended if scene else 0) - STALE_AFTER
    count = 20 if sample else None
    left = [*lists.untouched(db, Thread, since, count), *lists.untouched(db, Element, since, count)]
    return not_named_since(db, since, left)


@dataclass(frozen=True, slots=True)
class ListedTrack:
    """A ranked track as the lists show it. `thread` is the id of its thread, if it has one."""

    name: str
    kind: str
    rank: str
    drawn: str
    thread: int | None
    is_minor: bool = False
    """A pane that is short of room leaves it out before any other."""

    @property
    def described(self) -> str:
        return f"{self.rank} {self.kind}".strip()


class TrackViews:
    """What a feature with ranked tracks adds to the lists. This class adds none."""

    def under_way(self, db: Db) -> list[ListedTrack]:
        return []

    def ending_line(self, db: Db, track: ListedTrack) -> str:
        """The line that rolls to end a track, if there is one."""
        return ""


TRACK_VIEWS: Hook[type[TrackViews]] = Hook("views")


def track_views(db: Db) -> TrackViews:
    return next(iter(TRACK_VIEWS.of(features_in_use(db))), TrackViews)()


def ending_line(db: Db, track: ListedTrack) -> str:
    return track_views(db).ending_line(db, track)


@dataclass(frozen=True, slots=True)
class ListRow:
    name: str
    label: str
    address: str
    brief: str = ""
    """For where the label does not fit: the stance, or else the kind."""
    weight: int = 1
    track: ListedTrack | None = None
    """A ranked one. A track that has no thread gets a row with no `address`."""


def active_lists(db: Db) -> tuple[list[ListRow], list[ListRow]]:
    """The active threads and then other tracks but a fight's, and the newest active elements."""
    threads = lists.listed(db, Thread, "active")
    elements = lists.newest(db, Element, MOST_SHOWN)
    weighed = settings.setting(db, "weights") == "on"

    def weight(item: Listed) -> int:
        return max(item.weight, 1) if weighed else 1

    under_way = track_views(db).under_way(db)
    of_thread = {track.thread: track for track in under_way}
    goals = [
        ListRow(t.name, str(t.track or ""), addressed(t), "", weight(t), of_thread.get(t.id))
        for t in threads
    ]
    goals += [
        ListRow(track.name, "", "", track=track) for track in under_way if track.thread is None
    ]
    return (
        goals,
        [ListRow(e.name, label(e), addressed(e), e.stance or e.kind, weight(e)) for e in elements],
    )


def some_names(items: list[Listed]) -> str:
    more = " and more" if len(items) > 3 else ""
    return ", ".join(shorten(item.name, 30) for item in items[:3]) + more


def worth_pruning(db: Db) -> list[Listed]:
    """What has gone stale. The only open thread is left out, since the story is about it."""
    left = stale(db, sample=True)
    only_thread = bool(left) and len(lists.newest(db, Thread, 2)) == 1
    return [item for item in left if not (only_thread and isinstance(item, Thread))]


def prune_notice(db: Db) -> str:
    """What to say when a scene or a play session ends; nothing if there is nothing to prune."""
    left = worth_pruning(db)
    return (
        f"Untouched for {STALE_AFTER} scenes: {some_names(left)}. /prune tidies up." if left else ""
    )
