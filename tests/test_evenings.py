"""The evenings whose keys the manual counts can be played, and are counted as it says."""

import pytest

from scripts.keys import EVENINGS, BrokenEveningError, play


@pytest.mark.parametrize("path", sorted(EVENINGS.glob("*.txt")), ids=lambda path: path.stem)
def test_an_evening_plays_to_its_end(path, tmp_path):
    assert play(path, tmp_path).lines["scene"] >= 1


def evening_of(folder, *lines):
    path = folder / "one-page.txt"
    path.write_text("\n".join(lines), "utf-8")
    return play(path, folder)


def test_only_keys_beyond_the_words_count(tmp_path):
    evening = evening_of(
        tmp_path,
        "{Is the gate open}?+ [6,3]",
        "→ Yes",
        "{It creaks.}",
        "/reca<tab>",
        "<keys ctrl+z = /undo>",
    )
    assert evening.keys == {"ask": 3, "write": 1, "recap": 7, "undo": 1}


@pytest.mark.parametrize("line", ["/nonesuch", "<offer /nonesuch>", "→ nonesuch", "/zzz<tab>"])
def test_a_line_that_cannot_be_played_is_named(line, tmp_path):
    with pytest.raises(BrokenEveningError, match=r"one-page\.txt:2"):
        evening_of(tmp_path, "// a remark", line)
