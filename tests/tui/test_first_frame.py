"""The saved frame that shows before the app is imported, and the keys typed meanwhile."""

import os
import signal
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from soloterm import folders, frame_cache, known_campaigns
from soloterm.game import Game
from soloterm.store import drafts
from soloterm.tui.saved_frames import save_frame
from tests.support.playing import play, texts
from tests.support.terminal import BACKSPACE, ENTER, Terminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pty driver needs Linux")

QUIT, UNDO, PATIENCE, SIZE = "\x11", "\x1a", 60, (80, 24)
LAST = "The lantern gutters."
ALTERNATE, NORMAL = b"\x1b[?1049h", b"\x1b[?1049l"

# The command, stopped at its first slow import until the file named by GATE exists.
GATED = """
import os, signal, sys, time

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

class Gate:
    def find_spec(self, name, *_):
        if name == "soloterm.cli" and not os.path.exists(os.environ["GATE"]):
            with open(os.environ["GATE"] + ".modules", "w") as file:
                file.write(" ".join(sys.modules))
            os.write(1, b"\\x1b[?9999l")
            while not os.path.exists(os.environ["GATE"]):
                time.sleep(0.01)

sys.meta_path.insert(0, Gate())
from soloterm.__main__ import run
run()
"""


@pytest.fixture(autouse=True)
def colours(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")


@pytest.fixture
def story(game):
    play(game, "/hero Brand hp:9", "/scene The mill", "Is it open? [6,6]", "d20 [7]", LAST)
    return game


@pytest.fixture
def framed(story):
    save_frame(story.path, SIZE)
    assert LAST.encode() in frame_cache.load(story.path, SIZE)
    return story


@pytest.fixture
def launch(tmp_path_factory):
    @contextmanager
    def launching(*args, size=SIZE, env=None):
        gate = tmp_path_factory.mktemp("gate") / "open"
        command = [sys.executable, "-c", GATED, *map(str, args)]
        with Terminal(command, size, {"GATE": str(gate), **(env or {})}) as terminal:
            terminal.wait_for(lambda _: b"?9999l" in terminal.output, PATIENCE)
            terminal.go_on, terminal.modules = gate.touch, gate.with_suffix(".modules")
            yield terminal

    return launching


def cells(terminal):
    """Every character on the screen, with its colours."""
    screen = terminal._screen
    return [(x, y, screen.buffer[y][x]) for y in range(screen.lines) for x in range(screen.columns)]


def finish(terminal):
    with pytest.raises(EOFError):
        terminal.wait_for(lambda _: False, PATIENCE)
    return terminal.process.wait(PATIENCE)


def is_sane(terminal):
    import termios

    inputs, _, _, local, _, _, special = termios.tcgetattr(terminal._fd)
    cooked = local & termios.ECHO and local & termios.ICANON and inputs & termios.ICRNL
    switches = terminal.output.count(ALTERNATE), terminal.output.count(NORMAL)
    return cooked and special[termios.VSUSP] == UNDO.encode() and switches == (1, 1)


def test_the_first_frame_imports_nothing_slow(framed, launch):
    with launch(framed.path) as terminal:
        terminal.wait_for(LAST)
        modules = set(terminal.modules.read_text().split())
    bare = subprocess.check_output([sys.executable, "-c", "import sys; print(*sys.modules)"])
    added = modules - set(bare.decode().split())
    packages = {name.partition(".")[0] for name in added} - sys.stdlib_module_names
    assert packages == {"soloterm", "platformdirs"}
    ours = {name.partition(".")[2] for name in added if name.startswith("soloterm.")}
    assert ours == {"__main__", "first_frame", "folders", "frame_cache", "known_campaigns"}
    assert not added & {"asyncio", "sqlite3", "dataclasses", "json"}


@pytest.mark.parametrize(("size", "env"), [(SIZE, {}), ((140, 40), {}), (SIZE, {"NO_COLOR": "1"})])
def test_the_app_draws_the_same_screen_over_it(story, launch, size, env):
    with launch(story.path, size=size, env=env) as terminal:
        terminal.send(f"/foe Goblin{ENTER}/fight [9,3]{ENTER}{'A long draft. ' * 12}{QUIT}")
        terminal.go_on()
        assert finish(terminal) == 0
    with launch(story.path, size=size, env=env) as terminal:
        terminal.wait_for("last played today")
        frame, seen = cells(terminal), []
        terminal.go_on()

        def has_drawn(_):
            seen.append(cells(terminal))
            return terminal.output.count(b"last played") > 1

        terminal.wait_for(has_drawn, PATIENCE)
        with pytest.raises(TimeoutError):
            terminal.wait_for(lambda text: not has_drawn(text), 1)
        assert [set(screen) - set(frame) for screen in seen] == [set()] * len(seen)
        assert b"\x1b[2J" not in terminal.output
        terminal.send(QUIT)
        assert finish(terminal) == 0
        assert is_sane(terminal)


def test_keys_typed_over_the_frame_are_kept_in_order_and_not_echoed(framed, launch):
    with launch(framed.path) as terminal:
        frame, painted = cells(terminal), len(terminal.output)
        terminal.send(f"Één 退魔x{BACKSPACE}.{ENTER}Undone.{ENTER}{UNDO}Two\nlines.{ENTER}")
        terminal.paste("Pasted\r\r/scene too.")
        terminal.send(f"{ENTER}{QUIT}")
        with pytest.raises(TimeoutError):
            terminal.wait_for(lambda _: len(terminal.output) > painted, 0.2)
        assert cells(terminal) == frame
        terminal.go_on()
        assert finish(terminal) == 0
    assert texts(framed)[-4:] == [LAST, "Één 退魔.", "Two\nlines.", "Pasted\n\n/scene too."]


def test_enter_typed_before_python_has_started_is_still_enter(story):
    late = ["sh", "-c", 'sleep 0.3; exec "$@"', "sh", sys.executable, "-m", "soloterm"]
    with Terminal([*late, str(story.path)], SIZE) as terminal:
        terminal.send(f"Früh.{ENTER}2d6 [3,4]{ENTER}")
        terminal.wait_for("→ 7", PATIENCE)
    assert "Früh." in texts(story)


def test_an_offer_on_the_frame_can_be_taken_at_once(game, launch):
    play(game, "/hero Brand hp:9", "/scene The mill", "/foe Goblin")
    assert game.offers()[0].line.startswith("/fight")
    save_frame(game.path, SIZE)
    with launch(game.path) as terminal:
        terminal.send("\x14")
        terminal.go_on()
        terminal.wait_for(lambda text: "round 1" in text.lower(), PATIENCE)


def change_settings(_, __):
    folders.config().mkdir(parents=True, exist_ok=True)
    folders.settings_file().write_text('theme = "light"\n')


def damage_cache(_, __):
    (file,) = (folders.cache() / "frames").iterdir()
    file.write_bytes(file.read_bytes()[:-9])


@pytest.mark.parametrize(
    "change",
    [
        lambda game, _: game.play("More."),
        lambda game, _: game.save_drafts({"draft/x/prompt": "Half"}),
        lambda _, patch: patch.setenv("NO_COLOR", "1"),
        lambda _, patch: patch.delenv("COLORTERM"),
        lambda _, patch: patch.setattr(frame_cache, "__version__", "99"),
        change_settings,
        damage_cache,
        lambda _, patch: days_later(patch, 366),
    ],
)
def test_a_frame_is_not_used_after_a_change(framed, monkeypatch, change):
    change(framed, monkeypatch)
    assert frame_cache.load(framed.path, SIZE) == b""


def days_later(monkeypatch, days):
    later = time.localtime(time.time() + days * 24 * 3600)
    later = time.struct_time((*later, later.tm_zone, time.localtime().tm_gmtoff))
    monkeypatch.setattr(time, "localtime", lambda *_: later)


@pytest.mark.parametrize(("days", "words"), [(1, b"played yesterday at"), (9, b", 9 days ago")])
def test_a_frame_tells_how_long_ago_on_the_day_it_is_shown(framed, monkeypatch, days, words):
    days_later(monkeypatch, days)
    frame = frame_cache.load(framed.path, SIZE)
    assert words in frame
    assert b"today" not in frame


def test_a_frame_does_not_outlast_the_day_if_the_next_has_an_offer(game, monkeypatch):
    play(game, "/scene The mill", "/clock Flood 6 odds:likely")
    save_frame(game.path, SIZE)
    assert frame_cache.load(game.path, SIZE)
    days_later(monkeypatch, 1)
    assert frame_cache.load(game.path, SIZE) == b""


def test_nothing_stale_is_painted(framed, launch):
    with launch(framed.path, size=(81, 24)) as terminal:
        assert ALTERNATE not in terminal.output
    framed.play("/undo")
    with launch(framed.path) as terminal:
        terminal.go_on()
        terminal.wait_for("last played", PATIENCE)
        assert b"lantern" not in terminal.output


@pytest.mark.parametrize("failure", ["Ctrl+C", "SIGTERM", "newer", "locked"])
def test_a_failure_before_the_app_leaves_a_sane_terminal(framed, launch, failure):
    with launch(framed.path) as terminal, closing(sqlite3.connect(framed.path)) as other:
        terminal.wait_for(LAST)
        if failure == "Ctrl+C":
            terminal.send("\x03")
        elif failure == "SIGTERM":
            terminal.send_signal(signal.SIGTERM)
        else:
            other.execute("BEGIN EXCLUSIVE" if failure == "locked" else "PRAGMA user_version = 99")
            terminal.go_on()
        assert finish(terminal) != 0
        assert is_sane(terminal)
    said = terminal.output.partition(NORMAL)[2]
    assert {"Ctrl+C": b"Aborted", "SIGTERM": b""}.get(failure, b"test.solo") in said
    assert b"Traceback" not in said


def test_a_hang_up_saves_a_frame_for_each_campaign_that_was_open(story, launch, tmp_path):
    with Game.create(tmp_path / "other.solo", "Elsewhere") as other:
        other.play("Far away.")
    known_campaigns.remember(other.path)
    with launch(story.path) as terminal:
        terminal.send(f"\x0fElsewhere{ENTER}")
        terminal.go_on()
        terminal.wait_for(lambda text: "Far away." in text and "last played" in text, PATIENCE)
        terminal.hang_up()
        terminal.process.wait(PATIENCE)
    assert b"Far away." in frame_cache.load(other.path, SIZE)
    assert LAST.encode() in frame_cache.load(story.path, SIZE)


def test_frames_are_private_and_go_with_the_history(framed):
    (file,) = (folders.cache() / "frames").iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]
    play(framed, "/undo", "/clearhistory confirm:yes")
    assert not file.exists()
    save_frame(framed.path, SIZE)
    frame = frame_cache.load(framed.path, SIZE)
    assert b"The mill" in frame
    assert b"lantern" not in frame


def test_with_no_file_the_last_played_opens_and_takes_a_line(framed, launch, tmp_path):
    Game.create(tmp_path / "older.solo").close()
    os.utime(tmp_path / "older.solo", (0, 0))
    known_campaigns.remember(tmp_path / "older.solo")
    with launch() as terminal:
        terminal.wait_for(LAST)
        terminal.wait_for("/campaigns opens another")
        terminal.send(f"Onward.{ENTER}{QUIT}")
        terminal.go_on()
        assert finish(terminal) == 0
    assert texts(framed)[-1] == "Onward."


EARLY = """
import sys

class NoTextual:
    def find_spec(self, name, *_):
        if name == "textual":
            sys.exit(0)

sys.meta_path.insert(0, NoTextual())
"""


@contextmanager
def until_textual(path, keys, tmp_path):
    """The command with these keys typed ahead. It ends where it would import Textual."""
    gate = tmp_path / "gate"
    with Terminal([sys.executable, "-c", EARLY + GATED, str(path)], SIZE, {"GATE": str(gate)}) as t:
        t.wait_for(lambda _: b"?9999l" in t.output, PATIENCE)
        t.send(keys)
        gate.touch()
        yield t


@pytest.mark.parametrize("has_frame", [True, False])
def test_a_roll_typed_at_once_is_answered_before_textual_is_imported(story, tmp_path, has_frame):
    if has_frame:
        save_frame(story.path, SIZE)
    with until_textual(story.path, f"2d6 {'far ' * 30}leap [3,5]{ENTER}", tmp_path) as terminal:
        terminal.wait_for("→ 8", PATIENCE)
        assert (" › …" in terminal._text().splitlines()[-2]) == has_frame
    assert texts(story)[-1].endswith("far leap")


@pytest.mark.parametrize(
    "keys",
    ["2d6", f"2d66{BACKSPACE}{ENTER}", f"/undo{ENTER}", f"2d6 [9,9]{ENTER}", "\x1b[200~2d6\r"],
)
def test_any_other_keys_wait_for_the_app(framed, tmp_path, keys):
    with until_textual(framed.path, keys, tmp_path) as terminal:
        finish(terminal)
    assert texts(framed)[-1] == LAST


@pytest.mark.parametrize("why", ["real dice", "a draft"])
def test_a_roll_waits_for_the_app_if_it_needs_the_screen(story, tmp_path, why):
    if why == "real dice":
        story.play("/set dice manual")
    else:
        story.save_drafts({"draft/earlier/prompt": "I throw "})
    with until_textual(story.path, f"2d6{ENTER}", tmp_path) as terminal:
        finish(terminal)
    assert texts(story)[-1] == LAST


def test_the_app_goes_on_from_a_line_that_was_answered_early(framed, launch):
    with launch(framed.path) as terminal:
        terminal.send(f"Is it dark? [6,6]{ENTER}It is.{ENTER}")
        terminal.paste("Two\nlines " * 600)
        terminal.send(f"{ENTER}{UNDO}\x19{QUIT}")
        terminal.go_on()
        assert finish(terminal) == 0
    assert texts(framed)[-4:] == [LAST, "Is it dark?", "It is.", ("Two\nlines " * 600).strip()]


@pytest.mark.parametrize(
    ("keys", "played", "draft"),
    [
        (f"d20 quick [4]{ENTER}", "quick", "I was wri"),
        (f"It rains.{ENTER}", "It rains.", "I was wri"),
        ("ting", LAST, "I was writing"),
    ],
)
def test_a_line_typed_at_once_is_not_joined_to_a_saved_draft(story, launch, keys, played, draft):
    story.save_drafts({"draft/earlier/prompt": "I was wri"})
    with launch(story.path) as terminal:
        terminal.send(keys + QUIT)
        terminal.go_on()
        assert finish(terminal) == 0
    assert texts(story)[-1] == played
    assert list(story.view(drafts.every_draft).values()) == [draft]
