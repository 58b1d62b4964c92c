"""Finding a hero or an element by the name that a player types."""

import pytest

from soloterm.store.models.lists import Element, all_links
from tests.support.playing import play, refused, statuses


def test_a_known_name_of_two_words_needs_no_quotes(game):
    play(game, "/element Brother Ansel", "/element Brother")
    assert game.play("/note Brother Ansel rings").text == "Noted on Brother Ansel: rings"
    assert (
        "“Brother Ansel” to “Father Ansel”"
        in game.preview("/rename Brother Ansel Father Ansel").text
    )
    play(game, "/rename Brother Ansel Father Ansel", "/hero Sister Wren")
    assert "Sister Wren knows Ward" in game.play("/technique Sister Wren Ward").text
    assert list(statuses(game, Element)) == ["Father Ansel", "Brother"]


@pytest.mark.parametrize(
    ("line", "linked"),
    [
        ("I ask @Old Tom about it.", ["Old Tom"]),
        ("/goal find @old tom's boat", ["Old Tom"]),
        ("@Old Tomas waves.", ["Old Tomas"]),
        ("@千代は戸を閉めた。", ["千代"]),
        ("雨。＠千代が来た。", ["千代"]),
        ("@千代子", ["千代子"]),
    ],
)
def test_a_link_finds_the_known_name_that_it_spells_out(game, line, linked):
    play(game, "/element Old Tom", "/element 千代", line)
    assert (
        game.view(lambda db: [db.get(Element, to.element).name for to in all_links(db)]) == linked
    )
    assert set(statuses(game, Element)) == {"Old Tom", "千代", *linked}


def about(game, name):
    return game.play(f"/about {name}").text


def test_a_namesake_is_pointed_out_and_two_elements_can_be_merged(game):
    play(game, "/element Old Tom", "/hero 楓 Kaede", "/dungeon Salt Barrow")
    assert "links Old Tom" in game.preview("@Tom's boat leaks.").text
    assert "Old (new, not Old Tom)" in game.preview("@Old's boat leaks.").text
    assert "not Salt Barrow" in game.preview("/dungeon Salt").text
    assert "Return to Salt Barrow" in game.preview("/dungeon salt").text
    assert "apart from 楓 Kaede" in game.play("/hero Kaede hp:3").text
    play(game, "/element Tom", "! @Tom's boat leaks", "/note Tom fishes")
    assert "merge:yes" in refused(game, "/rename Tom Old Tom")
    game.play("/rename Tom Old Tom merge:yes")
    assert list(statuses(game, Element)) == ["Old Tom"]
    assert all(words in about(game, "Old Tom") for words in ("fishes", "boat leaks"))


def test_what_is_active_comes_before_what_is_pruned(game):
    play(game, "/element Tomas", "/element Tomoe", "/prune Tomas")
    assert "Tomoe" in game.play("/note Tom sings").text


def test_a_name_needs_no_accents_unless_they_tell_two_apart(game):
    play(game, "/hero Genzō hp:5")
    assert "Genzō takes 1" in game.play("/damage genzo 1").text
    play(game, "/hero Genzo hp:5")
    assert "Genzo takes 1" in game.play("/damage genzo 1").text


def test_a_merge_takes_the_start_of_a_name_and_never_just_renames(game):
    play(game, "/element Chancellor Peverel", "/element Tachibana Yoshi")
    assert "No element" in refused(game, "/rename Chancellor Nobody merge:yes")
    game.play("/rename Chancellor Tachibana merge:yes")
    assert list(statuses(game, Element)) == ["Tachibana Yoshi"]


def test_the_preview_offers_a_longer_name(game):
    assert '@"Old Tobb"' in game.preview("/write @Old Tobb nods.").text


@pytest.mark.parametrize("start", ["We meet", "/note Miller", "/edit 1"])
def test_a_line_may_bring_in_only_so_many_new_names(game, start):
    game.play("The @Miller waits.")
    names = " ".join(f"@Guest{number}" for number in range(1000))
    assert "1,000 new @names, and the limit is 100" in refused(game, f"{start} {names}")


def test_names_that_are_known_do_not_count_toward_that_limit(game, monkeypatch):
    monkeypatch.setattr("soloterm.engine.play.MOST_NEW_NAMES", 2)
    play(game, "@Ana and @Bo and @ana.", "@Ana, @Bo, @Cy and @Di.")
    assert "3 new @names" in refused(game, "@Ana, @Ed, @Flo and @Gus.")
