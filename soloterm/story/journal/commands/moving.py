"""/move: an entry to another field, place or scene, a question into the story, or a whole scene."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import model_validator

from soloterm.engine.arguments import Word
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply
from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten
from soloterm.store import rearranging
from soloterm.store.models import journal
from soloterm.store.models.journal import QUESTIONS, Entry, Part, Scene
from soloterm.story.journal.commands.editing import EntryArgs, described, need_entry, need_scene

Where = Literal["goal", "oracle", "turn", "fixed", "next", "up", "down", "story"]


class MoveArgs(EntryArgs):
    field: Annotated[Where | None, Word("WHERE")] = None
    scene: int | None = None
    to: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_an_entry(cls, values: dict[str, Any]) -> dict[str, Any]:
        """In `/move up`, the only word says where."""
        word = str(values.get("entry", ""))
        if word.isalpha() and "field" not in values:
            return values | {"entry": None, "field": word.lower()}
        return values


@dataclass(frozen=True)
class Move:
    """A move that has been checked, with its description and the function that makes it."""

    words: str
    make: Callable[[], None]


def _neighbour(play: Play, number: int, up: bool) -> Scene | None:
    return next(iter(journal.scenes_beyond(play.db, number - 1 if up else number, up, 1)), None)


def _refuse_second_goal(play: Play, scene: int) -> None:
    if goal := journal.goal_of(play.db, scene):
        raise Refusal(f"Scene {scene} has a Goal. Move or delete entry {goal.id} first.")


def _scene_move(play: Play, scene: Scene, args: MoveArgs) -> Move:
    if args.to is not None and args.field is None:
        other: Scene | None = need_scene(play, args.to)
    elif args.to is None and args.field in ("up", "down"):
        other = _neighbour(play, scene.number, args.field == "up")
    else:
        raise Refusal("A scene moves up, down or to:NUMBER. To move an entry, give its number.")
    if other is None or other is scene:
        raise Refusal(f"Scene {scene.number} is already there, or cannot move any further.")
    words = f"{shorten(scene.heading, 40)} to be scene {other.number}"
    return Move(words, partial(rearranging.move_scene, play.db, scene, other.number))


def _step(play: Play, entry: Entry, up: bool) -> Move:
    """Move an entry past its neighbour, or from a scene's edge into the next scene."""
    by_field = play.setting("journal") == "fields"
    entries = list(journal.entries_of(play.db, entry.scene))
    shown = [each.id for each in entries if not by_field or each.field == entry.field]
    index = shown.index(entry.id) + (-1 if up else 1)
    if 0 <= index < len(shown):
        passed = [each.id for each in entries].index(shown[index])
        order = [each for each in entries if each is not entry]
        order.insert(passed, entry)
        words = f"{described(entry)} {'up' if up else 'down'}"
        return Move(words, partial(rearranging.put_in_order, order))
    scene = _neighbour(play, entry.scene, up)
    if scene is None:
        raise Refusal(f"That entry is already at the {'top' if up else 'bottom'}.")
    if entry.field == Part.GOAL:
        _refuse_second_goal(play, scene.number)

    def cross() -> None:
        others = journal.entries_of(play.db, scene.number)
        rearranging.send_alone(play.db, entry, scene)
        if not up:
            rearranging.put_in_order([entry, *others])

    return Move(f"{described(entry)} to scene {scene.number}", cross)


def _into_the_story(play: Play, number: int | None) -> Move:
    entry = journal.last_question(play.db) if number is None else need_entry(play, number)
    if entry is None or entry.kind not in QUESTIONS or not entry.text:
        raise Refusal("Only a question with words can become story, and there is none here.")

    def retell() -> None:
        entry.text = " ".join(filter(None, [entry.text, entry.reading]))
        entry.field, entry.kind, entry.total, entry.retconned = Part.TURN, "text", None, None
        entry.working = entry.answer = entry.reading = entry.detail = entry.record = ""
        entry.dice = entry.outcomes = "[]"

    return Move(f"“{shorten(entry.text, 40)}” into the story, without its answer", retell)


def _elsewhere(play: Play, entry: Entry, field: Part, scene: Scene) -> Move:
    places = [field.name.title()] if field != entry.field else []
    if scene.number != entry.scene:
        places.append(f"scene {scene.number}")
    if not places:
        raise Refusal(f"That entry is already in {field.name.title()}, in scene {scene.number}.")
    if field == Part.GOAL:
        _refuse_second_goal(play, scene.number)

    def put() -> None:
        if field != entry.field:
            entry.field, entry.retconned = field, None
        if scene.number != entry.scene:
            rearranging.send_alone(play.db, entry, scene)

    return Move(f"{described(entry)} to {' in '.join(places)}", put)


def _checked(play: Play, args: MoveArgs) -> Move:
    if args.entry is None and args.scene is not None:
        return _scene_move(play, need_scene(play, args.scene), args)
    if args.to is not None:
        raise Refusal("to: is for a whole scene, as in /move scene:5 to:2. An entry takes scene:.")
    if args.field is None and args.scene is None:
        raise Refusal("Say where: goal, oracle, turn, fixed, next, up, down, story or scene:N.")
    if args.field in ("up", "down", "story"):
        if args.scene is not None:
            raise Refusal(f"Give {args.field} or scene:, not both.")
        if args.field == "story":
            return _into_the_story(play, args.entry)
        return _step(play, need_entry(play, args.entry), args.field == "up")
    entry = need_entry(play, args.entry)
    field = Part[args.field.upper()] if args.field else Part(entry.field)
    scene = need_scene(play, entry.scene if args.scene is None else args.scene)
    return _elsewhere(play, entry, field, scene)


@action(
    "move",
    example="/move 3 fixed",
    preview=lambda play, args: f"Move {_checked(play, args).words}",
    prefer="the keys of the Journal (F2)",
)
def move(play: Play, args: MoveArgs) -> Reply:
    """Move an entry to another field or scene, or up or down; or move a scene.

    WHERE is goal, oracle, turn, fixed, next, up or down, and `/move 3 scene:2` sends entry 3 to the
    end of scene 2. Without an entry, `scene:` moves that scene: `/move scene:5 up`, or
    `/move scene:5 to:2`. `/move story` plays the last line the other way: a request as story, or
    story as the request that it may be. Failing that, it turns the last question into story.
    """
    checked = _checked(play, args)
    checked.make()
    return Reply(f"Moved {checked.words}.", step=f"move {checked.words}")
