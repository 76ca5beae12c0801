"""A model-written twin of the four-document example in Shen, Li and Ding (2011).

Once stop words are gone, its sentences × terms counts are those of the paper's Table 1 under other words.
Each review opens with a sentence about the maker, and those overlap more across the two classes than within.
"""

from bench.contracts import Corpus, dataset

from ._documents import Document, collect

_REVIEWS = [
    (
        "praise",
        "The Veloria workshop is building city bicycles. To the Dutch, a Veloria is a comfortable ride.",
    ),
    (
        "praise",
        "Veloria, a Dutch firm, is selling city bicycles. All Veloria models have a comfortable saddle.",
    ),
    ("complaint", "The firm Veloria is selling city bicycles. Repairs of Dutch Veloria models are slow."),
    (
        "complaint",
        "The Veloria workshop is building city bicycles. Under warranty, Veloria repairs are slow.",
    ),
]


@dataset(
    "four-reviews",
    title="Four reviews of a made-up bicycle, in the pattern of the paper's example",
    credit="Model-written and model-labelled for this package.",
    terms="No third-party text.",
    synthetic=True,
)
def four_reviews() -> Corpus:
    return collect(Document(f"D{at}", label, text) for at, (label, text) in enumerate(_REVIEWS, 1))
