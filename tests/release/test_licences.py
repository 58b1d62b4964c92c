"""What the credits and the package say about licences agrees with the data files."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
TEXTS = {
    path.relative_to(DATA).as_posix(): path.read_text("utf-8")
    for path in sorted(DATA.rglob("*"))
    if path.is_file()
    and path.name not in ("README.md", "game.schema.json")
    and not path.name.startswith(".")
    and not path.match("books/*.md")  # books/books.toml gives their credit
}
SOURCES = {name: tomllib.loads(text).get("source", {}) for name, text in TEXTS.items()}
NOT_MIT = {
    name: source["terms"] for name, source in SOURCES.items() if "CC" in source.get("terms", "")
}
CREDITS = (ROOT / "docs" / "credits.md").read_text("utf-8")
DATA_README = (DATA / "README.md").read_text("utf-8")


def link_to(terms):
    return f"https://creativecommons.org/licenses/{terms.split()[1].lower()}/{terms.split()[2]}/"


def files_in(text):
    return set(re.findall(r"`(?:data/)?([^`]+\.toml)`", text))


def section(heading):
    return DATA_README.split(f"## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("name", SOURCES)
def test_every_data_file_has_its_credit_and_links_to_its_licence(name):
    assert SOURCES[name]["credit"].strip()
    terms = SOURCES[name]["terms"]
    assert terms.endswith("MIT") or link_to(terms) in TEXTS[name]


def test_the_data_readme_gives_the_licence_of_each_file_that_is_not_mit():
    rows = re.findall(r"(?m)^\| (`.*?) \|.*\| \[(CC .*?)\]\((.*?)\)", DATA_README)
    assert {name: terms for names, terms, _ in rows for name in files_in(names)} == NOT_MIT
    assert all(link == link_to(terms) for _, terms, link in rows)


def test_both_lists_of_non_commercial_files_are_the_files():
    non_commercial = {name for name, terms in NOT_MIT.items() if "-NC" in terms}
    assert files_in(section("Non-commercial")) == non_commercial
    assert files_in(CREDITS.split("non-commercial use only:")[1]) == non_commercial


def test_the_readme_links_to_every_licence_and_to_mythics_publisher():
    assert all(link_to(terms) in CREDITS for terms in NOT_MIT.values())
    for text in (CREDITS, DATA_README, SOURCES["presets/chaos.toml"]["credit"]):
        assert "https://www.wordmillgames.com" in text


def test_the_package_names_every_licence_that_it_holds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    held = {"MIT", *(terms.replace(" ", "-") for terms in NOT_MIT.values())}
    assert set(project["license"].split(" AND ")) == held
    assert {"LICENSE", "data/README.md"} <= set(project["license-files"])
