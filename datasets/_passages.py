"""Documents for a topic that comes as one text."""

from collections.abc import Sequence
from itertools import pairwise

# As many as a topic of DUC 2004 has.
PASSAGES = 10


def passages(units: Sequence[str]) -> list[Sequence[str]]:
    """Consecutive runs of sentences or paragraphs, whose numbers differ by one at most."""
    count = min(PASSAGES, len(units))
    if not count:
        raise ValueError("a topic has no text")
    return [units[start:stop] for start, stop in pairwise(len(units) * n // count for n in range(count + 1))]
