"""One open campaign file, and the transactions on it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, Self

from sqlalchemy import NullPool, event
from sqlmodel import Session, create_engine

from soloterm.rules.progress import Progress, quietly
from soloterm.store import backups, drafts, files, history, schema, soundness
from soloterm.store.errors import FileError, Locked, Replaced, explained
from soloterm.store.files import Raw
from soloterm.store.mirror import Mirror

Db = Session
"""An open transaction, for the layers that may not import sqlmodel."""

_PRAGMAS = (
    "foreign_keys = ON",
    "recursive_triggers = ON",
    "temp_store = MEMORY",
    "cache_spill = OFF",  # or a long import would lock the screen out before it commits
)

_attaching: ContextVar[Raw] = ContextVar("attaching")
_ENGINE = create_engine("sqlite://", creator=lambda: _attaching.get(), poolclass=NullPool)
"""Every store uses this one engine, because an engine remembers the SQL that it has compiled."""


@event.listens_for(Session, "before_flush")
def _load_every_table(*_: object) -> None:
    """A row can be written only once the tables that it points at are known.

    Loading them takes a while, so a campaign that is only being read does without.
    """
    schema.tables()


class _Stamp(NamedTuple):
    """The identity of the file at the campaign's path, and when it last changed."""

    file: tuple[int, int]
    state: tuple[int, int, int]


def _stamp(path: Path) -> _Stamp | None:
    try:
        seen = path.stat()
    except OSError:
        return None
    return _Stamp((seen.st_dev, seen.st_ino), (seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns))


def _is_outdated(raw: Raw) -> bool:
    return files.pragma(raw, "user_version") < schema.FORMAT


def needs_upgrade(path: Path) -> bool:
    """Whether opening this campaign would first migrate it, which takes a while if it is long."""
    with closing(files.connect(path)) as raw:
        return _is_outdated(raw)


def _migrate(raw: Raw, path: Path, progress: Progress = quietly) -> None:
    from soloterm.store.migrations.running import migrate  # seldom needed, so not at start-up

    migrate(raw, path, progress)


def _upgraded(path: Path, patience: float = files.PATIENCE, progress: Progress = quietly) -> Raw:
    raw = files.connect(path, patience)
    try:
        if _is_outdated(raw):
            backups.take(raw, path, backups.BEFORE_UPGRADE)
            _migrate(raw, path, progress)
    except BaseException:
        raw.close()
        raise
    return raw


class Store:
    """A campaign, on disk or in memory. `changed` names the tables that the last write touched."""

    def __init__(self, path: Path, raw: Raw, stamp: _Stamp | None = None) -> None:
        self.path = path
        self.changed: frozenset[str] = frozenset()
        self._stamp = stamp
        self._open_reading: Db | None = None
        self._watched = False
        self._version: int | None = None
        self._patience = files.PATIENCE
        self._mirror = Mirror()
        self.mirror_waits = False
        """If True, the caller must call `start_mirror`, because copying a long campaign is slow."""
        self.set_aside: list[Path] = []
        """The backups that were made each time that another copy replaced the file."""
        self._attach(raw)

    @classmethod
    def open(cls, path: Path, progress: Progress = quietly) -> Self:
        """Open a campaign to play. One in an earlier format is backed up, and then migrated."""
        path = path.resolve()
        stamp = _stamp(path)
        with explained(path):
            return cls(path, _upgraded(path, progress=progress), stamp)

    @classmethod
    def peek(cls, path: Path, progress: Progress = quietly, entries: bool = True) -> Self:
        """Open a campaign to read. One in an earlier format is migrated in memory only.

        A caller that needs no `entries` is spared the wait for migrating them.
        """
        path = path.resolve()
        raw = files.connect(path)
        with explained(path):
            if _is_outdated(raw):
                with closing(raw):
                    raw = files.in_memory(raw)
                for table in () if entries else ("change", "step", "link", "entry"):
                    raw.execute(f"DELETE FROM {table}")
                _migrate(raw, path, progress)
            return cls(path, raw)

    @classmethod
    @contextmanager
    def creating(cls, path: Path, raw: Raw | None = None) -> Iterator[Db]:
        """Fill a new campaign, or finish the one in memory in `raw`.

        Its file appears whole or not at all, and never overwrites.
        """
        path = path.resolve()
        files.refuse_taken(path)
        if raw is None:
            raw = files.in_memory()
            schema.create(raw)
        with closing(cls(path, raw)) as store:
            with store.writing() as db:
                yield db
            files.write_copy(raw, path)

    def snapshot(self) -> Self:
        """A temporary copy, so that a long read does not keep the file locked."""
        with explained(self.path):
            return type(self)(self.path, files.scratch_copy(self._raw))

    def back_up(self, to: Path | None = None) -> Path:
        """Copy the campaign as this store holds it, even if its file has gone."""
        held = self._as_last_seen() or self._raw
        return backups.take(held, self.path, backups.MANUAL, to and to.resolve())

    def keep_if_lost(self) -> str:
        """On quitting, back up the story if its file is gone or replaced. Return what to say."""
        try:
            self._follow_file()
        except Replaced as replaced:
            return str(replaced)
        except Locked:
            pass
        except FileError:
            return f"{self.path.name} is gone or cannot be read. {self._set_aside()}"
        return ""

    def inspect(self) -> None:
        """Refuse a campaign in which any page or index is damaged."""
        soundness.inspect(self._raw, self.path)

    def clear_history(self) -> None:
        """Leave no trace of deleted text in the file, its free space included."""
        with self.writing() as db:
            history.clear(db)
            drafts.clear(db)
        self._mirror.drop()
        with explained(self.path):
            self._raw.execute("VACUUM")

    def close(self) -> None:
        self._connection.close()
        self._mirror.drop()

    @contextmanager
    def reading(self) -> Iterator[Db]:
        """Begin a transaction for reading, or join the one under way. It is always rolled back."""
        if self._open_reading is not None:
            yield self._open_reading
            return
        try:
            with self._transaction("BEGIN", keep=False) as self._open_reading:
                yield self._open_reading
        finally:
            self._open_reading = None

    @contextmanager
    def writing(self) -> Iterator[Db]:
        """A transaction that is on disk when it ends. `history.name_step` makes it an undo step."""
        self._follow_file()
        if not self._watched:
            from soloterm.store import rearranging  # imported late, for a quick launch

            with self._transaction("BEGIN"):
                history.watch(self._connection, schema.tables())
                rearranging.watch(self._connection)
            self._watched = True
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db
            db.flush()
            if changes := history.close_step(db):
                from soloterm.store.edits import note_edits  # imported late, to launch quickly

                note_edits(self._raw, changes)
                changes += history.take_changes(db)
                drafts.raise_revision(self._raw)
            revision = drafts.revision(self._raw)
        self.changed, self._revision = frozenset(change.table for change in changes), revision
        if changes:
            self._mirror.follow(changes, revision)
        self._wait_for_locks(files.PATIENCE)
        if self._stamp and (now := _stamp(self.path)) and now.file == self._stamp.file:
            self._stamp = now
            if not self.mirror_waits:
                self._mirror.start(self._raw)

    @property
    def revision(self) -> int:
        """A number that rises with each change to the story, whichever window makes it."""
        return drafts.revision(self._raw)

    @property
    def lacks_mirror(self) -> bool:
        return not self._mirror.is_started

    def start_mirror(self) -> None:
        """Make the private copy, unless that is done or something else has touched the file."""
        if self._stamp and self._stamp == _stamp(self.path):
            self._mirror.start(self._raw)

    def changed_elsewhere(self) -> bool:
        """Whether another window or program has written to the file since the last call."""
        self._follow_file()
        with self._watching_locks():
            seen, self._version = self._version, files.pragma(self._raw, "data_version")
        if self._stamp:
            self._mirror.start(self._raw)
        return seen != self._version

    def _attach(self, raw: Raw) -> None:
        self._raw = raw
        for setting in _PRAGMAS:
            raw.execute(f"PRAGMA {setting}")
        _attaching.set(raw)
        self._connection = _ENGINE.connect()
        self._watched = False
        self._version, self._revision = files.pragma(raw, "data_version"), drafts.revision(raw)

    def _follow_file(self) -> None:
        """Open the file afresh if anything else has touched it, and say so if it was swapped.

        SQLite alone would hold on to a deleted file, or trust its cache of an overwritten one.
        """
        if self._stamp is None or (now := _stamp(self.path)) == self._stamp:
            return
        name, revision = self.path.name, self._revision
        if now is None:
            raise FileError(
                f"{name} has been moved or deleted, so nothing more can be saved. "
                f"Put it back, or write it there again with: /backup {name}"
            )
        with self._watching_locks():
            raw = _upgraded(self.path, self._patience)
            notice = self._notice_of(raw, swapped=now.file != self._stamp.file)
            self._connection.close()
            self._attach(raw)
            self._stamp, self._version = now, None
            if self._revision != revision:
                self._mirror.drop()
                self._mirror.start(raw)
        if notice:
            raise Replaced(notice)

    def _notice_of(self, raw: Raw, swapped: bool) -> str:
        """What to tell the player about a changed file. Nothing, if another window played in it."""
        name, found = self.path.name, drafts.revision(raw)
        replaced = f"{name} was replaced by another copy, which is now open."
        if found == self._revision:
            return ""
        if drafts.has_been_at(raw, self._revision):
            return f"{replaced} It has all that was played here." if swapped else ""
        if found < self._revision and not swapped:
            replaced = f"An earlier copy was written over {name}, and is now open."
        return f"{replaced} {self._set_aside()}"

    def _as_last_seen(self) -> Raw | None:
        """The campaign as this store last saw it. After an overwrite, only the mirror has that."""
        then, now = self._stamp, _stamp(self.path)
        is_overwritten = then and now and now.file == then.file and now != then
        return self._mirror.campaign() if is_overwritten else self._raw

    def _set_aside(self) -> str:
        """Back up what the file held before, and return a sentence that says where it is."""
        held = self._as_last_seen()
        if held is None:
            return f"`soloterm restore {self.path.name}` brings back its latest backup."
        self.set_aside.append(backups.take(held, self.path, backups.REPLACED))
        return f"What it held is kept, for /merge or `soloterm restore`, in {self.set_aside[-1]}"

    def _wait_for_locks(self, seconds: float) -> None:
        self._patience = seconds
        self._raw.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")

    @contextmanager
    def _watching_locks(self) -> Iterator[None]:
        try:
            with explained(self.path):
                yield
        except Locked:
            self._wait_for_locks(0.05)  # until a write succeeds, so that typing does not freeze
            raise

    @contextmanager
    def _transaction(self, begin: str, keep: bool = True) -> Iterator[Db]:
        with (
            self._watching_locks(),
            self._connection.begin() as transaction,
            Session(self._connection, info={"raw": self._raw}) as db,
        ):
            self._raw.execute(begin)
            yield db
            if not keep:
                transaction.rollback()
