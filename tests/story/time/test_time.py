"""/time, the calendar, things due and clocks that tick."""

import shutil
from dataclasses import replace

import pytest

from soloterm.engine.editor_conflicts import saving
from soloterm.game import Game
from soloterm.rules.story_time import Calendar, Date, Moment, Month, Ticking
from soloterm.store.models import journal
from soloterm.store.models.story_time import NOW, now, things_due
from soloterm.story.journal.views import passage_at
from soloterm.story.party.views.changes import all_changes
from soloterm.story.scenes.views import recap_lines
from tests.support.playing import dump, entries, play, refused, texts
from tests.support.screen import follow_steps

MONTHS = "/time months Thaw 30 spring, High Sun 31 summer, Frost 20 winter"


def due(game):
    return game.view(lambda db: [(each.day, each.text) for each in things_due(db)])


def scene_days(game):
    return game.view(lambda db: [scene.story_day for scene in journal.last_scenes(db)])[::-1]


def test_what_people_type_moves_time(game):
    for typed, moment in {
        "+3 days": (4, 1),
        "+3d": (4, 1),
        "+3": (4, 1),
        "+ 3 Days": (4, 1),
        "3 days": (4, 1),
        "+1 watch": (1, 2),
        "+4 watches": (2, 2),
        "+2 weeks": (15, 1),
        "a week": (8, 1),
        "+1 month": (31, 1),
        "+1 year": (361, 1),
        "+1 day and 2 watches": (2, 3),
        "+36,500 days": (36_501, 1),
        "night": (1, 3),
        "tomorrow": (2, 1),
        "tomorrow night": (2, 3),
        "until winter": (271, 1),
        "day 40": (40, 1),
    }.items():
        game.play(f"/time {typed}")
        assert game.view(now) == Moment(*moment), typed
        game.play("/undo")


def test_bad_times_are_refused_with_their_cause(game):
    play(game, MONTHS, "/time +5")
    for line, cause in {
        "/time -1 day": "/undo",
        "/time 2 days ago": "/undo",
        "/time day 2": "/undo",
        "/time +0": "already",
        "/time +36501": "36,500",
        "/time +999999999999 years": "36,500",
        "/time +1 day 2 moons": "not a time",
        "/time +3d6": "not a time",
        "/time +1.5 days": "not a time",
        "/time 3": "/time +3",
        "/time 3 Frost": "date:3 Frost",
        "/time to 21 Frost": "20 days",
        "/time date:3 Smarch": "Thaw, High Sun or Frost",
        "/time season:autumn": "never begins",
        "/time months Thaw": "not a month",
        "/time months A 3, a 4": "Two months",
        "/time months A 3 wet": "spring",
        "/due the debt": "Say when",
        "/due in 3 days": "Say what",
        "/due on day 6 the fair": "later day",
        "/due nothing off": "none",
        "/clock Flood 6 every:often": "number of days",
    }.items():
        assert cause in refused(game, line), line


def test_asking_the_time_starts_nothing(game):
    assert game.play("/time").text == "Day 1, morning · spring"
    assert game.view(NOW.get) is None


def test_a_jump_is_one_line_and_opens_no_scene_after_an_ended_one(game):
    play(game, "/scene Inn", "We drink.", "/end", "/time +3 days we rest", "/scene Road")
    assert entries(game)[-1].line == "3 days pass — we rest · Day 4"
    assert scene_days(game) == [None, 4]


def test_a_calendar_renames_days_and_moves_nothing(game):
    play(game, "/time +9", "/due in 5 days the fair", MONTHS)
    said = game.play("/time date:30 High Sun 1021").text
    assert said == "Today is 30 High Sun 1021, morning · summer · day 10"
    assert due(game) == [(15, "the fair")]
    assert "20 Frost 1021" in game.play("/time +1 month").text
    assert "1 Thaw 1022" in game.play("/time tomorrow").text


def test_editing_the_months_keeps_todays_date(game):
    play(game, MONTHS, "/time date:3 Frost year:7")
    editor = game.play("/time months").show
    edited = replace(editor, text=editor.text.replace("Thaw 30", "Thaw 12"), original=editor.text)
    assert "3 Frost 7" in game.run(saving(edited), "months").text
    assert "Day 1, year 7" in game.play("/time months off").text


def test_months_with_no_season_share_the_year():
    dates = Calendar((Month("A", 3), Month("B", 5)))
    assert [dates.season(day)[:2] for day in range(1, 10, 2)] == ["sp", "su", "au", "wi", "sp"]
    laid = dates.with_today(Date(1, 2, 50), 100)
    assert laid.in_words(100) == "2 B 50"
    assert all(laid.day_of(laid.date(day), 1) == day for day in range(1, 120))


def test_things_come_up_once_in_order_with_their_links(game):
    play(game, MONTHS, "/due @Hanne calls in the debt in 9 days", "/due on 4th of Thaw the fair")
    assert "in 3 days: the fair" in game.play("/time").text
    assert "due 10 Thaw" in game.play("/find debt").text
    before = dump(game.path)
    assert "Due · 10 Thaw · Hanne calls in the debt" in game.play("/time +2 weeks").text
    assert texts(game) == ["14 days pass", "the fair", "@Hanne calls in the debt"]
    assert (len(dump(game.path)["link"]), due(game)) == (1, [])
    game.play("/undo")
    assert dump(game.path) == before


def test_a_thing_due_can_be_dropped(game):
    play(game, "/due in 2 days the ship casts off", "/time in 3 days rent", "/due in 9 days rent")
    assert "could be" in refused(game, "/due rent off")
    play(game, game.play("/due").show.items[2].then, "/due ship off")
    assert due(game) == [(4, "rent")]


def test_a_clock_ticks_and_says_when_it_filled(game):
    assert "full on Day 19" in game.play("/clock Flood 6 every:3 days").text
    play(game, "/time +2", "/time +2", "/time +36500")
    assert [each.line for each in game.view(all_changes)][-2:] == ["Flood 0 → 1/6", "Flood 1 → 6/6"]
    assert entries(game)[-1].line == "Flood is full. · Day 19"
    play(game, "/clock Flood 0/6", "/clock Flood every:off")
    assert "Flood" not in game.play("/time +9").text


def test_a_counter_runs_out(game):
    play(game, "/count oil 5 daily:-2")
    assert "Day 4 · oil has run out." in game.play("/time +1 week").text


@pytest.mark.parametrize(("by", "size"), [(1, 6), (2, 7), (-2, None), (3, None)])
def test_one_jump_ticks_as_single_days_do(by, size):
    ticking, value, stopped = Ticking(3, by, 2), 3, None
    for day in range(4, 30):
        value, stop = ticking.run(value, size, day, day + 1)
        stopped = stopped or stop
        assert ticking.run(3, size, 4, day + 1) == (value, stopped)


def test_scenes_keep_their_days_through_splitting_and_joining(game):
    play(game, "/scene Inn", "@Hanne waits.", "/time +3", "We leave.", "/time +2", "/scene Road")
    assert game.view(passage_at, 2, None).working == "Day 6"
    assert ("Scene 2", "Day 6 · Road") in game.view(recap_lines)
    assert "Inn · Day 1" in game.play("/about Hanne").text
    game.play(f"/split {entries(game)[2].id} Leaving")
    assert scene_days(game) == [1, 4, 6]
    game.play("/joinscene 2")
    assert scene_days(game) == [1, 6]


def test_a_merge_brings_dated_scenes_and_things_due(game, tmp_path):
    play(game, "/scene Inn", "/time +1")
    shutil.copy(game.path, tmp_path / "other.solo")
    with Game.open(tmp_path / "other.solo") as other:
        play(other, "/time +3", "/scene Road", "/due tomorrow rain")
    game.play(f"/merge {tmp_path / 'other.solo'}")
    assert (scene_days(game), due(game), game.view(now).day) == ([1, 5], [(6, "rain")], 5)


def test_words_that_look_like_a_time_stay_words(game):
    play(game, "/due winter stores arrive in 9 days", "/due in 3 days a year of service ends")
    assert due(game) == [(4, "a year of service ends"), (10, "winter stores arrive")]


def test_the_screen_shows_the_date_and_what_comes_due(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow_steps(
        """80x24
/set title The Long and Winding Road to the Salt Marshes
/due tomorrow the debt
/time +4 watches
→ Scene 1 · Day 2
→ ▶ Due  the debt
/time months Thaw 30
→ Scene 1  1 Thaw"""
    )
