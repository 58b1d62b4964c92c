"""Open questions, scenes, reactions and encounters, on the bundled tables."""

import random
from fractions import Fraction

import pytest

from soloterm.content.bundled import Bundled
from soloterm.content.openings import openings
from soloterm.features.yoma.bestiary import YomaFamily
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.oracles import (
    DECK,
    OBJECTIVES,
    alter_scene,
    draw_card,
    draw_prompts,
    random_event,
    roll_objective,
)
from soloterm.rules.reactions import react_ladder, react_one_page, situation_modifier
from soloterm.rules.tables.rolling import draw

TABLES = Bundled()


def yoma_encounter(dice, tables):
    return YomaFamily().announce(draw(tables, YomaFamily.encounter_table, dice), dice, tables)


def played(procedure, faces, *before):
    dice = Dice(typed=faces.split(), manual=True)
    result = procedure(*before, dice, TABLES)
    dice.finish()
    return result


def test_the_deck_gives_every_card_once_and_is_then_reshuffled():
    deck, dice = [], Dice(random.Random(1))
    answers = [draw_card(deck, dice, TABLES) for _ in range(52)]
    assert len({answer.outcomes for answer in answers}) == len({a.text for a in answers}) == 52
    assert ["reshuffled" in answer.note for answer in answers] == [False] * 51 + [True]
    draw_card(deck, dice, TABLES)
    assert len(deck) == 51


def test_a_typed_card_is_taken_even_if_already_drawn():
    deck = list(DECK)
    for _ in range(2):
        answer = played(draw_card, "qs", deck)
        assert answer.text == "Assisting · magical, intuitive, strange"
        assert len(deck) == 51


@pytest.mark.parametrize(
    ("faces", "outcomes"),
    [
        ("TC", ("taking", "clubs")),
        ("2H", ("seeking", "hearts")),
        ("1 2", ("deceiving", "diamonds")),
        ("10 1", ("taking", "clubs")),
        ("11 3", ("abandoning", "spades")),
        ("12 4 1", ("assisting", "hearts")),
        ("12 4 2", ("changing", "hearts")),
    ],
)
def test_a_card_or_dice_give_a_rank_and_a_suit(faces, outcomes):
    assert played(draw_card, faces, []).outcomes == outcomes


def test_every_pair_of_prompts_is_different_and_as_likely():
    odds = exact_odds(lambda dice: draw_prompts(dice, TABLES).text)
    assert set(odds.values()) == {Fraction(1, 36 * 36)}
    assert played(draw_prompts, "1 1 6 6").text == "Arrival · Welcome"


@pytest.mark.parametrize(
    ("face", "threads", "elements", "outcome", "subject"),
    [
        (1, ["Who?"], ["Miller"], "advance-thread", "Who?"),
        (2, ["Who?"], ["Miller"], "new-thread", None),
        (3, ["Who?"], ["Miller"], "change-element", "Miller"),
        (4, ["Who?"], ["Miller"], "new-element", None),
        (1, [], ["Miller"], "new-thread", None),
        (3, ["Who?"], [], "new-element", None),
    ],
)
def test_an_event_names_something_real_or_calls_for_something_new(
    face, threads, elements, outcome, subject
):
    event = played(random_event, f"{face} 1 1 1 1", threads, elements)
    assert (event.answer.outcomes, event.subject) == ((outcome,), subject)
    assert event.answer.text.endswith(f"{subject or ''} — Arrival · Hasty")


def test_the_objectives_are_in_the_order_of_their_die():
    for face, objective in enumerate(OBJECTIVES, 1):
        answer = played(roll_objective, str(face))
        assert answer.outcomes == (objective,)
        assert answer.text.lower().startswith(objective)


@pytest.mark.parametrize(
    ("faces", "outcomes"),
    [
        ("5", ""),
        ("6 1 AS", "altered interrupted deceiving spades"),
        ("6 2", "altered place-changed"),
        ("6 3", "altered people-changed"),
        ("6 4 6 6 5", "altered new-objective travel"),
        ("6 5", "altered event-under-way"),
        ("6 6 3", "altered difficulty-changed easier"),
        ("6 6 4", "altered difficulty-changed harder"),
    ],
)
def test_a_six_alters_the_scene(faces, outcomes):
    assert played(alter_scene, faces, "rest", []).outcomes == tuple(outcomes.split())


def test_the_one_page_reaction_is_an_attitude_then_a_detail():
    details = {
        "friendly": "talkative trade advice job clue assistance",
        "neutral": "uninterested trade asks-payment job trick own-business",
        "hostile": "attack threaten demands-payment bars-the-way trick counter-objective",
    }
    for first, attitude in enumerate([name for name in details for _ in range(2)], 1):
        for second, detail in enumerate(details[attitude].split(), 1):
            assert played(react_one_page, f"{first} {second}").outcomes == (attitude, detail)


@pytest.mark.parametrize(
    ("modifier", "counts"),
    [(0, [1, 9, 16, 9, 1]), (-4, [15, 15, 6, 0, 0]), (4, [0, 0, 6, 15, 15])],
)
def test_the_reaction_ladder_has_five_bands_with_open_ends(modifier, counts):
    odds = exact_odds(lambda dice: react_ladder(modifier, dice, TABLES).outcomes[0])
    bands = ["attack", "hostile", "uncertain", "open", "friendly"]
    assert [odds.get(band, 0) * 36 for band in bands] == counts


def test_situations_count_once_and_at_most_two():
    assert situation_modifier(["trade", "trade"]) == 1
    assert situation_modifier(["trade", "surprise", "stronger"]) == 2
    assert situation_modifier(["no-language", "weaker", "background"]) == -1
    with pytest.raises(Refusal, match="no-language"):
        situation_modifier(["rain"])


def test_a_yoma_and_its_scent():
    creatures = "zakki zakki ayakashi gaki yoko funayurei ogumo ogumo kappa kappa"
    scents = "zakki gaki yoko funayurei ogumo kappa ayakashi oni tengu onryo"
    for first, creature in enumerate(creatures.split(), 1):
        for second, scent in enumerate(scents.split(), 1):
            answer = played(yoma_encounter, f"{first} {second}")
            greater = ("greater-presence",) if second >= 8 else ()
            assert answer.outcomes == (creature, f"scent-{scent}", *greater)
            assert ("clue" in answer.note) == (scent != creature)


def test_each_question_of_each_opening_can_be_asked(game):
    assert {"swordsman", "pilgrimage", "house"} < openings().keys()
    for opening in openings().values():
        for question in opening.questions:
            assert game.play(question).outcomes


def test_a_reaction_that_is_raised_for_a_peaceful_stranger_says_so():
    def told(dice):
        answer = react_ladder(0, dice, TABLES, "peaceful")
        return answer.total < 6, "nothing worse" in answer.note

    assert set(exact_odds(told)) == {(True, True), (False, False)}
