"""Words with no key say what a generated thing is, or what it is called."""

import pytest

from soloterm.rules.errors import Refusal
from soloterm.store.models import lists
from soloterm.store.models.fields import fields_of


def only_element(game):
    def read(db):
        (name,) = lists.names(db, lists.Element, "active")
        return name, fields_of(db, lists.named(db, lists.Element, name).id)

    return game.view(read)


@pytest.mark.parametrize(
    ("rules", "line", "name", "values"),
    [
        ("one-page", "/generate npc blacksmith", None, {"trade": "a blacksmith"}),
        ("one-page", "/generate villain", None, {"trade": "a villain"}),
        ("one-page", "/npc a glassblower", None, {"trade": "a glassblower"}),
        ("one-page", "/npc a female guard named Kira", "Kira", {"trade": "a female guard"}),
        ("one-page", "/npc Tom the armourer", "Tom", {"trade": "an armourer"}),
        ("one-page", "/npc dwarf merchant Borin", "Borin", {"trade": "a merchant", "kin": "dwarf"}),
        ("one-page", "/npc Smith", "Smith", {}),
        ("one-page", "/npc Erik the red", "Erik the red", {}),
        ("one-page", "/npc tom smith", "tom smith", {}),
        ("one-page", "/generate village of 300 people", None, {"people": "300", "size": "village"}),
        ("yoma", "/npc monk", None, {"trade": "a monk", "station": "cleric"}),
        ("yoma", "/generate place shrine", None, {"site": "Shrine — a mossy sanctuary"}),
    ],
)
def test_what_it_is_is_not_taken_for_its_name(game, rules, line, name, values):
    game.play(f"/set rules {rules}")
    game.play(line)
    called, fields = only_element(game)
    assert called == name if name else called[0].isupper()
    assert values.items() <= fields.items()


def test_an_unknown_word_in_lower_case_is_said_to_be_the_name(game):
    assert "“hanne” was taken as the name" in game.play("/npc hanne").remarks[0]


def test_editing_a_field_offers_to_roll_those_that_follow_from_it(game):
    game.play("/generate settlement Gull size:town")
    game.play(game.play("/element Gull size:hamlet").offers[0].line)
    assert int(only_element(game)[1]["people"]) <= 100


def test_a_generated_hero_fights_with_no_other_rules(game):
    game.play("/generate hero Mara fighter hp:12 damage:1d8")
    game.play("/foe Docker hp:9 init:1 damage:1d4")
    game.play("/fight")
    assert "10 vs 11 → miss" in game.play("/attack Docker [10]").text
    assert "Docker takes 5 damage · 4/9" in game.play("/attack Docker [11,5]").text
    assert "14 vs 15 → miss" in game.play("/attack Mara by:Docker [14]").text
    assert "Mara takes 3 damage · 9/12" in game.play("/attack Mara by:Docker [15,3]").text
    game.play('/hero Mara hit-on:""')
    assert "takes" not in game.play("/attack Docker [20]").text


def test_a_yoma_hero_gains_a_level_only_with_the_xp(game):
    for line in ("/set rules yoma", "/generate hero Kaede hp:5", "/town"):
        game.play(line)
    with pytest.raises(Refusal, match="0 XP, of 1,000 for level 2"):
        game.play("/level Kaede")
    assert "at 10 XP a ryo: 1,000 XP each" in game.play("/share 100").text
    assert "6/6 · level 2" in game.play("/level").text


def test_a_fight_begun_after_an_encounter_offers_what_was_met(game):
    for line in ("/set rules yoma", "/generate hero", "/encounter [7,5]"):
        game.play(line)
    assert game.play("/fight").every_offer[0].line.startswith("/foe Ogumo")


def test_a_new_scene_in_town_begins_with_its_objective(game):
    for line in ("/set rules yoma", "/generate party", "/town", "/rumour"):
        game.play(line)
    assert game.play("/scene").every_offer[0].line == "/objective"
    assert game.play("/objective [2]").every_offer[0].label.startswith("set out for")
