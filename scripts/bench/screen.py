"""The installed app in a real pty, taking turns with a bare Textual app."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from scripts.bench.campaigns import LARGEST, LAST_LINE, PLAYED, RARE_WORD, Writer, campaign
from tests.support.terminal import ENTER, ESCAPE, Terminal

SOLOTERM = str(Path(sys.executable).with_name("soloterm"))
BARE = [sys.executable, str(Path(__file__).with_name("bare.py"))]
SIZES = (100, PLAYED, LARGEST)
WINDOW = (140, 40)
ROUNDS = 5
LAUNCHES = 4
QUESTIONS = 3
IDLE = 10


def submit(terminal, line, shown, pause):
    """Seconds from Enter until the prompt is empty and `shown` is on screen."""
    terminal.wait_for(line)
    time.sleep(pause)
    terminal.send(ENTER)
    return terminal.wait_for(lambda text: shown in text and f"› {line}" not in text)


def twice(line, text):
    """In the journal, and in the Oracle pane."""
    return text.count(line) > 1


def session(command, bare, seed, times):
    """One launch, some questions typed at a human pace and asked, and some searches."""
    writer = Writer(seed)
    with Terminal(command, WINDOW) as terminal:
        terminal.wait_for("Ready" if bare else LAST_LINE, 30)
        time.sleep(1.5)
        for _ in range(QUESTIONS):
            line = f"Is the {writer.words(4, 4)}"[:30].strip()
            terminal.send(f"? {line[:7]}")
            terminal.wait_for(f"? {line[:6]}")
            for end in range(8, len(line) + 1):
                due = time.perf_counter() + writer.rng.uniform(0.06, 0.2)
                terminal.send(line[end - 1])
                if line[end - 1] != " ":
                    times["echo"].append(terminal.wait_for(f"? {line[:end]}"))
                time.sleep(max(due - time.perf_counter(), 0))
            shown = f"Said ? {line}" if bare else line
            times["enter"].append(
                submit(terminal, f"? {line}", shown, writer.rng.uniform(0.1, 0.5))
            )
            if not bare:
                times["panes"].append(terminal.wait_for(partial(twice, line)))
            time.sleep(0.3)
        for word in () if bare else (RARE_WORD, "lantern gutters", "the"):
            terminal.send(f"/find {word}")
            times["find"].append(submit(terminal, f"/find {word}", "type to search", 0.3))
            terminal.send(ESCAPE)
            terminal.wait_for(lambda text: "type to search" not in text)
        times["memory"].append(terminal.peak_rss())
        if seed == 0:
            time.sleep(1)
            before = terminal.processor_time()
            time.sleep(IDLE)
            times["idle"].append((terminal.processor_time() - before) / IDLE)


def launch_time(command, shown):
    with Terminal(command, WINDOW) as terminal:
        return terminal.wait_for(shown, 30)


def roll_time():
    start = time.perf_counter()
    subprocess.run([SOLOTERM, "roll", "2d6"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def gather():
    times = defaultdict(lambda: defaultdict(list))
    for seed in range(ROUNDS):
        with TemporaryDirectory() as folder:
            commands = {size: [SOLOTERM, str(campaign(size, folder))] for size in SIZES}
            os.sync()  # or the first Enter would pay for flushing the copy
            for _ in range(LAUNCHES):
                times["bare"]["launch"].append(launch_time(BARE, "Ready"))
                times["roll"]["launch"].append(roll_time())
                for size, command in commands.items():
                    times[size]["launch"].append(launch_time(command, LAST_LINE))
            for who, command in {"bare": BARE, **commands}.items():
                session(command, who == "bare", seed, times[who])
    return times


def measure():
    times = gather()

    def ratio(who, what, other="bare", against=None, pick=median):
        ours, theirs = pick(times[who][what]), pick(times[other][against or what])
        return f"{ours / theirs:.2f}× ({ours * 1e3:.1f} ms against {theirs * 1e3:.1f})"

    def slow_end(samples):
        return quantiles(samples, n=20)[-1]

    most = SIZES[-1]
    rows = [
        (f"{title}, {size:,} entries", ratio(size, what), target * (size == most))
        for what, title, target in (("launch", "Launch", "2.5×"), ("enter", "Enter", "3×"))
        for size in SIZES
    ]
    return [
        *rows,
        ("The same, until the side panes follow", ratio(most, "panes", against="enter"), ""),
        (f"Launch, {most:,} against 100", ratio(most, "launch", SIZES[0]), "1.25×"),
        (f"Enter, {most:,} against 100", ratio(most, "enter", SIZES[0]), "1.25×"),
        ("Echo while “Already settled” searches", ratio(most, "echo"), "2×"),
        ("The same, 95th percentile", ratio(most, "echo", pick=slow_end), ""),
        ("/find, against the bare Enter", ratio(most, "find", against="enter"), "10×"),
        ("Peak memory", f"{max(times[most]['memory']) / 1e6:.0f} MB", "100 MB"),
        ("Idle processor use", f"{times[most]['idle'][0]:.1%} of a core", "next to none"),
        ("soloterm roll 2d6, against the bare launch", ratio("roll", "launch"), "0.6×"),
    ]
