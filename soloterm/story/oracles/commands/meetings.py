"""Meeting things: reactions, parleys and encounters."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from soloterm.content.bestiary import Family, families, find_beast
from soloterm.engine.arguments import Args, Choice, Modifier, Name, Word
from soloterm.engine.game_rules import game_rules
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Offer, Reply
from soloterm.rules import reactions
from soloterm.rules.answer import Answer
from soloterm.rules.appearing import Group, meet, meet_one, number_appearing, suiting
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.state import GAME
from soloterm.rules.fights.systems import HIT_ON
from soloterm.rules.games.schema import Encounter
from soloterm.rules.names import choose, name_key
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import unmarked
from soloterm.store.models import lists, settings
from soloterm.store.models.lists import Element
from soloterm.store.models.state import State
from soloterm.story.fights.commands import foes
from soloterm.story.lists.commands.lists import Stance, element_names
from soloterm.story.oracles.commands.games import consult_draws
from soloterm.story.tables.commands.tables import table_names

LAST_ROLL = 3
_OTHER_STANCES = {"hostile": "unfriendly", "wary": "unfriendly", "indifferent": "neutral"}
NAME_OR_REACT = Offer("/foe ", "name a foe"), Offer("/react", "roll its reaction")


@dataclass(frozen=True)
class Parley:
    """A talk that can continue. Its next roll adds `stance`, and `lean` from the last roll."""

    name: str
    stance: int
    rolls: int
    lean: int
    no_language: bool = False


_PARLEY = State("parley", Parley, passing=True)


class ParleyArgs(Args):
    mod: Annotated[int, Modifier(), Field(ge=-2, le=2)] = 0
    situation: Annotated[str, Choice("A,B", lambda play, typed: reactions.SITUATIONS)] = ""

    def situations(self) -> list[str]:
        return self.situation.lower().replace(",", " ").split()

    def modifier(self, no_language: bool = False) -> int:
        named = [*self.situations(), "no-language"] if no_language else self.situations()
        return max(-2, min(self.mod + reactions.situation_modifier(named), 2))


class ReactArgs(ParleyArgs):
    name: Annotated[str, Name(choices=element_names)] = ""
    using: Literal["one-page", "ladder"] | None = None
    stance: Stance | None = None


def _who(play: Play, typed: str) -> Element | None:
    """The element that a name stands for, or None for a stranger."""
    if "@" in typed or not typed or find_beast(typed):
        return lists.named(play.db, Element, unmarked(typed))
    with suppress(Refusal):
        name = choose(typed, lists.names(play.db, Element, "active"), str, "element")
        return lists.named(play.db, Element, name)
    return None


@action(
    "react",
    also="reaction",
    search="attitude disposition mood",
    example="/react Miller",
    rolls=True,
    for_games=True,
)
def react(play: Play, args: ReactArgs) -> Reply:
    """Roll how someone reacts to you.

    With using:ladder, the roll adds their stance, which is the element's own unless you give one.
    It also adds or subtracts up to 2 for the situation. Give that as a number with `mod`, or by
    name with `situation`.
    """
    play.mention(args.name)
    place = foes.surroundings(play)
    here = place.groups()
    typed = args.name or (here[0].name if here else "")
    element = _who(play, typed)
    head, _, last = typed.rpartition(" ")
    if not element and last in _OTHER_STANCES and head:
        raise Refusal(f"“{last}” is not a stance. Write /react {head} {_OTHER_STANCES[last]}")
    name = play.touch(element).name if element else typed
    where = f" in {place.spot}" if place.spot else ""
    asked = f"Reaction of {name}" if name else f"Reaction{where}"
    known = _known_of(place, name)
    procedure = args.using or play.setting("reaction")
    if procedure == "ladder":
        stance = args.stance or (element and element.stance) or "neutral"
        talk = Parley(name, reactions.STANCES[stance], rolls=0, lean=0)
        return _ladder(play, asked, talk, args, known)
    if args.stance or args.modifier():
        raise Refusal("This reaction roll takes no modifiers. Add using:ladder, or drop them.")
    _PARLEY.set(play.db, None)
    game = settings.preset(play.db)
    if procedure == GAME and game.file.reaction:
        reply = consult_draws(play, game, "reaction", asked, game.file.reaction.draw)
    else:
        answer = reactions.react_one_page(play.dice, play.tables, known)
        reply = play.consult("reaction", asked, "", answer)
    return _reacted(play, name, reply)


def _known_of(place: foes.Surroundings, name: str) -> reactions.Known:
    if (group := place.group_called(name)) and group.is_hostile:
        return "hostile"
    is_a_stranger = any(name_key(name) in ("", name_key(each)) for each in place.strangers)
    return "peaceful" if is_a_stranger else ""


def _met_as(play: Play, name: str) -> Group | None:
    """The creatures of this name in the party's room, or else in the last encounter."""
    last = foes.LAST_MET.get(play.db)
    in_room = foes.surroundings(play).group_called(name)
    if not in_room and last and name_key(last.name) == name_key(name):
        return Group(last.name, last.count)
    return in_room


def _reacted(play: Play, name: str, reply: Reply) -> Reply:
    hostile = not {"hostile", "attack"}.isdisjoint(reply.outcomes[:1])
    place = foes.surroundings(play)
    place.note_reaction(name, hostile)
    attacks = "attack" in reply.outcomes or (hostile and foes.is_animal(name))
    if attacks and name and name not in place.cannot_be_fought:
        met = _met_as(play, unmarked(name))
        offer = foes.offer_to_face(play, met or Group(unmarked(name), 1))
        reply.offers = [offer if met else Offer(offer.line, offer.label.replace(" the ", " ", 1))]
    return reply


def _ladder(
    play: Play, asked: str, talk: Parley, args: ParleyArgs, known: reactions.Known = ""
) -> Reply:
    stance, rolls = talk.stance, talk.rolls
    talk = replace(talk, no_language=talk.no_language or "no-language" in args.situations())
    modifier = stance + talk.lean + args.modifier(talk.no_language)
    answer = reactions.react_ladder(modifier, play.dice, play.tables, known)
    if rolls + 1 == LAST_ROLL:
        answer = replace(answer, note="This is final: the third roll stands.")
    how = f"2d6{modifier:+}" if modifier else ""
    reply = _reacted(play, talk.name, play.consult("reaction", asked, how, answer))
    band = answer.outcomes[0]
    goes_on = band in reactions.PARLEY and rolls + 1 < LAST_ROLL and not foes.is_animal(talk.name)
    following = replace(talk, rolls=rolls + 1, lean=reactions.PARLEY[band]) if goes_on else None
    _PARLEY.set(play.db, following)
    if goes_on:
        lasting = stance + ParleyArgs().modifier(talk.no_language)
        reply.offers = [Offer("/parley", f"parley, at {reactions.PARLEY[band] + lasting:+}")]
        if band != "hostile":  # more talk could only start a fight that the party can avoid
            reply.offers = [*foes.surroundings(play).moving_on(), *reply.offers]
    return reply


def _no_parley(play: Play) -> str | None:
    if _PARLEY.get(play.db):
        return None
    return (
        "There is no parley to go on with. One follows a hostile, uncertain or open ladder "
        "reaction, and the third roll stands."
    )


class KeepTalkingArgs(ParleyArgs):
    by: Annotated[int, Word("MOD"), Field(ge=-2, le=2)] = 0


@action(
    "parley",
    also="talk negotiate",
    search="persuade",
    example="/parley",
    rolls=True,
    unavailable=_no_parley,
    for_games=True,
)
def parley(play: Play, args: KeepTalkingArgs) -> Reply:
    """Keep talking, and roll the last ladder reaction again.

    The new roll is at -4, 0 or +4, depending on how the last one went.
    """
    talk, args.mod = _PARLEY.get(play.db), args.mod + args.by
    assert talk is not None
    return _ladder(play, f"Parley with {talk.name}" if talk.name else "Parley", talk, args)


class EncounterArgs(Args):
    table: Annotated[str, Name(choices=table_names)] = ""
    using: Encounter | None = None


@action(
    "encounter",
    also="enc",
    search="random monster meet",
    example="/encounter",
    rolls=True,
    for_games=True,
)
def encounter(play: Play, args: EncounterArgs) -> Reply:
    """Roll what you meet: a yoma and its Scent, an area's encounter, or a row of any table.

    On a hex map, outside a dungeon, it rolls on the table of the terrain.
    """
    rules = game_rules(play)
    if not (args.table or args.using) and (own := rules.own_foe()):
        return replace(play.consult("encounter", "Encounter", "", own[0]), offers=own[1])
    reply = _roll_encounter(play, args)
    if rules.foes_need and reply.offers and not args.table:
        reply.offers = [*NAME_OR_REACT]
    return reply


def _roll_encounter(play: Play, args: EncounterArgs) -> Reply:
    using = args.using or settings.preset(play.db).encounter
    has_our_figures = any(HIT_ON in hero.stats for hero in foes.heroes_up(play))
    if using == "areas" and not args.using and (has_our_figures or foes.own_bestiary(play)):
        using = "bestiary"
    if using in families() and not args.table:
        return _from_family(play, families()[using])
    if using == "bestiary" and not args.table:
        return _from_bestiary(play)
    table = play.tables.choose(args.table).id if args.table else "one-page/encounter"
    drawn = draw(play.tables, table, play.dice)
    answer = Answer(drawn.text, (drawn.id,) if drawn.id else (), drawn.total)
    reply = play.consult("encounter", "Encounter", "", answer)
    if drawn.id != "none":
        reply.offers = [*NAME_OR_REACT[:: -1 if drawn.id == "npc" else 1]]
        if args.table and len(drawn.text) <= 40:
            reply.offers[0] = Offer(f"/foe {drawn.text} ", f"face {drawn.text}")
    return reply


def _from_family(play: Play, family: Family) -> Reply:
    creature = draw(play.tables, family.encounter_table, play.dice)
    answer = family.announce(creature, play.dice, play.tables) or Answer(creature.text)
    name = creature.id.title()
    beast, heroes = find_beast(name), len(foes.heroes_up(play))
    count = number_appearing(beast.appearing if beast else "1", heroes, play.dice.unseen())
    if count > 1:
        answer = replace(answer, note=f"There are {count}. {answer.note}".strip())
    return _meeting(play, answer, Group(name, count))


def _depth(play: Play) -> int:
    """The level that creatures should suit: the dungeon's, or else the best hero's."""
    levels = (hero.number("level") for hero in foes.heroes_up(play))
    return foes.surroundings(play).depth or max([1, *levels])


def one_of_the_games_foes(play: Play) -> tuple[Answer, list[Offer]]:
    """Some of the game's foes who suit the party, with the offers to react and to fight."""
    known, heroes = foes.known_monsters(play), len(foes.heroes_up(play))
    met = meet(known, _depth(play), heroes, play.tables, play.dice, "Enemies")
    return Answer(met.text), face_to_face(play, met)[::-1]


def _from_bestiary(play: Play) -> Reply:
    """Roll an area's encounter, with a creature that suits the depth or the best hero's level."""
    drawn = draw(play.tables, "one-page/encounter", play.dice)
    known, heroes = foes.known_monsters(play), foes.heroes_up(play)
    depth = _depth(play)
    answer = Answer(drawn.text, (drawn.id,), drawn.total)
    label = drawn.text.rstrip(".")
    if drawn.id == "none":
        signs = f"Something passed this way: {suiting(known, depth, play.dice).name}."
        return play.consult("encounter", "Encounter", "", replace(answer, note=signs))
    if drawn.id == "unique":
        met = meet_one(known, depth, play.dice, label)
    else:
        met = meet(known, depth, len(heroes), play.tables, play.dice, label)
    reply = _meeting(play, replace(answer, text=met.text), met)
    if drawn.id == "npc":
        reply.offers = reply.offers[::-1]
    return reply


def _meeting(play: Play, answer: Answer, met: Group) -> Reply:
    reply = play.consult("encounter", "Encounter", "", answer)
    reply.offers = face_to_face(play, met)
    return reply


def face_to_face(play: Play, met: Group) -> list[Offer]:
    """Remember how many were met, and offer to fight them or to roll their reaction."""
    foes.LAST_MET.set(play.db, foes.Met(met.name, met.count))
    return [foes.offer_to_face(play, met), Offer(f"/react {met.name}", "roll its reaction")]
