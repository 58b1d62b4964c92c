"""Markdown, plain text and PDFs as books in sections."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soloterm.features.books.readers import pdf_pages, reading
from soloterm.features.books.readers.reading import book_from, read_book
from soloterm.rules.errors import Refusal
from tests.support.pdfs import BOLD, ITALIC, PICTURE, TYPEWRITER, column, pdf, text, tint
from tests.support.samples import sample

REEDS = (
    "The reeds stand taller than a rider and close behind anyone who leaves the causeway, so that "
    "a party with no guide must test its luck at every fork of the path until it finds dry ground."
)
EELS = (
    "Eels gather under the old sluice when the moon is dark and the water is warm, and the people "
    "of the fen go out with forks and lanterns to fill their barrels before the first frost comes."
)
QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdfs") / "fen.pdf"

    def read(pages, **options):
        path.write_bytes(pages if isinstance(pages, bytes) else pdf(pages, **options))
        return read_book(path)

    return read


def contents(book):
    return [(s.title, [p.text for p in s.paragraphs]) for s in book.sections]


def heading(x, y, words, size=16):
    return text(x, y, words, size, BOLD)


def test_markdown_loses_its_markup_and_keeps_what_it_means():
    book = book_from(
        "---\ntitle: Fen\n---\n# Gate\n> *Mist* rises.\n\nTwo **guards** [wait](x.md)\nhere."
        "<!-- hidden -->\n\n- rope\n  - hook\n\n## Loot\nRoll:\n| d2 | Find |\n|--|--|\n"
        "| 1 | *a* ring |\n| 2 | ash |\n\n```\n# not a heading\n```\n",
        "fen.md",
    )
    gate, loot = book.sections
    assert book.title == "Fen"
    assert [(p.kind, p.text, p.bold) for p in gate.paragraphs] == [
        ("boxed", "Mist rises.", ()),
        ("prose", "Two guards wait here.", ("guards",)),
        ("item", "rope", ()),
        ("item", "hook", ()),
    ]
    assert loot.paragraphs[1].rows == (("d2", "Find"), ("1", "a ring"), ("2", "ash"))
    assert loot.paragraphs[2].text == "# not a heading"
    assert book.above(1) == [0]


def test_plain_text_has_headings_of_several_shapes():
    book = book_from(
        "Fen Lore\n========\n\nIt is wet.\n\nTRAVEL\nGo slowly.\n\nNight Watch\n\n"
        "One hero must stay awake through the night, or else\nthe fire dies.\n\n12\nTurn to 4.\n",
        "fen.txt",
    )
    assert contents(book) == [
        ("Fen Lore", ["It is wet."]),
        ("TRAVEL", ["Go slowly."]),
        ("Night Watch", ["One hero must stay awake through the night, or else the fire dies."]),
        ("12", ["Turn to 4."]),
    ]


@pytest.mark.parametrize("order", ["left first", "right first", "row by row"])
def test_two_columns_are_read_in_turn_whatever_the_order_of_the_file(read, order):
    left, right = column(50, 100, f"{REEDS} {REEDS}"), column(320, 100, f"{EELS} {EELS}")
    rows = [line for pair in zip(left, right, strict=True) for line in pair]
    drawn = {"left first": left + right, "right first": right + left, "row by row": rows}[order]
    book = read([[heading(50, 70, "Travel in the fens and on the rivers that feed them"), *drawn]])
    assert book.sections[0].text == f"{REEDS} {REEDS}\n{EELS} {EELS}"


def test_running_heads_go_and_pages_keep_their_printed_numbers(read):
    pages = [
        [text(50, 30, "Fen Lore", 8), *body, text(300, 770, str(n), 8)]
        for n, body in enumerate(
            [
                [heading(50, 80, "Reeds"), *column(50, 100, REEDS[:100])],
                column(50, 80, REEDS[101:]),
                [heading(50, 80, "Eels"), *column(50, 100, EELS)],
            ],
            41,
        )
    ]
    book = read(pages)
    assert contents(book) == [("Reeds", [REEDS]), ("Eels", [EELS])]
    assert [section.page for section in book.sections] == ["41", "43"]


def test_a_divided_word_is_joined_unless_the_book_hyphenates_it(read):
    lines = ["A half-orc may cross the old cause-", "way by night, but then the half-", "orc pays."]
    book = read(
        [[heading(50, 80, "Toll"), *(text(50, 100 + 12 * n, w) for n, w in enumerate(lines))]]
    )
    assert book.sections[0].text == (
        "A half-orc may cross the old causeway by night, but then the half-orc pays."
    )


def test_text_in_a_tint_or_in_italics_is_boxed(read):
    drawn = [heading(50, 80, "Sluice"), tint(45, 90, 260, 55), *column(50, 100, REEDS)]
    drawn += [*column(50, 170, EELS), *column(50, 240, REEDS, font=ITALIC)]
    assert [p.kind for p in read([drawn]).sections[0].paragraphs] == ["boxed", "prose", "boxed"]


def test_a_table_keeps_its_cells_and_runs_on_to_the_next_page(read):
    def row(y, roll, words):
        return [text(50, y, roll), text(100, y, words)]

    first = [heading(50, 80, "Sounds"), *row(100, "d6", "Sound"), *row(114, "1-2", "Frogs, and")]
    first += [text(100, 126, "then silence"), *row(140, "3", "A bell")]
    book = read([first, [*row(60, "4", "Oars"), *row(74, "5-6", "Rain")]])
    assert book.sections[0].paragraphs[0].rows == (
        ("d6", "Sound"),
        ("1-2", "Frogs, and then silence"),
        ("3", "A bell"),
        ("4", "Oars"),
        ("5-6", "Rain"),
    )


def test_a_note_in_the_margin_does_not_break_the_sentence_beside_it(read):
    note = [text(330, 112, "Guides cost a", 8), text(330, 121, "coin a day.", 8)]
    body = column(50, 100, REEDS)
    book = read([[heading(50, 80, "Reeds"), *body[:2], *note, *body[2:]]])
    assert contents(book) == [("Reeds", [REEDS, "Guides cost a coin a day."])]


def test_the_outline_gives_sections_where_the_type_does_not(read):
    pages = [[text(50, 70, "Reeds"), *column(50, 100, REEDS)], column(50, 100, EELS)]
    book = read(pages, outline=[("Reeds", 0), ("Eels", 1)])
    assert contents(book) == [("Reeds", [REEDS]), ("Eels", [EELS])]


def test_pages_that_are_only_pictures_are_named(read):
    book = read([[heading(50, 80, "Reeds"), *column(50, 100, REEDS)], [PICTURE]])
    assert book.remarks == ["Pictures with no text to read are on page 2 of the file."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([[PICTURE], [PICTURE]]), "is scanned"),
        (pdf([column(50, 100, REEDS)], locked=True), "is locked"),
        (pdf([column(50, 100, REEDS)])[:200], "is broken"),
        (b"", "is broken"),
        (pdf([[]]), "has no text"),
        (pdf([column(50, 100, REEDS)]), "has no sections"),
    ],
    ids=["scanned", "locked", "cut short", "empty", "blank", "no headings"],
)
def test_a_pdf_that_cannot_be_read_is_refused_with_the_cause(read, data, cause):
    with pytest.raises(Refusal, match=f"fen.pdf {cause}"):
        read(data)


def test_a_book_past_a_limit_is_refused(read, tmp_path):
    with pytest.raises(Refusal, match="2,001 pages"):
        read([[]] * (pdf_pages.MOST_PAGES + 1))
    (tmp_path / "big.md").write_bytes(b"#" * (reading.MOST_TEXT_BYTES + 1))
    with pytest.raises(Refusal, match="10 MB at most"):
        read_book(tmp_path / "big.md")


WORDS = ["reed", "Eel", "1.", "12", "•", "–", "end.", "A", "d6", "Fen:"]
PLACED = st.tuples(
    st.sampled_from([50, 62, 120, 320, 400]),
    st.integers(5, 20).map(lambda n: 12 * n),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join),
    st.sampled_from([8, 10, 10, 16, 40]),
    st.sampled_from(["F1", BOLD, ITALIC]),
)


@QUICK
@given(st.lists(PLACED, max_size=25, unique_by=lambda placed: placed[1]))
def test_no_word_of_a_page_is_lost_wherever_it_stands(read, placed):
    drawn = [heading(50, 20, "Top", 44), *column(50, 400, EELS * 4), *(text(*p) for p in placed)]
    with suppress(Refusal):
        book = read([drawn])
        found = " ".join(f"{section.title} {section.text}" for section in book.sections)
        assert found.count("reed") == sum(each[2].count("reed") for each in placed)


@QUICK
@given(st.integers(0, 1500), st.binary(max_size=12))
def test_a_damaged_pdf_is_read_or_refused(read, at, junk):
    data = pdf([[heading(50, 80, "Reeds"), *column(50, 100, REEDS)]], outline=[("Reeds", 0)])
    with suppress(Refusal):
        assert read(data[:at] + junk + data[at + len(junk) :]).sections


PIECES = [
    "# ",
    "## ",
    "\n",
    "\n\n",
    "> ",
    "- ",
    "1. ",
    "|",
    "|-|\n",
    "**",
    "reed",
    "EEL",
    "  ",
    "<tr>",
]


@settings(QUICK, max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "<td>", "===", "```", "\x1b", "12"])), st.booleans())
def test_any_text_is_read_or_refused(pieces, is_markdown):
    with suppress(Refusal):
        book = book_from("".join(pieces), "a.md" if is_markdown else "a.txt")
        assert all(s.title and "\x1b" not in s.markdown for s in book.sections)


def test_an_adventure_reads_the_same_from_its_markdown_and_its_pdf():
    written, printed = (
        read_book(sample(f"books/{n}")) for n in ("the-night-blade.md", "lazy-gm.pdf")
    )

    def shape(sections):
        return [(s.title, [(p.kind, p.text[:30]) for p in s.paragraphs]) for s in sections]

    assert shape(printed.sections[-len(written.sections) :]) == shape(written.sections)


def test_a_heading_alone_in_its_column_comes_before_the_list_in_the_next(read):
    items = [text(320, 79 + 12 * n, f"{n + 1}. Reed") for n in range(10)]
    book = read([[heading(50, 80, "Plants"), *items]])
    assert contents(book) == [("Plants", [f"{n + 1}. Reed" for n in range(10)])]


def test_a_heading_with_spaces_between_its_letters_is_read_as_words(read):
    book = read([[heading(50, 80, "O L D  F E N"), *column(50, 100, REEDS)]])
    assert contents(book) == [("OLD FEN", [REEDS])]


def test_a_large_number_before_a_paragraph_and_a_larger_italic_line_are_headings(read):
    page = [text(72, 80, "The Fen", 11, ITALIC), *column(72, 100, REEDS)]
    page += [text(72, 200, "12", 20, BOLD), *column(100, 200, EELS)]
    assert contents(read([page])) == [("The Fen", [REEDS]), ("12", [EELS])]


def test_typewritten_lines_keep_their_breaks(read):
    listing = ["d: 2d6=8 vs TN 7 and so a success for us", "d: 2d6=3 vs TN 7"]
    page = [heading(72, 80, "Rolls"), *column(72, 100, REEDS)]
    page += [text(72, 180 + 12 * n, line, font=TYPEWRITER) for n, line in enumerate(listing)]
    assert contents(read([page])) == [("Rolls", [REEDS, "\n".join(listing)])]


def test_prices_stay_with_names_that_take_two_lines(read):
    page = [heading(72, 80, "Prices"), text(72, 100, "punt"), text(330, 100, "5 gold")]
    names = [
        f"{what} with a roof of woven reeds and a tarred floor" for what in ("hut", "inn", "mill")
    ]
    for n, name in enumerate(names):
        page += [*column(72, 112 + 24 * n, name, 40), text(330, 112 + 24 * n, f"{n + 6} gold")]
    rows = read([page]).sections[0].paragraphs[0].rows
    assert rows == (("punt", "5 gold"), *zip(names, ["6 gold", "7 gold", "8 gold"], strict=True))


def test_a_page_whose_table_is_broken_is_named(read):
    page = [heading(72, 80, "Prices"), *column(72, 100, REEDS)]
    for y in (200, 260, 320):
        page += [text(72, y, "punt"), text(140, y, "5 gold")]
    assert "broken lines on page 1 " in read([page]).remarks[0]


def test_on_a_scattered_page_text_goes_under_the_heading_above_it(read):
    places = [(72 + 130 * (n * 3 % 4), 80 + 130 * (n * 2 % 5), n) for n in range(20)]
    page = [heading(x, y, f"Room {n}") for x, y, n in places]
    page += [text(x, y + 45, f"It holds {n} fat eels.") for x, y, n in places[::-1]]
    book = read([page])
    assert dict(contents(book)) == {f"Room {n}": [f"It holds {n} fat eels."] for n in range(20)}
    assert "scattered" in book.remarks[0]


def test_the_small_print_of_a_licence_does_not_make_headings_of_the_text(read):
    licence = [text(72, 60, "OPEN GAME LICENSE")]
    licence += [text(72, 80 + 8 * n, f"{REEDS[n : n + 90]}", 6) for n in range(20)]
    book = read([[heading(72, 80, "Fen"), text(72, 100, "Eels gather here")], licence])
    assert contents(book)[0][0] == "Fen"
    assert contents(book)[0][1][0].startswith("Eels gather here")


def test_a_header_that_tops_a_table_on_every_page_is_kept(read):
    def page(name):
        rows = [("Level", "Points"), (f"{name} one", "few"), (f"{name} two", "many")]
        cells = [
            (72 + 90 * x, 100 + 12 * y, c) for y, r in enumerate(rows) for x, c in enumerate(r)
        ]
        return [heading(72, 80, name), *(text(*cell) for cell in cells)]

    book = read([page(name) for name in ("Thief", "Elf", "Dwarf")])
    assert [s.paragraphs[0].rows[0] for s in book.sections] == [("Level", "Points")] * 3
