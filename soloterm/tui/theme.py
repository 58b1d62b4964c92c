"""The themes. Widgets name a role, such as `quiet` or `good`, and never a colour."""

from dataclasses import dataclass, replace

from rich.theme import Theme as RichTheme
from textual.theme import BUILTIN_THEMES, Theme


@dataclass(frozen=True, slots=True)
class Palette:
    paper: str
    raised: str
    chosen: str
    rule: str
    quiet: str
    soft: str
    ink: str
    accent: str
    good: str
    bad: str
    strange: str
    link: str
    dark: bool = True


PALETTES = {
    "dark": Palette(
        *("#16171d", "#20222b", "#31354a", "#3d4152", "#868b9e", "#b3b4bb", "#e6e0d2"),
        *("#e3b261", "#97c98a", "#e8857a", "#c4a0ea", "#7fbfd4"),
    ),
    "light": Palette(
        *("#faf6ec", "#efe8d8", "#e2d7bb", "#c9bfa8", "#736b5c", "#544d41", "#2a2620"),
        *("#955a08", "#2d6e2f", "#b0342a", "#7340a8", "#14668a"),
        dark=False,
    ),
    "contrast": Palette(
        *("#000000", "#1a1a1a", "#00338a", "#c8c8c8", "#d0d0d0", "#eeeeee", "#ffffff"),
        *("#ffe033", "#5cff7a", "#ff9a8f", "#f0b0ff", "#66e8ff"),
    ),
}
PLAIN = "plain"
"""For NO_COLOR: the terminal's own colours, with bold, dim and reverse."""


def roles(name: str) -> RichTheme:
    """What each role looks like in a theme."""
    if name == PLAIN:
        colours = dict.fromkeys(("ink", "soft", "good", "strange"), "none")
        colours |= {"quiet": "dim", "rule": "dim", "accent": "bold", "bad": "bold"}
        colours |= {"link": "underline", "chosen": "reverse"}
    else:
        palette = PALETTES[name]
        names = ("ink", "soft", "quiet", "rule", "accent", "good", "bad", "strange", "link")
        colours = {role: getattr(palette, role) for role in names}
        colours["chosen"] = f"on {palette.chosen}"
    looks = {
        "heading": ("bold", "accent"),
        "label": ("bold", "quiet"),
        "key": ("bold", "accent"),
        "strong": ("bold", "ink"),
        "yes": ("bold", "good"),
        "no": ("bold", "bad"),
        "twist": ("bold", "strange"),
        "reading": ("italic", "ink"),
        "struck": ("strike", "quiet"),
    }
    derived = {
        role: f"{look} {colours[base]}".removesuffix(" none")
        for role, (look, base) in looks.items()
    }
    return RichTheme(colours | derived, inherit=False)


def chrome(name: str) -> Theme:
    """The same theme for what Textual draws: backgrounds and the cursor."""
    if name == PLAIN:
        base = BUILTIN_THEMES["ansi-dark"]
        ours = dict.fromkeys(("input-cursor-background", "input-cursor-foreground"), "ansi_default")
        return replace(base, name=PLAIN, variables=base.variables | ours)
    palette = PALETTES[name]
    return Theme(
        name=name,
        primary=palette.accent,
        accent=palette.accent,
        foreground=palette.ink,
        background=palette.paper,
        surface=palette.raised,
        dark=palette.dark,
        variables={
            "input-cursor-background": palette.accent,
            "input-cursor-foreground": palette.paper,
            "input-selection-background": palette.chosen,
        },
    )
