"""Sectors: how one is laid out and drawn, and travel by Set a Course and by expedition."""

import json
import shutil
from itertools import combinations
from random import Random

import pytest

from soloterm.features.overland.rules import charts
from soloterm.features.overland.rules.chart_drawing import Frame, draw_chart
from soloterm.features.overland.rules.charts import Chart, Site
from soloterm.features.overland.views import current_chart
from soloterm.game import Game
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from tests.support.ironsworn import campaign, published
from tests.support.screen import SMALL, on_screen

NAMES = ["Bleakhold", "Tether", "Last Lamp", "Kestrel Yard"]


def chart(game):
    return game.view(current_chart)


def here(game):
    return chart(game).sites[chart(game).here].name


def joined(game):
    sites = chart(game).sites
    return {frozenset(sites[at].name for at in ends) for ends in chart(game).passages}


def lines(reply):
    """The offers, less the one to import a book."""
    return [offer.line for offer in reply.every_offer if offer.line != "/import "]


def exported(game, path):
    game.play(f"/export {path}")
    return path.read_text(encoding="utf-8")


def three_places(game):
    """Bleakhold has a passage to Tether, and none leads to Hulk."""
    game.play("/sector Gulf settlements:0 start:Bleakhold")
    for line in ("/chart Tether kind:settlement", "/chart Hulk kind:derelict", "/passage Tether"):
        game.play(line)


@pytest.fixture
def game(tmp_path):
    with campaign(tmp_path) as game:
        three_places(game)
        yield game


@pytest.mark.parametrize(("settlements", "count"), [(4, 3), (3, 2), (2, 1)])
def test_every_layout_has_room_and_shows_each_name_in_a_narrow_pane(settlements, count):
    for seed in range(20):
        dice, places = Dice(Random(seed)), []
        for _ in range(settlements):
            places.append(charts.free_hex(places, (), dice))
        passages = charts.first_passages(places, count)
        assert len(set(passages)) == count
        assert passages[0][0] == places[0]
        assert passages[0][1] in places
        assert all(a.distance(b) >= 2 for a, b in combinations(places, 2))
        sites = {at: Site(at, "exit", "Exit") for _, at in passages}
        for at, name in zip(places, NAMES, strict=False):
            sites[at] = Site(at, "settlement", name, star="Red", body="Kell")
        drawn = Chart("Gulf", charts.kinds()["sector"], "", "", places[0], sites, passages)
        text = draw_chart(drawn, Frame(27, 12)).text
        assert (text.count("⌂"), text.count("@")) == (settlements, 1), text
        assert all(name[:8] in text for name in NAMES[:settlements]), text


def test_a_hit_arrives_and_a_miss_is_waylaid_until_the_ship_pushes_on(game):
    assert "5+5+1" in game.play("/travel to:teth +1 [5,1,2]").text
    assert here(game) == "Tether"
    reply = game.play("/travel to:Bleakhold [1,9,9]")
    assert here(game) == "Tether"
    assert lines(reply)[0] == "/travel to:Bleakhold"
    reply = game.play("/travel to:Bleakhold")
    assert (here(game), reply.faces) == ("Bleakhold", [])
    assert len(game.play("fly to Tether").faces) == 3


def test_a_course_that_was_set_by_hand_serves_for_one_journey(game):
    assert "/travel to:Tether" in lines(game.play("/make set a course supply [6,1,2]"))
    assert game.play("/travel Tether").faces == []
    assert len(game.play("/travel Bleakhold").faces) == 3


def test_a_finished_expedition_charts_a_passage_and_an_abandoned_one_does_not(game):
    assert lines(game.play("/travel to:Hulk"))[0] == "/travel to:Hulk expedition:yes"
    assert lines(game.play("/travel to:Hulk rank:dangerous"))[0].startswith("/make undertake")
    game.play("/track Passage to Hulk done reward:none")
    assert (here(game), len(joined(game))) == ("Bleakhold", 1)
    game.play("/undo")
    with pytest.raises(Refusal, match="expedition"):
        game.play("/hex Hulk remove:yes")
    game.play("/rename Hulk Wreck")
    game.play("/track Passage to Hulk done")
    assert here(game) == "Wreck"
    assert frozenset({"Bleakhold", "Wreck"}) in joined(game)
    game.play("/undo")
    assert (here(game), len(joined(game)), len(chart(game).trails)) == ("Bleakhold", 1, 1)


def test_an_expedition_begun_by_hand_offers_its_passage(game):
    game.play("/track Reach the Hulk kind:expedition rank:dangerous")
    assert lines(game.play("/track Reach the Hulk done"))[0] == "/passage Hulk"


def test_an_exit_joins_two_sectors(game):
    game.play("/passage east")
    assert "/sector new" in lines(game.play("/travel east [6,1,1]"))
    game.play("/sector Veil region:expanse")
    assert (chart(game).name, here(game)) == ("Veil", "West exit")
    assert len(chart(game).routes()) == 2
    game.play("/travel to:Gulf")
    assert (chart(game).name, here(game)) == ("Gulf", "East exit")


def test_a_place_moves_with_its_passages_and_is_removed_with_them(game):
    free = next(at for at in charts.HEXES if at not in chart(game).sites)
    game.play(f"/chart Tether at:{Site(free, '', '').label}")
    assert chart(game).neighbours(chart(game).here) == [free]
    game.play("/hex Tether remove:yes")
    assert not joined(game)


def test_ironsworn_has_no_market(game):
    reply = game.play("/town")
    assert "Sojourn" in reply.text
    assert not any(line.startswith(("/buy", "/rumour")) for line in lines(reply))


def test_bad_lines_name_their_cause(game):
    for line, cause in {
        "/travel ne": "not crossed hex by hex",
        "/travel to:0909": "off the chart",
        "/travel to:Bleakhold": "already at",
        "/travel to:Hulk +1": "makes no roll",
        "/passage Tether": "already joins",
        "/chart Kira": "is a hero",
        "/chart Tether": "already in Gulf",
        "/sector Gulf terrain:forest": "only for a map of land",
        "/sector Veil region:rim": "Outlands, Terminus or Expanse",
        "/forage": "Gulf is a sector",
    }.items():
        with pytest.raises(Refusal, match=cause):
            game.play(line)


def test_every_export_has_the_sector_beside_a_land(game, tmp_path):
    game.play('/hex Tether note:"<b>owed</b>"')
    game.play("/region Fens kind:land")
    assert "spring" not in game.play("/travel n").text
    sector, land = json.loads(exported(game, tmp_path / "a.json"))["regions"]
    assert (sector["kind"], land["kind"], len(sector["passages"])) == ("sector", "land", 1)
    assert "Joined by passage to Tether" in exported(game, tmp_path / "a.md")
    page = exported(game, tmp_path / "a.html")
    assert 'aria-label="Chart of Gulf"' in page
    assert "<b>owed" not in page


def test_a_game_with_no_moves_travels_freely(tmp_path):
    with Game.create(tmp_path / "a.solo", "A", "blades", seed=1) as game:
        said = game.play("/region Wastes").text + game.play("/travel n").text
        assert not any(word in said for word in ("spring", "market", "Lost"))
        assert not any("rations" in offer.line for offer in game.offers())
        three_places(game)
        assert game.play("/travel Hulk").faces == []
        assert here(game) == "Hulk"


@pytest.mark.parametrize("version", ["0.0.10", "0.2.0"])
def test_starforged_rolls_a_sector_by_its_book(tmp_path, version):
    with campaign(tmp_path, published(f"starforged-{version}")) as game:
        game.play("/region Gulf region:terminus")
        towns = [site for site in chart(game).sites.values() if site.feature == "settlement"]
        assert (len(towns), len(chart(game).passages)) == (4, 3)
        assert chart(game).trouble
        assert all(t.star and bool(t.body) == ("Deep Space" not in t.traits) for t in towns)
        assert "region: Terminus" in game.play("/generate settlement").text
        goal = chart(game).sites[next(iter(chart(game).routes()))]
        reply = game.play(f"/travel to:{goal.label} [6,1,2]")
        assert reply.every_offer[0].label == "+1 momentum"


async def test_the_chart_is_flown_by_keys_and_a_tension_clock_stays_in_sight(game):
    game.play("/track Slip away kind:scene-challenge rank:dangerous")
    game.play("/count Tension +1")
    async with on_screen(game, SMALL) as player:
        for key in ("escape", "f3", "f4", "f5"):
            await player.press(key)
            assert "●○○○ 1/4" in "\n".join(player.text.splitlines()[:-4]), player.text
        for _ in range(2):
            if "no passage" not in player.text:
                await player.press("space")
        await player.press("enter")
        assert "No passage leads to Hulk" in player.text


def test_a_reroll_that_turns_a_hit_into_a_miss_takes_the_arrival_back(game):
    game.play("/travel Tether [1,2,9]")
    assert "waylaid" in game.play("/reroll 2 [10]").text
    assert here(game) == "Bleakhold"
    assert game.play("/travel Tether").faces == []


def test_two_copies_that_both_charted_keep_both_sectors(tmp_path):
    with campaign(tmp_path) as game:
        game.play("/sector Reach")
        with Game.open(shutil.copy(game.path, tmp_path / "laptop.solo")) as other:
            other.play("/sector Ford")
            theirs = joined(other)
        game.play("/sector Deep")
        game.play("/merge laptop.solo")
        game.play("/sector Ford")
        assert joined(game) == theirs
        assert all(name in game.play("/sector").text for name in ("Reach", "Deep", "Ford"))


def test_the_move_takes_a_place_and_a_fight_halts_an_expedition(tmp_path):
    with campaign(tmp_path, published("starforged-0.2.0")) as game:
        three_places(game)
        game.play("/make set a course to Tether [6,1,2]")
        assert here(game) == "Tether"
        game.play(lines(game.play("/go Hulk"))[0] + " rank:dangerous")
        assert any("expedition" in offer.line for offer in game.offers())
        assert not any("expedition" in line for line in lines(game.play("/foe Raider rank:epic")))
