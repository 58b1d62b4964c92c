"""Keeping the foes of a bestiary file, and saying what was left out."""

from contextlib import suppress
from pathlib import Path

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.codec import to_json
from soloterm.rules.errors import Refusal
from soloterm.rules.text import counted, first_few
from soloterm.store import library, named_rows
from soloterm.store.models import settings
from soloterm.store.models.foes import SavedFoe
from soloterm.story.party.commands.party import in_brief

_MOST_LISTED = 8


def is_a_bestiary(path: Path) -> bool:
    from soloterm.importers.bestiaries import read_bestiary  # readers stay out of start-up

    with suppress(Refusal):
        return read_bestiary(path).is_plain
    return False


def import_foes(play: Play, path: Path, to_library: bool, preview: bool) -> Reply:
    """Save each foe in the file, in place of any saved foe of its name."""
    from soloterm.importers.bestiaries import as_foes, read_bestiary

    foes = as_foes(read_bestiary(path).entries, settings.fight_system(play.db))
    if not foes.sheets:
        wanted = (
            "It needs a header with Name and HP, or a heading over a line such as “4 HP, bite (d6)”"
        )
        raise Refusal(f"No foe was found in {path.name}. {next(iter(foes.faults), wanted)}.")
    replaced = sum(bool(named_rows.named(play.db, SavedFoe, each.name)) for each in foes.sheets)
    rows = []
    for sheet in () if preview else foes.sheets:
        rows.append(named_rows.named_or_new(play.db, SavedFoe, sheet.name))
        rows[-1].sheet = to_json(sheet)
    did = "Would import" if preview else "Imported"
    instead = f", {replaced:,} in place of saved ones" if replaced else ""
    lines = [f"{did} {counted(len(foes.sheets), 'foe')} from {path.name}{instead}."]
    lines.append(f"The first is {in_brief(foes.sheets[0])}")
    if foes.unread:
        kinds = [f"{kind} ({count:,})" for kind, count in foes.unread.most_common()]
        lines.append(f"Not kept: {', '.join(first_few(kinds, _MOST_LISTED))}.")
    lines += first_few(foes.faults, _MOST_LISTED)
    if to_library and rows:
        library.keep(rows)
        lines.append("Kept in your library too.")
    if path.suffix.lower() not in (".csv", ".tsv"):
        lines.append("For any tables in the file, import it again with as:tables.")
    return Reply("\n".join(lines), offers=[] if preview else [Offer("/bestiary", "browse them")])
