"""Hours, weekdays, leap days, and things that come due again."""

import calendar
from datetime import date, timedelta

import pytest

from soloterm.rules.story_time import Calendar, Date, Month
from tests.support.playing import play, refused, texts


def test_leap_years_agree_with_the_real_calendar_within_one_century():
    months = tuple(
        Month(calendar.month_name[n], calendar.monthrange(2023, n)[1], leap=4 * (n == 2))
        for n in range(1, 13)
    )
    dates = Calendar(months).with_today(Date(2, 1, 2024), today=500)
    for day in range(1, 3000, 7):
        real = date(2024, 3, 1) + timedelta(day - 500)
        assert dates.date(day) == Date(real.month - 1, real.day, real.year)
        assert dates.day_of(dates.date(day), today=1) == day


@pytest.mark.parametrize(
    "lines",
    [
        ["/time months Thaw 30, Frost 28 winter leap 4"],
        ["/time months Thaw 30, Frost 28/29"],
        ["/time months Thaw 30, Frost 28", "/time leap day frost every 4 years"],
    ],
)
def test_a_leap_day_comes_only_in_its_years(game, lines):
    play(game, *lines, "/time date:28 Frost 1023")
    assert "not a leap year" in refused(game, "/time date:29 Frost")
    assert "1 Thaw 1024" in game.play("/time +1 day").text
    assert "29 Frost 1024" in game.play("/time to 29 Frost").text
    assert "28 Frost 1025" in game.play("/time +1 year").text


def test_hours_add_up_to_watches(game):
    assert game.play("/time +1 hour").text.startswith("1 hour passes · Day 1, 1 hour into the mor")
    assert "Day 2, 7 hours into the morning" in game.play("/time +1 day 6 hours").text
    play(game, "/time +30 minutes", "/time +30 min")
    assert game.play("/time").text == "Day 2, afternoon · spring"


def test_weekdays_name_the_days_and_set_the_length_of_a_week(game):
    assert "Today is Moon, Day 1" in game.play("/time weekdays Moon, Market, Rest").text
    assert "Today is Rest, Day 1" in game.play("/time weekday:rest").text
    assert game.play("/time market").text.startswith("2 days pass")
    assert game.play("/time +1 week").text.startswith("3 days pass")
    assert "Moon, Day 8, in 2 days, then every week" in game.play("/due every Moon the fair").text
    assert "Two weekdays" in refused(game, "/time weekdays Moon moon")


@pytest.mark.parametrize("line", ["/due every 7 days pay rent", "/due pay rent every week"])
def test_a_thing_comes_round_until_it_is_dropped(game, line):
    told = play(game, line, "/time +15 days").text.splitlines()
    assert told[1:] == ["Due · Day 8 · pay rent", "Due · Day 15 · pay rent"]
    assert "in 6 days, then every" in play(game, "/undo", "/redo", "/time").text
    assert "pay rent (100 times since Day 22)" in game.play("/time +700 days").text
    play(game, "/due rent off", "/time +30 days")
    assert texts(game)[-1] == "30 days pass"


def test_a_monthly_thing_keeps_its_date_through_a_short_month(game):
    play(game, "/time months Thaw 31, Sun 28, Frost 31", "/time date:31 Thaw")
    told = play(game, "/due every month rent", "/time +59 days").text.splitlines()
    assert told[1:] == ["Due · 28 Sun · rent", "Due · 31 Frost · rent"]


def test_each_thing_that_comes_due_is_offered_a_scene_once(game):
    play(game, "/due tomorrow the debt: 40 gold", "/due tomorrow @Hanne sails")
    reply = game.play("/time +1 day")
    for title in ("The debt: 40 gold", "Hanne sails"):
        reply = game.play(reply.every_offer[0].line)
        assert reply.text.splitlines()[0].endswith(title)
    assert not [offer for offer in reply.every_offer if offer.line.startswith("/scene")]


def test_a_thing_that_repeats_can_start_later(game):
    assert "Day 30, in 29 days" in game.play("/due every 7 days from day 30 rent").text
    told = game.play("/time day 40").text.splitlines()
    assert told[1:] == ["Due · Day 30 · rent", "Due · Day 37 · rent"]
