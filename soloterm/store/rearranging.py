"""Moving entries, and splitting, joining, moving and renumbering scenes.

When a scene's number changes, a trigger updates every column that holds that number. Undo does not
record those updates, because restoring the number fires the trigger again. So renumbering makes one
undo row for each scene, none for its entries, and no edits.
"""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import Connection
from sqlmodel import Session, select

from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part, Scene
from soloterm.store.query_cache import reload_objects
from soloterm.store.table_shapes import table_shapes


def loose_columns() -> Iterator[tuple[str, str]]:
    """The table and name of each column that holds a scene's number without a foreign key."""
    for shape in table_shapes().values():
        yield from ((shape.name, column) for column in shape.merging.scene_numbers)


def columns_naming(table: str) -> Iterator[tuple[str, str, str]]:
    """Each foreign key to `table`: its own table, its name and the column that it leads to."""
    for shape in table_shapes().values():
        for column, (parent, target) in shape.references.items():
            if parent == table:
                yield shape.name, column, target


def watch(connection: Connection) -> None:
    """Start following scenes' numbers on this connection, after `history.watch`."""
    keys = [(t, column) for t, column, target in columns_naming("scene") if target == "number"]
    updates = "".join(
        f'UPDATE "{table}" SET "{column}" = new.number WHERE "{column}" = old.number;'
        for table, column in [*keys, *loose_columns()]
    )
    connection.exec_driver_sql(
        "CREATE TEMP TRIGGER follow_scene_number AFTER UPDATE OF number ON main.scene"
        " WHEN old.number != new.number"
        f" BEGIN INSERT INTO not_noting VALUES(1); {updates} DELETE FROM not_noting; END"
    )


def by_uid(db: Session) -> dict[str, int]:
    """Every scene's number by its uid, in the order of the scenes."""
    rows = db.connection().exec_driver_sql("SELECT uid, number FROM scene ORDER BY number")
    return {row.uid: row.number for row in rows}


def renumber(db: Session, numbers: Mapping[int, int]) -> None:
    """Renumber scenes. `numbers` maps each present number to the new one."""
    db.flush()
    rising = sorted((old for old, new in numbers.items() if new > old), reverse=True)
    falling = sorted(old for old, new in numbers.items() if new < old)
    if not (rising or falling):
        return
    _forget_deleted_scenes(db)
    taken = set(by_uid(db).values())
    steps, waiting = [], []
    for old in [*rising, *falling]:
        new = numbers[old]
        if new in taken:  # the scene waits at a negative number until its own is free
            waiting.append((new, -old))
            new = -old
        taken.remove(old)
        taken.add(new)
        steps.append((new, old))
    db.connection().exec_driver_sql("UPDATE scene SET number = ? WHERE number = ?", steps + waiting)
    db.expire_all()
    reload_objects(db)


def _forget_deleted_scenes(db: Session) -> None:
    """Point each reference to a deleted scene at the scene before, as its number may be reused."""
    for table, column in loose_columns():
        named = f'"{table}"."{column}"'
        db.connection().exec_driver_sql(
            f'UPDATE "{table}" SET "{column}" = coalesce('
            f"(SELECT max(number) FROM scene WHERE number < {named}),"
            " (SELECT min(number) FROM scene))"
            f" WHERE {named} > 0 AND {named} NOT IN (SELECT number FROM scene)"
        )


def close_gap(db: Session, number: int) -> None:
    """The scenes after a number that has come free each move down by one."""
    renumber(db, {old: old - 1 for old in by_uid(db).values() if old > number})


def open_gap(db: Session, number: int) -> None:
    """Free a number, by moving scenes up as far as the first number that is free."""
    later = select(Scene.number).where(Scene.number >= number)
    taken, free = set(db.exec(later)), number
    while free in taken:
        free += 1
    renumber(db, {old: old + 1 for old in range(number, free)})


def put_in_order(entries: Sequence[Entry]) -> None:
    """Put some entries of one scene in this order, using the positions that they already hold."""
    last = 0
    for entry, position in zip(entries, sorted(e.position for e in entries), strict=True):
        last = entry.position = max(position, last + 1)


def _followers() -> Iterator[tuple[str, str, str, str]]:
    """Each table whose rows follow an entry in a scene, such as the record of change.

    It gives the table, its scene column, the column of `scene` that this refers to, and its entry
    column.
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
    open_gap(db, scene.number + 1)
    new = Scene(number=scene.number + 1, title=title, ended=scene.ended, day=first.day, moves=1)
    new.story_day = first.story_day or scene.story_day
    scene.ended = True
    db.add(new)
    db.flush()
    entries = journal.entries_of(db, scene.number)
    send(db, entries[[entry.id for entry in entries].index(first.id) :], new)
    # A retcon may belong to either half. The later half is safe, as it is never before the fact.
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
    close_gap(db, freed)


def move_scene(db: Session, scene: Scene, number: int) -> None:
    """Give a scene the number of another. Those in between shift to make room."""
    numbers = list(by_uid(db).values())
    order = [each for each in numbers if each != scene.number]
    order.insert(numbers.index(number), scene.number)
    if order[-1] != numbers[-1]:  # only the last scene can be open
        journal.last_scenes(db, 1)[0].ended = True
    scene.moves += 1
    renumber(db, dict(zip(order, numbers, strict=True)))
