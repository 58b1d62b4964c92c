"""What is offered next, and the other ways to type a move, a foe or a table."""

import pytest

from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.rolls import action_odds, rarity_odds
from soloterm.rules.errors import Refusal
from tests.support.ironsworn import campaign, published
from tests.support.samples import needs_samples


def labels(game, *lines):
    for line in lines:
        game.play(line)
    return [offer.label for offer in game.offers()]


def ticks(game):
    return game.view(lambda db: {track.name: track.ticks for track in tracks.open_tracks(db)})


def test_an_expedition_offers_its_moves_in_its_scene_and_then_a_milestone(iron):
    iron.play("/vow Find the bell rank:dangerous")
    go_on, finish = "Undertake an Expedition", "Finish an Expedition: Fen"
    assert labels(iron, "/scene Out", "/track Fen kind:expedition rank:troublesome")[0] == go_on
    assert labels(iron, "/mark Fen")[:2] == [go_on, finish]
    assert go_on not in labels(iron, "/scene A hut")
    assert labels(iron, "/mark Fen 2")[:2] == [finish, go_on]
    after = labels(iron, "/make finish [1,2]", "/accept")
    assert after[:2] == ["Reach a Milestone", "open a scene"]
    assert "Reach a Milestone" not in labels(iron, "/make reach a milestone", "/accept")


def test_progress_waits_for_a_foe_that_has_no_track_yet(iron):
    assert labels(iron, "/make strike iron [6,1,2]")[0] == "name the foe"
    assert not iron.play("/fight pirate captain dangerous").offers  # none stands before the mark
    assert labels(iron)[0] == "mark pirate captain ×2, in control"
    iron.play("/accept")
    assert ticks(iron) == {"pirate captain": 16}
    assert "name the foe" not in labels(iron, "/endfight now")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("/gather info [4,3,9]", "Gather Information · +wits · 4+1=5"),
        ("gather information [4,3,9]", "Gather Information · +wits · 4+1=5"),
        ("Face Danger with edge [4,3,9]", "Face Danger · +edge · 4+3=7"),
        ("/milestone", "Reach a Milestone"),
        ("/momentum +3", "momentum 5/10"),
        ("/oracle action theme [12,71]", "Dredge · Debt"),
        ("/roll action and theme [12,71]", "Dredge · Debt"),
        ("/oracle pay the price [20]", "A boot is lost"),
        ("/oracle is the price high [20]", "→ Yes"),
        ("We face danger at every turn.", "We face danger at every turn."),
    ],
)
def test_other_wordings(iron, line, said):
    assert said in iron.play(line).text


def test_a_ship_makes_no_camp(iron):
    iron.play("/sector Gulf region:outlands")
    with pytest.raises(Refusal, match="/rest"):
        iron.play("/camp")


def test_a_rarity_die_turns_every_six_into_a_strong_hit():
    usual, with_a_six = action_odds(2), action_odds(2, preset=6)
    gained = (1 - with_a_six["strong-hit"]) / 6
    assert rarity_odds(2)["strong-hit"] == usual["strong-hit"] + gained
    assert sum(rarity_odds(2).values()) == 1


@needs_samples
def test_a_journey_a_site_and_a_rarity_in_classic(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0"), published("delve-0.2.0")) as game:
        assert labels(game, "/make undertake a journey [6,1,2]")[0] == "start its track"
        with pytest.raises(Refusal):
            game.play("/accept")
        game.play("/track Barrow kind:journey rank:dangerous")
        assert labels(game, "/accept 2")[0] == "Undertake a Journey"
        assert ticks(game) == {"Barrow": 8}

        assert labels(game, "/site Gloam", "/make delve wits [1,9,9]")[0] == "Reveal a Danger"
        assert "Gloam › Danger" in game.play("/accept [79]").text
        assert "Delve the Depths" in labels(game)
        assert "Gloam › Denizen" in game.play("/denizen").text

        rarities = game.view(lambda db: list(in_use(db).rarities.values()))
        rarity = next(each for each in rarities if each.asset.endswith("/trickster"))
        labels(game, "/asset trickster", "/hero Kira xp:9", f"/asset {rarity.name}")
        assert "→ Miss" in game.play("/make compel shadow [6,9,10]").text
        assert "→ Strong hit" in game.play("/make compel shadow trickster [6,9,10]").text
        assert "Rarity die: +1 momentum" in labels(game)
        assert "→ Miss" in game.play("/make compel shadow +rarity [5,9,10]").text


@needs_samples
@pytest.mark.parametrize(
    ("card", "rank", "dice", "reward"),
    [
        ("bounty hunter", "dangerous", "[1,2]", "1 box"),
        ("mercenary", "epic", "[1,2]", "4 boxes"),
        ("mercenary", "dangerous", "[1,10]", "2 ticks"),
    ],
)
def test_a_card_offers_a_reward_one_rank_higher(tmp_path, card, rank, dice, reward):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        labels(game, f"/asset {card}", f"/vow Hunt rank:{rank}", "/count Hunt 5")
        label = f"{card.title()}: close Hunt for {reward} of quests"
        game.play(f"/make fulfill {dice}")
        line = next(offer.line for offer in game.offers() if offer.label == label)
        assert f"0 boxes → {reward}" in game.play(line).text
