"""What a fight says and what it offers agree."""

import pytest

from soloterm.rules import tactics
from tests.support.fights import figure, offered
from tests.support.playing import play


def test_a_flanking_foe_attacks(game):
    play(game, "/set rules solus", "/hero A hp:8", "/foe Husk style:disciplined", "/fight [1,20]")
    assert game.play("/tactic h [5]").outcomes == ["flank"]
    assert offered(game)[0] == "/attack a"


@pytest.mark.parametrize("style", tactics.STYLES)
def test_the_words_and_the_offer_name_the_same_target(game, style):
    play(game, "/set rules solus", "/hero Al hp:8 ac:2", "/hero Bo hp:8 ac:9", "/hero Cy hp:8 ac:5")
    play(game, f"/foe Husk hp:8 style:{style}", "/fight [1,2,3,20]")
    attacks = 0
    for state in ("fresh", "badly-hurt"):
        for face in range(1, 9):
            reply = game.play(f"/tactic h state:{state} [{face}]")
            assert "the last to hurt it" not in reply.text
            if reply.outcomes[0] in tactics.ATTACKS:
                named = reply.text.partition("Target: ")[2][:2]
                assert game.offers()[0].label.startswith(f"Husk attacks {named},")
                assert reply.outcomes[0] != "rear" or named == "Bo"
                attacks += 1
    assert attacks


def test_heroes_keep_their_handles(game):
    play(game, "/hero Osric hp:9")
    for foe, handles in (
        ("Rat", {"Rat": "r"}),
        ("Orc", {"Orc": "or"}),
        ("2 orcs", {"Orc 2": "o2"}),
    ):
        play(game, f"/foe {foe}", "/fight")
        assert figure(game, "Osric").handle == "o"
        assert {name: figure(game, name).handle for name in handles} == handles
        game.play("/endfight")
    play(game, "/rename Osric Wren", "/foe Rat", "/fight")
    assert figure(game, "Wren").handle == "w"


def test_fate_is_not_offered_against_a_foe_that_is_down(game):
    play(game, "/set rules yoma", "/hero B hp:3 fate:2 bonus:3 energy:11", "/foe Gaki count:2")
    play(game, "/fight", "/attack g1 [7,6]")
    assert not [line for line in offered(game) if line.startswith("/fate")]


def test_the_last_save_says_what_it_costs(game):
    play(game, "/set rules yoma", "/hero B hp:1 fate:2 energy:0", "/foe Gaki count:1")
    assert "all 2 uses of their Fate" in game.play("/fight [10,9]").text
    assert "all 2 uses of their Fate" in game.offers()[0].label
    assert "all 2 uses of their Fate" in game.play("/fate save").text


def test_the_silk_is_the_players_ruling(game):
    play(game, "/set rules yoma", "/hero B hp:9 energy:0", "/foe Ogumo")
    assert "bound until the round ends: its effect is your ruling" in game.play("/fight [9,8]").text


def test_allies_who_pick_a_mark_keep_the_same_one(game):
    play(game, "/set rules solus", "/hero Al hp:8", "/hero Bo hp:8", "/hero Cy hp:8")
    play(game, "/foe Husk hp:8 style:disciplined count:3", "/fight [20,2,3,4,5,6]")
    replies = [game.play(f"/tactic h{number} [1]") for number in (1, 2, 3) * 4]
    assert {reply.outcomes[0] for reply in replies} == {"focus"}
    assert len({reply.text.partition("Target: ")[2][:2] for reply in replies}) == 1
