"""The palette, Tab, the help and /set list this game's things, with this moment's first."""

from contextlib import suppress

import pytest

from soloterm.content.presets import presets
from soloterm.engine import relevance
from soloterm.engine.keymap import SHORTCUTS
from soloterm.engine.play import Play
from soloterm.engine.registry import registry
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.features import features
from soloterm.rules.settings import SETTINGS


def listed(game, line):
    return [item.label for item in game.play(line).show.items]


def tab(game, line):
    return [completion.label for completion in game.complete(line)]


@pytest.mark.parametrize("rules", presets())
def test_every_name_that_a_feature_hides_or_leads_exists(game, rules):
    known = {f"/{action.name}" for action in registry().in_order()} | set(registry().topics)
    known |= {f"/set {key}" for key in SETTINGS} | {f"/key {name}" for name in SHORTCUTS}
    named = {*relevance._EVERYDAY, *(label for each in features() for label in each.always_listed)}
    lines = ["/region Vale", "/dungeon Barrow anyway:yes", "/hero Tam", "/foe Rat", "/fight"]
    for line in [f"/set rules {rules}", *lines]:
        with suppress(Refusal):
            game.play(line)
        wishes = game.view(lambda db: relevance._wishes(Play(db, Dice(), game.path)))
        named.update(label for wish in wishes for label in wish.labels)
    assert named - {"free"} <= known


@pytest.mark.parametrize("rules", presets())
def test_a_games_own_things_are_listed_only_in_it(game, rules):
    game.play(f"/set rules {rules}")
    owners = {"/fate": "yoma", "/deathsave": "d20", "/burn": "ironsworn", "/chaos": "chaos"}
    for labels in (listed(game, "/commands"), listed(game, "/help"), tab(game, "/")):
        assert {command: command in labels for command in owners} == {
            command: rules == owner for command, owner in owners.items()
        }
        assert "/overview" not in labels
    topics = {"yoma", "d20", "ironsworn"}
    assert topics.intersection(listed(game, "/help")) == topics & {rules}
    assert ("cursed-die" in listed(game, "/set")) == (rules == "ironsworn")
    has_own_rolls = rules == "ironsworn" or "checks" in presets()[rules].data
    assert ("F8" in game.play("/help keys").text) == has_own_rolls


def test_the_moment_comes_first(game):
    moments = {
        "/scene": ["/hero Tam hp:9 init:20"],
        "/travel": ["/region Vale"],
        "/go": ["/dungeon Barrow"],
        "/attack": ["/foe Rat hp:3 init:1", "/fight"],
    }
    for first, lines in moments.items():
        assert first == "/scene" or first not in tab(game, "/")
        for line in lines:
            game.play(line)
        assert tab(game, "/")[0] == listed(game, "/commands")[0] == first
        assert listed(game, "/help")[0] == "playing"


def test_tab_finds_what_is_out_of_sight_when_nothing_else_fits(game):
    assert "/make" not in tab(game, "/ma")
    assert tab(game, "/overv") == ["/overview"]
    assert tab(game, "/tables") == ["/tables"]


def test_the_help_on_oracles_has_the_one_in_use_and_set_has_the_others(game):
    assert "chaos" not in game.play("/help oracles").text.lower()
    about = {item.label: item.detail for item in game.play("/set oracle").show.items}
    assert "chaos" in about["chaos"].lower()


def test_a_games_macros_are_commands_like_any_other_until_the_rules_change(game):
    game.play("/set rules one-page-1.6")
    assert listed(game, "/commands")[:4] == ["/scene", "/goal", "/start", "/pacing"]
    assert "/pacing" in listed(game, "/help")
    assert tab(game, "/pa")[0] == "/pacing"
    assert "Pacing move" in game.play("/help pacing").text
    game.play("/macro topic d6")
    game.play("/begin rules:yoma oracle:own")
    assert {"/pacing", "/topic"}.intersection(listed(game, "/commands")) == {"/topic"}


def test_the_help_on_a_name_is_about_what_that_name_plays(game):
    game.play("/macro scene d6")
    game.play("/macro forage d8")
    assert "Open a new scene" in game.play("/help scene").text
    assert "d8" in game.play("/help forage").text


def test_what_cannot_be_used_yet_is_only_found_by_a_search(game):
    waiting = {"/redo", "/gear", "/search"}
    palette = game.play("/commands").show
    assert waiting <= {item.label for item in palette.unlisted}
    assert "/undo" in [item.label for item in palette.items]
    for line in ("/hero Tam", "/dungeon Barrow", "It drips.", "/undo"):
        game.play(line)
    assert waiting <= set(listed(game, "/commands"))


def test_tab_gives_this_games_topics_and_settings_first(game):
    assert tab(game, "/help ")[:3] == ["playing", "keys", "loop"]
    assert tab(game, "/help iron") == ["ironsworn"]
    settings = tab(game, "/set ")
    assert settings.index("journal") < settings.index("heroic")


def test_ironsworn_lists_our_dungeons_only_once_there_is_one(game):
    game.play("/set rules ironsworn")
    assert not {"/dungeon", "delving", "areas"} & set(listed(game, "/help"))
    game.play("/dungeon Barrow")
    assert {"/dungeon", "delving", "areas"} <= set(listed(game, "/help"))


def test_a_games_own_help_page_comes_first(game):
    game.play("/set rules yoma")
    assert listed(game, "/help")[:2] == ["playing", "yoma"]


def test_a_games_own_openings_are_listed_only_in_it(game):
    assert "The Unnamed Thing" not in listed(game, "/opening")
    game.play("/set rules yoma")
    own = ["A Duel Worth Fighting", "The Unnamed Thing", "The Last of the House"]
    assert listed(game, "/opening") == own
    assert "The Door in the Barrow" in game.play("/opening barrow").text
