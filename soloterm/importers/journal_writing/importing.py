"""Imports a journal for `/import` and `soloterm new --from`, and words the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from soloterm.engine.parser import perform
from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.engine.reply import Offer, Page, Reply, shown
from soloterm.importers.journal_writing.preparing import brings_anything, prepare
from soloterm.importers.journal_writing.writing import write
from soloterm.importers.journals.formats import AJournal, read_journal
from soloterm.importers.journals.found import FoundJournal
from soloterm.importers.journals.notes import read_notes
from soloterm.importers.tables import findings
from soloterm.importers.tables.reading import Found
from soloterm.rules.dice.source import Dice
from soloterm.rules.names import quoted
from soloterm.rules.progress import Progress
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.rules.text import counted, first_few, shorten
from soloterm.store import library
from soloterm.store.campaign import Store
from soloterm.store.models import journal

MOST_REMARKS = 30


def import_journal(play: Play, path: Path, given: AJournal, read_as: str, preview: bool) -> Reply:
    """Import a journal, or only `preview` it. `read_as` is `journal`, or a reader's name."""
    found = read_journal(given.notes, "" if read_as == "journal" else read_as, play.progress)
    prepare(play, found, path)
    name, lead, offers = shorten(path.name or given.notes.name, 40), [], []
    if given.tables:
        tables = counted(given.tables, "table")
        lead.append(f"It is taken as a journal. It also holds {tables}: add as:tables for that.")
        offers.append(Offer(import_line(path, "as:tables"), f"import its {tables}"))
    if not brings_anything(found):
        said = f"Nothing in {name} is new: this campaign has it all already."
        lead[:0] = found.changes.gone
        return Reply("\n".join([said, *lead]), offers=offers)
    if found.new_scenes and (last := journal.last_scene(play.db)):
        lead.insert(0, f"Its scenes follow scene {last.number}.")
    if preview:
        chosen = f" campaign:{quoted(given.notes.campaign)}" if given.notes.campaign else ""
        go_on = Offer(import_line(path, f"as:{read_as}{chosen} preview:no"), "bring it in")
        text = summary(found, ["Nothing is written yet.", *lead])
        reply = shown(Page(f"Found in {name}", text, go_on))
        reply.offers = [go_on, *offers]
        return reply
    write(play, found)
    text = summary(found, [*lead, *play.remarks, "/undo takes it all back."])
    play.remarks.clear()
    reply = shown(Page(f"Imported {name}", text))
    reply.offers, reply.step = offers, f"/import {name}"
    return reply


def preview_tables(path: Path, found: Found, read: str) -> Reply:
    reply = Reply(f"Read as tables: {findings.size(found)}. Nothing is written yet.")
    options = f"as:tables read:{quoted(read)}" if read else "as:tables"
    reply.offers = [Offer(import_line(path, options), "import them")]
    return reply


def offering_a_journal(reply: Reply, path: Path) -> Reply:
    """Add an offer to read the file as a journal, for tables that have much prose around them."""
    said = "It was taken as tables. For its prose as scenes, import it with as:journal."
    reply.text += f"\n{said}"
    if isinstance(reply.show, Page):
        reply.show = replace(reply.show, text=f"{said}\n{reply.show.text}")
    reply.offers = [*reply.offers, Offer(import_line(path, "as:journal"), "read it as a journal")]
    return reply


def import_line(path: Path, options: str) -> str:
    """An `/import` line. The path is quoted, so that no word of it is taken for an option."""
    return '/import "{}" {}'.format(str(path.absolute()).replace('"', '""'), options)


def create_from_notes(
    source: Path, path: Path, title: str, rules: str, progress: Progress, campaign: str = ""
) -> str:
    """Make a campaign from notes, and return the report. A refusal leaves no file behind."""
    with Store.creating(path) as db:
        found = read_journal(read_notes(source, progress, campaign), progress=progress)
        play = Play(db, Dice(), path, progress)
        if title.strip():
            found.title = ""
        if rules not in ("", found.rules):  # the journal's oracle goes with the journal's game
            found.rules, found.oracle_rules = rules, ""
        for key, value in (("title", title.strip() or path.stem), ("rules", DEFAULT_PRESET)):
            perform(play, Call("set", {"key": key, "value": value}))
        prepare(play, found, source)
        write(play, found)
        library.copy_borrowed(db)
    progress("", 1, 1)
    return shown(Page(f"Imported {source.name}", summary(found, play.remarks))).text


def counts(found: FoundJournal) -> str:
    """Count what an import brings, as in `3 scenes, 40 entries, 2 threads`."""
    entries = found.new_entries
    clocks = sum(1 for counter in found.counters.values() if counter.size)
    amounts = [
        (len(found.new_scenes), "scene", ""),
        (len(entries), "entry", "entries"),
        (sum(1 for entry in entries if entry.answer), "answer or roll", "answers and rolls"),
        (sum(1 for entry in entries if entry.part == "fixed"), "fact", ""),
        (len(found.heroes), "hero", "heroes"),
        (len(found.threads), "thread", ""),
        (len(_cast(found)), "element", ""),
        (len(found.tracks), "track", ""),
        (clocks, "clock", ""),
        (len(found.counters) - clocks, "counter", ""),
        (len(found.changes.said), "changed value", ""),
    ]
    return ", ".join(counted(*amount) for amount in amounts if amount[0])


def _cast(found: FoundJournal) -> list[str]:
    return [each.name for key, each in found.elements.items() if key not in found.heroes]


def _first(names: Sequence[str], most: int) -> str:
    shown = [shorten(name, 36) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " · ".join(shown)


def summary(found: FoundJournal, lead: Sequence[str] = ()) -> str:
    """The report of an import, as `Page.text`. The `lead` lines follow the counts."""
    scenes = [
        (shorten(scene.title, 22) or "untitled") + (f" ({scene.day})" if scene.day else "")
        for scene in found.scenes
        if scene.is_new or scene.number
    ]
    open_first = sorted(found.threads.values(), key=lambda thread: thread.status != "active")
    rows = {
        "Title": shorten(found.title),
        "Rules": found.rules,
        "Oracle": found.oracle_rules,
        "Scenes": _first(scenes, 3),
        "Party": _first([sheet.name for sheet in found.heroes.values()], 4),
        "Threads": _first([thread.name for thread in open_first], 3),
        "Cast": _first(_cast(found), 5),
    }
    lines = [f"Read as {found.read_as}: {counts(found)}.", *lead, ""]
    lines += [f"{label}: {words}" for label, words in rows.items() if words]
    if remarks := list(dict.fromkeys(found.remarks)):
        lines += ["", f"# {counted(len(remarks), 'remark')}"]
        lines += [shorten(remark, 300) for remark in first_few(remarks, MOST_REMARKS)]
    return "\n".join(lines)
