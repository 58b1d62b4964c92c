"""The names that players guess for a command, and saving and opening as in any app."""

import pytest

from soloterm.engine.registry import registry
from soloterm.engine.reply import OpenCampaign
from soloterm.game import Game
from soloterm.rules.errors import Refusal


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("/r d20", "roll"),
        ("/R d20", "roll"),
        ("/npc", "generate"),
        ("/new npc", "generate"),
        ("/exit", "quit"),
        ("/party", "sheet"),
        ("/inventory", "gear"),
        ("/new", "begin"),
        ("/load", "campaigns"),
        ("/save", "save"),
        ("/new scene", "scene"),
    ],
)
def test_a_guessed_name_plays_the_real_command(game, line, command):
    game.play("/hero Pip hp:3")
    assert game.understand(line).name == command


@pytest.mark.parametrize("name", ["npc", "r", "save"])
def test_a_macro_wins_over_an_other_name(game, name):
    game.play(f"/macro {name} 1d1+40")
    assert game.play(f"/{name}").total == 41


def test_a_search_word_is_suggested_and_an_other_name_completes(game):
    with pytest.raises(Refusal, match="Did you mean /rest or /heal"):
        game.play("/recover")
    with pytest.raises(Refusal, match="Did you mean /inventory"):
        game.play("/inventry")
    assert "/inventory " in [each.line for each in game.complete("/inve")]
    assert "You can also type /inventory" in game.play("/help inventory").text
    rows = {item.label: item for item in game.play("/commands").show.items}
    assert "dice" in rows["/roll"].found_by


def test_no_search_word_repeats_a_name_of_its_own_command():
    for each in registry().actions.values():
        assert not {each.name, *each.other_names} & set(each.search_words)


def test_an_npc_keeps_the_name_that_is_given(game):
    reply = game.play("/npc Old Hanne")
    assert reply.command == "generate"
    assert "→ Old Hanne\ntrade: " in reply.text
    assert game.play("/about Old Hanne").text.startswith("Old Hanne\nnpc")


def test_new_is_no_part_of_a_title_unless_it_has_a_capital(game):
    assert game.play("/scene new The Mill").text == "Scene 1 — The Mill"
    assert game.play("/scene New Moon").text == "Scene 2 — New Moon"


def test_save_says_where_and_makes_a_copy_that_open_opens(game):
    assert str(game.path) in game.play("/save").text
    game.play("/save as before the duel")
    copy = game.path.with_name("before the duel.solo")
    Game.open(copy).close()
    for line in (f"/open {copy}", "/open before the duel.solo", "/load before the duel"):
        reply = game.run(game.understand(line), line, on_screen=True)
        assert reply.show == OpenCampaign(copy)
    with pytest.raises(Refusal, match="There is no file"):
        game.play("/open other.solo")


def test_a_saving_throw_is_not_taken_for_a_file_name(game):
    with pytest.raises(Refusal, match="saving throw"):
        game.play("/save vs poison")


def test_help_knows_a_topic_by_its_other_names(game):
    assert game.play("/help stuck").text == game.play("/help advice").text
    assert game.play("/help shortcuts").text == game.play("/help keys").text
