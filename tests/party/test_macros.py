"""Macros, as played."""

from tests.support.playing import play, refused


def test_a_macro_takes_a_score_a_quoted_name_and_a_sign(game):
    play(game, "/hero Kira wits:2", "/clock Find Ines 6/10", "/macro vow {1} vs 1d10, 1d10")
    assert game.play('/vow "Find Ines" at last [5,9]').outcomes[0] == "weak-hit"
    game.play("/macro act 1d6+{1}+{2=0} vs 1d10, 1d10")
    assert game.play("/act wits -1").text.startswith("1d6+2-1 vs")
    assert "wits" in refused(game, "/act wit look")
