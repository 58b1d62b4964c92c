"""Moving entries, and splitting, joining and moving scenes, with the rows that refer to them."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session

from soloterm.store import scene_numbers
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part, Scene
from soloterm.store.scene_numbers import columns_naming, loose_columns


def put_in_order(entries: Sequence[Entry]) -> None:
    """Share out the positions that some entries of one scene hold, in this order."""
    last = 0
    for entry, position in zip(entries, sorted(e.position for e in entries), strict=True):
        last = entry.position = max(position, last + 1)


def _followers() -> Iterator[tuple[str, str, str, str]]:
    """Each table whose rows stand in a scene after an entry.

    With it come its scene column, the scene's column that this holds, and its entry column.
    """
    after = {table: column for table, column, _ in columns_naming("entry")}
    for table, column, target in columns_naming("scene"):
        if table in after:
            yield table, column, target, after[table]


def send(db: Session, entries: Sequence[Entry], scene: Scene) -> None:
    """Put entries at the end of another scene, with the rows that follow them."""
    first = journal.next_position(db.connection(), scene.number)
    for position, entry in enumerate(entries, first):
        entry.scene, entry.position = scene.number, position
    db.flush()
    for table, column, target, after in _followers() if entries else ():
        db.connection().exec_driver_sql(
            f'UPDATE "{table}" SET "{column}" = ? WHERE "{after}" = ?',
            [(getattr(scene, target), entry.id) for entry in entries],
        )


def send_alone(db: Session, entry: Entry, scene: Scene) -> None:
    """Put one entry at the end of another scene. What happened after it stays where it happened."""
    ids = [None, *(each.id for each in journal.entries_of(db, entry.scene))]
    for table, _, _, after in _followers():
        _repoint(db, table, after, entry.id, ids[ids.index(entry.id) - 1])
    send(db, [entry], scene)


def _repoint(db: Session, table: str, column: str, old: int, new: int | None) -> None:
    query = f'UPDATE "{table}" SET "{column}" = ? WHERE "{column}" = ?'
    db.connection().exec_driver_sql(query, (new, old))


def split(db: Session, scene: Scene, first: Entry, title: str) -> Scene:
    """Make a new scene of `first` and the entries after it."""
    scene_numbers.open_gap(db, scene.number + 1)
    new = Scene(number=scene.number + 1, title=title, ended=scene.ended, day=first.day, moves=1)
    new.story_day = first.story_day or scene.story_day
    scene.ended = True
    db.add(new)
    db.flush()
    entries = journal.entries_of(db, scene.number)
    send(db, entries[[entry.id for entry in entries].index(first.id) :], new)
    # Nothing tells in which half a fact was retconned. The later one is never before the fact.
    for table, column in loose_columns():
        _repoint(db, table, column, scene.number, new.number)
    db.expire_all()
    return new


def join(db: Session, scene: Scene, later: Scene) -> None:
    """Make `later` the end of `scene`. If both have a Goal, the later one goes to Turn."""
    goal = journal.goal_of(db, later.number)
    if goal and journal.goal_of(db, scene.number):
        goal.field = Part.TURN
    for last in journal.entries_of(db, scene.number)[-1:]:
        for table, column, target, after in _followers():
            db.connection().exec_driver_sql(
                f'UPDATE "{table}" SET "{after}" = ? WHERE "{column}" = ? AND "{after}" IS NULL',
                (last.id, getattr(later, target)),
            )
    send(db, journal.entries_of(db, later.number), scene)
    for table, column, target in columns_naming("scene"):
        _repoint(db, table, column, getattr(later, target), getattr(scene, target))
    for table, column in loose_columns():
        _repoint(db, table, column, later.number, scene.number)
    scene.title, scene.objective = scene.title or later.title, scene.objective or later.objective
    scene.story_day = scene.story_day or later.story_day
    scene.ended, freed = later.ended, later.number
    db.delete(later)
    db.flush()
    db.expire_all()
    scene_numbers.close_gap(db, freed)


def move_scene(db: Session, scene: Scene, number: int) -> None:
    """Give a scene the number of another. Those in between shift to make room."""
    numbers = list(scene_numbers.by_uid(db).values())
    order = [each for each in numbers if each != scene.number]
    order.insert(numbers.index(number), scene.number)
    if order[-1] != numbers[-1]:  # only the last scene can be open
        journal.last_scenes(db, 1)[0].ended = True
    scene.moves += 1
    scene_numbers.renumber(db, dict(zip(order, numbers, strict=True)))
