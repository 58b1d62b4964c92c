"""A short run of `make offers`."""

import pytest

from scripts.first_offers import GAMES, play_campaign


@pytest.mark.parametrize("rules", GAMES)
def test_a_new_party_can_always_take_the_first_offer(rules):
    result = play_campaign(rules, seed=1, most_lines=120)
    assert (result.fault, result.cause, len(result.lines)) == ("", "", 120), result.lines[-8:]


def test_the_script_reports_a_refusal_and_a_loop():
    assert play_campaign("solus", 1, start=["/attack"]).fault == "refused"
    assert play_campaign("solus", 1, start=["/time"] * 9).fault == "looping"
