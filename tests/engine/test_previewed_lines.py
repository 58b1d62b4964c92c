"""Enter reuses the preview's reading of a line, but never an outdated one."""

from soloterm.game import Game


def test_a_line_is_read_again_if_another_window_has_played_since_its_preview(game):
    assert game.preview("Orc takes 3").command == "write"
    with Game.open(game.path) as other:
        other.play("/foe Orc hp:9")
    assert game.play("Orc takes 3").command == "damage"
