"""Lines that players type in the words of the book."""

from fractions import Fraction

import pytest

from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import rolls
from soloterm.rules.errors import Refusal
from tests.support import undercroft
from tests.support.ironsworn import SALTMARSH, campaign, published


def labels(game):
    return [offer.label for offer in game.offers()]


@pytest.mark.parametrize("line", ["burn momentum", "I burn my momentum", "use momentum"])
def test_burning_momentum_in_words_burns_it(iron, line):
    iron.play("momentum +7")
    iron.play("/make face danger edge [1,6,7]")
    assert "Strong hit" in iron.play(line).text
    assert "momentum 3/10" in iron.play("momentum +1").text


def test_a_number_of_momentum_is_still_spent(iron):
    assert "momentum 1/10" in iron.play("spend 1 momentum").text


@pytest.mark.parametrize("number", ["2", "-2"])
def test_the_harm_is_never_taken_for_a_part_of_the_roll(iron, number):
    with pytest.raises(Refusal, match="health -2"):
        iron.play(f"/make endure harm {number}")
    assert "4+2=6" in iron.play("/make endure harm 2! [4,1,1]").text
    assert "4+5-2=7" in iron.play("/make endure harm health -2 [4,1,1]").text


def test_a_vow_takes_its_rank_after_a_comma_and_its_move_takes_its_name(iron):
    assert "Free the crew · troublesome vow" in iron.play("/vow Free the crew, troublesome").text
    assert "Free the crew" in iron.play("/make swear crew [4,1,1]").text
    assert "3 boxes" in iron.play("mark progress on the crew").text
    assert "+edge" in iron.play("/make face danger with edge").text


def test_a_track_takes_its_kind_and_rank_in_words(iron):
    assert "epic expedition" in iron.play("/track The long expedition epic").text


def test_a_move_for_the_other_position_is_made_with_a_reminder(iron):
    iron.play("/foe Eel rank:dangerous")
    iron.play("/position bad-spot")
    assert "That calls for Clash" in iron.play("/make strike iron").text


def test_a_site_has_the_theme_and_domain_that_its_line_names(tmp_path):
    with campaign(tmp_path, SALTMARSH, undercroft.written(tmp_path)) as game:
        assert game.play("/site Eel Pit sealed drain epic").headline == (
            "Eel Pit · Sealed Drain · epic"
        )
        assert game.play("/site The Sodden Drain").headline == (
            "The Sodden Drain · Sodden Drain · dangerous"
        )


def test_a_trade_is_not_offered_for_a_full_meter_and_a_loss_takes_its_size(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        game.play("/make endure harm [1,1,10]")
        assert "-1 momentum, +1 health" not in labels(game)
        game.play("health -1")
        game.play("/make endure harm [1,1,10]")
        assert "-1 momentum, +1 health" in labels(game)
        assert "momentum 0/10" in game.play("/make lose momentum 2").text
        assert "supply 4/5" in game.play("/make sacrifice resources -1").text
        assert game.play("/help starforged").text == game.play("/help ironsworn").text


def test_the_odds_of_a_reroll_count_the_six_of_a_rarity_die():
    record = MoveRecord(
        "Strike", "", "", action_die=1, challenge=(10, 10), abilities=(rolls.RARITY_DIE,)
    )
    assert rolls.odds_again(record, [0], 2)["strong-hit"] == Fraction(1, 6)


def test_a_sector_has_no_weather(iron):
    iron.play("/sector Reach")
    with pytest.raises(Refusal, match="no weather"):
        iron.play("/weather")
    assert "Weather" in iron.play("/table weather").text


def test_a_last_word_is_the_rank_of_a_line_that_needs_one(iron):
    assert "Free the crew · dangerous vow" in iron.play("/vow Free the crew dangerous").text
    assert "4 boxes" in iron.play("/mark crew twice").text
    started = iron.play("/track kind:scene-challenge Pass the guards dangerous").text
    assert "Pass the guards · dangerous scene challenge" in started
    assert "Grey Fen · epic journey" in iron.play("/journey Grey Fen epic").text
    with pytest.raises(Refusal, match="could be rank"):
        iron.play("/vow Do something dangerous")


@pytest.mark.parametrize("line", ["reset momentum", "/momentum reset"])
def test_momentum_resets_to_what_the_impacts_allow(iron, line):
    iron.play("momentum +5")
    iron.play("/condition Kira wounded")
    assert "momentum 1/9" in iron.play(line).text


def test_a_card_is_named_in_words_and_a_scene_keeps_its_objective(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        game.play("/asset ace")
        assert "1+3+1=5" in game.play("/make face danger edge with my ace [1,1,1]").text
        offer = game.play("/make begin the scene: pass the guards").offers[0]
        assert "pass the guards · epic scene" in game.play(f"{offer.line} rank:epic").text
        game.play("/asset starship")
        game.play("/make face danger plain edge [1,1,10]")
        reply = game.play(next(o.line for o in game.offers() if "integrity" in o.label))
        lines = {o.line for o in (*reply.offers, *game.offers()) if o.label == "Withstand Damage"}
        assert len(lines) == 1
