"""The installed app in a real pty, taking turns with a bare Textual app."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from scripts.bench.campaigns import LARGEST, LAST_LINE, RARE_WORD, Writer, campaign
from soloterm.store import backups
from tests.support.terminal import ENTER, ESCAPE, Terminal, peak_rss

SOLOTERM = str(Path(sys.executable).with_name("soloterm"))
BARE = [sys.executable, str(Path(__file__).with_name("bare.py"))]
SIZES = (100, LARGEST)
WINDOW = (140, 40)
ROUNDS = 3
LAUNCHES = 3
ENTERS = 5
IDLE = 5
LIVE = "F1 help"
QUIT = "\x11"
LINES = {
    "question": "Is the {} shut?",
    "roll": "d20+3 vs 15 climb the {}",
    "move": "/make face danger edge: over the {}",
}


def submit(terminal, line, shown, pause):
    """Seconds from Enter until the prompt is empty and `shown` is on screen."""
    terminal.wait_for(line)
    time.sleep(pause)
    terminal.send(ENTER)
    return terminal.wait_for(lambda text: shown in text and f"› {line}" not in text)


def twice(word, text):
    """In the journal, and in the Oracle pane."""
    return text.count(word) > 1


def enter_lines(terminal, kind, bare, times):
    """Time Enter for lines of one kind. Each has a word of its own, to find it by on the screen."""
    for number in range(ENTERS):
        word = f"{kind}gate{number}"
        line = LINES[kind].format(word)
        terminal.send(line)
        times[kind].append(submit(terminal, line, f"Said {line}" if bare else word, 0.3))
        if not bare:
            later = terminal.wait_for(partial(twice, word))  # 0 if they came in the same frame
            times[f"{kind} panes"].append(max(later, times[kind][-1]))
        time.sleep(0.1)


def type_question(terminal, writer, times):
    """Time the echo of each key, at a human pace."""
    line = f"Is the {writer.words(5, 5)}"[:36].strip()
    terminal.send(f"? {line[:7]}")
    terminal.wait_for(f"? {line[:6]}")
    for end in range(8, len(line) + 1):
        due = time.perf_counter() + writer.rng.uniform(0.06, 0.2)
        terminal.send(line[end - 1])
        if line[end - 1] != " ":
            times["echo"].append(terminal.wait_for(f"? {line[:end]}"))
        time.sleep(max(due - time.perf_counter(), 0))
    submit(terminal, f"? {line}", line, 0.1)


def type_roll(terminal, writer, times):
    """Time the echo of each key of a line whose words are coloured, faster than people type."""
    line = "d20+3 vs 15 climb the wall [12]"
    terminal.send(line[:5])
    terminal.wait_for(line[:5])
    for end in range(6, len(line) + 1):
        time.sleep(writer.rng.uniform(0.03, 0.1))
        terminal.send(line[end - 1])
        if line[end - 1] != " ":
            times["coloured echo"].append(terminal.wait_for(partial(in_prompt, line[:end])))
    submit(terminal, line, "climb the wall", 0.1)


def in_prompt(words, text):
    """The preview repeats the words, and so may the journal. Neither is an echo."""
    return any(row.lstrip("›▊ ").startswith(words) for row in text.splitlines())


def search(terminal, times):
    for word in (RARE_WORD, "lantern gutters", "the"):
        terminal.send(f"/find {word}")
        times["find"].append(submit(terminal, f"/find {word}", "type to search", 0.3))
        terminal.send(ESCAPE)
        terminal.wait_for(lambda text: "type to search" not in text)


def idle(terminal, times):
    time.sleep(1)
    before = terminal.processor_time()
    time.sleep(IDLE)
    times["idle"].append((terminal.processor_time() - before) / IDLE)


def settle(terminal, shown, times):
    """Wait until a launch is over, with the process that then backs up and verifies."""
    terminal.wait_for(shown, 30)
    time.sleep(2.5)
    while checks := terminal.started_processes():
        with suppress(OSError):  # it has just ended
            times["check memory"] += map(peak_rss, checks)
        time.sleep(0.05)


def bare_session(seed, times):
    with Terminal(BARE, WINDOW) as terminal:
        settle(terminal, "Ready", times)
        for kind in LINES:
            enter_lines(terminal, kind, True, times)
        type_question(terminal, Writer(seed), times)
        type_roll(terminal, Writer(seed), times)
        times["memory"].append(terminal.peak_rss())


def session(command, size, seed, times):
    with Terminal(command, WINDOW) as terminal:
        settle(terminal, LIVE, times)
        for kind in ("question", "roll"):
            enter_lines(terminal, kind, False, times)
        if size == SIZES[-1]:
            type_question(terminal, Writer(seed), times)
            type_roll(terminal, Writer(seed), times)
            search(terminal, times)
            if seed == 0:
                idle(terminal, times)
        if size == SIZES[-1]:
            first_fight(terminal, times)
        times["memory"].append(terminal.peak_rss())
        times["quit"].append(quit_time(terminal))
    while backups.is_due(Path(command[1])):  # or the backup would slow the next measure
        time.sleep(0.2)


def first_fight(terminal, times):
    terminal.send(f"/foe Ogre hp:30{ENTER}")
    terminal.wait_for("Ogre")
    terminal.send("/fight")
    times["fight"].append(submit(terminal, "/fight", "ound 1", 0.3))


def quit_time(terminal):
    started = time.perf_counter()
    terminal.send(QUIT)
    terminal.process.wait()
    return time.perf_counter() - started


def ironsworn_session(command, times):
    with Terminal(command, WINDOW) as terminal:
        settle(terminal, LIVE, times)
        enter_lines(terminal, "move", False, times)
        times["memory"].append(terminal.peak_rss())


def launch_time(command, shown):
    with Terminal(command, WINDOW) as terminal:
        return terminal.wait_for(shown, 30)


def bare_answer_time():
    """The bare app drops keys that come before its prompt, so this types as soon as it is up."""
    with Terminal(BARE, WINDOW) as terminal:
        ready = terminal.wait_for("Ready", 30)
        terminal.send(f"2d6{ENTER}")
        return ready + terminal.wait_for("Said 2d6")


def first_answer_time(command, word):
    """From launch, with the line typed before Python has started. It shows once it is saved."""

    def is_answered(text):
        return any(word in row and "→" in row for row in text.splitlines())

    started = time.perf_counter()
    with Terminal(command, WINDOW) as terminal:
        typed_after = time.perf_counter() - started
        terminal.send(f"2d6 {word}{ENTER}")
        return typed_after + terminal.wait_for(is_answered, 30)


def roll_time():
    start = time.perf_counter()
    subprocess.run([SOLOTERM, "roll", "2d6"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def gather():
    times = defaultdict(lambda: defaultdict(list))
    for seed in range(ROUNDS):
        with TemporaryDirectory() as folder:
            commands = {size: [SOLOTERM, str(campaign(size, folder))] for size in SIZES}
            ironsworn = {size: [SOLOTERM, str(campaign(size, folder, True))] for size in SIZES}
            os.sync()  # or the first Enter would pay for flushing the copies
            for number in range(LAUNCHES):
                times["bare"]["launch"].append(launch_time(BARE, "Ready"))
                times["bare"]["answer"].append(bare_answer_time())
                times["roll"]["launch"].append(roll_time())
                for size, command in commands.items():
                    times[size]["launch"].append(launch_time(command, LAST_LINE))
                    times[size]["live"].append(launch_time(command, LIVE))
                    times[size]["answer"].append(first_answer_time(command, f"early{number}"))
            bare_session(seed, times["bare"])
            for size in SIZES:
                session(commands[size], size, seed, times[size])
                ironsworn_session(ironsworn[size], times[size])
    return times


def megabytes(samples):
    return f"{max(samples, default=0) / 1e6:.0f} MB"


def measure():
    times = gather()
    times["bare"]["enter"] = [seconds for kind in LINES for seconds in times["bare"][kind]]
    least, most = SIZES

    def ratio(who, what, other="bare", against=None, pick=median):
        ours, theirs = pick(times[who][what]), pick(times[other][against or what])
        return f"{ours / theirs:.2f}× ({ours * 1e3:.1f} ms against {theirs * 1e3:.1f})"

    def slow_end(samples):
        return quantiles(samples, n=20)[-1]

    def at_both_sizes(title, what, against, target):
        return [
            (f"{title}, {most:,} entries", ratio(most, what, against=against), target),
            (f"The same, against {least} entries", ratio(most, what, least), "1.2×"),
        ]

    rows = [
        ("Launch until the story is on screen", ratio(most, "launch"), "0.3×"),
        ("Launch until the live screen", ratio(most, "live", against="launch"), "3.8×"),
        *at_both_sizes("Launch until the live screen's first answer", "answer", "answer", "3×"),
    ]
    for kind in LINES:
        rows += at_both_sizes(f"Enter until a {kind} is saved and shown", kind, "enter", "4×")
        rows += at_both_sizes(f"The side panes after a {kind}", f"{kind} panes", "enter", "4×")
    return [
        *rows,
        ("Echo while “Already settled” searches", ratio(most, "echo"), "2×"),
        ("The same, 95th percentile", ratio(most, "echo", pick=slow_end), ""),
        ("Echo while the words are coloured", ratio(most, "coloured echo"), "2×"),
        ("/find, against the bare Enter", ratio(most, "find", against="enter"), "10×"),
        ("The first /fight, against the bare Enter", ratio(most, "fight", against="enter"), "6×"),
        (
            "Ctrl+Q to the shell, against the bare launch",
            ratio(most, "quit", against="launch"),
            "2×",
        ),
        ("Peak memory", megabytes(times[most]["memory"]), "95 MB"),
        ("The same, of the backup's process", megabytes(times[most]["check memory"]), ""),
        ("The same, of the bare app", megabytes(times["bare"]["memory"]), ""),
        ("Idle processor use", f"{times[most]['idle'][0]:.1%} of a core", "next to none"),
        ("soloterm roll 2d6, against the bare launch", ratio("roll", "launch"), "0.6×"),
    ]
