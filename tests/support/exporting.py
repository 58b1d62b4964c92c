"""A campaign with something of everything, and ways to export one."""

from click.testing import CliRunner

from soloterm.cli import main
from soloterm.export.formats import render
from soloterm.game import Game
from soloterm.rules.names import quoted
from soloterm.rules.progress import quietly
from tests.support.playing import play

AWKWARD = """Kira "Ash" O'Neil / 退魔 [/] [d6]"""

STORY = """\
/scene The Silent Mill
/goal learn why the wheel has stopped
# Find the carter
Rain has followed me down from the pass. The wheel stands still, though the race is running high.
Is the @Miller honest with me? [6,3]
= he wants to be
Is a yoma behind his silence?+ [5,5]
d20+3 vs 15 climb to the loft [14]
2d6+1 [3,4]
/encounter [7,5]
/hero Kaede hp:5 defense:12 energy:11 bonus:3 fate:1 physique:2
/foe Ogumo
/fight
/attack Ogumo [7,4]
/attack Ogumo [3,5]
/endfight
One cut lands, and then the rafters move.
! an Ogumo nests in the mill
! the miller works alone
> where is the miller's carter?
/scene Under the Race
/goal find the carter
/retcon works alone
/rename Miller Gonbei
/note Gonbei Owes rice to half the valley.
What is behind the sluice?? [1,1,6,6]
/table weather
/element Salt Guild kind:faction stance:friendly
! the @"Salt Guild" paid for the new sluice
/clock Alarm 2/6
/count torches 3
/macro luck 2d6
/dungeon The Old Race using:rooms
"""


def play_a_full_campaign(game):
    play(game, *STORY.splitlines())
    for _ in range(14):
        game.play(next(offer.line for offer in game.offers() if offer.line.startswith("/go")))
    winds = game.path.with_name("winds.txt")
    winds.write_text("Winds\n1. North\n2. South\n")
    play(game, f"/import {quoted(str(winds))}", "/open using:cards", "/foe Gaki", "/fight")


def rendered(db, name, story=False, order=None):
    files = render(db, name, story, quietly, order)
    return {path: "".join(pieces) for path, pieces in files.items()}


def exported(path, name, story=False):
    """The text of a one-file export, or a folder's texts by path."""
    with Game.open(path) as game:
        files = game.view(rendered, name, story)
    return files.get("", files)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))
