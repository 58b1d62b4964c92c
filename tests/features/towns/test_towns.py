"""Buying, selling, beds, hirelings, rumours, and the round from town to dungeon and home."""

import pytest

from soloterm.content.presets import presets
from soloterm.features.dungeons.commands import rumours
from soloterm.features.overland import models as regions
from soloterm.features.towns.rules import town_of
from soloterm.store import named_rows
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.store.models.lists import Element, Thread
from soloterm.store.models.story_time import now
from tests.support.playing import dump, play, refused, statuses

WINE = "three bottles of lost vintage (100 gp each)"


@pytest.fixture
def town(game):
    play(game, "/set rules solus", "/set wandering off", "/hero Ash hp:9 class:fighter")
    play(game, "/hero Bo hp:4", "/count gold 100", "/town Ford")
    return game


def counter(game, name="gold"):
    return game.view(lambda db: named_rows.named(db, Counter, name).value)


def hero(game, name="Ash"):
    return game.view(lambda db: Party.of(db).hero_named(name))


def follow(game, until):
    """Take first offers until one starts with `until`, and return the commands on the way."""
    taken, reply = [], game.play("/sheet")
    while not (line := reply.every_offer[0].line).startswith(until):
        taken.append(line.split()[0])
        assert len(taken) < 25, taken
        reply = game.play(line)
    return taken


def test_every_bundled_game_has_a_town_with_goods():
    assert all(town_of(each).goods for each in presets().values())


def test_the_people_stay(town):
    cast = statuses(town, Element)
    assert len(cast) == 4
    assert "Came back to Ford" in play(town, "/dungeon Pit", "/leave", "/town").text
    assert statuses(town, Element).keys() == cast.keys()
    assert cast.keys() - {"Ford"} < {item.label for item in town.play("/town").show.items}


def test_a_party_that_has_left_takes_no_beds(town):
    assert "Left Ford" in town.play("/leave").text
    assert town.play("rest").text == "The party rests for the night."
    assert "/town" in refused(town, "/hire porter")


def test_the_ways_to_buy(town):
    before = dump(town.path)
    for line in (
        "/buy torches 6 who:Bo",
        "/buy 6 Torch for Bo",
        "/buy Bo torches x6",
        "Bo buys 6 torches",
    ):
        town.play(line)
        assert (hero(town, "Bo").gear, counter(town)) == ({"torches": 6}, 94), line
        town.play("/undo")
        assert dump(town.path) == before
    play(town, "/count torches 1", "buy 2 torches", "/buy arrows", "/buy a magic bean price:7")
    assert (counter(town, "torches"), counter(town)) == (3, 86)
    assert hero(town).gear == {"arrows": 20, "magic bean": 1}


def test_bad_trades_are_refused_with_the_cause(town):
    assert "400 gold, and the party has 100" in refused(town, "/buy plate")
    assert "Did you mean rope" in refused(town, "/buy roep")
    assert "chain mail or plate mail" in refused(town, "/buy mail")
    assert "from 1 to" in refused(town, "/buy rope -2")
    assert "no treasure" in refused(town, "/sell treasure")
    play(town, "/gear Ash idol", "/buy rope")
    assert "price:N" in refused(town, "/sell idol")
    assert "only 1" in refused(town, "/sell rope 2")
    town.play("/dungeon Pit")
    assert "inside Pit" in refused(town, "/buy rope")


def test_armour_changes_the_sheet_and_selling_it_changes_it_back(town):
    lines = ("/buy leather armor", "/buy shield", "gold +50", "/buy chain", "/sell chain mail")
    assert [town.play(line) and hero(town).number("ac") for line in lines] == [7, 6, 6, 4, 6]
    assert counter(town) == 100 - 20 - 10 + 50 - 75 + 37
    reply = play(town, "/hero Bo ac:2", "/buy leather who:Bo")
    assert (hero(town, "Bo").number("ac"), reply.offers[0].line) == (2, "/hero Bo ac:7")


def test_the_party_stays_at_the_inn_until_well_or_else_in_the_stable(town):
    play(town, "Ash -8", "/time +1 day", "/rest")
    assert (hero(town).hp, counter(town), town.view(now).day) == (9, 96, 4)
    assert "4 nights in the stable" in play(town, "Ash -8", "/count gold 3", "/rest").text
    assert (hero(town).hp, counter(town)) == (9, 3)
    play(town, "Ash -8", "/condition Ash poisoned", "gold +30", "/buy healing")
    assert (hero(town).hp, hero(town).conditions, counter(town)) == (9, [], 8)


def test_a_hireling_takes_a_wage_and_no_xp(town):
    play(town, "hire a guard", "/share gold:100", "/dungeon Pit", "/leave", "/town")
    assert (counter(town), hero(town).number("xp")) == (60, 50)
    left = play(town, "/count gold 3", "/dungeon Pit", "/leave", "/town")
    assert "leaves the party" in left.text
    assert len(town.view(Party.of).heroes) == 2


def test_a_homecoming_sells_shares_levels_buries_rests_and_resupplies(town):
    play(town, "/dungeon Pit", f'/gear Bo "{WINE}" 2', "/hero Bo status:dead", "Ash -3")
    play(town, "/hero Ash xp:900", "/leave")
    assert follow(town, "/rumour") == [
        *("/town", "/sell", "/share", "/hero", "/generate", "/funeral", "/rest", "/buy"),
    ]
    assert (hero(town).number("xp"), hero(town).number("level")) == (1500, 2)


def test_a_penniless_party_gets_supplies_on_trust(town):
    town.play("/count gold 2")
    assert "credit:yes" in refused(town, "/buy supplies")
    assert "owes 18 gold" in town.play(town.offers()[0].line).text


@pytest.mark.parametrize("rules", ["one-page", "yoma"])
def test_the_round_needs_only_offers(game, rules):
    play(game, f"/set rules {rules}", "/generate party")
    assert {"/town", "/rumour"} <= set(follow(game, "/dungeon"))
    (thread,) = statuses(game, Thread)
    assert thread in [item.detail for item in game.play("/town").show.items]


def test_a_rumour_is_put_on_the_map_and_the_offers_lead_there_and_back(game):
    play(game, "/set rules solus", "/set events none", "/set lost off", "/set weather off")
    play(
        game, "/hero Ash hp:9", "/count gold 50", "/region Vale terrain:plains start:Ford", "/town"
    )
    assert "/travel" in follow(game, "/dungeon")
    here = game.view(lambda db: regions.current(db).party_hex)
    assert here.dungeon
    assert "no settlement" in refused(game, "/buy rope")
    play(game, "/dungeon", "/leave")
    assert "/travel" in follow(game, "/town")
    assert "Came back to Ford" in game.play("/town").text


def test_a_game_file_gives_its_own_goods(game, tmp_path):
    head = '[source]\ncredit="me"\nterms="MIT"\n[preset]\ntitle="Mine"\nsummary="x"\ncoin="marks"\n'
    path = tmp_path / "mine.toml"
    path.write_text(head + "[town.goods]\ncoat = { price = 4, change = { warmth = 1 } }")
    assert "bare needs a number" in refused(game, f"/import {path}")
    path.write_text(head + "[town.goods]\ncandles = { price = 3, lot = 10 }")
    play(game, f"/import {path}", "/set rules mine", "/hero Ash marks:5", "/buy candles 5")
    assert (hero(game).gear, hero(game).number("marks")) == ({"candles": 6}, 3)
    assert "Choose candles" in refused(game, "/buy rope")


def test_part_of_a_lot_gets_all_that_its_coin_buys(town):
    assert "iron spikes ×12 for 1 gold" in town.play("/buy 2 iron spikes").text
    assert "arrows ×4 for 1 gold" in town.play("/buy 3 arrows").text


@pytest.mark.parametrize("words", ["Bo 40", "Bo for 40 gold", "bo 40gp"])
def test_a_funerals_cost_needs_no_key(town, words):
    play(town, "/damage Bo 9", f"/funeral {words}")
    assert (counter(town), hero(town).number("xp")) == (60, 40)


def test_talking_and_healing_find_the_towns_people(town):
    assert "Reaction of" in town.play("/talk to the trader").text
    play(town, "/damage Ash 3", "/heal")
    assert (counter(town), hero(town).lost) == (75, 0)


def test_an_heir_joins_at_the_homecoming_and_gains_by_the_funeral(town):
    play(town, "/hero Ash xp:500", "/dungeon Pit", "/damage Bo 9", "/leave", "/town")
    follow(town, "/funeral")
    town.play(town.offers()[0].line)
    heir = town.view(lambda db: Party.of(db).living[-1])
    assert heir.name not in ("Ash", "Bo")
    assert heir.number("xp") > 0


def test_a_night_in_a_dungeon_needs_food(town):
    play(town, "/count rations 3", "/damage Ash 8", "/dungeon Pit [3,3,3,3,1,1,1,1,3,4,3,4,2,1]")
    town.play("/rest")
    lost = hero(town).lost
    assert (counter(town, "rations"), lost < 8) == (1, True)
    assert "empty stomach" in town.play("/rest").text
    assert (counter(town, "rations"), hero(town).lost) == (1, lost)


@pytest.mark.parametrize(("rations", "heals"), [(9, True), (0, False)])
def test_a_camp_heals_as_much_as_a_rest(town, rations, heals):
    play(town, "/set events none", "/region Vale start:wild", f"/count rations {rations}")
    play(town, "/damage Ash 8", "/rest")
    rested = hero(town).lost
    play(town, "/undo", "/camp")
    assert (hero(town).lost, rested < 8) == (rested, heals)


def test_a_rest_heals_when_the_food_comes_from_a_pack(town):
    play(town, "/set events none", "/region Vale start:wild", "/gear Ash rations 4")
    play(town, "/damage Ash 8", "/rest")
    assert (hero(town).gear["rations"], hero(town).lost < 8) == (2, True)


def test_a_first_map_begins_in_the_partys_town_and_holds_its_rumours(town):
    play(town, "/rumour", "/buy supplies", "/region Vale terrain:plains")
    assert town.view(lambda db: regions.current(db).party_hex.name) == "Ford"
    assert town.offers()[0].line.startswith("/travel to:")


def test_a_dungeon_on_the_map_is_found_by_part_of_its_name(town):
    play(town, "/region Vale", '/hex 0,-1 terrain:plains feature:dungeon name:"The Old Well"')
    assert "The Old Well lies 1 hex north" in town.play("/dungeon old well").text


def test_coming_home_to_a_town_above_a_dungeon_leads_to_the_town(town):
    play(town, "/set events none", "/set weather off", "/set lost off", "/region Vale")
    play(town, "/buy supplies")
    play(town, "/dungeon Cellar", "/leave", "/hex 0,-1 terrain:plains feature:off here:yes")
    assert town.play("/travel to:0,0").every_offer[0].line == "/town"


def test_an_export_links_a_hex_only_to_a_dungeon_that_was_entered(town, tmp_path):
    play(town, "/region Vale terrain:plains", "/rumour", "/dungeon Cellar", "/leave")
    town.play(f'/export "{tmp_path / "book.md"}"')
    book = (tmp_path / "book.md").read_text("utf-8")
    assert (book.count("Leads to"), book.count("Leads to Cellar")) == (1, 1)


def test_xp_that_will_not_divide_waits_for_the_next_share(town):
    play(town, "/share gold:5", "/share gold:5")
    assert hero(town).number("xp") == hero(town, "Bo").number("xp") == 5


def test_one_offer_takes_every_hero_up_a_level(town):
    assert town.play("/share gold:2000").every_offer[0].line == "/level"
    town.play("/level")
    assert hero(town).number("level") == hero(town, "Bo").number("level") == 2


def test_what_a_rumour_asked_for_earns_a_reward(town, monkeypatch):
    monkeypatch.setattr(rumours, "promised_treasures", lambda _: {WINE})
    town.play(f'/gear Ash "{WINE}"')
    assert f"Handed over the {WINE}, for a reward of 300 gold." in town.play("/sell treasure").text


def test_a_plain_request_for_an_unknown_good_is_refused(town):
    assert "not for sale" in refused(town, "buy 2 unicorns")
    assert "not for sale" in refused(town, "buy ofuda")


def test_a_plain_order_in_town_is_never_taken_for_story(town):
    assert town.play("buy 2 flasks of oil").command == "buy"
    assert town.play("hire a torchbearer").command == "hire"
    assert "unicorn" in refused(town, "buy 2 white unicorns")
