import ast
import subprocess
import sys
from pathlib import Path

import soloterm
from soloterm.rules.features import features
from soloterm.rules.fights.systems import system_names, systems
from soloterm.rules.settings import SETTINGS


def test_the_setting_offers_every_system_with_free_first():
    assert SETTINGS["fights"].values == tuple(systems())
    assert system_names()[0] == "free"
    assert {"old-school", "yoma"} < set(systems())


def test_listing_the_systems_imports_none_of_them():
    program = (
        "import sys, soloterm.rules.fights.systems as found; found.system_names();"
        "print([name for name in sys.modules if name.endswith('.fight_system')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def names_compared(source):
    """The strings that some code compares with or matches."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.MatchValue):
            for part in ast.walk(node):
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    yield part.value


def test_no_code_outside_a_features_folder_compares_its_games_name():
    assert list(names_compared('x = a == "yoma" or b in ("free", 1)')) == ["yoma", "free"]
    owners = {
        name: feature.package
        for feature in features()
        for values in feature.choices.values()
        if values != ("on",)  # a switch, which is no game's name
        for name in (feature.name, *values)
    }
    assert {"ironsworn", "progress-tracks", "yoma", "d20", "solus", "old-school"} < set(owners)
    root = Path(soloterm.__file__).parents[1]
    found = [
        f"{path.relative_to(root)} compares {name}"
        for path in root.glob("soloterm/**/*.py")
        for name in names_compared(path.read_text("utf-8"))
        if name in owners and not path.is_relative_to(root.joinpath(*owners[name].split(".")))
    ]
    assert found == []
