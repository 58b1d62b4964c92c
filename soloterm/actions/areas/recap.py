"""Where the story stands, and how it got there."""

from datetime import UTC, date, datetime

from soloterm.actions.arguments import Args
from soloterm.actions.play import Play
from soloterm.actions.registry import action, registry
from soloterm.actions.reply import Page, Reply, shown
from soloterm.rules.text import counted, shorten, unmarked
from soloterm.store import desk
from soloterm.store.areas import journal, lists, memos
from soloterm.store.areas.journal import Part
from soloterm.store.areas.lists import Element, Thread
from soloterm.views.lists import label


def long_date(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def how_long_ago(moment: datetime) -> str:
    local = moment.astimezone()
    days = (datetime.now(UTC).astimezone().date() - local.date()).days
    if days in (0, 1):
        return f"{('today', 'yesterday')[days]} at {local:%H:%M}"
    return long_date(local.date()) + (f", {days:,} days ago" if days > 0 else "")


def recap_lines(play: Play) -> list[tuple[str, str]]:
    """(label, text) for each line of the recap; none for a campaign not yet begun."""
    db = play.db
    scenes = journal.last_scenes(db, 3)
    lines = []
    if scenes:
        goal = journal.goal_of(db, scenes[0].number)
        pointer = next(iter(journal.latest(db, Part.NEXT)), None)
        if pointer and pointer.scene < scenes[0].number - (goal is None):
            pointer = None  # the story has moved on from it
        if goal and not (scenes[0].ended and pointer):
            lines.append(("Goal", goal.line))
        if pointer:
            lines.append(("Next", pointer.line))
    for scene in reversed(scenes):
        about = journal.goal_of(db, scene.number) or next(
            iter(journal.latest(db, Part.TURN, scene.number)), None
        )
        told = " — ".join(filter(None, [scene.title, about.line if about else ""]))
        lines.append((f"Scene {scene.number}", told or "untitled"))
    threads = lists.newest(db, Thread, 8)[::-1]
    half = (len(threads) + 1) // 2
    for name, some in (("Threads", threads[:half]), ("", threads[half:])):
        if some:
            lines.append((name, " · ".join(thread.name for thread in some)))
    facts = journal.latest(db, Part.FIXED, count=3)
    lines += [("" if index else "Facts", fact.line) for index, fact in enumerate(facts)]
    lines += [line for more in registry().recaps for line in more(play)]
    if lines and (played := desk.get(db, "played")):
        lines.insert(0, ("Played", how_long_ago(datetime.fromisoformat(played))))
    return [(name, shorten(unmarked(text), 400)) for name, text in lines]


@action("recap", "scenes", example="/recap", writes=False)
def recap(play: Play, _: Args) -> Reply:
    """Show where the story stands."""
    lines = recap_lines(play)
    if not lines:
        return Reply("The story has not begun. Type anything to start it.")
    width = max(len(name) for name, _ in lines)
    return shown(Page("The story so far", "\n".join(f"{n:{width}}  {text}" for n, text in lines)))


@action("overview", "scenes", example="/overview", writes=False)
def overview(play: Play, _: Args) -> Reply:
    """Show the whole campaign: dated play sessions with their scenes, the threads and the cast."""
    titles = dict(journal.titles(play.db))
    parts = []
    for number, (day, first, last, entries) in enumerate(journal.play_days(play.db), 1):
        when = long_date(date.fromisoformat(day))
        scenes = [
            f"{n:>4}  {titles[n] or 'untitled'}" for n in range(first, last + 1) if n in titles
        ]
        heading = f"# Session {number} · {when} · {counted(entries, 'entry', 'entries')}"
        parts.append("\n".join([heading, *scenes]))
    if threads := lists.listed(play.db, Thread):
        parts.append("\n".join(["# Threads", *(f"{t.status:>8}  {t.name}" for t in threads)]))
    if cast := lists.listed(play.db, Element):
        parts.append("\n".join(["# Cast", *(f"{e.name} · {label(e)}" for e in cast)]))
    return shown(Page(memos.title(play.db), "\n\n".join(parts) or "Nothing has happened yet."))
