import re
from pathlib import PurePosixPath

import yaml
from pathvalidate import is_valid_filename

from soloterm.rules.names import quoted
from tests.support.exporting import AWKWARD, exported
from tests.support.playing import play


def check_links(notes):
    names = [PurePosixPath(path).stem for path in notes]
    assert len({name.casefold() for name in names}) == len(notes)
    links = [link for text in notes.values() for link in re.findall(r"(?<!\\)\[\[(.*?)]]", text)]
    assert {link.partition("|")[0] for link in links} == set(names)


def test_every_link_leads_to_a_note_and_every_note_is_linked(full):
    notes = exported(full, "obsidian")
    check_links(notes)
    assert "Is the [[Gonbei|Miller]] honest" in notes["Scenes/Scene 01 The Silent Mill.md"]
    assert "[[Scene 01 The Silent Mill]]" in notes["Elements/Gonbei.md"]
    assert "paid for the new sluice" in notes["Elements/Salt Guild.md"]
    assert "[[Scene 02 Under the Race]]" in notes["Threads/Find the carter.md"]
    assert {"Heroes/Kaede.md", "Dungeons/The Old Race.md"} < notes.keys()


def test_a_name_is_found_without_a_link_as_a_whole_word(game):
    play(
        game, "/element Tom", "/element 退魔", "! tomorrow it rains", "! TOM lied", "! 彼は退魔師だ"
    )
    notes = exported(game.path, "obsidian")
    assert "TOM lied" in notes["Elements/Tom.md"]
    assert "tomorrow" not in notes["Elements/Tom.md"]
    assert "彼は退魔師だ" in notes["Elements/退魔.md"]


def test_note_names_are_legal_distinct_and_inside_the_folder(game):
    names = [AWKWARD, "../../up", "CON", "a/b", "a:b", "a b (2)", "...", "?", "%%x%%", "退" * 150]
    names += ["World dictionary", "Test", "map.png", ".hidden"]
    for name in names:
        play(game, f"/element {quoted(name)}", f"# {name}")
    play(game, '/write I meet [@"a/b"] and [[Nobody]].')
    notes = exported(game.path, "obsidian")
    check_links(notes)
    assert len(notes) == 2 * len(names) + 3
    for path in map(PurePosixPath, notes):
        assert str(path.parent) in (".", "Scenes", "Threads", "Elements")
        assert is_valid_filename(path.name, platform="universal")
        assert not re.search(r"[#|^:\[\]]|%%|^\.", path.name)
    kira = next(text for path, text in notes.items() if path.startswith("Elements/Kira"))
    assert yaml.safe_load(kira.split("---\n")[1])["aliases"] == [AWKWARD]
    assert f"# {AWKWARD}" in kira
