"""What the screen shows of the scene in play, and the recap of the story so far."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from soloterm.rules.features import Hook
from soloterm.rules.text import shorten, unmarked
from soloterm.store import drafts
from soloterm.store.campaign import Db
from soloterm.store.models import journal, lists, oracles, settings
from soloterm.store.models.features_in_use import features_in_use
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.store.models.lists import Thread
from soloterm.story.party.views import party
from soloterm.story.party.views.party import party_view
from soloterm.story.time.views import coming, date_in_words, header_dates

STEPS = {
    "Goal": (Part.GOAL,),
    "Oracle": (Part.ORACLE,),
    "Check": (Part.TURN,),
    "Record": (Part.FIXED, Part.NEXT),
}
_LESSONS = {
    Part.GOAL: "Say what you want from this scene:  /goal find a way in",
    Part.ORACLE: "Ask the oracle by ending with ?  (?+ likely, ?- unlikely, ?? open)",
    Part.TURN: "Write what happens, or roll:  2d6+1 climb the wall",
    Part.FIXED: "Fix what is now true:  ! the door was forced",
    Part.NEXT: "Say where the story points:  > who did it?   Then /scene opens the next.",
}
_LEARNT_BY_SCENE = 3
_ADVICE = {
    3: "Ask only what could go either way. If you know, write it.  /help advice",
    4: "Ask a leading question: “Is the guard asleep?”, not “Is anything odd?”",
    5: "Take turns: set the scene as the referee, then act as the player.",
}
"""By scene number. Each shows until its scene has some story or a roll."""
RECAP_LINES: Hook[Callable[[Db], Iterable[tuple[str, str]]]] = Hook("views")
"""Adds lines, each a label and its text, to the end of the recap."""


@dataclass(frozen=True, slots=True)
class SceneView:
    """`hints` teach the fields that the player has never used, in order."""

    campaign: str
    rules: str
    oracle: str
    manual: bool
    has_checks: bool = False
    counters: tuple[tuple[str, int], ...] = ()
    """The game's own, such as the chaos factor."""
    dates: tuple[str, ...] = ()
    """The story's date in several lengths, longest first."""
    number: int = 0
    title: str = ""
    objective: str = ""
    ended: bool = False
    goal: str = ""
    done: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()

    @property
    def step(self) -> str:
        """The step after the furthest one done; none once the scene has its record."""
        steps = [*STEPS, ""]
        return "" if self.ended else steps[steps.index(self.done[-1]) + 1 if self.done else 0]


def _hints(db: Db, scene: int, used: set[Part]) -> tuple[str, ...]:
    if scene >= _LEARNT_BY_SCENE:
        return (_ADVICE[scene],) if scene in _ADVICE and Part.TURN not in used else ()
    skipped = used.union(*(journal.fields_used(db, earlier) for earlier in range(1, scene)))
    if not used & {Part.TURN, Part.FIXED}:
        skipped.add(Part.NEXT)  # nothing has happened yet to point anywhere
    lessons = dict(_LESSONS)
    if move := party_view(db).sample_move():
        lessons[Part.TURN] = f"Write what happens, or make a move:  {move}"
    return tuple(lesson for part, lesson in lessons.items() if part not in skipped)


def scene_view(db: Db) -> SceneView:
    rules, oracle, dice = (settings.setting(db, key) for key in ("rules", "oracle", "dice"))
    if not settings.chosen(db, "oracle") and len(in_play := settings.presets_in_play(db)) > 1:
        oracle = in_play[-1].id
    counters = tuple(oracles.counter_values(db).items())
    has_checks = settings.game_with_checks(db) is not None
    campaign = (
        settings.title(db),
        rules,
        oracle,
        dice == "manual",
        has_checks,
        counters,
        header_dates(db),
    )
    scene = journal.last_scene(db)
    if scene is None:
        return SceneView(*campaign)
    used = journal.fields_used(db, scene.number)
    goal = journal.goal_of(db, scene.number)
    return SceneView(
        *campaign,
        scene.number,
        unmarked(scene.title),
        scene.objective,
        scene.ended,
        unmarked(goal.line) if goal else "",
        tuple(step for step, parts in STEPS.items() if used.intersection(parts)),
        _hints(db, scene.number, used),
    )


def long_date(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def how_long_ago(moment: datetime, today: date | None = None) -> str:
    local = moment.astimezone()
    days = ((today or date.today()) - local.date()).days
    if days in (0, 1):
        return f"{('today', 'yesterday')[days]} at {local:%H:%M}"
    return long_date(local.date()) + (f", {days:,} days ago" if days > 0 else "")


@dataclass(frozen=True, slots=True)
class RecapView:
    """`lines` are (label, text), and a line with no label continues the one before."""

    lines: Sequence[tuple[str, str]] = ()
    played: datetime | None = None
    older_scenes: Sequence[int] = ()
    """Which of the lines tell of scenes before the last, oldest first."""


def recap_lines(db: Db) -> list[tuple[str, str]]:
    """The recap as one list, led by when it was last played."""
    view = recap_view(db)
    return [("Played", how_long_ago(view.played)), *view.lines] if view.played else list(view.lines)


def recap_view(db: Db) -> RecapView:
    """The recap. It has no lines if the story has not begun."""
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
    older_scenes = range(len(lines), len(lines) + len(scenes) - 1)
    for scene in reversed(scenes):
        turns = journal.latest(db, Part.TURN, scene.number, 12)
        prose = (entry for entry in turns if entry.kind == "text")
        about = journal.goal_of(db, scene.number) or next(prose, next(iter(turns), None))
        told = " — ".join(filter(None, [scene.title, (about.text or about.line) if about else ""]))
        dated = filter(None, [date_in_words(db, scene.story_day), told or "untitled"])
        lines.append((f"Scene {scene.number}", " · ".join(dated)))
    threads = lists.newest(db, Thread, 8)[::-1]
    half = (len(threads) + 1) // 2
    for name, some in (("Threads", threads[:half]), ("", threads[half:])):
        if some:
            lines.append((name, " · ".join(thread.name for thread in some)))
    facts = journal.latest(db, Part.FIXED, count=3)
    lines += [("" if index else "Facts", fact.line) for index, fact in enumerate(facts)]
    lines += [*_time(db), *_party(db)]
    for more in RECAP_LINES.of(features_in_use(db)):
        lines += more(db)
    played = drafts.get(db, "played")
    return RecapView(
        [(name, shorten(unmarked(text), 400)) for name, text in lines],
        datetime.fromisoformat(played) if lines and played else None,
        older_scenes,
    )


def _time(db: Db) -> Iterator[tuple[str, str]]:
    if dates := header_dates(db):
        yield "Today", dates[0]
        if ahead := coming(db)[:4]:
            yield "Coming", " · ".join(f"{each.wait}: {shorten(each.text)}" for each in ahead)


def _party(db: Db) -> Iterator[tuple[str, str]]:
    if living := [hero for hero in party.heroes(db) if hero.status != "dead"]:
        told = (f"{h.name} {h.health} {h.status * (h.status != 'up')}".split() for h in living)
        yield "Heroes", " · ".join(map(" ".join, told))
    if counters := party.counters(db):
        yield "Counters", " · ".join(map(str, counters))
    if (fight := Party.of(db).fight).live:
        foes = ", ".join(unit.name for unit in fight.standing(hero=False))
        against = f" against {foes}" if foes else ""
        yield "Fight", f"round {fight.round}{against} · {party.awaited(fight)}"
