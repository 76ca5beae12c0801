"""A benchmark harness and baseline zoo for document clustering and multi-document summarization."""

from pathlib import Path

from bench.contracts import (
    Budget,
    Corpus,
    File,
    InputError,
    Prediction,
    Problem,
    Requirement,
    Sentences,
    Skip,
    Topic,
    TopicSet,
    clusterer,
    dataset,
    summarizer,
)

__version__ = "0.1.0"

__all__ = [
    "Budget",
    "Corpus",
    "File",
    "InputError",
    "Prediction",
    "Problem",
    "Requirement",
    "Sentences",
    "Skip",
    "Topic",
    "TopicSet",
    "clusterer",
    "dataset",
    "summarizer",
]

# A wheel has models/ and datasets/ inside this package; a checkout has them beside it.
if not (Path(__file__).parent / "models").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
