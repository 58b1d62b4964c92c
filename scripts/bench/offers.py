"""A line with its offers, early and late in a campaign that is played by the first offer."""

from scripts.first_offers import play_campaign


def measure(sizes=(100, 1000)):
    play_campaign("solus", 1, 100)  # loads the features and their tables
    rows = []
    for size in sizes:
        result = play_campaign("solus", 1, size)
        took = f"{result.seconds / len(result.lines) * 1000:.1f} ms"
        rows.append(
            (f"a line and its offers, over {len(result.lines):,} lines", took, "under 20 ms")
        )
    return rows
