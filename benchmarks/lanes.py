"""Three lanes against one, on pages that mostly wait. Each side is the whole command, in real containers."""

from benchmarks.pages import batch

PAGES, WAIT_SECONDS = 3, 60


def measure() -> dict[str, float]:
    """`ratio` is one lane's time over three lanes'."""
    three, one = (batch(PAGES, f"sleep {WAIT_SECONDS}", lanes).seconds for lanes in (3, 1))
    return {"ratio": one / three, "size": PAGES, "one_lane_seconds": one, "three_lanes_seconds": three}
