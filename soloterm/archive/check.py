"""Checking a campaign by reading all of it, so that damage is found before play meets it."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from itertools import chain
from pathlib import Path
from typing import Any

from soloterm.archive.dump import FEATURE_DATA, lazy_summary, summary
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.codec import from_json
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.systems import rules_of, systems
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.settings import SETTINGS
from soloterm.store import backups, files, named_rows, plain_rows, schema, soundness
from soloterm.store.campaign import Db, Store
from soloterm.store.choices import allowed
from soloterm.store.errors import Damaged, FileError, explained
from soloterm.store.migrations.running import inspect_tables, migrate
from soloterm.store.models import journal, lists, settings, state, tables
from soloterm.store.models.fights import Party
from soloterm.store.models.foes import SavedFoe
from soloterm.store.models.identity import identity
from soloterm.story.party.views import party as party_views


def verify(path: Path, progress: Progress = quietly) -> None:
    """Refuse a file with damage in any page, table, text or value. Changes nothing."""
    with sound_copy(path, progress):
        pass


@contextmanager
def sound_copy(path: Path, progress: Progress = quietly) -> Iterator[Db]:
    """Verify a temporary copy of a campaign, and give that copy to read, in the newest format."""
    with closing(files.connect(path.resolve())) as raw, explained(path):
        copy = files.scratch_copy(raw)  # so that play need not wait for the lock
    with closing(copy):
        soundness.inspect(copy, path)
        inspect_tables(copy, path)
        if files.pragma(copy, "user_version") < schema.FORMAT:
            migrate(copy, path, progress)
        with closing(Store(path, copy)) as store, store.reading() as db:
            with refusals_as_damage(path):
                read_values(db)
            yield db


def check(path: Path, progress: Progress = quietly) -> int:
    """Verify a campaign, also read it as the JSON export would, and return its number of scenes."""
    with sound_copy(path, progress) as db, refusals_as_damage(path), _unreadable_refused():
        return sum(1 for _ in lazy_summary(db, progress)["scenes"])


@contextmanager
def refusals_as_damage(path: Path) -> Iterator[None]:
    """A value that is refused while a campaign is only being read means that it is damaged."""
    try:
        yield
    except FileError:
        raise
    except Refusal as refusal:
        raise Damaged(path, f"is damaged ({str(refusal).rstrip('.')})") from None


def back_up(path: Path, after: timedelta = timedelta()) -> Path | None:
    """Make an automatic backup, and keep it only if it passes `verify`."""
    return backups.automatic(path, after, verify)


def back_up_or_verify(path: Path) -> None:
    """Look for damage, even in a campaign that needs no backup or can be given none."""
    try:
        if back_up(path):
            return
    except Damaged:
        raise
    except Exception:
        verify(path)
        raise
    verify(path)


@contextmanager
def verified(path: Path, progress: Progress = quietly) -> Iterator[None]:
    """Work on a campaign only if it is sound.

    The file's checksum is saved afterwards. If it still matches at a script's next call, that
    call skips the check.
    """
    note = backups.folder_of(path.resolve()) / "checksum"
    try:
        unchanged = note.read_bytes() == _checksum(path)
    except OSError:
        unchanged = False
    if not unchanged:
        verify(path, progress)
    yield
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(_checksum(path))


def _checksum(path: Path) -> bytes:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)


def read_whole(db: Db) -> dict[str, Any]:
    """The campaign's JSON summary. Refuses one with a value that play could not use."""
    with _unreadable_refused():
        whole = summary(db)
        _read_values(db)
    return whole


def read_values(db: Db) -> None:
    """Refuse a campaign with a value that play could not use."""
    with _unreadable_refused():
        _read_values(db)


@contextmanager
def _unreadable_refused() -> Iterator[None]:
    try:
        yield
    except plain_rows.UNREADABLE:
        raise Refusal("some of its records hold values that cannot be read") from None


def _read_values(db: Db) -> None:
    identity(db)
    for entry in soundness.varied_entries(db):
        read_entry(entry)
    for reader, _ in readers():
        reader(db)


def read_entry(entry: journal.Entry) -> object:
    outcomes = list(json.loads(entry.outcomes))
    return journal.Part(entry.field), entry.faces, outcomes, entry.read_record()


def _read_settings(db: Db) -> None:
    for key in SETTINGS:
        if settings.setting(db, key) not in allowed(db, key):
            raise Refusal(f"the setting {key} has no such value")


def _read_lists(db: Db) -> None:
    for item in chain(lists.each_listed(db, lists.Thread), lists.each_listed(db, lists.Element)):
        if item.status not in ("active", "resolved", "pruned"):
            raise Refusal(f"{item.name} has no such status")


def _read_state(db: Db) -> None:
    for declared in state.every_state().values():
        declared.get(db)


def _read_tables(db: Db) -> None:
    for own in tables.everything(db):
        own.as_table()


def _read_fight_state(db: Db) -> None:
    party_views.fight(db)
    party_views.heroes(db)
    party = Party.of(db)
    units = party.fight.combatants
    sheets = [*party.heroes, *(unit.sheet for unit in units)]
    sheets += [from_json(Sheet, foe.sheet) for foe in named_rows.every(db, SavedFoe)]
    rules_of(party.fight)
    kinds = [kind for system in systems().values() for kind in system.keeps]
    for state_kept in (party.fight.state, *(u.state for u in units), *(s.state for s in sheets)):
        state_kept.check(kinds)


def readers() -> list[tuple[Callable[[Db], None], tuple[str, ...]]]:
    """Each function that reads a kind of value, with the tables that a rescue may drop rows from.

    A reader may rely on the values that the earlier readers have passed.
    """
    return [
        (_read_tables, ("owntable",)),
        (_read_settings, ("setting",)),
        (_read_lists, ("thread", "element")),
        (_read_state, ("state",)),
        *((kind().check, kind.tables) for kind in FEATURE_DATA.all()),
        (_read_fight_state, ("savedfoe", "combatant", "fight", "hero", "fightline")),
    ]
