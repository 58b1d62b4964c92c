"""The scene loop: opening a scene, its goal and objective, and ending it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from soloterm.actions.arguments import Args, Name, Text, Word
from soloterm.actions.commands.oracles.deck import deck_of
from soloterm.actions.commands.scenes.game_scenes import (
    ask_at_scene_end,
    roll_scene_test,
    scene_end_answers,
)
from soloterm.actions.help_pages import table_section
from soloterm.actions.play import Play
from soloterm.actions.registry import action, offering, topic
from soloterm.actions.reply import Item, Jump, Listing, Offer, Reply, shown
from soloterm.content.openings import openings
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, quoted
from soloterm.rules.scenes import alter_scene, roll_objective
from soloterm.rules.text import shorten
from soloterm.store.models import journal, regions, settings
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part, Scene
from soloterm.store.models.state import State
from soloterm.views.lists import prune_notice

Objective = Literal["conflict", "exploration", "challenge", "social", "travel", "rest"]

_ASK_FOR_ENCOUNTER = Offer("Is there an encounter?", "ask whether there is an encounter")
_NEXT_SCENE = Offer("/scene ", "open the next scene")
_START_A_MAP = Offer("/region ", "travel on a hex map")
_INVITATIONS = {
    "exploration": Offer("/dungeon ", "enter a dungeon"),
    "travel": Offer("/encounter", "roll an encounter"),
}


def need_scene(play: Play, number: int) -> Scene:
    scene = journal.scene_numbered(play.db, number)
    if scene is None:
        raise Refusal(f"There is no scene {number}. /scenes lists them.")
    return scene


def _blank_first_scene(play: Play) -> Scene | None:
    """An untitled scene 1 with nothing in it, which the first /scene takes over."""
    scene = journal.last_scene(play.db)
    blank = scene and scene.number == 1 and not scene.title and not scene.ended
    return scene if blank and not journal.fields_used(play.db, 1) else None


def _open_scene(play: Play, title: str) -> Scene:
    scene = _blank_first_scene(play) or play.new_scene()
    scene.title = title
    play.mention(title)
    return scene


class SceneArgs(Args):
    title: Annotated[str, Name()] = ""
    objective: Objective | None = None


def _preview_scene(play: Play, args: SceneArgs) -> str:
    last = journal.last_scene(play.db)
    if last is None or _blank_first_scene(play):
        return "Open scene 1"
    ending = "Open" if last.ended else f"End scene {last.number} and open"
    return f"{ending} scene {last.number + 1}"


@action("scene", example="/scene The Silent Mill", rolls=True, preview=_preview_scene)
def scene(play: Play, args: SceneArgs) -> Reply:
    """Open a new scene.

    It ends the last one and offers that scene's Next as the Goal. With `altered` on, a d6 says
    whether the scene starts as you expect.
    """
    ends_one = not _no_open_scene(play) and not _blank_first_scene(play)
    opened = _open_scene(play, args.title)
    opened.objective = args.objective or ""
    reply = Reply(opened.heading, pane="scene")
    test = settings.preset(play.db).file.scene
    if play.setting("altered") == "on" and test:
        reply = roll_scene_test(play, test)
        reply.text = f"{opened.heading}\n{reply.text}"
    elif play.setting("altered") == "on":
        with deck_of(play) as deck:
            altered = alter_scene(opened.objective, deck, play.dice, play.tables)
        if altered.outcomes:
            reply = play.consult("altered", "Altered scene", "", altered)
            reply.text = f"{opened.heading}\n{reply.text}"
            if "new-objective" in altered.outcomes:
                opened.objective = altered.outcomes[-1]
        else:
            reply.asked, reply.headline = "Is the scene altered?", altered.text
    if ends_one and (question := ask_at_scene_end(play)):
        reply.text += f"\nThe last scene: {question}"
        reply.offers = [*reply.offers, *scene_end_answers(play)]
    reply.offers = [*_next_as_goal(play), *reply.offers]
    for offer in _next_as_goal(play):
        reply.text += f"\nOffered: {offer.line}"
    reply.text = f"{reply.text}\n{prune_notice(play.db)}".strip()
    reply.in_journal = True
    return reply


@offering(40)
def _next_as_goal(play: Play) -> Iterator[Offer]:
    scenes = journal.last_scenes(play.db, 2)
    if scenes and scenes[0].ended:
        yield _NEXT_SCENE
    elif len(scenes) == 2 and not journal.goal_of(play.db, scenes[0].number):
        for entry in journal.latest(play.db, Part.NEXT, scenes[1].number, 3):
            line = " ".join(entry.text.split())
            yield Offer(f"/goal {line}", f"take as the Goal: {shorten(line, 70)}")


@offering(15)
def _as_the_scene_goes(play: Play) -> Iterator[Offer]:
    """The next scene once this one has its Next; an objective, if the last scene had one."""
    scenes = journal.last_scenes(play.db, 2)
    if not scenes or scenes[0].ended:
        return
    used = journal.fields_used(play.db, scenes[0].number)
    if Part.NEXT in used and settings.preset(play.db).file.scene_end:
        yield Offer("/end", "end the scene")  # its question comes before the next scene's test
    elif Part.NEXT in used:
        yield _NEXT_SCENE
    elif scenes[-1].objective and not scenes[0].objective and Part.TURN not in used:
        yield Offer("/objective", "roll an objective")


class GoalArgs(Args):
    text: Annotated[str, Text()]


def _preview_goal(play: Play, _: GoalArgs) -> str:
    scene = journal.last_scene(play.db)
    old = journal.goal_of(play.db, scene.number) if scene and not scene.ended else None
    return f"Replace the Goal “{shorten(old.text)}”" if old else "Set this scene's Goal"


@action("goal", example="/goal learn why the wheel has stopped", preview=_preview_goal)
def goal(play: Play, args: GoalArgs) -> Reply:
    """Say in a sentence what this scene is for."""
    entry = journal.goal_of(play.db, play.scene_for(Part.GOAL).number)
    if entry is None:
        play.record(Part.GOAL, args.text)
    else:
        entry.text = args.text
        play.relink(entry)
    return Reply(f"Goal: {args.text}")


class ObjectiveArgs(Args):
    id: Annotated[Objective | None, Word()] = None


@action("objective", example="/objective travel", rolls=True)
def objective(play: Play, args: ObjectiveArgs) -> Reply:
    """Choose what kind of scene this is, or roll a d6 for it.

    Exploration offers a dungeon, travel a journey or an encounter, and rest healing.
    """
    scene = play.scene_for(Part.GOAL)
    if args.id:
        reply = Reply(f"Objective: {args.id}", [args.id], pane="scene")
    else:
        reply = play.consult("objective", "Objective", "", roll_objective(play.dice, play.tables))
    scene.objective = reply.outcomes[0]
    reply.offers = _invitation(play, scene.objective)
    if scene.objective == "travel" and _INVITATIONS["travel"] not in reply.offers:
        # A new leg of the journey asks afresh.
        reply.offers = list(dict.fromkeys([_ASK_FOR_ENCOUNTER, *reply.offers]))
    return reply


def _invitation(play: Play, objective: str) -> list[Offer]:
    if objective == "rest":
        hurt = (hero for hero in Party.of(play.db).heroes if hero.lost and hero.status != "dead")
        return [Offer(f"/heal {quoted(hero.name)} ", f"heal {hero.name}") for hero in hurt]
    if objective == "travel":
        return _travel_offers(play)
    return [_INVITATIONS[objective]] if objective in _INVITATIONS else []


def _travel_offers(play: Play) -> list[Offer]:
    """The next steps on the map, if there is one. The yoma rules keep their question first."""
    from soloterm.actions.commands.overland.journey_offers import next_steps  # slow to load

    journey = next_steps(play)
    if settings.preset(play.db).encounter == "yoma":
        return [*_encounter_if_there_is_one(play), *journey]
    return [*journey, _INVITATIONS["travel"]]


def _encounter_if_there_is_one(play: Play) -> list[Offer]:
    """A yoma is rolled only once the oracle has said that there is one, in this scene."""
    for entry in journal.latest(play.db, count=12):
        if entry.scene != play.scene_number():
            break
        if entry.kind == "encounter":
            return []
        if entry.text == _ASK_FOR_ENCOUNTER.line:
            return [] if entry.went_badly else [_INVITATIONS["travel"]]
    return [_ASK_FOR_ENCOUNTER]


@offering(35)
def _as_the_objective_invites(play: Play) -> Iterator[Offer]:
    scene = journal.last_scene(play.db)
    if scene and not scene.ended and Part.TURN not in journal.fields_used(play.db, scene.number):
        yield from _invitation(play, scene.objective)
        if scene.objective == "travel" and not regions.current(play.db):
            yield _START_A_MAP


def _no_open_scene(play: Play) -> str | None:
    scene = journal.last_scene(play.db)
    return "No scene is open. /scene opens one." if scene is None or scene.ended else None


@action("end", example="/end", unavailable=_no_open_scene)
def end(play: Play, _: Args) -> Reply:
    """End this scene.

    It still takes facts (!) and a Next (>). Any other line opens the next scene.
    """
    scene = play.scene_for(Part.NEXT)
    play.end_scene(scene)
    over = f"{scene.heading} is over. {ask_at_scene_end(play)}".strip()
    said = f"{over}\n{prune_notice(play.db)}".strip()
    return Reply(said, pane="scene", offers=list(scene_end_answers(play)))


class RetitleArgs(Args):
    text: Annotated[str, Name("TITLE")]
    scene: int | None = None


@action("retitle", example="/retitle The Loft")
def retitle(play: Play, args: RetitleArgs) -> Reply:
    """Change the title of this scene, or of an earlier one."""
    if args.scene in (None, 1) and journal.last_scene(play.db) is None:
        play.new_scene()  # the screen shows a scene 1 before anything is written in it
    scene = need_scene(play, play.scene_number() if args.scene is None else args.scene)
    scene.title = args.text
    return Reply(scene.heading)


class ScenesArgs(Args):
    number: Annotated[int | None, Word(), Field(ge=1)] = None


@action("scenes", example="/scenes 1", writes=False)
def scenes(play: Play, args: ScenesArgs) -> Reply:
    """Jump to a scene, by its number or from a list."""
    if args.number:
        return Reply(need_scene(play, args.number).heading, show=Jump(args.number))
    goals = journal.goals(play.db)
    items = [
        Item(scene.heading, shorten(goals.get(scene.number, "")), then=Jump(scene.number))
        for scene in journal.last_scenes(play.db)
    ]
    return shown(Listing("Scenes", items, "go there"))


@dataclass(frozen=True)
class LastOpening:
    """A ready opening, and the uid of the scene that it began."""

    id: str
    scene: str


_OPENING = State("opening", LastOpening, passing=True)


class OpeningArgs(Args):
    id: Annotated[str, Name(choices=lambda play, typed: openings())] = ""


@action("opening", example="/opening pilgrimage")
def opening(play: Play, args: OpeningArgs) -> Reply:
    """Start a scene from a ready opening: a premise, a goal and some questions to ask."""
    if not args.id:
        items = [
            Item(
                o.title, f"{o.id} · {o.genre}", f"{o.premise}\n\nGoal: {o.goal}", f"/opening {o.id}"
            )
            for o in openings().values()
        ]
        return shown(Listing("Openings", items, "begin"))
    chosen = choose(args.id, openings().values(), lambda known: known.id, "opening")
    opened = _open_scene(play, chosen.title)
    play.record(Part.GOAL, chosen.goal)
    play.record(Part.TURN, chosen.premise, kind="premise")
    _OPENING.set(play.db, LastOpening(chosen.id, opened.uid))
    return Reply("\n".join([opened.heading, chosen.premise, f"Goal: {chosen.goal}"]))


@offering(10)
def _suggested_questions(play: Play) -> Iterator[Offer]:
    begun, scene = _OPENING.get(play.db), journal.last_scene(play.db)
    if begun and scene and begun.scene == scene.uid and begun.id in openings():
        asked = {entry.text for entry in journal.latest(play.db, Part.ORACLE, scene.number, 12)}
        if len(asked) < 12:
            for question in openings()[begun.id].questions:
                if question.rstrip("?+-") + "?" not in asked:
                    yield Offer(question, f"ask: {question}")


@topic("loop")
def _loop(play: Play) -> str:
    """The four steps of a scene, objectives and altered scenes."""
    steps = """\
A scene goes round four steps. They guide, and never block.

  Goal    /goal says what you want, in a sentence.
  Oracle  Ask questions to set the facts.
  Check   Roll dice or fight, and write what happens.
  Record  ! fixes a fact, and > says where the story points.

/help advice says how to play them well."""
    if play.setting("rules") == "ironsworn" and play.setting("altered") == "off":
        return steps
    return f"""\
{steps}

{table_section(play, "one-page/objectives")}

With /set altered on, each scene starts with a d6. On a 6 it is altered:

{table_section(play, "one-page/alterations")}

The card for an interruption and the d6 for difficulty are ours."""
