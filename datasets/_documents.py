"""Building a corpus from cleaned documents."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bench.contracts import Corpus


class Document(NamedTuple):
    id: str
    label: str
    text: str


def collect(
    documents: Iterable[Document], *, notes: Sequence[str] = (), max_terms: int | None = None
) -> Corpus:
    """The corpus of the documents that have any text, with a note of how many have none."""
    found = list(documents)
    kept = [document for document in found if document.text.strip()]
    if empty := len(found) - len(kept):
        notes = [*notes, f"Left out {empty:,} of {len(found):,} documents that are empty after cleaning."]
    return Corpus(
        texts=[document.text.strip() for document in kept],
        labels=[document.label for document in kept],
        ids=[document.id for document in kept],
        max_terms=max_terms,
        notes=tuple(notes),
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(parts: Iterable[str]) -> str:
    """Each part that has text on one line, with blank lines between."""
    return "\n\n".join(filter(None, map(one_line, parts)))
