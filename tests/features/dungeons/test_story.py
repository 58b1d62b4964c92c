"""Themes, what rumours promise, named finds, and the campaign's own threads and people."""

import random

import pytest

from soloterm.archive.dump import summary
from soloterm.content.bestiary import bestiary, find_beast
from soloterm.content.bundled import Bundled
from soloterm.engine.play import Play
from soloterm.features.dungeons import models, themes
from soloterm.features.dungeons.commands import finds, rumours
from soloterm.features.dungeons.rules import promises, stocking, walking
from soloterm.features.dungeons.rules.model import PROMISED, Promise, Story, Thing, World
from soloterm.features.dungeons.views import whereabouts
from soloterm.rules.appearing import Monster
from soloterm.rules.dice.source import Dice
from tests.support.dungeons import new_site, put_in_room, way_on
from tests.support.playing import play, refused

FOLDERS = ("dungeons", "yoma")


def with_play(game, function, *args):
    with game.store.writing() as db:
        return function(Play(db, Dice(random.Random(1)), game.path), *args)


def here(game):
    return game.view(whereabouts).room


def explored(using, story, rooms, seed=0):
    site = new_site(using, seed)
    site.dungeon.story = story
    site.world = World(rooms_that_fit=themes.rooms_that_fit(story.theme))
    site.monsters = [Monster(b.name, b.hd) for b in bestiary().values() if b.family != "yoma"]
    walking.enter(site)
    while site.dungeon.size < rooms and site.atlas.any_unexplored():
        room = next(each for each in site.atlas.rooms.values() if each.unexplored)
        walking.travel(site, room)
        walking.go(site, next(way for way in room.exits if way.unexplored))
    return site


@pytest.mark.parametrize(
    ("name", "theme"),
    [
        ("Crow BARROW", "tomb"),
        ("The Temple Well", "sewer"),
        ("The Mines of the Tomb King", "mine"),
        ("Halls of the Crypt", "tomb"),
        ("Undermine", ""),
    ],
)
def test_a_name_suggests_a_theme(name, theme):
    assert themes.suggested_by(name) == theme


def test_a_theme_is_given_changed_or_refused(game):
    assert "Choose tomb, mine" in refused(game, "/dungeon Greyhold theme:cheese")
    for line, theme in [
        ("/dungeon Old Mine", "mine"),
        ("/dungeon Old Mine theme:Crypt", "tomb"),
        ("/dungeon Barrow theme:none", ""),
    ]:
        game.play(line)
        assert game.view(whereabouts).dungeon.story.theme == theme


@pytest.mark.parametrize("using", ["rooms", "areas"])
def test_a_tomb_has_the_rooms_and_dwellers_of_a_tomb(using):
    site = explored(using, Story("tomb", promise=Promise("answer", "Here"), due=99), 50)
    own = {row.text.partition(":")[0] for row in Bundled().get("dungeons/tomb-room").rows}
    others = {
        row.text.partition(":")[0]
        for table in ("special", "stairs")
        for row in Bundled().get(f"solus/{table}").rows
    }
    names = {room.name for room in site.atlas.rooms.values()} - others - {"Corridor"}
    assert len(names & own) > 5 and names <= own | set(themes.rooms_that_fit("tomb"))
    met = [stocking.monster(site, 1).name for _ in range(100)]
    assert (
        sum(name in ("Skeleton", "Zombie", "Ghoul", "Tomb Robber", "Giant Rat") for name in met)
        > 85
    )


def test_real_dice_choose_the_room_unless_the_theme_was_chosen(game):
    kitchen = "using:rooms [4,4,1,1,3,4,1,4,3,4,3,4]"
    assert "Cold kitchen" in game.play(f"/dungeon Barrow {kitchen}").text
    assert "Cold kitchen" not in game.play(f"/dungeon Other theme:tomb {kitchen}").text


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_theme_is_whole_and_names_real_creatures(folder):
    for theme in themes.names():
        kinds = {row.id for row in Bundled().get(f"{folder}/{theme}-room").rows}
        assert kinds == {"living", "working", "ordinary", "feature", "specialised"}
        dwellers = [row.id for row in Bundled().get(f"{folder}/{theme}-dweller").rows]
        foes = [each["foe"] for each in themes.promises(folder, theme) if each["kind"] == "foe"]
        for name in [*dwellers, *foes]:
            assert (find_beast(name.replace("-", " ")).family == "yoma") == (folder == "yoma")


def test_every_item_that_can_be_found_has_a_price():
    tables = [f"{folder}/found-{kind}" for folder in FOLDERS for kind in ("tool", "rarity")]
    for table in ["solus/treasure", "yoma/hoard", *tables]:
        assert all(row.worth if row.item else row.gold for row in Bundled().get(table).rows)


@pytest.mark.parametrize("using", ["rooms", "areas", "areas-1.6"])
@pytest.mark.parametrize("kind", ["treasure", "foe", "person", "answer"])
def test_the_promise_is_always_there_once_with_a_guard_and_a_hoard(using, kind):
    for seed in range(3):
        story = Story("mine", promise=Promise(kind, "It is here", "It", 50, "Orc"), due=7)
        site = explored(using, story, 16, seed)
        holding = [r for r in site.atlas.rooms.values() if any(t.id == PROMISED for t in r.things)]
        assert [room.number for room in holding] == [story.room] and story.room >= 7
        assert stocking.threats_in(holding[0]) and stocking.hoards_in(holding[0])
        assert not promises.is_met(story, site.atlas)


@pytest.mark.parametrize("rules", ["solus", "yoma"])
def test_rumours_differ_and_wait_to_be_entered(game, rules):
    game.play(f"/set rules {rules}")

    def hear(play):
        return [(r := rumours.invent(play), rumours.foretell(play, r))[0] for _ in range(10)]

    heard = with_play(game, hear)
    assert len({rumour.promise.found for rumour in heard}) == 10
    assert not any(word in str(heard) for word in ("PLACE", "NAME", "{"))
    assert len(game.view(summary)["rumoured_dungeons"]) == 10
    assert "not been in a dungeon" in refused(game, "/map")
    assert heard[0].goal in game.play(f"enter {heard[0].place}").text
    assert heard[1].goal in game.play(f'/dungeon "{heard[1].place}"').text
    assert (
        heard[2].goal in game.play(f"/dungeon {heard[2].place.lower().removeprefix('the ')}").text
    )


def test_taking_the_promised_treasure_offers_to_close_its_thread(game):
    promise = Promise("treasure", "The mask lies here.", "amber mask", 600)
    rumour = rumours.Rumour("Crow Barrow", "tomb", "", "Find the mask", promise)
    with_play(game, rumours.foretell, rumour)
    play(game, "/hero Ash hp:8", "/dungeon Crow Barrow")
    rng = random.Random(1)
    while "promise-found" not in (reply := game.play(way_on(game, rng))).outcomes:
        assert with_play(game, lambda play: len(rumours.open_leads(play))) == 1
    assert "★ The mask lies here." in reply.text
    put_in_room(game, *stocking.hoards_in(here(game)))
    assert game.play("/loot").offers[0].line == '/resolve "Find the mask"'
    assert with_play(game, finds.worth_of, "Amber Mask") == finds.Worth(600)
    game.play("/undo")
    assert not any(offer.line.startswith("/resolve") for offer in game.offers())
    assert play(game, "/redo", '/resolve "Find the mask"').every_offer[0].line == "/leave"


def test_the_hoard_of_a_promise_has_coin_for_each_hero():
    site = explored("areas", Story(promise=Promise("answer", "Here"), due=1), 1)
    room, site.heroes = site.atlas.room(1), 4
    room.things = []
    promises.place(site, room)
    assert stocking.take_loot(room, Dice(typed="123"), 40).coins == 6 * 40 * 4


def test_threads_and_people_turn_up_once_in_a_delve(game, monkeypatch):
    monkeypatch.setattr(promises, "ONE_SIGN_IN", 1)
    play(game, "/thread Find my brother", "/element Old Meg", "/dungeon Deep seek:object")
    rng = random.Random(1)
    told = "".join(game.play(way_on(game, rng)).text for _ in range(3))
    assert (told.count("Old Meg"), told.count("“Find my brother”")) == (1, 1)


def test_an_areas_tool_is_named_and_taken_with_one_key(game):
    offer = play(game, "/hero Ash hp:8", "/dungeon Deep [3,3,2,3]").offers[0]
    item = here(game).things[0].item
    assert (offer.line, offer.label) == ("/loot", f"take the {item}")
    assert game.play(f"take the {item}").text.endswith(f"Ash packs: {item}.")
    assert with_play(game, finds.worth_of, item).is_useful


def test_an_areas_secret_is_found_by_searching(game):
    assert game.play("/dungeon Deep [3,3,3,2]").every_offer[0].line == "/search"
    assert game.play("/search [6]").every_offer[0].line == "/go 1"
    assert list(game.play("/search [1]").outcomes) == ["secret"]
    assert list(game.play("/search [1]").outcomes) == ["nothing"]


@pytest.mark.parametrize("line", ["/react [1,6]", "/react using:ladder [6,6]"])
def test_an_areas_enemies_are_hostile_whatever_the_reaction_dice_say(game, line):
    reply = play(game, "/dungeon Pit [3,1,3,3]", line)
    assert reply.outcomes[0] == "hostile" and "hostile already" in reply.text


def test_wine_looted_under_an_earlier_release_has_its_price(game):
    wine = "three bottles of lost vintage (100 gp each)"
    assert with_play(game, finds.worth_of, wine) == finds.Worth(300)


def promised_in_the_first_room(game, promise, thing):
    play(game, "/set rules solus", "/set wandering off", "/hero Ash hp:9 init:1", "/town Ford")
    play(game, "/dungeon Barrow")
    put_in_room(game, thing)
    with game.store.writing() as db:
        atlas = models.current(db)
        atlas.dungeon.story = Story(promise=promise, room=1)
        atlas.keep()


def test_a_fight_brings_in_the_rooms_monsters(game):
    orcs = Thing("monster", "Orcs", "Orc", count=2)
    promised_in_the_first_room(game, Promise("answer", "Here"), orcs)
    assert "Orc ×2" in game.preview("/fight").text
    assert "Orc 2" in game.play("/fight").text


def test_a_promised_foe_that_grabs_and_runs_is_not_beaten(game):
    imp = Thing("monster", "The Imp", "Imp", PROMISED)
    promised_in_the_first_room(game, Promise("foe", "The Imp"), imp)
    play(game, "/foe Imp hp:5 init:30 style:sneaky", "/fight [8]", "/flee imp")
    assert "The fight breaks off" in game.play("/endfight").text
    story = game.view(whereabouts).dungeon.story
    assert (story.room, story.due, here(game).things) == (0, 4, [])


def test_someone_rescued_comes_home_once(game):
    promised_in_the_first_room(game, Promise("person", "Mo", "Mo"), Thing("npc", "Mo", "Mo"))
    assert "Mo has come back" in play(game, "/element Mo", "/leave", "/town").text
    assert "Mo has" not in play(game, "/dungeon Barrow", "/leave", "/town").text
