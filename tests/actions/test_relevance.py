"""The palette, Tab, the help and /set list this game's things, with this moment's first."""

import pytest

from soloterm.actions import relevance
from soloterm.actions.keymap import SHORTCUTS
from soloterm.actions.registry import registry
from soloterm.content.presets import presets
from soloterm.rules.settings import SETTINGS


def listed(game, line):
    return [item.label for item in game.play(line).show.items]


def tab(game, line):
    return [completion.label for completion in game.complete(line)]


def test_every_name_in_the_tables_exists():
    known = {f"/{action.name}" for action in registry().in_order()} | set(registry().topics)
    known |= {f"/set {key}" for key in SETTINGS} | {f"/key {name}" for name in SHORTCUTS}
    tables = [*relevance._BELONGS_TO.values(), *relevance._FIRST_IN.values()]
    assert set(relevance._FIRST_IN_ANY).union(*tables) <= known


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
    assert ("F8" in game.play("/help keys").text) == (rules == "ironsworn")


def test_the_moment_comes_first(game):
    moments = {
        "/scene": ["/hero Tam hp:9 init:20"],
        "/travel": ["/region Vale"],
        "/go": ["/dungeon Barrow anyway:yes"],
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
