"""Driving the screen with Pilot, and reading it as text."""

import asyncio
import re
from contextlib import asynccontextmanager

from textual import events

from soloterm.game import Game
from soloterm.tui.app import Soloterm

SMALL, LARGE = (80, 24), (140, 40)


class Player:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """Press keys in one burst, and wait for the screen to settle."""
        for key in keys:
            character = key if len(key) == 1 else {"enter": "\r", "tab": "\t"}.get(key)
            self.app.post_message(events.Key("space" if key == " " else key, character))
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def play(self, *lines):
        """Type each line, with Enter after it."""
        await self.press(*(key for line in lines for key in (*line, "enter")))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        await self.app.workers.wait_for_complete()
        await self.pilot.pause()

    async def wait_for(self, text):
        """For what a timer brings."""
        for _ in range(200):
            if text in self.text:
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"{text!r} never showed:\n{self.text}")

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def prompt(self):
        return self.app.main.prompt.text


@asynccontextmanager
async def on_screen(game, size=LARGE, first=""):
    """The app on a game. Any unexpected error that it swallowed fails the test."""
    app = Soloterm(game, first)
    async with app.run_test(size=size) as pilot:
        player = Player(pilot)
        await player.settle()
        yield player
        app.save_drafts()
    if app.errors:
        raise app.errors[0]


def follow_steps(script):
    """A `screen` example of the docs, on a new campaign in the current folder.

    `80x24` sizes the window, `press KEY…` presses keys, `→ words` must show, and any other line is
    played.
    """

    async def follow(game):
        async with on_screen(game) as player:
            for step in script.splitlines():
                if size := re.fullmatch(r"(\d+)x(\d+)", step):
                    await player.pilot.resize_terminal(int(size[1]), int(size[2]))
                    await player.settle()
                elif step.startswith("press "):
                    await player.press(*step.split()[1:])
                elif step.startswith("→ "):
                    await player.wait_for(step.removeprefix("→ "))
                else:
                    await player.play(step)

    with Game.create("screen.solo") as game:
        asyncio.run(follow(game))
