"""The scene loop: opening a scene, its goal and objective, and ending it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Literal

from pydantic import Field, field_validator

from soloterm.content.openings import openings, openings_for
from soloterm.engine.arguments import Args, Name, Title, Word
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action, action_in, offering, rereading
from soloterm.engine.reply import Item, Jump, Listing, Offer, Reply, shown
from soloterm.rules.answer import Answer
from soloterm.rules.features import Hook
from soloterm.rules.games.procedures import Drawer, Roller
from soloterm.rules.games.schema import SceneTest
from soloterm.rules.names import choose, quoted
from soloterm.rules.oracles import OBJECTIVES, alter_scene, roll_objective
from soloterm.rules.text import shorten
from soloterm.store import named_rows
from soloterm.store.models import journal, oracles, settings
from soloterm.store.models.journal import Part, Scene
from soloterm.store.models.macros import Macro
from soloterm.store.models.state import State
from soloterm.story.fights.commands.foes import surroundings
from soloterm.story.fights.commands.sharing import has_a_town
from soloterm.story.journal.commands.editing import need_scene
from soloterm.story.journal.commands.writing import Words
from soloterm.story.lists.views.lists import prune_notice
from soloterm.story.oracles.commands.games import (
    UNANSWERED,
    Unanswered,
    consult_game,
    deck_of,
    followed,
)
from soloterm.story.party.commands.party_state import party_state
from soloterm.story.scenes.views import scene_view

_NEXT_SCENE = Offer("/scene ", "open the next scene")
Objective = Literal["conflict", "exploration", "challenge", "social", "travel", "rest"]
ASK_FOR_ENCOUNTER = Offer("Is there an encounter?", "ask whether there is an encounter")
ROLL_AN_ENCOUNTER = Offer("/encounter", "roll an encounter")
_REST = Offer("/rest", "rest for the night")
_WHAT_STANDS_IN_THE_WAY = Offer("What stands in the way??", "ask what stands in the way")
_ENTER_A_DUNGEON = Offer("/dungeon ", "enter a dungeon")
_WHO_IS_HERE = Offer("/generate npc", "roll someone to meet")
TRAVEL_OFFERS: Hook[Callable[[Play, list[Offer]], list[Offer]]] = Hook("commands")
"""Changes what a scene of travel offers. The feature that is listed first has the last word."""
FURTHER_TRAVEL_OFFERS: Hook[Callable[[Play], list[Offer]]] = Hook("commands")
"""Adds offers after those, even from a feature that is not in use yet."""
_ENOUGH = 12
"""After this many questions or turns, a scene needs no question suggested."""
_HOMECOMING = 30
"""A delve counts as just over for this many turns, which is enough to get home and recover."""
_TURNS_TO_MOVE_ON = 3
_MOVED_ON = ("room", "journey", "fight")
"""The kinds of entry after which the opening is behind the player."""


def blank_first_scene(play: Play) -> Scene | None:
    """Scene 1, if it is untitled and empty, so that the first /scene can use it.

    It also counts as empty if it has only what /generate wrote, such as a new party, or if it has
    only answers and the running macro has just written one.
    """
    scene = journal.last_scene(play.db)
    if not (scene and scene.number == 1 and not scene.title and not scene.ended):
        return None
    if not journal.fields_used(play.db, 1) <= {Part.ORACLE}:
        return None
    kinds = {entry.kind for entry in journal.latest(play.db, Part.ORACLE, 1, _ENOUGH)}
    return scene if play.has_recorded or kinds <= {journal.GENERATED} else None


def open_scene(play: Play, title: str) -> Scene:
    scene = blank_first_scene(play) or play.new_scene()
    scene.title = title
    play.mention(title)
    return scene


class SceneArgs(Args):
    title: Annotated[str, Title()] = ""
    objective: Objective | None = None


@rereading("scene")
def _new_or_end(_: Play, words: str) -> str | None:
    """`/scene new The Mill` is called The Mill. With a capital, New is a part of the title."""
    verb, _space, title = words.partition(" ")
    if verb in ("new", "next", "start"):
        return f"/scene {title}"
    return {"end": "/end", "list": "/scenes"}.get(words)


def _preview_scene(play: Play, args: SceneArgs) -> str:
    last = journal.last_scene(play.db)
    if last is None or blank_first_scene(play):
        return "Open scene 1"
    ending = "Open" if last.ended else f"End scene {last.number} and open"
    return f"{ending} scene {last.number + 1}"


@action(
    "scene",
    also="newscene nextscene",
    search="chapter start next",
    example="/scene The Silent Mill",
    rolls=True,
    preview=_preview_scene,
    for_games=True,
)
def scene(play: Play, args: SceneArgs) -> Reply:
    """Open a new scene.

    It ends the last one and offers that scene's Next as the Goal. With `altered` on, a d6 says
    whether the scene starts as you expect.
    """
    ends_one = not _no_open_scene(play) and not blank_first_scene(play)
    ends_one = ends_one and not _is_only_setting_up(play)
    opened = open_scene(play, args.title)
    opened.objective = args.objective or ""
    reply = Reply(opened.heading, pane="scene")
    test = settings.oracle_preset(play.db).file.scene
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
    goals = list(_next_as_goal(play))
    reply.offers = [*goals, *reply.offers]
    for offer in goals:
        reply.text += f"\nOffered: {offer.line}"
    reply.text = f"{reply.text}\n{prune_notice(play.db)}".strip()
    reply.in_journal = True
    return reply


@offering(Rank.NEXT_STEP)
def _next_as_goal(play: Play) -> Iterator[Offer]:
    scenes = journal.last_scenes(play.db, 2)
    if scenes and scenes[0].ended:
        yield _NEXT_SCENE
    elif len(scenes) == 2 and not journal.goal_of(play.db, scenes[0].number):
        for entry in journal.latest(play.db, Part.NEXT, scenes[1].number, 3):
            line = " ".join(entry.text.split())
            yield Offer(f"/goal {line}", f"take as the Goal: {shorten(line, 70)}")


@offering(Rank.NEXT_STEP)
def _new_scene_after_a_delve(play: Play) -> Iterator[Offer]:
    """A delve and its homecoming make one scene, so the next is offered before the next venture."""
    scene = journal.last_scene(play.db)
    if scene and not scene.ended and settings.preset(play.db).objectives:
        is_outside = not surroundings(play).name
        turns = journal.latest(play.db, Part.TURN, scene.number, _HOMECOMING) if is_outside else ()
        rooms = [entry for entry in turns if entry.kind == "room" and entry.detail]
        if len(rooms) > 1:  # one room is only a look in at the door
            yield Offer(_NEXT_SCENE.line, "the delve is over: open the next scene")


@offering(Rank.NEXT_STEP)
def _objective_of_a_new_scene(play: Play) -> Iterator[Offer]:
    """A later scene that is blank gets its objective before a town offers the next venture."""
    scene = journal.last_scene(play.db)
    if scene and scene.number > 1 and has_a_town(play) and not (scene.ended or scene.objective):
        is_blank = not journal.fields_used(play.db, scene.number)
        if is_blank and _awaits_its_objective(play, scene) and not surroundings(play).name:
            yield from _objective_offers(play)


@offering(Rank.ROUTINE)
def _next_scene_or_objective(play: Play) -> Iterator[Offer]:
    """Take a scene round its steps: an objective, then a Next, and then the next scene.

    A game that has no objectives of its own offers one only if the last scene had one.
    """
    scenes = journal.last_scenes(play.db, 2)
    if not scenes or scenes[0].ended:
        return
    used = journal.fields_used(play.db, scenes[0].number)
    if Part.NEXT in used and settings.oracle_preset(play.db).file.scene_end:
        yield Offer("/end", "end the scene")  # its question comes before the next scene's test
    elif Part.NEXT in used:
        yield _NEXT_SCENE
    elif not scenes[0].objective and Part.TURN not in used:
        if scenes[-1].objective or _awaits_its_objective(play, scenes[0]):
            yield from _objective_offers(play)
    elif surroundings(play).name:
        return  # a scene that goes underground is done when the party comes out
    elif scenes[0].objective and (used - {Part.GOAL} or scenes[0].objective == "rest"):
        yield Offer("> ", "when the scene is done, say what comes next", _lesson(play))


def _awaits_its_objective(play: Play, scene: Scene) -> bool:
    """Whether the game gives each scene one, and no question or ready opening has begun this."""
    if not settings.preset(play.db).objectives:
        return False
    begun = _OPENING.get(play.db)
    answers = journal.latest(play.db, Part.ORACLE, scene.number, _ENOUGH)
    is_begun = any(entry.kind not in ("altered", "generated") for entry in answers)
    return not (is_begun or (begun and begun.scene == scene.uid))


def _lesson(play: Play) -> str:
    """An offer hides the lesson under the prompt, so an offer to a beginner repeats it."""
    return next(iter(scene_view(play.db).hints), "")


def _objective_offers(play: Play) -> Iterator[Offer]:
    if party_state(play).is_hurt:
        yield Offer("/objective rest", "the party is hurt: a scene of rest", _lesson(play))
    yield Offer("/objective", "roll an objective", _lesson(play))


def _preview_goal(play: Play, _: Words) -> str:
    scene = journal.last_scene(play.db)
    old = journal.goal_of(play.db, scene.number) if scene and not scene.ended else None
    return f"Replace the Goal “{shorten(old.text)}”" if old else "Set this scene's Goal"


@action(
    "goal",
    also="aim",
    search="purpose objective",
    example="/goal learn why the wheel has stopped",
    preview=_preview_goal,
    for_games=True,
)
def goal(play: Play, args: Words) -> Reply:
    """Say in a sentence what this scene is for."""
    entry = journal.goal_of(play.db, play.scene_for(Part.GOAL).number)
    if entry is None:
        play.record(Part.GOAL, args.text)
    else:
        entry.text = args.text
        play.relink(entry)
    return Reply(f"Goal: {args.text}")


def _no_open_scene(play: Play) -> str | None:
    scene = journal.last_scene(play.db)
    return "No scene is open. /scene opens one." if scene is None or scene.ended else None


@action(
    "end",
    also="endscene",
    search="finish close stop",
    example="/end",
    unavailable=_no_open_scene,
    for_games=True,
)
def end(play: Play, _: Args) -> Reply:
    """End this scene.

    You can still add facts (!) and a Next (>) to it. Any other line opens the next scene.
    """
    scene = play.scene_for(Part.NEXT)
    play.end_scene(scene)
    over = f"{scene.heading} is over. {ask_at_scene_end(play)}".strip()
    said = f"{over}\n{prune_notice(play.db)}".strip()
    return Reply(said, pane="scene", offers=list(scene_end_answers(play)))


class RetitleArgs(Args):
    text: Annotated[str, Title("TITLE")]
    scene: int | None = None


@action("retitle", also="title", search="rename", example="/retitle The Loft")
def retitle(play: Play, args: RetitleArgs) -> Reply:
    """Change the title of this scene, or of an earlier one."""
    if args.scene in (None, 1) and journal.last_scene(play.db) is None:
        play.new_scene()  # the screen shows a scene 1 before anything is written in it
    scene = need_scene(play, play.scene_number() if args.scene is None else args.scene)
    scene.title = args.text
    return Reply(scene.heading)


class ScenesArgs(Args):
    number: Annotated[int | None, Word(), Field(ge=1)] = None


@action("scenes", also="chapters", search="jump history", example="/scenes 1", writes=False)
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


def roll_scene_test(play: Play, test: SceneTest) -> Reply:
    game = settings.oracle_preset(play.db)

    def make(drawer: Drawer) -> Answer:
        first = drawer.draw(test.first)
        counters = oracles.game_counters(play.db, game)
        result = Roller(game.file, test, "the scene test").roll(0, play.dice, counters)
        oracles.save_game_counters(play.db, game, counters)
        words = followed(drawer, test, (result.outcome, *result.flags))
        return drawer.answer(" · ".join(filter(None, [first, words])), result.total)

    return consult_game(play, game, "altered", "Scene test", make)


def ask_at_scene_end(play: Play) -> str:
    """The game's question, if it has one. Its answers are offered until a counter or play moves."""
    game = settings.oracle_preset(play.db)
    if game.file.scene_end is None:
        return ""
    UNANSWERED.set(play.db, Unanswered(game.id, oracles.game_counters(play.db, game)))
    return game.file.scene_end.question


def _has_moved_on(play: Play) -> bool:
    """Whether the open scene is well under way, so that a question about the last has passed."""
    scene = journal.last_scene(play.db)
    if scene is None or scene.ended:
        return False
    turns = journal.latest(play.db, Part.TURN, scene.number, _TURNS_TO_MOVE_ON)
    return len(turns) == _TURNS_TO_MOVE_ON or any(entry.kind in _MOVED_ON for entry in turns)


def _is_only_setting_up(play: Play) -> bool:
    """Whether the only scene opened by itself, for the few lines typed before the first /scene."""
    scene = journal.last_scene(play.db)
    return bool(scene and scene.number == 1 and not scene.title and not _has_moved_on(play))


@offering(Rank.UNDER_WAY)
def scene_end_answers(play: Play) -> Iterator[Offer]:
    waiting = UNANSWERED.get(play.db)
    if waiting is None or _has_moved_on(play):
        return
    game = settings.oracle_preset(play.db)
    asks = game.file.scene_end
    if asks and waiting == Unanswered(game.id, oracles.game_counters(play.db, game)):
        for answer in asks.answers:
            yield Offer(f"/game {answer.counter} {answer.by:+}", answer.label)


def _game_has_macro(play: Play, name: str) -> bool:
    is_kept = named_rows.named(play.db, Macro, name)  # first, as reading the game file is slow
    games = settings.presets_in_play(play.db)
    return is_kept is not None and any(name in game.file.macros for game in games)


@offering(Rank.SUGGESTED)
def _start_and_failure_macros(play: Play) -> Iterator[Offer]:
    """A game's /start on a blank page, and its /failure after a failed roll."""
    if journal.last_scene(play.db) is None and _game_has_macro(play, "start"):
        yield Offer("/start", "roll how the story starts")
    for entry in journal.latest(play.db):
        is_a_roll = entry.kind in ("roll", "check")
        if is_a_roll and entry.went_badly and _game_has_macro(play, "failure"):
            yield Offer("/failure", "roll what the failure costs")


class ObjectiveArgs(Args):
    id: Annotated[Objective | None, Word()] = None

    @field_validator("id", mode="before")
    @classmethod
    def _by_its_number(cls, typed: object) -> object:
        return {str(face): id_ for face, id_ in enumerate(OBJECTIVES, 1)}.get(str(typed), typed)


@action("objective", example="/objective travel", rolls=True, for_games=True)
def objective(play: Play, args: ObjectiveArgs) -> Reply:
    """Choose what kind of scene this is, by its name or its number, or roll a d6 for it.

    soloterm then offers a way to begin. That is an encounter for conflict, a dungeon for
    exploration, an open question for challenge, someone to meet for social, a journey or an
    encounter for travel, and healing for rest.
    """
    scene = play.scene_for(Part.GOAL)
    if args.id:
        reply = Reply(f"Objective: {args.id}", [args.id], pane="scene")
    else:
        reply = play.consult("objective", "Objective", "", roll_objective(play.dice, play.tables))
    scene.objective = reply.outcomes[0]
    reply.offers = _offers_for(play, scene.objective)
    if scene.objective == "exploration" and has_a_town(play):
        # The town's own offers lead to a rumoured dungeon, which is better than a blank one.
        reply.offers = [each for each in reply.offers if each != _ENTER_A_DUNGEON]
    if scene.objective == "travel" and ROLL_AN_ENCOUNTER not in reply.offers:
        # A new leg of the journey asks again whether there is an encounter.
        reply.offers = list(dict.fromkeys([ASK_FOR_ENCOUNTER, *reply.offers]))
    return reply


def _offers_for(play: Play, objective: str) -> list[Offer]:
    """The ways to begin a scene of this kind. A hurt party is offered rest before any danger."""
    party = party_state(play)
    wants_rest = party.is_hurt or (objective == "rest" and party.standing)
    is_refused = action_in(play, "rest").unavailable if wants_rest else None
    rest = [_REST] if wants_rest and not (is_refused and is_refused(play)) else []
    if objective == "rest":
        heal = [Offer(f"/heal {quoted(s.name)} ", f"heal {s.name}") for s in party.wounded]
        # In free fights the player's own game says how much a rest heals.
        return [*rest, *heal] if settings.fight_system(play.db).judges_hits else [*heal, *rest]
    offers = {
        "conflict": [ROLL_AN_ENCOUNTER],
        "exploration": [_ENTER_A_DUNGEON],
        "challenge": [_WHAT_STANDS_IN_THE_WAY],
        "social": [_WHO_IS_HERE],
        "travel": [ROLL_AN_ENCOUNTER],
    }[objective]
    for change in reversed(TRAVEL_OFFERS.of(play.features)) if objective == "travel" else ():
        offers = change(play, offers)
    return [*rest, *offers] if party.is_hurt and objective != "social" else offers


def _settled_in(play: Play, scene: Scene) -> set[Offer]:
    """The offers of an objective that the scene already has an answer to."""
    answers = journal.latest(play.db, Part.ORACLE, scene.number, _ENOUGH)
    kinds = {each.kind for each in takewhile(lambda entry: entry.kind != "objective", answers)}
    settled = {
        ROLL_AN_ENCOUNTER: "encounter" in kinds,
        _WHAT_STANDS_IN_THE_WAY: "open" in kinds,
        _WHO_IS_HERE: not kinds <= {"altered", "ask"},
    }
    return {offer for offer, is_settled in settled.items() if is_settled}


@offering(Rank.SUGGESTED)
def _offers_of_the_objective(play: Play) -> Iterator[Offer]:
    scene = journal.last_scene(play.db)
    if not (scene and scene.objective and not scene.ended):
        return
    if Part.TURN not in journal.fields_used(play.db, scene.number):
        settled = _settled_in(play, scene)
        yield from (each for each in _offers_for(play, scene.objective) if each not in settled)
        for further in FURTHER_TRAVEL_OFFERS.all() if scene.objective == "travel" else ():
            yield from further(play)


@dataclass(frozen=True)
class LastOpening:
    """A ready opening, and the uid of the scene that it began."""

    id: str
    scene: str


_OPENING = State("opening", LastOpening, passing=True)


class OpeningArgs(Args):
    id: Annotated[str, Name(choices=lambda play, typed: openings())] = ""


@action("opening", example="/opening pilgrimage", for_games=True)
def opening(play: Play, args: OpeningArgs) -> Reply:
    """Start a scene from a ready opening: a premise, a goal and some questions to ask."""
    if not args.id:
        items = [
            Item(
                o.title, f"{o.id} · {o.genre}", f"{o.premise}\n\nGoal: {o.goal}", f"/opening {o.id}"
            )
            for o in openings_for(play.setting("rules"))
        ]
        return shown(Listing("Openings", items, "begin"))
    chosen = choose(args.id, openings().values(), lambda known: known.id, "opening")
    opened = open_scene(play, chosen.title)
    play.record(Part.GOAL, chosen.goal)
    play.record(Part.TURN, chosen.premise, kind="premise")
    _OPENING.set(play.db, LastOpening(chosen.id, opened.uid))
    return Reply("\n".join([opened.heading, chosen.premise, f"Goal: {chosen.goal}"]))


@offering(Rank.BEGINNING)
def _suggested_questions(play: Play) -> Iterator[Offer]:
    """Offer the opening's questions until the scene has a Fixed or a Next entry.

    An offer hides the lesson under the prompt, so each of these offers repeats the lesson.
    """
    begun, scene = _OPENING.get(play.db), journal.last_scene(play.db)
    if not (begun and scene and begun.scene == scene.uid and begun.id in openings()):
        return
    asked = {entry.text for entry in journal.latest(play.db, Part.ORACLE, scene.number, _ENOUGH)}
    view = scene_view(play.db)
    if not view.step or len(asked) == _ENOUGH:
        return
    turns = journal.latest(play.db, Part.TURN, scene.number, _ENOUGH)
    if len(turns) == _ENOUGH or any(entry.kind in _MOVED_ON for entry in turns):
        return
    lesson = next(iter(view.hints), "")
    for question in openings()[begun.id].questions:
        if question.rstrip("?+-") + "?" not in asked:
            yield Offer(question, f"ask: {question}", lesson)
