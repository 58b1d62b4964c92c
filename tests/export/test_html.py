import html
import json
import re
import shutil
import subprocess

import pytest

from tests.support.exporting import AWKWARD, exported
from tests.support.playing import play

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), ""
)

PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const dice = () => all(".dice").filter((chip) => chip.offsetWidth).length;
const seen = {
  broken: all("a").filter((a) => !document.getElementById(a.hash.slice(1))).length,
  headings: all("main h2").map((heading) => heading.innerText),
  overflow: document.documentElement.scrollWidth - innerWidth,
  fetched: performance.getEntriesByType("resource").length,
  walls: all("svg path.on-wall")[0].getBBox().width,
  dice: dice(),
};
document.getElementById("dice").click();
document.body.textContent = JSON.stringify({...seen, hidden: dice()});
</script>"""


def test_the_book_stands_alone(full):
    page = exported(full, "html")
    assert not re.search(r"<script|<link|src=|url\(|@import|https?:", page)
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(ids)
    assert 'Is the <a href="#element-1">Miller</a> honest' in page


def test_the_story_only_book_holds_no_dice(full):
    page = exported(full, "html", story=True)
    assert "he wants to be" in page
    assert 'class="dice"' not in page
    assert "vs 13" not in page


def test_a_players_text_stays_text(game):
    sly = "</title><i>{{7*7}}&amp;"
    for command in ("set title", "scene", "goal", "write", "fix", "next", "thread", "element"):
        game.play(f"/{command} {sly}")
    play(game, f"/ask {sly}", f"= {sly}", f"/hero {sly}", f"/dungeon {sly}", f"! {AWKWARD}")
    page = exported(game.path, "html")
    assert "<i>" not in page
    assert html.unescape(page).count(sly) > 12
    assert AWKWARD in html.unescape(page)


@pytest.mark.skipif(not BROWSER, reason="no Chromium on PATH")
def test_the_book_works_in_a_narrow_browser(full, tmp_path):
    page = tmp_path / "book.html"
    page.write_text(exported(full, "html") + PROBE, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--window-size=500,800", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    shown = subprocess.run(
        [BROWSER, *flags, page.as_uri()], capture_output=True, text=True, timeout=120, check=True
    )
    seen = json.loads(re.search(r"<body>(\{.*\})", shown.stdout)[1])
    assert seen["headings"][:2] == ["The Silent Mill", "Under the Race"]
    assert seen["headings"][3:] == ["World dictionary", "Threads", "Cast", "Party", "The Old Race"]
    assert (seen["broken"], seen["fetched"], seen["hidden"]) == (0, 0, 0)
    assert seen["overflow"] <= 0
    assert seen["walls"] > 50
    assert seen["dice"] > 5
