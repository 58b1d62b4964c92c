"""Vows, ranked tracks, legacies and campaign clocks."""

import asyncio
import shutil
from itertools import product

import pytest
from rich.cells import cell_len

from soloterm.archive.check import readers
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.rules import progress
from soloterm.features.ironsworn.views import all_tracks, legacies, view_of
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.story.party.commands import clocks
from soloterm.story.party.views import party
from tests.support.ironsworn import campaign, published
from tests.support.playing import play, refused
from tests.support.samples import needs_samples
from tests.support.screen import LARGE, SMALL, on_screen

VOW = "/vow Find the carter rank:dangerous"


def open_tracks(db):
    return [view_of(track) for track in tracks.open_tracks(db)]


def ticks(game):
    return {track.name: track.ticks for track in game.view(open_tracks)}


def special(game, hero="Kira"):
    return {track.name: track.ticks for track in game.view(legacies, hero)}


def xp(game):
    return game.view(party.heroes)[0].xp


def offered(game):
    return [offer.line for offer in game.offers()]


def test_every_count_of_ticks_is_drawn_differently_in_ten_cells():
    drawings = {progress.drawn(count) for count in range(41)}
    assert len(drawings) == 41
    assert {cell_len(drawing) for drawing in drawings} == {10}


def test_rewards_go_by_rank():
    paid = {
        reward: [progress.legacy_reward("vow", rank, reward)[1] for rank in progress.RANKS]
        for reward in ("full", "lower", "none")
    }
    assert paid == {"full": [1, 2, 4, 8, 12], "lower": [0, 1, 2, 4, 8], "none": [0] * 5}


def test_a_mark_fills_by_rank_in_any_game(game):
    for rank in progress.RANKS:
        play(game, f"/track Road {rank} rank:{rank[:2]}", "/mark")
    assert list(ticks(game).values()) == [12, 8, 4, 2, 1]
    assert "extreme or epic" in refused(game, "/track Hill rank:e")


def test_with_no_rank_a_listing_asks(iron):
    for line in ("/vow Find the carter", "/track The salt road kind:journey"):
        iron.play(iron.play(line).show.items[2].then)
    assert [(t.name, t.described) for t in iron.view(open_tracks)] == [
        ("Find the carter", "formidable vow"),
        ("The salt road", "formidable journey"),
    ]


def test_a_name_may_end_in_a_number_or_a_word_of_the_command(iron):
    play(iron, "/track Sector 10 rank:formidable", "/track Get it done rank:epic")
    play(iron, "/mark Sector 10", "/mark Sector 10 3", "/mark Sector -1", "/track Get it done")
    assert ticks(iron) == {"Sector 10": 12, "Get it done": 0}
    assert '/mark "Sector 10" 8' in refused(iron, "/mark Sector 8")


def test_a_bare_mark_takes_the_track_that_fits_the_last_move(iron):
    play(iron, VOW, "/track The marsh rank:formidable kind:expedition")
    assert "The marsh" in iron.preview("/mark").text
    play(iron, "/make swear an iron vow heart [3,1,2]")
    assert "Find the carter" in iron.preview("/mark").text
    play(iron, "/foe Raider rank:dangerous", "/mark marsh")
    assert "Raider" in iron.preview("/mark").text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/mark carter -1", "no progress to remove"),
        ("/mark carter 0", "from 1 to 40"),
        ("/mark carter 2 ticks:1", "not both"),
        ("/mark carter flashpoint:yes", "10, 15 or 20"),
        ("/mark wolf", "No open track"),
        ("/track carter 10", "has a ranked track"),
        ("/track carter off reward:full", "go with"),
    ],
)
def test_bad_lines_name_their_cause(iron, line, cause):
    iron.play(VOW)
    assert cause in refused(iron, line)


def test_the_oath_is_offered_unless_it_was_just_made(iron):
    assert iron.play(VOW).offers[0].line.startswith("/make swear an iron vow")
    iron.play("/make swear an iron vow heart [3,1,2]")
    assert not iron.play("/vow Mend the dyke rank:epic").offers


def test_a_finished_vow_pays_once_and_frees_its_name(iron):
    play(iron, VOW, "/mark", "/track Find the carter rank:extreme", "/track carter done")
    assert (special(iron)["quests"], xp(iron), ticks(iron)) == (8, 4, {})
    assert "resolved" in refused(iron, '/track "Find the carter" done')
    iron.play(VOW)
    assert [(t.status, t.ticks) for t in iron.view(all_tracks)] == [("closed", 8), ("open", 0)]


def test_a_full_legacy_clears_and_then_pays_less(iron):
    play(iron, "/mark bonds ticks:39", "/mark bonds ticks:5")
    bonds = iron.view(legacies, "Kira")[1]
    assert (bonds.ticks, bonds.score, xp(iron)) == (4, 10, 21)
    iron.play("/mark bonds ticks:-5")
    assert (special(iron)["bonds"], xp(iron)) == (39, 18)


def test_recommitting_clears_the_lower_die(iron):
    play(iron, VOW, "/mark carter ticks:22")
    for first, second in product((1, 4, 10), repeat=2):
        iron.play(f"/track carter recommit [{first},{second}]")
        (vow,) = iron.view(open_tracks)
        assert (vow.ticks, vow.rank) == (max(2, 22 - 4 * min(first, second)), "formidable")
        iron.play("/undo")


@needs_samples
def test_classic_pays_experience_and_has_its_own_special_tracks(tmp_path):
    with campaign(tmp_path, published("classic-0.2.0"), published("delve-0.2.0")) as game:
        play(game, VOW, "/mark 1 3", "/track carter recommit")
        assert ticks(game) == {"Find the carter": 4}
        play(game, "/track carter done reward:lower", "/mark bonds 5", "/mark failure")
        assert (xp(game), special(game)) == (2, {"bonds": 5, "failure": 1})


def test_a_vow_follows_its_thread(iron):
    play(iron, VOW, "/mark", '/rename carter "Find Tom"', "/resolve Tom")
    assert ticks(iron) == {}
    assert '/track "Find Tom" done' in offered(iron)
    play(iron, "/restore Tom", "# Save the mill", "/rename Tom Save merge:yes")
    assert ticks(iron) == {"Save the mill": 8}
    about = iron.play("/about Save").text
    assert "■■□□□□□□□□ 2 boxes · dangerous vow" in about
    assert "Save the mill: progress is now 2 boxes" in about
    assert "dangerous vow" in iron.play("/find mill").text


def test_of_two_merged_vows_the_one_further_on_stays(iron):
    play(iron, VOW, "/mark", "/vow Save the mill rank:epic", "/rename carter Save merge:yes")
    assert ticks(iron) == {"Save the mill": 8}


def test_a_connection_follows_its_element(iron):
    play(iron, '@"Ines Varga" waves.', "/track Ines rank:formidable kind:connection", "/mark")
    iron.play('/rename "Ines Varga" Captain')
    assert "1 box · formidable connection" in iron.play("/about Captain").text
    iron.play("/track Captain done")
    assert special(iron)["bonds"] == 4


def test_legacies_follow_a_hero_and_stay_behind_when_they_retire(iron):
    play(iron, "/mark quests 3", "/rename Kira Mara")
    assert special(iron, "Mara")["quests"] == 3
    play(iron, "/retire Mara", "/hero Mara", "/mark quests")
    assert special(iron, "Mara")["quests"] == 1


def test_two_copies_merge_their_tracks(iron):
    play(iron, VOW, "/track Wolf rank:epic")
    with Game.open(shutil.copy(iron.path, iron.path.with_name("laptop.solo"))) as other:
        play(other, "/mark carter", "/track Wolf done", "/track Wolf rank:epic", "/mark Wolf 2")
        play(other, "/mark quests", "/vow Mend the dyke rank:epic")
    play(iron, "/mark Wolf", "/mark quests", "/vow Mend the dyke rank:epic", "/merge laptop.solo")
    assert ticks(iron) == {"Find the carter": 8, "Mend the dyke": 0, "Wolf": 2}
    assert special(iron)["quests"] == 2


def test_a_check_finds_a_track_with_no_such_rank(iron):
    iron.play(VOW)
    (reader,) = (reader for reader, tables in readers() if "track" in tables)
    with iron.store.writing() as db:
        reader(db)
        tracks.open_tracks(db)[0].rank = "mild"
        with pytest.raises(Refusal, match="no such rank"):
            reader(db)


def test_a_campaign_clock_is_asked_once_a_session(iron, monkeypatch):
    play(iron, "/clock The thaw 4", "/clock The thaw campaign:yes", "/clock Alarm 4")
    line = '/clock "The thaw" ask'
    assert line not in offered(iron)
    for day, face, filled in (("1", 76, 0), ("2", 75, 1), ("3", 44, 3), ("4", 88, 3), ("5", 11, 4)):
        monkeypatch.setattr(clocks, "today", lambda day=day: day)
        assert [each for each in offered(iron) if each.startswith("/clock")] == [line]
        assert f"The thaw {filled}/4" in iron.play(f"{line} [{face}]").text
        assert line not in offered(iron)
    monkeypatch.setattr(clocks, "today", lambda: "6")
    assert line not in offered(iron)


@pytest.mark.parametrize("size", [SMALL, LARGE])
def test_the_lists_pane_draws_and_marks_tracks(iron, size):
    play(iron, VOW, "/track The marsh rank:extreme kind:expedition", "/mark")

    async def look():
        async with on_screen(iron, size) as player:
            player.app.main.go_to("lists")
            await player.press("+")
            assert "■■□□□□□□□□ dangerous" in player.text
            assert "=□□□□□□□□□ extreme" in player.text
            await player.press("p")
            assert "Fulfill Your Vow" in player.text

    asyncio.run(look())
