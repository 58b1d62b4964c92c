"""Merging a copy of the campaign that was played elsewhere."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.paths import typed_path
from soloterm.engine.play import Play, today
from soloterm.engine.registry import action, registry
from soloterm.engine.reply import Item, Listing, Offer, Page, Reply, shown
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.store import backups
from soloterm.store.campaign import Db, Store
from soloterm.store.models import journal
from soloterm.store.models.journal import Entry, Part

if TYPE_CHECKING:
    from soloterm.archive.merge.wording import Report


class MergeArgs(Args):
    file: Annotated[str, Text(limit=4096)] = ""
    preview: Annotated[bool | None, Option()] = None
    agreed: Annotated[str, Option()] = ""


@action("merge", search="sync conflict", example="/merge", slow=True)
def merge(play: Play, args: MergeArgs) -> Reply:
    """Bring in what was played in another copy of this campaign, which is left as it is.

    The screen first shows everything that the merge will do. Enter then merges exactly what was
    shown, which agreed: identifies by a code. preview:no merges at once. With no file, it lists the
    copies that are waiting.
    """
    from soloterm.archive.check import read_values

    if not args.file:
        return _waiting(play)
    path = play.path.parent / typed_path(args.file)
    if path.resolve() == play.path:
        raise Refusal(f"That is {play.path.name} itself. Name its other copy.")
    registry()  # each feature declares how its own state merges
    with closing(Store.peek(path, play.progress)) as store, closing(store.snapshot()) as copy:
        copy.inspect()
        with copy.reading() as other:
            try:
                read_values(other)
            except Refusal as refusal:
                raise Refusal(f"{path.name} is damaged: {refusal}. Nothing is merged.") from None
            reply = _merge(play, other, path, args)
    play.progress("Merging", 1, 1)
    return reply


def _waiting(play: Play) -> Reply:
    from soloterm.archive.merge.other_copies import copies_beside, copies_set_aside, is_unmerged

    notes = dict.fromkeys(copies_beside(play.path), "beside the campaign")
    notes |= dict.fromkeys(copies_set_aside(play.path), "kept when the file was replaced")
    items = [
        Item(path.name, note, then=f"/merge {quoted(str(path))}")
        for path, note in notes.items()
        if is_unmerged(play.db, path)
    ]
    if not items:
        return Reply("No copy is waiting to be merged. To name one: /merge FILE")
    return shown(Listing("Copies with something new", items, "merge", fuzzy=False))


def _merge(play: Play, other: Db, path: Path, args: MergeArgs) -> Reply:
    from soloterm.archive.check import read_values
    from soloterm.archive.merge import other_copies, wording, writing
    from soloterm.archive.merge.copies import Copy
    from soloterm.archive.merge.planning import Plan

    db, nothing_new = play.db, f"{path.name} holds nothing new."
    other_copies.refuse_unrelated(db, other, play.path, path)
    play.progress("Comparing the copies", 1, 3)
    plan = Plan(Copy(db), Copy(other))
    changes = writing.changes_in(plan)
    report = wording.report(plan, changes)
    is_news = bool(report.summary or report.sections)
    if not is_news and other_copies.holds_all_of(db, other):
        return Reply(nothing_new)
    asks_first = play.on_screen if args.preview is None else args.preview
    if args.agreed:
        asks_first = args.agreed != report.code
    if asks_first and is_news:
        return _preview(path, report, is_outdated=bool(args.agreed))
    if args.preview:
        return Reply(nothing_new)
    play.progress("Merging", 2, 3)
    backups.of_the_file(play.path, backups.BEFORE_MERGE)
    writing.write(db, plan, changes, verify=read_values)
    if report.clashes:
        _list_in_journal(play, path, report.clashes)
    said = f"Merged {report.summary} from {path.name}." if report.summary else ""
    if args.agreed:
        listed = "The journal lists what both copies changed." if report.clashes else ""
        said = " ".join(filter(None, [said, listed]))
    else:
        said = "\n".join(filter(None, [said, *report.lines("{}:")]))
    return Reply(said or nothing_new, step=f"merge {path.name}")


def _preview(path: Path, report: "Report", is_outdated: bool) -> Reply:
    lead = [
        "One of the copies has changed since you looked." if is_outdated else "",
        f"This brings in {report.summary}." if report.summary else "",
        "Nothing is written yet, and /undo can take the merge back.",
    ]
    text = "\n".join([" ".join(filter(None, lead)), *report.lines("\n# {}")])
    whole_path = str(path.absolute()).replace('"', '""')
    go_on = Offer(f'/merge "{whole_path}" agreed:{report.code}', "merge")
    return shown(Page(f"Merge {path.name}", text, go_on))


def _list_in_journal(play: Play, path: Path, clashes: list[str]) -> None:
    """In the last scene, even one that has ended: a merge opens none. No line is listed twice."""
    earlier = journal.texts_of_kind(play.db, "merge")
    clashes = [each for each in clashes if not any(f"• {each}\n" in f"{e}\n" for e in earlier)]
    if not clashes:
        return
    scene = journal.last_scene(play.db) or play.new_scene()
    lead = f"{path.name} was merged into {play.path.name}. Both copies had changed these."
    text = "\n".join([lead, *(f"• {clash}" for clash in clashes)])
    play.db.add(Entry(scene=scene.number, field=Part.TURN, kind="merge", text=text, day=today()))
