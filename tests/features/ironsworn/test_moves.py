"""Making moves, from our own book and with none."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from soloterm.rules.errors import Refusal
from soloterm.store.models import journal
from soloterm.story.journal.views import END, walk
from soloterm.tui.passage_text import can_fold
from tests.support.ironsworn import campaign
from tests.support.playing import play, refused
from tests.support.screen import LARGE, SMALL, on_screen


def newest(game):
    return game.view(lambda db: journal.Entry(**journal.latest(db)[0].model_dump()))


def notes(game, line):
    return [f"{note.label} {note.text}".strip() for note in game.preview(line).notes]


def labels(game, line):
    return [each.label for each in game.complete(line)]


def test_a_move_tells_its_roll_and_what_the_outcome_says(iron):
    reply = iron.play("/make face danger edge [4,3,9]")
    assert reply.text.split("\n") == [
        "Face Danger · +edge · 4+3=7 vs 3, 9 → Weak hit",
        "On a weak hit, you come through soaked. Suffer -1 health or -1 spirit.",
    ]
    assert (reply.total, list(reply.outcomes), reply.offers) == (7, ["weak-hit"], ())
    assert not newest(iron).went_badly
    assert list(iron.play("/make face danger wits [1,2,2]").outcomes) == ["miss", "match"]
    assert newest(iron).went_badly


def test_short_spellings_make_the_same_roll(iron):
    for typed in ("fd e +1", "fa da edge+1", "FACE +edge +2 -1", "danger 4", "fd +1 e who:ki"):
        assert iron.play(f"/make {typed} [4,3,9]").text.startswith("Face Danger")
        assert newest(iron).total == 8, typed


def test_the_players_account_follows_a_colon_or_stands_in_quotes(iron):
    for typed in ("fd e: I leap +1 yard", 'fd e "I leap +1 yard"'):
        assert iron.play(f"/make {typed} [4,3,9]").total == 7
        assert newest(iron).text == "Face Danger: I leap +1 yard"


def test_what_is_unclear_is_refused_with_the_choices(iron):
    for typed, cause in {
        "face danger": "needs edge, iron or wits",
        "face danger heart": "takes edge 3, iron 2 or wits 1, not heart.*heart!",
        "face danger edge quickly": "after a colon",
        "f": "Which move: Face Danger, Fulfill Your Vow or Finish an Expedition",
        "fase danjer": "Did you mean Face Danger",
        "pay the price edge": "rolls nothing",
        "dig": "Mudlark card",
        "fulfill": "No vow is open",
        "fd e +100": "from -99 to",
        "+1": "Name the move",
    }.items():
        with pytest.raises(Refusal, match=cause):
            iron.play(f"/make {typed}")
    assert iron.play("/make face danger heart! [4,3,9]").total == 6


def test_every_method(iron):
    assert iron.play("/make gather [4,3,9]").total == 5
    assert "+health · 1+5=6" in iron.play("/make endure harm [1,3,9]").text
    assert "+edge · 1+3=4" in iron.play("/make wade lowest [1,3,9]").text
    assert iron.play("/make wade ferry [1,3,9]").total == 5
    unrolled = iron.play("/make wade strong")
    assert (list(unrolled.outcomes), unrolled.faces) == (["strong-hit"], [])
    iron.play("/mark quests ticks:20")
    each = iron.play("/make hang up [1,2,3,4,5,6]")
    assert list(each.outcomes) == ["strong-hit", "miss", "miss"]
    told = iron.play("/make pay the price")
    assert told.total is None and told.text.startswith("Pay the Price\n")


def test_the_score_stops_at_ten_and_negative_momentum_cancels_the_die(iron):
    assert list(iron.play("/make fd e +4 [6,10,9]").outcomes) == ["weak-hit"]
    iron.play("momentum -6")
    assert "momentum -4 cancels the 4 · 0+3=3" in iron.play("/make fd e [4,3,9]").text
    assert iron.play("/make fd e [5,3,9]").total == 8


def test_a_progress_move_finds_its_track(iron):
    play(iron, "/vow Find the bell rank:dangerous", "/mark Find 3")
    play(iron, "/track Eel rank:formidable kind:combat", "/track Heron rank:epic kind:combat")
    assert "Find the bell · 6 vs 3, 9 → Weak hit" in iron.play("/make fulfill [3,9]").text
    assert "Heron" in iron.play("/make tda [3,9]").text
    assert "Eel" in iron.play("/make tda eel [3,9]").text
    with pytest.raises(Refusal, match="for vow tracks"):
        iron.play("/make fulfill eel")
    assert iron.play("/make fulfill eel! [3,9]").total == 0
    iron.play("/vow Mend the weir rank:epic")
    with pytest.raises(Refusal, match="Which track"):
        iron.play("/make fulfill")
    assert iron.play('/make fulfill your vow "Find the bell" [3,9]').total == 6
    assert labels(iron, "/make fulfill ") == ["Mend the weir", "Find the bell"]


def test_the_preview_has_the_odds_the_stats_and_the_abilities(iron):
    beaten = Counter(
        (die + 4 > first) + (die + 4 > second)
        for die, first, second in product(range(1, 7), range(1, 11), range(1, 11))
    )
    strong, weak, miss = (f"{beaten[count] / 600:.0%}" for count in (2, 1, 0))
    odds = f"strong {strong} · weak {weak} · miss {miss}"
    assert iron.preview("/make fd e +1").text == f"Face Danger · +edge 3 +1 · {odds}"
    iron.play("/asset Mudlark")
    trigger, stats, ability = notes(iron, "/make fd")
    assert trigger.startswith("When") and stats == "Roll edge 3 · iron 2 · wits 1"
    assert ability.startswith("Mudlark When you Face Danger on the flats")


def test_an_ability_adds_a_way_to_roll(iron):
    iron.play("/asset Otter")
    assert labels(iron, "/make undertake ") == ["edge", "wits", "otter health"]
    assert "+Otter health" in iron.play("/make undertake otter [1,3,9]").text


def test_tab_completes_a_move_and_then_its_stats(iron):
    assert [each.line for each in iron.complete("/make fd")] == ["/make face danger "]
    assert [each.line for each in iron.complete("/make fd i")] == ["/make face danger iron "]
    assert labels(iron, "/make fd ") == ["edge", "iron", "wits"]
    assert labels(iron, "/make fd edge who:") == ["Kira"]
    assert len(labels(iron, "/make ")) > 10


def test_a_burn_amends_the_entry_and_resets_momentum(iron):
    play(iron, "momentum +8", "/make fd e [4,3,9]")
    assert iron.offers()[0].line == "/burn"
    reply = iron.play("/burn")
    assert (reply.total, list(reply.outcomes)) == (10, ["strong-hit"])
    assert "4+3=7 vs 3, 9 → Weak hit · burned 10 momentum → Strong hit" in newest(iron).line
    assert "On a strong hit" in reply.text and "On a weak hit" not in newest(iron).detail
    assert iron.play("d1+momentum").total == 3
    play(iron, "/undo", "/undo")
    assert newest(iron).answer == "Weak hit"
    assert iron.play("d1+momentum").total == 11


def test_a_burn_is_offered_only_while_it_would_help(iron):
    play(iron, "momentum +7", "/vow Find the bell rank:epic")
    for line, cause in {
        "/make fd e [4,3,9]": "no better",
        "/make fulfill [3,4]": "never burned",
        "/make pay the price": "rolled nothing",
    }.items():
        iron.play(line)
        assert "/burn" not in [offer.line for offer in iron.offers()]
        with pytest.raises(Refusal, match=cause):
            iron.play("/burn")
    play(iron, "/make fd e [4,3,9]", "momentum +1")
    assert "/burn" not in [offer.line for offer in iron.offers()]


def test_the_browser_has_each_moves_text_and_starts_it(iron):
    item = next(item for item in iron.play("/moves").show.items if item.label == "Face Danger")
    assert item.then == "/make face danger "
    assert "On a miss" in item.detail and "Saltmarsh" in item.detail


def test_with_no_book_any_name_is_a_move(tmp_path):
    with campaign(tmp_path) as game:
        said = game.play("/make leap the gap edge +1 [4,3,9]").text
        assert said == "Leap the Gap · +edge · 4+3+1=8 vs 3, 9 → Weak hit"
        assert game.play("/make pay the price").text == "Pay the Price"
        play(game, "/vow Find the bell rank:dangerous", "/mark Find 2")
        for typed in ("fulfill your vow", "fulfill your vow find", "keep faith find the bell"):
            assert game.play(f"/make {typed} [3,9]").total == 4


def test_other_games_have_no_moves(game):
    with pytest.raises(Refusal, match="/set rules ironsworn"):
        game.play("/make face danger edge")


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_move_from_its_key_to_the_journal(iron, size):
    play(iron, "/asset Mudlark", "momentum +8")
    async with on_screen(iron, size) as player:
        await player.press("escape")
        assert "F8 move" in player.text
        await player.press("f8")
        await player.type("fd e [4,3,9]")
        for words in ("strong 33%", "edge 3", "wits 1", "Mudlark  When you Face Danger"):
            assert words in player.text
        await player.press("enter")
        assert "On a weak hit" in player.text
        await player.press("ctrl+t")
        assert "On a strong hit" in player.text and "On a weak hit" not in player.text


async def test_other_games_footers_have_no_key_for_moves(game):
    async with on_screen(game) as player:
        assert "F8" not in player.text


def test_only_the_last_moves_long_words_stay_unfolded(iron):
    play(iron, "/make fd e", "/make fd e", "Rain falls.")
    passages = iron.view(walk, END, True, 3)
    assert [passage.is_last_move for passage in passages] == [False, True, False]
    long = [replace(passage, detail="a\n" * 12) for passage in passages[1:]]
    assert [can_fold(passage) for passage in long] == [False, True]


def test_a_stat_whose_letter_also_begins_a_word_of_the_name(iron):
    assert "+edge" in iron.play("/make und e [6,2,3]").text
    assert "needs edge or wits" in refused(iron, "/make und exp")


@pytest.mark.parametrize(
    ("faces", "outcome"), [("1,2", "weak-hit"), ("2,2", "strong-hit"), ("1,9", "miss")]
)
def test_decisive_action_is_a_step_worse_in_a_bad_spot(tmp_path, faces, outcome):
    with campaign(tmp_path) as game:
        for line in ("/foe Wrecker rank:troublesome", "/mark Wrecker 2", "/position bad-spot"):
            game.play(line)
        assert "strong 5%" in game.preview("/make take decisive action").text
        assert game.play(f"/make take decisive action [{faces}]").outcomes[0] == outcome


async def test_the_offer_key_takes_the_rank_that_a_vow_asks_for(iron):
    async with on_screen(iron) as player:
        await player.play("/vow Avenge the Lark")
        assert "Which rank?" in player.text
        await player.press("ctrl+t")
        assert "Avenge the Lark · dangerous vow" in player.text


async def test_a_hero_without_hp_has_no_mark_of_a_cut_line(game):
    play(game, "/set rules loner", "/hero Zahra")
    async with on_screen(game, SMALL) as player:
        await player.press("escape", "f4")
        assert "Zahra" in player.text and "…" not in player.text
