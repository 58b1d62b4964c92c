"""The running app's screen as a PNG, for the screenshots and the recording."""

import io
import os
import re
from contextlib import contextmanager
from pathlib import Path

import resvg_py
from rich.console import Console
from rich.terminal_theme import SVG_EXPORT_THEME

from tests.support.home import temporary_home

FOLDER = Path(__file__).resolve().parents[1] / "screenshots"
FONTS = "DejaVu Sans Mono, Menlo, Consolas, monospace"


def png(player) -> bytes:
    width, height = player.app.size
    console = Console(
        width=width, height=height, record=True, file=io.StringIO(), color_system="truecolor"
    )
    console.print(player.app.screen._compositor.render_update(full=True, simplify=False))
    svg = console.export_svg(title="soloterm", theme=SVG_EXPORT_THEME, font_aspect_ratio=0.632)
    svg = re.sub("font-family: (Fira Code, monospace|arial)", f"font-family: {FONTS}", svg)
    svg = svg.replace("font-size: 20px", "font-size: 21px")  # so that borders join up
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


@contextmanager
def home_in_colour():
    """A temporary home folder, with colour on whatever the caller's terminal says."""
    FOLDER.mkdir(exist_ok=True)
    with temporary_home() as home:
        os.environ.pop("NO_COLOR", None)
        yield home
