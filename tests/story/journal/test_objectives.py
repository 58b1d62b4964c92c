"""Each scene's objective is offered, and then a way to begin that is not offered twice."""

import pytest

from tests.support.playing import play


def offered(game, *lines):
    return [offer.line for offer in play(game, *lines).every_offer]


@pytest.mark.parametrize(
    ("kind", "line"),
    [("conflict", "/encounter"), ("challenge", "What stands"), ("social", "/generate npc")],
)
def test_an_objectives_question_is_offered_until_it_is_answered(game, kind, line):
    first = offered(game, "/scene One", f"/objective {kind}")[0]
    assert first.startswith(line)
    assert first not in offered(game, first, "/goal see it through")


def test_a_hurt_party_is_offered_rest_before_danger(game):
    assert offered(game, "/hero Pip hp:2/8", "/objective conflict")[:2] == ["/rest", "/encounter"]


def test_pruning_reviews_everything_with_the_untouched_first(game):
    play(game, "@Miller nods.", *["/scene"] * 5, "# Find the carter", "@Hanne sails.", "/end")
    lines = [item.then for item in game.play("/prune").show.items]
    assert lines == [
        "/prune list:element Miller",
        "/prune all:yes",
        '/prune list:thread "Find the carter"',
        "/prune list:element Hanne",
    ]


@pytest.mark.parametrize("rules", ["one-page", "solus", "yoma"])
def test_the_first_scene_goes_round_by_its_offers(game, rules):
    assert offered(game, f"/set rules {rules}", "/scene One", "/goal cross") == ["/objective"]
    assert offered(game, "/objective challenge", "We climb.") == ["> "]
    assert offered(game, "> go on")[0] == "/scene "


def test_a_new_scene_is_offered_once_after_a_delve(game):
    assert "/scene " not in offered(game, "/dungeon Barrow", "/leave")
    assert "/scene " not in offered(game, "/dungeon Barrow", "/go 1")
    assert "/scene " in offered(game, "/leave")
    assert "/scene " not in offered(game, "/scene Home")
