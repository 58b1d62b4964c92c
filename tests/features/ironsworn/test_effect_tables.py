"""Our tables of what moves and abilities give, and how they agree with the published books."""

import json
from functools import cache

import pytest

from soloterm.features.ironsworn.rules import abilities, effects, english
from soloterm.features.ironsworn.rules.book import Book, Books
from soloterm.features.ironsworn.rules.book_text import last_part
from tests.support.ironsworn import published
from tests.support.samples import needs_samples

PARTS = ("hit", "strong", "weak", "miss", "any", "unrolled")
NUMBERS = {"momentum", "health", "spirit", "supply", "xp"}
FILES = ["classic-0.2.0", "delve-0.2.0", "starforged-0.2.0", "sundered_isles-0.2.0"]


@cache
def books(name):
    return Books([Book(json.loads(published(name).read_text("utf-8")))])


def every_consequence():
    for key, entry in effects.table("moves").items():
        if "/" in key:
            rows = [
                row for name in entry if name.startswith("rows") for row in entry[name].values()
            ]
            assert all(name in (*PARTS, "uses", "like") or "rows" in name for name in entry), key
            for written in [*rows, *(entry.get(part, "") for part in PARTS)]:
                yield from effects.consequences(written, key)
    for book in effects.table("abilities").values():
        for uses in book.values():
            yield from (each for use in uses for each in abilities.use_written(use).gives)


def test_no_word_of_the_tables_is_misspelt_into_a_meter():
    found = {e.key for each in every_consequence() for e in each.effects if e.kind == "meter"}
    assert found == NUMBERS


def test_shorthand_multiplies_options_and_conditions_choose_among_them():
    (each,) = effects.consequences("pick 2, ?match: @healed, xp +1", "")
    (left,) = effects.that_apply([each], ["match", "wounded"])
    assert [(e.kind, e.key, e.amount) for e in left.effects] == [
        ("clear", "wounded", 0),
        ("meter", "health", 2),
        ("meter", "xp", 1),
    ]
    assert (left.picks, list(effects.that_apply([each], ["wounded"]))) == (2, [])


@needs_samples
@pytest.mark.parametrize("name", [*FILES, "starforged-0.0.10", "classic-0.0.10", "delve-0.0.10"])
def test_every_published_move_has_an_entry(name):
    moves = [*books(name).moves, *(books(name).asset_moves if name in FILES else ())]
    assert [move for move in moves if effects.entry_for(move) is None] == []


@needs_samples
def test_the_tables_name_only_moves_and_cards_that_exist():
    ids = [move for name in FILES for move in [*books(name).moves, *books(name).asset_moves]]
    assert {key for key in effects.table("moves") if "/" in key} == {i.split(":")[1] for i in ids}
    named = {e.key for each in every_consequence() for e in each.effects if e.kind == "move"}
    for book, cards in effects.table("abilities").items():
        keys = set(map(last_part, books(f"{book}-0.2.0").assets))
        assert {key.rpartition("-")[0] for key in cards} <= keys
        uses = [abilities.use_written(use) for written in cards.values() for use in written]
        named |= {move.partition("+")[0] for use in uses for move in use.moves}
    assert named - {"action", "progress"} <= set(map(last_part, ids))


@needs_samples
@pytest.mark.parametrize("name", FILES)
def test_each_number_that_an_outcome_plainly_gives_is_in_the_table(name):
    def numbers(given):
        kinds = ("meter", "ticks", "position", "clock")
        found = (e for each in given for e in each.effects if e.kind in kinds)
        return {(e.kind, e.key.removesuffix("s"), e.amount) for e in found}

    missing = {}
    for move in [*books(name).moves.values(), *books(name).asset_moves.values()]:
        for key, outcome in move.outcomes.items():
            read = effects.consequences(english.outcome(outcome.text, ()), "")
            ours = effects.of_outcome(move.id, key.replace("_", "-"))
            if lacking := numbers(read) - numbers(ours):
                missing[move.name, key] = lacking
    assert missing == {}


@pytest.mark.parametrize(
    ("text", "uses"),
    [
        (
            "When you [Dig](move:x/a/dig) (+iron), add +2 and take +1 momentum on a hit.",
            ["for dig+iron; add 2; ?hit: momentum +1"],
        ),
        (
            "When you make a move to hide, you may reroll your action die if its value is less "
            "than the eel's health.",
            ["for action; below health; reroll action"],
        ),
        ("When you [Dig](move:x/a/dig), choose one. Add +1, or add +2 and lose a boot.", []),
        ("When you [Dig](move:x/a/dig), add +1 on your next move.", []),
    ],
)
def test_only_regular_words_give_an_ability_a_use(text, uses):
    assert english.ability(text) == uses
