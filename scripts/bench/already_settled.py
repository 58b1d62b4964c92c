"""How often “Already settled” finds what settles a question, and how often it cries wolf.

Each file in `recall/` is a campaign's lines and 100 later questions, model-labelled with the facts
that settle each. A question is found if any one of those shows.
"""

import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from soloterm.game import Game

SETS = sorted(Path(__file__).with_name("recall").glob("*.json"))


def score(path):
    """By the kind of question: how many there are, and how many `related` and `about` serve."""
    labelled = json.loads(path.read_text("utf-8"))
    counts = Counter()
    with TemporaryDirectory() as folder, Game.create(Path(folder, "x.solo"), seed=1) as game:
        for line in ("/set altered off", *labelled["lines"]):
            game.play(line)
        for question in labelled["questions"]:
            reply = game.play(question["ask"]).as_json()
            game.play("/undo")
            related = "\n".join(reply["related"])
            both = "\n".join([related, *reply.get("about", ())])
            kind, facts = question["kind"], question["settled_by"]
            counts[kind] += 1
            counts[kind, "related"] += (
                any(fact in related for fact in facts) if facts else bool(related)
            )
            counts["either"] += any(fact in both for fact in facts)
    return counts


def measure():
    for path in SETS:
        counts, name = score(path), f"Already settled, {path.stem}"
        settled = sum(counts[kind] for kind in ("same-words", "paraphrase", "alias"))
        same, none = (
            f"{counts[kind, 'related']} of {counts[kind]}" for kind in ("same-words", "none")
        )
        yield f"{name}: same-words questions in `related`", same, "24"
        yield f"{name}: all that are settled, with `about`", f"{counts['either']} of {settled}", ""
        yield f"{name}: unsettled questions with a `related`", none, "10 at most"
