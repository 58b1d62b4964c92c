"""`make screenshots`: plays the demo campaign through the real app, and takes its picture."""

import asyncio

from scripts.pictures import FOLDER, home_in_colour, png
from soloterm.content.openings import demo
from soloterm.features.overland.views import position
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from tests.support.ironsworn import SALTMARSH, campaign
from tests.support.screen import SMALL, on_screen

SIZE = (132, 38)
JOURNEY = "ne ne se ne se se ne se se s s sw nw sw nw sw sw nw s n ne"
IRONSWORN_FIGHT = (
    "/set title Saltmarsh",
    "/vow Bring the ferry's crew home rank:dangerous",
    "/mark Bring",
    "/asset otter name:Pip",
    "/scene The false lantern",
    "/goal Reach the ferry before the tide",
    "A light swings on the mudbank, where no light should be.",
    "/foe Wrecker",
    "/make enter the fray heart [5,3,6]",
    "/position control",
    "momentum +2",
    "/make strike iron [4,2,9]",
    "/accept",
    "/position bad-spot",
)
TOWN = (
    "/hero Brand hp:7/12 class:fighter",
    "/hero Odo hp:9 class:cleric",
    "/count gold 240",
    "/scene Market Day",
    "/goal buy what the barrow calls for, and learn the way",
    "/town Hollymere",
    "/buy Brand chain mail",
    "Has anyone come back from the barrow?-",
    "/rumour",
)
FIFTH_EDITION_FIGHT = (
    "/hero Brand fighter 3 16 12 14 8 10 10",
    "/hero Mira wizard 3 8 14 12 16 12 10",
    "/hero Pip rogue 3 10 17 12 12 13 14",
    "# Find the missing surveyor",
    "/scene The Mine Road",
    "/goal follow the map that @Odile sold us",
    "The rope bridge has been cut, and the cut is fresh.",
    "Pip perception 13 watch the trees",
    "Is it an ambush?+ [5,4]",
    "/foe 5 goblins",
    "/fight [18,15,17,8,6,4,3,2]",
    "/attack [14,5,1,1]",
    "/done",
    "/attack g2 adv [4,16,3]",
    "/done",
    "magic missile g3 [3,3,3]",
)
SECTOR = (
    "/hero Kira 3 2 2 1 1",
    "/scene Leaving Bleakhold",
    "/vow Find the surveyors rank:formidable",
    "/sector Ashen Gulf region:terminus start:Bleakhold",
    "/chart Tether kind:settlement",
    "/passage Tether",
    "The survey ship's last signal came from @Tether, eleven days ago.",
    "/travel to:Tether",
    "Does anyone answer our hail?",
    "= the dock lights are on, and the dock is empty",
)
ADVENTURE = (
    "/hero Tam ranger 1",
    "/hero Ysolde cleric 1",
    "/adventure Telling the Bees",
    "/go 1",
    "Ysolde knocks on the first hive, and says the words.",
    "Do the bees take it quietly?-",
    "/reveal",
)


def picture(player, name):
    (FOLDER / f"{name}.png").write_bytes(png(player))
    print(f"screenshots/{name}.png")


async def take_all(path):
    story = demo()
    with Game.create(path, story.title, story.rules, seed=story.seed) as game:
        async with on_screen(game, SIZE) as player:
            await player.play(*story.parts["scene"])
            question = "Did the miller cut the sluice himself?+"
            await player.type(question)
            await player.wait_for("Already settled")
            picture(player, "scene")
            await player.pilot.resize_terminal(*SMALL)
            await player.settle()
            picture(player, "small")
            await player.pilot.resize_terminal(*SIZE)
            await player.press(*["backspace"] * len(question))
            await player.play(*story.parts["fight"])
            picture(player, "fight")
            await player.play(*story.parts["map"])
            await player.press("f5", "f6")
            picture(player, "map")
            await player.press("escape", "ctrl+b", *"room")
            picture(player, "tables")
        game.play("/theme light")
        async with on_screen(game, SIZE) as player:
            picture(player, "recap")


async def take_ironsworn(folder):
    """A fight from Saltmarsh, our own small book."""
    with campaign(folder, SALTMARSH) as game:
        async with on_screen(game, SIZE) as player:
            await player.play(*IRONSWORN_FIGHT)
            picture(player, "ironsworn")


async def take_overland(path):
    """Some weeks on the road, with seeded dice."""
    with Game.create(path, "The Marches", seed=5) as game:
        game.play("/theme dark")
        game.play("/region The Marches terrain:forest,hills,swamp start:Brackwater")
        game.play("/count rations 70")
        for way in JOURNEY.split():
            start = game.view(position).here
            while game.view(position).here == start:
                try:
                    game.play(f"/travel {way} camp:yes")
                except Refusal:  # the weather stops all travel today
                    game.play("/camp")
        async with on_screen(game, SIZE) as player:
            await player.play("/map")
            picture(player, "overland")


async def take_one(path, title, rules, lines):
    """Play some lines in a new campaign. The picture is named after the campaign's file."""
    with Game.create(path, title, rules, seed=3) as game:
        *earlier, last = lines
        for line in earlier:
            game.play(line)
        async with on_screen(game, SIZE) as player:
            await player.play(last)
            assert not player.prompt, f"{last} was refused:\n{player.text}"
            picture(player, path.stem)


if __name__ == "__main__":
    with home_in_colour() as home:
        asyncio.run(take_all(home / "demo.solo"))
        asyncio.run(take_ironsworn(home))
        asyncio.run(take_overland(home / "overland.solo"))
        asyncio.run(take_one(home / "town.solo", "The Barrow Bell", "solus", TOWN))
        asyncio.run(take_one(home / "d20.solo", "The Surveyor", "d20", FIFTH_EDITION_FIGHT))
        asyncio.run(take_one(home / "sector.solo", "The Ashen Gulf", "ironsworn", SECTOR))
        asyncio.run(take_one(home / "adventure.solo", "Telling the Bees", "d20", ADVENTURE))
