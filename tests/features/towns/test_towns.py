"""Buying, selling, beds, hirelings, rumours, and the round from town to dungeon and home."""

import pytest

from soloterm.content.presets import presets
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
    assert (hero(game).gear, hero(game).number("marks")) == ({"candles": 5}, 3)
    assert "Choose candles" in refused(game, "/buy rope")
