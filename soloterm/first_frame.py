"""The terminal from launch until the app takes it over: a saved frame shows, and keys wait.

This runs before click, Textual and the store are imported, and must import none of them.
On Windows it does nothing.
"""

import os
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path

from soloterm import frame_cache, known_campaigns

if sys.platform != "win32":
    import termios

ALTERNATE_SCREEN = "\x1b[?1049h"
_MARK_PASTES, _UNMARK_PASTES = b"\x1b[?2004h", b"\x1b[?2004l"
_BEFORE_FRAME = ALTERNATE_SCREEN.encode() + b"\x1b[?25l\x1b[?7l"  # no cursor, and no wrapping
_AFTER_FRAME = b"\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h"
_ERASE = b"\x1b[0m\x1b[2J"
_PASTE_BEGINS, _PASTE_ENDS = b"\x1b[200~", b"\x1b[201~"
_KEYBOARD = 0


class HeldTerminal:
    """`modes` are the terminal's settings as the shell left them.

    `typed` holds the keys that have been read. Later ones wait in the terminal's own queue.
    """

    def __init__(self) -> None:
        self.modes = termios.tcgetattr(_KEYBOARD)
        self.typed = b""
        self.showing: Path | None = None

    def hold_keys(self) -> None:
        """Stop the terminal echoing keys, or acting on any of them but Ctrl+C."""
        modes = termios.tcgetattr(_KEYBOARD)
        inputs, _, _, local, _, _, special = modes
        modes[0] = inputs & ~(termios.ICRNL | termios.INLCR | termios.IGNCR | termios.IXON)
        modes[3] = local & ~(termios.ECHO | termios.ICANON | termios.IEXTEN)
        special[termios.VSUSP] = special[termios.VQUIT] = os.fpathconf(_KEYBOARD, "PC_VDISABLE")
        special[termios.VMIN] = special[termios.VTIME] = 0  # so that the read does not wait
        termios.tcsetattr(_KEYBOARD, termios.TCSANOW, modes)
        self.typed = os.read(_KEYBOARD, 65536)
        if inputs & termios.ICRNL:  # each Enter so far was turned into Ctrl+J
            self.typed = self.typed.replace(b"\n", b"\r")
        _write(_MARK_PASTES)

    def take_waiting_keys(self) -> None:
        """Add them to `typed`. A paste that has begun is waited for, since it must stay whole."""
        while True:
            is_pasting = self.typed.rfind(_PASTE_BEGINS) > self.typed.rfind(_PASTE_ENDS)
            select.select([_KEYBOARD], [], [], 2 if is_pasting else 0)
            if not (more := os.read(_KEYBOARD, 65536)):
                return
            self.typed += more

    def show(self, campaign: Path) -> None:
        if frame := frame_cache.load(campaign, window_size()):
            self._paint(campaign, frame)

    def say(self, campaign: Path, words: str) -> None:
        """Write on the prompt's line, where a frame leaves the cursor, or on a blank screen."""
        if not self.showing:
            self._paint(campaign, _ERASE + b"\x1b[H ")
        _write(words.encode(errors="replace"))

    def _paint(self, campaign: Path, frame: bytes) -> None:
        self.showing = campaign
        signal.signal(signal.SIGWINCH, lambda *_: os.write(sys.stdout.fileno(), _ERASE))
        _write(_BEFORE_FRAME + frame)

    def hide(self) -> None:
        if self.showing:
            self.showing = None
            signal.signal(signal.SIGWINCH, signal.SIG_DFL)
            _write(_AFTER_FRAME)


held: HeldTerminal | None = None


def _write(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def window_size() -> frame_cache.Size:
    """As Textual will find it, which lets COLUMNS and LINES overrule the terminal."""
    if "COLUMNS" in os.environ or "LINES" in os.environ:
        from shutil import get_terminal_size  # slow to import

        columns, lines = get_terminal_size()
    else:
        columns, lines = os.get_terminal_size()
    return columns, lines


def hold() -> None:
    """Keep all that is typed from now on for the app."""
    global held
    if not held and sys.platform != "win32" and all(map(os.isatty, (0, 1, 2))):
        held = HeldTerminal()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # which reaches `give_up`
        held.hold_keys()


def begin(file: str | Path | None) -> None:
    """Hold the terminal, and show this campaign, or else the last played, if it has a frame."""
    hold()
    if held and not held.showing:
        with suppress(OSError, RuntimeError):  # opening the campaign will name the cause
            for campaign in [Path(file).expanduser()] if file else known_campaigns.paths()[:1]:
                held.show(campaign.resolve())


def hand_over() -> HeldTerminal | None:
    """The caller now has the terminal, and must put it back as it was."""
    global held
    terminal, held = held, None
    return terminal


def give_up() -> None:
    """Put the terminal back, unless the app has taken it.

    Waiting keys are dropped, or the shell would run a line of story as a command.
    """
    if terminal := hand_over():
        with suppress(OSError, termios.error):  # the terminal may have gone
            termios.tcsetattr(_KEYBOARD, termios.TCSAFLUSH, terminal.modes)
            terminal.hide()
            _write(_UNMARK_PASTES)
