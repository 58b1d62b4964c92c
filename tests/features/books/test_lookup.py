"""/import as:rules and /lookup."""

import pytest

from soloterm.features.books import shelf
from soloterm.features.books.readers.reading import book_from
from soloterm.features.books.section_pages import dice_in
from soloterm.game import Game
from tests.features.d20.test_reading import MARKDOWN
from tests.support.pdfs import pdf
from tests.support.playing import dump, refused, texts
from tests.support.screen import SMALL, on_screen

BOOK = """\
# Marsh Rules

## Ropes
A rope stops a fall.

## Falling
A fall deals 2d6 + 1 damage.

## States
**Soaked.** You cannot light a fire.

## Night Sounds
| d4 | Sound |
|---|---|
| 1-2 | frogs |
| 3-4 | oars |

## Levels
| Level | XP |
|---|---|
| 1 | 0 |
| 2 | 300 |

## Bog Hound
6 HP, 1 Armor, bite (d8)

## The Drowned Mill
### Wheelpit
The miller is a pike.
"""


@pytest.fixture
def book(game, tmp_path):
    path = tmp_path / "marsh.md"
    path.write_text(BOOK, encoding="utf-8")
    game.play(f"/import {path} as:rules")
    return path


def lines(reply):
    return [offer.line for offer in reply.offers]


def test_a_heading_comes_before_a_mention_and_its_dice_are_offered(game, book):
    before = dump(game.path)
    reply = game.play("/lookup how do FALLS work")
    assert [item.label for item in reply.show.items] == ["Falling", "Ropes"]
    assert lines(reply) == ["/roll 2d6+1"]
    assert "A rope stops" in game.play(reply.show.items[1].then).show.text
    assert game.preview("/lookup soak").text == "States · Marsh Rules"
    assert [item.label for item in game.search(reply.show, "night s")] == ["Night Sounds"]
    assert "Did you mean Falling?" in refused(game, "/lookup flaling")
    assert dump(game.path) == before


def test_random_tables_and_foes_are_taken_and_other_tables_are_not(game, book):
    assert "oars" in game.play(lines(game.play("/lookup night sounds"))[0] + " [3]").text
    assert lines(game.play("/lookup levels in:marsh")) == []
    assert lines(game.play("/lookup bog hound"))[0] == '/foe "Bog Hound" '
    assert "Bog Hound" in game.play("/foe bog hound").text


def test_another_campaign_finds_the_book_and_takes_its_tables_without_the_file(book, tmp_path):
    book.unlink()
    with Game.create(tmp_path / "other.solo") as other:
        other.play(lines(other.play("/lookup night sounds"))[0])
        assert "frogs" in other.play("/table night sounds [1]").text


def test_importing_again_updates_and_a_namesake_is_kept_beside_it(game, book):
    game.play(f"/import {book} as:rules")
    assert len(dump(game.path)["owntable"]) == 1
    game.play(f"/import {book.rename(book.with_name('second.md'))} as:rules")
    assert [label.title for label in shelf.labels()] == ["Marsh Rules", "Marsh Rules (second.md)"]


def test_the_campaign_is_whole_without_the_library(game, book):
    game.play("/library marsh rules forget:yes")
    assert "as:rules adds a book" in refused(game, "/lookup soaked")
    assert "frogs" in game.play("/table night sounds [1]").text


def test_a_preview_keeps_nothing_and_a_pdf_is_asked_about(game, tmp_path):
    (tmp_path / "a.md").write_text(BOOK, encoding="utf-8")
    (tmp_path / "a.pdf").write_bytes(pdf([[]]))
    assert "Would keep" in game.play(f"/import {tmp_path / 'a.md'} as:rules preview:yes").text
    assert not shelf.labels()
    assert not dump(game.path)["owntable"]
    assert "as:adventure" in refused(game, f"/import {tmp_path / 'a.pdf'}")


def test_an_adventure_is_never_searched_even_as_a_chapter_of_a_rulebook(game, book):
    assert "pike" in game.play("/lookup miller").text
    shelf.keep(book_from("# The Drowned Mill\n## Wheelpit\nThe miller.", "mill.md"), "adventure")
    assert "Wheelpit" not in refused(game, "/lookup miller") + refused(game, "/lookup whelpit")


def test_5e_stat_blocks_in_a_book_are_kept_and_found_beside_spells(game, tmp_path):
    (tmp_path / "eels.md").write_text(MARKDOWN, encoding="utf-8")
    game.play("/set rules d20")
    assert "it has Fen Eel" in game.play(f"/import {tmp_path / 'eels.md'} as:rules").text
    assert lines(game.play("/lookup fen eel"))[0] == '/foe "Fen Eel" '
    assert lines(game.play("/lookup bless"))[0] == "/cast Bless "


def test_dice_are_found_as_books_print_them():
    text = "7 (2d6 − 1), 1d4 or d4, 3d6 × 10 gp, D&D, room 2d, 1d6+2d8 and d%."
    assert dice_in(text) == ["2d6-1", "d4", "3d6*10", "d6+2d8", "d%"]


async def test_the_list_follows_the_keys_and_a_number_key_rolls_from_the_page(game, book):
    async with on_screen(game, SMALL) as player:
        await player.play("/lookup ropes")
        await player.press("ctrl+u", *"night", "enter")
        assert "1 roll on Night Sounds" in player.text
        await player.press("escape")
        assert "› night" in player.text
        await player.press("enter", "1")
        assert "Look up" not in player.text
    assert "Night Sounds" in texts(game)[-1]


def test_a_spell_is_found_by_its_text_when_no_name_fits(game):
    game.play("/set rules d20")
    assert game.play("/lookup magic missile").show.items[0].label == "Magic Missile"
    assert "Magic Missile" in [each.label for each in game.play("/lookup darts").show.items]
