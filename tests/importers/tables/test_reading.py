import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soloterm.importers.tables import raw_tables
from soloterm.importers.tables.formats import READERS
from soloterm.importers.tables.reading import read_path, read_text
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.tables.model import TableIndex
from soloterm.rules.tables.rolling import draw
from tests.support.tables import cells, rolled

BAD = {
    "zero.txt": (b"a\n\0b", "is not text"),
    "cut.json": (b'{\n"name": "x",\n"results": [', "line 3: this is not valid JSON"),
    "kind.json": (b'{"results": [\n{"range": 3}]}', 'line 2: "range" should be a list'),
    "export.json": (b'{"format": "soloterm-campaign", "time": ["a"]}', "is a whole campaign"),
    "other.json": (b'{"a": 1}', "neither Datasworn nor a Foundry"),
    "quote.csv": (b'1,a\n2,"b\n3,c', "line 2: a quotation mark"),
    "front.md": (b"---\nname: [\n---\n- a", "line 2: the front matter"),
    "empty.txt": (b"\n", "no table in empty.txt"),
    "book.xlsx": (b"PK", "Save its tables as CSV"),
    "deep.json": (b"[" * 100_000, "nested 50 deep"),
    "long.txt": (b"a" * 10_001, "line 1: a row may have 10,000 characters"),
    "rows.csv": (b"a\n" * 10_001, "line 10001: a table may have 10,000 rows"),
    "many.json": (b"[" + b"{}," * 400_000, "400,000 objects"),
    "digits.md": (b"|d99;d99;d99|x|\n" + b"|1-99;1-99;1|a|\n" * 99, "line 3: a table may have"),
    "lines.txt": (b"a\n" * 200_001, "200,000 lines"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, name):
    content, message = BAD[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=message):
        read_path(tmp_path / name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(raw_tables.MOST_BYTES + 1)
    with pytest.raises(Refusal, match="20 MB at most"):
        read_path(tmp_path / "huge.csv")


def test_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "SKY.CSV").write_bytes("\ufeffSky;\r\n;\r\nd6;Result\r\n1-6;Brûlé\r\n".encode())
    (table,) = read_path(tmp_path / "SKY.CSV").tables
    assert (table.name, cells(table), table.credit) == ("SKY", [(1, 6, "Brûlé")], "From SKY.CSV")


def test_a_folder_links_its_files_and_names_those_it_skips(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "head.txt").write_text("a [[Misc#^animals]] head\nnone")
    (tmp_path / "more" / "Misc.md").write_text("- owl\n- ox\n^animals")
    (tmp_path / "more" / "head.txt").write_text("another")
    (tmp_path / "diary.md").write_text("- buy milk")
    (tmp_path / "map.png").write_bytes(b"\x89")
    shares = []
    found = read_path(tmp_path, lambda _, done, total: shares.append(done / total))
    assert rolled(found.tables, "my/head", 1, 2) == "a ox head"
    assert (len({t.id for t in found.tables}), found.skipped) == (3, ["diary.md"])
    assert found.problems() == []
    assert shares[-1] > 0.99
    assert shares == sorted(shares)


PIECES = [
    *'\n\n\n\n|,;\t" -–:#^{}[]`*\\+10',
    *["d6", "2d6", "d66", "1d6;1d6", "d0", "1-3", "00", "12+", "---", "|-|-|", "###", "[[", "]]"],
    *["dice: ", "Roll", "twice", "weight", "min", "max", "d6!", "999999999999", "3-Jan"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
KEYS = "name formula results range text description weight _id dice rows roll min max template"
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=4) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=6,
)
ROWS = st.lists(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3), max_size=3)


def reads_and_rolls_or_is_refused(text, suffix):
    found = None
    with suppress(Refusal):
        found = read_text(text, suffix=suffix)
    for table in found.tables if found else ():
        assert table.name
        repr((table, found.problems())).encode()
        assert "\x1b" not in draw(TableIndex(found.tables), table.id, Dice(random.Random(0))).text


@settings(max_examples=80)
@given(TEXTS)
def test_any_text(text):
    for suffix in READERS:
        reads_and_rolls_or_is_refused(text, suffix)


@settings(max_examples=60)
@given(ROWS, st.sampled_from(["rows", "results"]))
def test_any_json(rows, key):
    reads_and_rolls_or_is_refused(json.dumps({"type": "oracle_rollable", key: rows}), ".json")


WORDS = st.text(st.characters(categories=["L", "M", "So"]), min_size=1, max_size=8).map("é".__add__)


@settings(max_examples=50)
@given(st.lists(WORDS, min_size=2, max_size=6))
def test_words_in_any_script_survive_each_format(words):
    rows = list(enumerate(words, 1))
    texts = {
        ".txt": "\n".join(f"{n}. {word}" for n, word in rows),
        ".csv": "\n".join(f"{n},{word}" for n, word in rows),
        ".md": "|Roll|X|\n|-|-|\n" + "\n".join(f"|{n}|{word}|" for n, word in rows),
        ".json": json.dumps({"results": [{"range": [n, n], "text": w} for n, w in rows]}),
    }
    for suffix, text in texts.items():
        assert cells(read_text(text, suffix=suffix).tables[0]) == [(n, n, w) for n, w in rows]
