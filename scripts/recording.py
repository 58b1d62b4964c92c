"""`make screenshots`: plays half a minute through the real app, and saves it as a GIF."""

import asyncio
import io
import re

from PIL import Image

from scripts.pictures import FOLDER, home_in_colour, png
from soloterm.game import Game
from tests.support.screen import on_screen

SIZE = (120, 32)
SEED = 12
WALK = "11111111"  # the exits taken
TYPING_SECONDS = 0.2
BEFORE = (
    "/set altered off",
    "/scene The Ferry at Dusk",
    "/hero Wren hp:14 ac:14 str:12 dex:16 weapon:1d8",
    "/hero Brand hp:18 ac:16 str:16 dex:10 weapon:1d10",
    "# Why have the salt carts stopped?",
    'Nine days on the salt road, and not one cart has passed us. @"Old Shino" rows us over.',
    "/scene The Silent Mill",
    "/goal learn why the wheel has stopped",
    "The race is dry. Inside, the @Miller is sweeping a floor that is already clean.",
    "! the sluice was cut from the inside",
    "! only the Miller has a key to the sluice",
    "# Who cut the sluice?",
    "Is he honest with us? [5,1]",
    "= he wants to be, but he keeps looking at the cellar door",
)


class Recording:
    """The frames so far, and how long each stays."""

    def __init__(self, player):
        self.player = player
        self.frames = []
        self.milliseconds = []

    def hold(self, seconds):
        self.frames.append(Image.open(io.BytesIO(png(self.player))).convert("RGB"))
        self.milliseconds.append(round(seconds * 1000))

    async def type(self, line):
        """A word to a frame."""
        for word in re.findall(r"\s*\S+", line):
            await self.player.type(word)
            self.hold(TYPING_SECONDS)

    async def press(self, key, seconds):
        await self.player.press(key)
        self.hold(seconds)

    def save(self, path):
        # With one palette for all frames, the file holds only what changes between them.
        width, height = self.frames[0].size
        samples = self.frames[::4]
        sheet = Image.new("RGB", (width, height * len(samples)))
        for number, frame in enumerate(samples):
            sheet.paste(frame, (0, height * number))
        palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames
        )
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


async def ask_and_roll(recording):
    recording.hold(1)
    await recording.type("Did the Miller cut the sluice himself?+")
    await recording.player.wait_for("Already settled")
    recording.hold(2.6)
    await recording.press("enter", 1.5)
    await recording.type("d20+dex vs 12 slip down to the cellar")
    await recording.player.wait_for("%")
    recording.hold(1.4)
    await recording.press("enter", 1.4)


async def fight(recording):
    await recording.type("/foe Skeleton count:2")
    await recording.press("enter", 0.9)
    for _ in range(4):
        await recording.press("ctrl+t", 1.1)


async def explore(recording):
    await recording.player.play("/endfight")
    await recording.type("/dungeon The Undercroft")
    await recording.press("enter", 1.6)
    await recording.player.press("f5")
    await recording.press("f6", 0.7)
    for exit_number in WALK:
        await recording.press(exit_number, 0.6)
    recording.hold(1)
    await recording.press("escape", 2)


async def record(campaign, path):
    with Game.create(campaign, "The Salt Road", "d20", seed=SEED) as game:
        for line in BEFORE:
            game.play(line)
        async with on_screen(game, SIZE) as player:
            await player.press("escape")  # closes the recap
            recording = Recording(player)
            await ask_and_roll(recording)
            await fight(recording)
            await explore(recording)
    recording.save(path)
    seconds, kilobytes = sum(recording.milliseconds) / 1000, path.stat().st_size // 1000
    print(f"screenshots/{path.name}: {seconds:.0f} s, {kilobytes} kB")


if __name__ == "__main__":
    with home_in_colour() as home:
        asyncio.run(record(home / "recording.solo", FOLDER / "play.gif"))
