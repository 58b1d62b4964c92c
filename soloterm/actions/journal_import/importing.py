"""What `/import` does with a journal."""

from pathlib import Path

from soloterm.actions.journal_import.fitting import brings_anything, fit
from soloterm.actions.journal_import.summary import summary
from soloterm.actions.journal_import.writing import write
from soloterm.actions.play import Play
from soloterm.actions.reply import Offer, Page, Reply, shown
from soloterm.content.journal_import.formats import read_journal
from soloterm.content.journal_import.telling_apart import AJournal
from soloterm.rules.text import counted, shorten
from soloterm.store.models import journal


def import_journal(play: Play, path: Path, given: AJournal, read_as: str, preview: bool) -> Reply:
    """`read_as` is `journal`, or the name of a reader. A `preview` writes nothing."""
    found = read_journal(given.notes, "" if read_as == "journal" else read_as, play.progress)
    fit(play, found)
    name, lead, offers = shorten(path.name or given.notes.name, 40), [], []
    if given.tables:
        tables = counted(given.tables, "table")
        lead.append(f"It is taken as a journal. It also holds {tables}: add as:tables for that.")
        offers.append(Offer(import_line(path, "as:tables"), f"import its {tables}"))
    if not brings_anything(found):
        said = f"Nothing in {name} is new: this campaign has it all already."
        return Reply("\n".join([said, *lead]), offers=offers)
    if found.scenes and (last := journal.last_scene(play.db)):
        lead.insert(0, f"Its scenes follow scene {last.number}.")
    if preview:
        go_on = Offer(import_line(path, f"as:{read_as} preview:no"), "bring it in")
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


def import_line(path: Path, options: str) -> str:
    """The path is quoted whole, so that no word of it is taken for an option."""
    return '/import "{}" {}'.format(str(path.absolute()).replace('"', '""'), options)
