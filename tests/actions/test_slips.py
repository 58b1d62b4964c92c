"""Lines as players really type them: each does what was meant, or says that it will not."""

import random
from itertools import combinations

import pytest

from soloterm.content.bundled import Bundled
from soloterm.store.areas.lists import Element, all_links
from soloterm.views.dungeons import all_dungeons
from soloterm.views.recap import recap_lines
from tests.support.dungeons import wander
from tests.support.playing import entries, play, refused, statuses, texts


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
        ("@Old Tomas waves.", ["Old"]),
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
    assert "Tom (new, not Old Tom)" in game.preview("@Tom's boat leaks.").text
    assert "not Salt Barrow" in game.preview("/dungeon salt").text
    assert "apart from 楓 Kaede" in game.play("/hero Kaede hp:3").text
    play(game, "! @Tom's boat leaks", "/note Tom fishes")
    assert "merge:yes" in refused(game, "/rename Tom Old Tom")
    game.play("/rename Tom Old Tom merge:yes")
    assert list(statuses(game, Element)) == ["Old Tom"]
    assert all(words in about(game, "Old Tom") for words in ("fishes", "boat leaks"))


def test_what_is_active_comes_before_what_is_pruned(game):
    play(game, "/element Tomas", "/element Tomoe", "/prune Tomas")
    assert "Tomoe" in game.play("/note Tom sings").text


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Is he lying? +", "Is he lying?+"),
        ("雨か？＋", "雨か？+"),
        ("！名前は千代", "! 名前は千代"),
        ("＃井戸", "# 井戸"),
        ("＞井戸", "> 井戸"),
        ("２ｄ１０＋１", "2d10+1"),
    ],
)
def test_other_spellings_of_the_marks(game, line, meant):
    assert game.understand(line) == game.understand(meant)


def test_the_preview_catches_a_question_that_is_no_yes_or_no(game):
    assert "??" in game.preview("Who rang the bell?").text
    assert "/write" in game.preview("She waits. How does he know?").text
    assert game.preview("Is Dr. Who in?").text == "Ask · even · 50% yes"


@pytest.mark.parametrize("line", ["e -2", "e - 2", "e-2", "eel -2", "e -1d8 [2]", "Priest −2"])
def test_near_misses_of_the_damage_shorthand(game, line):
    play(game, "/hero Brand", "/foe Eel Priest hp:9", "/fight")
    assert "7/9" in game.play(line).text
    assert game.understand("Nobody -2").name == "write"


@pytest.mark.parametrize("line", ["/foe kobolds count:3", "/foe 3 kobolds", "/foe 3 Kóbold"])
def test_plurals_counts_and_accents_find_the_bestiary(game, line):
    told = game.play(line).text
    assert "Kobold 3" in told and "sneaky" in told


def test_a_foe_with_nothing_on_its_sheet_is_pointed_out(game):
    assert "(is it Skeleton?)" in game.preview("/foe Skeletons").text
    assert "not in the bestiary" in game.play("/foe 47 Ronin").text
    assert "bestiary" not in game.play("/foe Oni hp:4").text


def test_slips_on_a_sheet(game):
    game.play("/set rules yoma")
    assert "hp:10" in refused(game, "/hero Ysolde hp 10")
    assert "read defense:, not def:" in game.play("/hero Sister Wren def:12").text
    ward = game.play("/technique Wren Ward kind:defense cost:2 defense:4").text
    assert "(defence, 2 Energy, +4 Defense)" in ward


def test_gear_clocks_and_parleys_in_their_natural_forms(game):
    play(game, "/set rules solus", "/hero Brand", "/hero Sister Wren")
    assert game.play("/gear Wren 12 iron spikes").text == "Sister Wren carries iron spikes ×12."
    assert game.play("/gear 10 foot pole").text == "Brand carries 10 foot pole."
    assert game.play("/clock Tide 6").text == "Tide 0/6"
    assert play(game, "/rename Tide Flood", "/clock Flood +1").text == "Flood 1/6"
    assert play(game, "/react [3,4]", "/parley +2 [3,4]").total == 9


def test_an_export_by_its_ending(game, tmp_path):
    play(game, "Rain.", "/export md", f"/export {tmp_path}/my book.html")
    assert {path.name for path in tmp_path.iterdir()} == {"test.solo", "test.md", "my book.html"}
    assert "Choose html" in refused(game, "/export pdf")


def test_undo_says_what_a_numbered_entry_was(game):
    play(game, "Rain.", "/delete 1")
    assert game.play("/undo").text == "Undid: delete Turn “Rain.” in scene 1"
    assert "Journal (F2)" in refused(game, "/delete Miller")
    assert texts(game) == ["Rain."]


def test_the_recap_drops_a_next_that_has_been_followed(game):
    play(game, "> ask at the Heron", "/scene The Heron")
    assert ("Next", "ask at the Heron") in game.view(recap_lines)
    play(game, "/goal ask at the Heron", "/end")
    assert "Next" not in dict(game.view(recap_lines))


def test_a_tables_own_dice_stand_apart_and_a_gap_is_nothing_to_keep(game):
    play(game, "/savetable Loot: 1-2 a torc worth 1d6x10 gp; 4-6 nothing")
    assert game.play("/table loot [1,3]").text == "Loot · d6 · 1, then 3 → a torc worth 30 gp"
    assert [offer.label for offer in game.play("/table loot [3]").offers] == ["roll again"]
    game.play("/table npc")
    assert entries(game)[-1].working.endswith("more dice")


def test_hp_given_late_keeps_the_damage_and_fills_every_blank_sheet(game):
    play(game, "/hero Wren", "/foe Thug count:2", "/fight", "t1 -2")
    assert game.play("/foe Thug hp:5 ac:8").text.startswith("Changed")
    assert "3/5" in game.play("/sheet t1").text
    assert "5/5" in game.play("/sheet t2").text


@pytest.mark.parametrize("line", ["/surrender Thug", "/flee Thug"])
def test_giving_up_last_in_a_round_starts_no_other(game, line):
    play(game, "/hero Wren", "/foe Thug", "/fight [20,1]", "/done", line)
    assert game.play("/endfight").text.startswith("Victory in 1 round.")


def test_the_story_can_kill_a_hero(game):
    play(game, "/hero Ibbet hp:6 status:noble", "/hero Wren")
    assert "status:dead" in refused(game, "/funeral Ibbet gold:5 heir:Wren")
    assert game.play("/hero Ibbet status:dead").text == "Ibbet · 0/6 · dead · status noble"
    assert "5 XP" in game.play("/funeral Ibbet gold:5 heir:Wren").text


def test_gear_is_counted_by_a_word_of_its_name(game):
    play(game, "/hero Brand", "/gear iron spikes 12", "/gear spikes -2", "/gear iron +1")
    assert game.play("/gear spikes").text == "Brand carries iron spikes ×11, spikes."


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


def test_a_dead_end_is_not_one_for_ever(game):
    game.play("/dungeon Barrow")
    assert "A dead end." in game.play("/go 1 [3,3,3,3,1]").text
    assert "dead end" not in game.play("/room").text


def test_real_dice_ask_for_another_and_can_leave_the_rest(game):
    play(game, "/set rules yoma", "/set dice manual")
    assert "another d10 for the answer" in refused(game, "Is it? [4]")
    assert len(game.play("Is it? [*]").faces) == 2


def test_a_count_finds_the_sheet_that_has_it(game):
    assert play(game, "/hero Kira supply:5", "/count supply -1").text == "Kira · supply 4"
    game.play("/hero Jun supply:2")
    assert "who:Kira or who:Jun" in refused(game, "/count supply -1")


def test_a_macro_takes_a_score_a_quoted_name_and_a_sign(game):
    play(game, "/hero Kira wits:2", "/clock Find Ines 6/10", "/macro vow {1} vs 1d10, 1d10")
    assert game.play('/vow "Find Ines" at last [5,9]').outcomes[0] == "weak-hit"
    game.play("/macro act 1d6+{1}+{2=0} vs 1d10, 1d10")
    assert game.play("/act wits -1").text.startswith("1d6+2-1 vs")
    assert "wits" in refused(game, "/act wit look")


def test_tab_completes_a_table_by_its_group(game, tmp_path):
    note = tmp_path / "space.md"
    note.write_text("## Derelict\n| d2 | Inner look | Outer look |\n|-|-|-|\n| 1-2 | a | b |\n")
    game.play(f"/import {note}")
    assert "press Tab" in refused(game, "/table derelict look")
    lines = [each.line for each in game.complete("/table derelict look")]
    assert [game.play(line).text[-1] for line in lines] == ["a", "b"]


def test_the_palette_finds_real_dice_and_the_preview_a_longer_name(game):
    assert "/set dice" in next(x for x in game.play("/commands").text.split("\n") if "real" in x)
    assert '@"Old Tobb"' in game.preview("@Old Tobb nods.").text


def test_rooms_close_together_do_not_share_a_feature(game):
    game.play("/dungeon Deep using:rooms")
    wander(game, 40, random.Random(1))
    features = " ".join(row.text for row in Bundled().get("solus/feature").rows)
    rooms = [room for room in game.view(all_dungeons)[0].rooms if room.text in features]
    assert len(rooms) > 15
    for one, other in combinations(rooms, 2):
        assert one.text != other.text or other.number - one.number > 12


def test_a_count_says_when_it_makes_a_counter_and_never_stands_in_for_hp(game):
    game.play("/hero Ise hp:5")
    assert "/damage" in refused(game, "/count hp -1")
    assert "a new counter" in game.play("/count momentun +1").text
