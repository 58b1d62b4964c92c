import pytest

from soloterm.features.overland import models as regions
from soloterm.features.overland.rules.hexes import At, Hex
from soloterm.features.overland.views import position
from soloterm.rules.dice.source import NeedDie
from soloterm.store.models.story_time import Due, now
from tests.support.overland import wandered
from tests.support.playing import dump, entries, play, refused, texts
from tests.support.screen import SMALL, on_screen


def lay_out(game, *terrains):
    """A party at 0,0 with a line of visited hexes to the north, so that no land is rolled."""
    wandered(game, 1, land=("plains",) * 3)
    with game.store.writing() as db:
        region = regions.current(db)
        region.row.grows = False
        for steps, terrain in enumerate(terrains, 1):
            region.save(Hex(At(0, -steps), terrain, visited=1))
    game.play("/count rations 6")


@pytest.fixture
def calm(game):
    """No weather and no events."""
    lay_out(game, "plains", "moor", "forest", "swamp")
    play(game, "/set weather off", "/set events none")
    return game


def change(game, at, **fields):
    with game.store.writing() as db:
        region = regions.current(db)
        found = region.get(at)
        for key, value in fields.items():
            setattr(found, key, value)
        region.save(found)


def where(game):
    return game.view(lambda db: (-regions.current(db).here.r, now(db).day, now(db).watch))


def offered(game):
    return [offer.line for offer in game.offers()]


def test_a_day_is_one_passage_and_undo_takes_back_one_action(calm):
    play(calm, "/travel n", "/travel North", "/camp")
    assert texts(calm) == ["Day 1, spring. North into plains, then moor. Camped; 5 rations left."]
    assert where(calm) == (2, 2, 1)
    calm.play("/undo")
    assert texts(calm) == ["Day 1, spring. North into plains, then moor."]
    assert (where(calm), calm.view(position).rations) == ((2, 1, 3), 6)


def test_rations_and_fatigue_make_no_change_lines(calm):
    assert "changeline" not in calm.play("/camp").changed
    assert "changeline" in calm.play("/count rations +1").changed


def test_prose_keeps_its_place_and_edits_survive(calm):
    play(calm, "/travel n", "We sang.", "/travel n")
    play(calm, f"/edit {entries(calm)[-1].id} Over the heather.", "/camp")
    assert texts(calm) == [
        "Day 1, spring. North into plains.",
        "We sang.",
        "Over the heather. Camped; 5 rations left.",
    ]


def test_walking_through_the_night_is_warned_of_and_tires(calm):
    play(calm, "/travel n", "/travel n")
    assert "2 watches · no camp tonight: +1 fatigue" in calm.preview("/travel n camp:no").text
    assert offered(calm)[0] == "/camp"
    calm.play("/travel n camp:no")
    assert (where(calm), calm.view(position).fatigue) == ((3, 2, 2), 1)
    calm.play("/camp")
    assert calm.view(position).fatigue == 0


@pytest.mark.parametrize("rations", [6, 1])
def test_travel_at_dusk_camps_first(calm, rations):
    play(calm, f"/count rations {rations}", "/travel n", "/travel n")
    assert "camps first" in calm.preview("/travel n").text
    calm.play("/travel n")
    assert where(calm) == (3, 2, 3)
    assert (calm.view(position).rations, calm.view(position).fatigue) == (rations - 1, 0)


def test_a_road_saves_a_watch_or_half_of_one(calm):
    calm.play("/hex 0,0 0,-1 0,-2 0,-3 0,-4 road:along")
    assert "half a watch" in calm.preview("/travel n").text
    reached = [calm.play("/travel n") and where(calm) for _ in range(4)]
    assert reached == [(1, 1, 2), (2, 1, 2), (3, 1, 3), (4, 2, 3)]


def test_camp_eats_from_the_packs_once_the_counter_is_empty(calm):
    play(calm, "/count rations 1", "/hero Ann hp:4", "/hero Bo hp:4", "/gear all rations 2")
    assert "3 rations left" in calm.play("/camp").text
    assert calm.view(position).rations == 3


def test_a_long_crossing_can_camp_on_the_way(calm):
    play(calm, "/travel to:0,-3", "/camp")
    assert calm.offers()[0].label == "go on north, camping on the way"
    day = where(calm)[1]
    calm.play("/travel n camp:yes")
    assert (where(calm), calm.view(position).fatigue) == ((4, day + 1, 2), 0)


def test_getting_lost_costs_a_watch(calm):
    change(calm, At(0, -1), visited=0)
    assert "lost 3-in-6" in calm.preview("/travel n").text
    assert calm.play("/travel n [3]").outcomes == ["lost"]
    assert where(calm) == (0, 1, 2)
    calm.play("/set lost off")
    assert calm.play("/travel n").faces == []
    assert where(calm) == (1, 1, 3)


def test_bad_weather_costs_a_watch_or_a_fatigue_once_a_day(calm):
    calm.play("/set weather on")
    assert calm.play("/travel n [4]").outcomes == ["unpleasant", "arrived"]
    assert where(calm) == (1, 1, 3)
    play(calm, "/undo", "/travel n push:yes [4]", "/travel n")
    assert (where(calm), calm.view(position).fatigue) == ((2, 1, 3), 1)


def test_a_second_extreme_day_stops_travel(calm):
    play(calm, "/set weather on", "/camp [6,6]")
    assert offered(calm)[0] == "/camp"
    assert calm.play("/travel n").outcomes == ["stopped"]
    assert where(calm)[0] == 0


def test_a_route_camps_each_night_and_stops_for_an_encounter(calm):
    change(calm, At(0, -3), name="Old Wood")
    calm.play("/set events on")
    reply = calm.play("/travel to:Old Wood [2,1]")
    assert "encounter" in reply.outcomes
    assert (where(calm), reply.offers[-1].label) == ((2, 1, 3), "go on to Old Wood")
    calm.play(f"{reply.offers[-1].line} [3,5]")
    assert where(calm) == (3, 2, 3)
    assert (calm.view(position).rations, calm.view(position).fatigue) == (5, 1)


def test_a_route_stops_for_what_falls_due_and_when_food_runs_short(calm):
    play(calm, "/count rations 1", "/travel to:0,-4")
    assert where(calm) == (2, 2, 1)
    assert offered(calm)[:2] == ["/travel to:0,-4", "/forage"]
    with calm.store.writing() as db:
        db.add(Due(day=3, text="The debt falls due."))
    play(calm, "/count rations 9", "/travel to:0,-4")
    assert where(calm) == (3, 3, 1)


def test_weather_that_stops_travel_is_told_once_and_costs_one_watch(calm):
    play(calm, "/set weather on", "/camp [6,6]", "/travel n")
    for line in ("/travel n", "/travel n camp:yes", "/travel to:0,-2"):
        assert "/camp waits it out" in refused(calm, line)
    assert texts(calm)[-1].count("stops all travel") == 1
    assert where(calm) == (0, 2, 2)


def test_weather_that_stops_travel_leaves_the_night_for_camp(calm):
    play(calm, "/set weather on", "/camp [6,6]", "/forage", "/forage", "/travel n camp:no")
    assert (where(calm), calm.view(position).fatigue) == ((0, 2, 3), 0)


def test_a_route_stops_after_every_hungry_night(calm):
    calm.play("/count rations 0")
    reply = calm.play("/travel to:0,-4")
    assert (where(calm), calm.view(position).fatigue) == ((2, 2, 1), 1)
    assert reply.offers[0].line == "/forage"


def test_the_words_of_a_days_passage_are_not_offered_as_names(calm):
    calm.play("/time months Frost 30 winter, Thaw 30 spring")
    for _ in range(4):
        calm.play("/camp")
        assert "/element Frost" not in offered(calm)


def test_a_whole_name_or_a_hex_needs_no_to(calm):
    change(calm, At(0, -1), name="Old Wood")
    assert "no direction" in refused(calm, "/travel Old")
    assert calm.preview("/travel old wood").text.startswith("To Old Wood")
    play(calm, "/travel old wood", "/travel 0,-2")
    assert where(calm) == (2, 1, 3)


def test_a_table_of_the_players_takes_the_place_of_ours(calm):
    play(
        calm,
        "/set events on",
        "/savetable Omens: a red kite; a red kite",
        '/standin "Journey signs" Omens',
    )
    assert "A red kite." in calm.play("/travel n [2]").text


def test_with_events_off_a_hex_rolls_the_one_page_event(calm):
    calm.play("/set events off")
    assert calm.play("/travel n [4]").outcomes == ["arrived", "none"]
    assert "random-event" in calm.play("/travel n [5]").outcomes
    assert entries(calm)[-1].kind == "event"


def test_manual_dice_ask_for_each_die_and_a_reply_has_only_its_own(calm):
    play(calm, "/set weather on", "/set events on", "/set dice manual")
    with pytest.raises(NeedDie):
        calm.play("/travel n [2]")
    calm.play("/travel n [2,3]")
    reply = calm.play("/forage [4,6]")
    assert ([face.value for face in reply.faces], reply.outcomes) == (
        [4, 6],
        ["foraged", "discovery"],
    )
    assert [face.value for face in entries(calm)[0].faces] == [2, 3, 4, 6]
    assert calm.view(position).rations == 10


def test_each_living_hero_eats_and_helps_to_forage(calm):
    play(calm, "/hero Ann hp:4", "/hero Bo hp:4", "/hero Cy hp:4")
    assert calm.play("/forage [8]").total == 8
    assert "d4" in calm.preview("/forage helpers:0").text
    calm.play("/camp")
    assert calm.view(position).rations == 11


def test_camp_needs_no_map_and_hunger_names_its_cost(game):
    reply = game.play("/camp")
    assert "no rations; no rest, and fatigue rises to 1" in reply.text
    assert (game.view(now).day, reply.faces) == (2, [])


def test_a_settlement_feeds_the_party(calm):
    change(calm, At(0, 0), feature="settlement", name="Ashby")
    assert not calm.play("/camp").offers
    assert calm.view(position).rations == 6
    assert play(calm, "/count rations 2", "/camp").offers[0].line == "/count rations "


def test_ironsworn_leaves_rations_and_fatigue_to_supply(game):
    play(game, "/set rules ironsworn", "/camp")
    assert texts(game) == ["Day 1, spring. Camped."]


def test_exploring_finds_one_thing_that_the_hex_keeps(calm):
    first, second = calm.play("/search"), calm.play("/search")
    (note,) = calm.view(lambda db: regions.current(db).get(At(0, 0)).notes)
    assert note in first.text
    assert "nothing new" in second.text


def test_refusals_name_the_choices_or_the_way_out(calm):
    before = dump(calm.path)
    assert "n, ne, se, s, sw or nw" in refused(calm, "/travel east")
    assert "No known hexes" in refused(calm, "/travel to:9,9")
    assert dump(calm.path) == before
    calm.play("/dungeon Pit")
    assert "/leave" in refused(calm, "/travel n")
    play(calm, "/leave", "/hero Ann hp:4", "/foe Rat hp:9", "/fight")
    assert "/endfight" in refused(calm, "/travel n")


def test_the_travel_objective_leads_to_the_journey(game):
    game.play("/objective travel")
    assert "/region " in offered(game)
    lay_out(game)
    assert game.play("/objective travel").offers[0].line == "/travel "


async def test_a_quiet_day_costs_three_keys(game):
    lay_out(game, *["plains"] * 4)
    play(game, "/set weather off", "/set events none", "/travel n", "/camp")
    async with on_screen(game, SMALL) as player:
        for _ in range(3):
            await player.press("ctrl+t")
        assert where(game) == (3, 3, 1)
        assert "Day 2, spring. North into plains," in player.text
        assert "4 rations left." in player.text
