"""Checks without their dice, ready-made techniques, and offers that save a step."""

import pytest

from soloterm.game import Game
from soloterm.rules.errors import Refusal


@pytest.fixture
def yoma(tmp_path):
    with Game.create(tmp_path / "yoma.solo", "Yoma", "yoma", seed=1) as game:
        game.play("/hero Kaede hp:5 defense:12 energy:11 bonus:3 fate:1 physique:2")
        yield game


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("vs 12", 7),
        ("+3 vs 12", 10),
        ("-1 vs 12", 6),
        ("physique vs 12", 9),
        ("Kaede checks fate vs 12", 8),
        ("/check physique 12", 9),
        ("/check Kaede physique vs 12", 9),
    ],
)
def test_a_check_needs_no_dice(yoma, line, total):
    assert f"→ {total}, failure" in yoma.play(f"{line} [3,4]").text


def test_a_check_keeps_its_label_as_typed(yoma):
    assert yoma.play("+2 vs 12 climb the wall [3,4]").text.startswith("climb the wall · 2d10+2")


def test_a_ready_made_technique_needs_only_its_name(yoma):
    said = yoma.play("/technique Kaede iai draw").text
    assert "Iai Draw (limited, 3 Energy, +2 to hit, 2 Wounds, 1/fight)" in said
    assert (
        "(limited, 2 Energy, 3 Wounds" in yoma.play("/technique Kaede Helmet Splitter cost:2").text
    )


def test_a_reserve_that_uses_up_the_breath_plays_on(yoma):
    for line in ("/foe Ogumo", "/fight", "/attack [1,2]"):
        yoma.play(line)
    offer = yoma.play("/attack [1,2]").every_offer[0]
    assert offer.line == "/reserve Parry then:play"
    said = yoma.play(offer.line).text
    assert "Kaede reserves Parry" in said
    assert "Ogumo attacks Kaede" in said


def test_to_parry_reserves_or_answers_a_hit(yoma):
    for line in ("/foe Kappa", "/fight"):
        yoma.play(line)
    assert yoma.play("Kaede parries").command == "reserve"
    yoma.play("/attack [1,2]")
    yoma.play("/done then:play [4,7]")
    assert yoma.play("Kaede parries").command == "defend"


def test_a_yes_to_an_encounter_comes_before_the_business_of_town(yoma):
    for line in ("/town", "/scene The Road", "/objective travel"):
        yoma.play(line)
    assert yoma.play("Is there an encounter? [8,7]").every_offer[0].line == "/encounter"


def test_asking_about_xp_does_not_ask_the_oracle(yoma):
    assert yoma.play("how much xp do we need").command == "sheet"


def test_the_help_on_levels_gives_the_rate_and_the_progress(yoma):
    yoma.play("/town")
    said = yoma.play("/help levels").text
    assert "10 for each ryo" in said
    assert "Kaede has 0 XP, of 1,000 for level 2." in said


def test_a_free_fight_says_where_the_number_to_hit_goes(yoma):
    for line in ("/set fights free", "/foe Thug hp:3", "/fight [20,1]"):
        yoma.play(line)
    with pytest.raises(Refusal, match="/foe Thug hit-on:12"):
        yoma.play("/attack thug vs 12")
    yoma.play("/foe Thug hit-on:12")
    assert "11 vs 12 → miss" in yoma.play("/attack thug [8]").text
