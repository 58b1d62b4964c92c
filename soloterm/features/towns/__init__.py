"""Towns, where the party buys, sells, sleeps, hires help and hears rumours."""

from soloterm.rules.features import EntryStyle, Feature, Setting

FEATURE = Feature(
    order=95,
    settings={"towns": Setting("offers lead home to a town, and out again", ("off", "on"))},
    choices={"towns": ("on",)},
    entry_styles={"town": EntryStyle(words="strong", detail="soft", folds_over=14)},
    always_listed=("/town", "/buy", "/sell", "/set towns", "towns"),
)
