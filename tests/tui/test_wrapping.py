"""Wrapping styled text to a pane's width."""

from rich.text import Text

from soloterm.tui.styled_text import wrap


def test_an_indented_line_stays_within_the_width():
    lines = wrap(Text("aaa bbb ccc ddd"), 7, "", "  ")
    assert max(each.cell_len for each in lines) <= 7
    assert " ".join(each.plain for each in lines).split() == ["aaa", "bbb", "ccc", "ddd"]
