"""What the moves of Classic and Delve offer."""

import pytest

from soloterm.features.ironsworn.models import tracks
from soloterm.rules.errors import Refusal
from soloterm.store.models.fights import Party
from tests.support.ironsworn import campaign, published
from tests.support.samples import needs_samples

pytestmark = needs_samples
STRONG, WEAK, MISS = "[6,1,2]", "[3,1,10]", "[1,9,10]"


@pytest.fixture
def game(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0"), published("delve-0.2.0")) as game:
        yield game


def offered(game, *lines):
    for line in lines:
        game.play(line)
    return [offer.label for offer in game.offers() if offer.line.startswith("/accept")]


def take(game, label):
    game.play(next(offer.line for offer in game.offers() if offer.label == label))


def stat(game, key):
    return game.view(lambda db: Party.of(db).heroes[0].number(key))


def test_camp_sojourn_and_resupply_offer_their_recoveries(game):
    game.play("/asset hound name:Grim")
    game.play("/asset horse name:Ash")
    assert offered(game, f"/make make camp {STRONG}")[0] == "+1 momentum"  # the rest is full
    camp = offered(game, "health -1", "spirit -2", "supply -2", f"/make make camp {STRONG}")
    assert [label.count("+1 health") for label in camp] == [3, 3, 0, 0, 0]
    assert camp[4] == "+1 on the next Undertake a Journey"
    assert camp[1].startswith("-1 supply")
    assert offered(game, f"/make resupply {WEAK}") == [
        "+2 supply, -2 momentum",
        "+1 supply, -1 momentum",
    ]
    assert offered(game, "health -5", "/condition wounded", f"/make sojourn {STRONG}") == [
        "clear wounded, +1 health",
        "+2 spirit",
        "+2 supply",
        "+2 momentum",
    ]
    assert offered(game, "/accept", "/accept") == []
    assert stat(game, "health") == 3


def test_a_price_in_a_fight_can_be_the_harm_of_one_foe(game):
    assert offered(game, f"/make face danger edge {MISS}") == ["Pay the Price"]
    offered(game, "/foe bear", "/foe Thug rank:troublesome", f"/make clash iron {MISS}")
    take(game, "Bear: -3 health, Endure Harm")
    assert stat(game, "health") == 2
    assert not any("health" in label for label in offered(game))
    assert offered(game, "/position bad-spot", "/make turn the tide") == [
        "has initiative, +1 on the next move"
    ]


def test_a_forsaken_vow_costs_spirit_and_pays_nothing(game):
    offered(game, "/vow Find Oren rank:formidable", "/make forsake your vow")
    take(game, "forsake Find Oren, -3 spirit")
    assert (stat(game, "spirit"), stat(game, "xp")) == (2, 0)
    assert not game.view(tracks.open_tracks)
    assert game.offers()[0].label == "Endure Stress"
    assert not any("XP" in offer.label for offer in game.offers())


@pytest.mark.parametrize(("kind", "move"), [("journey", "reach your dest"), ("delve", "locate")])
def test_a_missed_arrival_offers_to_go_on(game, kind, move):
    offered(game, f"/track Far rank:dangerous kind:{kind}", "/mark Far 3", f"/make {move} [9,10]")
    game.play("/accept")
    left = game.view(lambda db: [(t.ticks, t.rank) for t in tracks.open_tracks(db)])
    assert left == [(4, "formidable")]


def test_failures_are_offered_once_marked_and_pay_experience(game):
    assert "1 tick on failure" in offered(game, "/mark failure", f"/make face danger edge {MISS}")
    assert "2 ticks on failure" in offered(game, "/make epilogue [9,10]")
    assert offered(game, "/mark failure ticks:23", "/make learn [1,10]") == ["+2 xp, clear failure"]
    game.play("/accept")
    assert stat(game, "xp") == 2
    assert "failure · 0 vs" in game.play("/make learn [1,10]").text


@pytest.mark.parametrize(("dice", "may_end"), [(STRONG, True), (WEAK, False), (MISS, False)])
def test_only_a_strong_hit_offers_to_end_the_fight(game, dice, may_end):
    offered(game, "/foe bear", "/position control", "/mark bear", f"/make strike iron {dice}")
    assert ("End the Fight: Bear" in [offer.label for offer in game.offers()]) == may_end


def test_harm_past_the_last_health_comes_off_momentum_before_the_roll(game):
    offered(game, "health -4", "/foe bear", f"/make clash iron {MISS}")
    reply = game.play(next(o.line for o in game.offers() if o.label.startswith("Bear")))
    assert [offer.label for offer in reply.offers][:2] == ["-2 momentum", "Endure Harm"]


@pytest.mark.parametrize(
    ("dice", "label", "spirit"),
    [(STRONG, "+2 spirit", 5), (WEAK, "+1 spirit", 4), (MISS, "-2 spirit", 1)],
)
def test_the_second_roll_of_a_sojourn_adds_to_a_recovery_or_undoes_it(game, dice, label, spirit):
    offered(game, "spirit -4", f"/make sojourn {WEAK}")
    take(game, "+2 spirit")
    game.play(f"{game.offers()[0].line} {dice}")
    assert len(offered(game)) == 4
    line = next(offer.line for offer in game.offers() if offer.label == label)
    assert not game.play(line).offers
    assert (stat(game, "spirit"), offered(game)) == (spirit, [])


def test_a_loss_past_the_last_supply_costs_both_a_meter_and_the_impact(game):
    reply = game.play("supply -6")
    for _ in range(2):
        reply = game.play(reply.offers[0].line)
    assert stat(game, "momentum") == 1
    assert "unprepared" in reply.text


def test_a_move_from_before_a_fight_settles_no_initiative(game):
    assert "lacks initiative" not in offered(game, f"/make face danger edge {MISS}", "/foe bear")
    assert "Enter the Fray" in [offer.label for offer in game.offers()]


def test_a_card_that_adds_nothing_says_why(game):
    offered(game, "/asset swordmaster", "/asset hound")
    with pytest.raises(Refusal, match="What it gives is offered after"):
        game.play("/make strike iron +swordmaster")
    with pytest.raises(Refusal, match="no ability yet"):
        game.play("/make strike iron +hound")
