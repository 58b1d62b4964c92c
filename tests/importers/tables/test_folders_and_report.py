from pathlib import Path

import pytest
from click.testing import CliRunner

from soloterm.cli import main
from soloterm.importers.tables.reading import read_path
from soloterm.rules.errors import Refusal
from tests.support.systems import makes_links


def test_a_tab_inside_json_text_is_read():
    found = read_path(Path(__file__).parent / "awkward" / "folder")
    assert [table.rows[0].text for table in found.tables] == ["ashes", "a b"]


def test_a_bad_file_is_named_and_the_rest_come_in(tmp_path):
    (tmp_path / "cut.json").write_text('{\n"results": [')
    with pytest.raises(Refusal, match=r"cut\.json, line 2: this is not valid JSON"):
        read_path(tmp_path)
    (tmp_path / "sky.txt").write_text("rain\nsun")
    found = read_path(tmp_path)
    assert [table.name for table in found.tables] == ["sky"]
    assert found.unread[0].startswith("cut.json, line 2: this is not valid JSON")


@makes_links
def test_no_link_leads_outside_the_folder(tmp_path):
    inside, outside = tmp_path / "in", tmp_path / "out"
    for folder in (inside, outside):
        folder.mkdir()
        (folder / f"{folder.name}.txt").write_text("rain\nsun")
    (inside / "file.txt").symlink_to(outside / "out.txt")
    (inside / "folder").symlink_to(outside)
    (inside / "loop.txt").symlink_to(inside / "loop.txt")
    found = read_path(inside)
    assert [table.name for table in found.tables] == ["in"]
    assert [line.split()[0] for line in found.unread] == ["file.txt", "loop.txt", "folder"]


def test_the_report_opens_with_a_summary_and_a_sample(game, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "cut.json").write_text("{")
    (folder / "sea.yml").write_text("calm: 3\nrough: 1")
    (folder / "sky.txt").write_text("d6 Sky\n1-2 rain\n4-6 sun")
    printed = CliRunner().invoke(main, ["tables", str(folder)]).stdout
    for report in (printed, game.play(f"/import {folder}").text):
        parts = [
            "2 tables, 4 rows",
            "To check: 1 file not read, 1 reading to confirm, 1 gap.",
            "Sample roll on sea (d4): ",
            "read as its weight",
            "cut.json, line 1: this is not valid JSON",
            "gap: no row for 3",
        ]
        assert sorted(parts, key=report.index) == parts
        assert "no gaps" not in report
