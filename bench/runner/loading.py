"""A corpus as the suite wants it: loaded, without duplicates if asked, and sampled."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.contracts import Corpus, InputError, TopicSet
from bench.contracts.corpus import shuffled
from bench.readers.messages import counted
from bench.registry.plugins import blamed
from bench.store.digest import digest
from bench.suites.corpora import Venue
from bench.text.settings import TextSettings


def load(venue: Venue, root: Path, drop_duplicates: bool) -> Corpus | TopicSet:
    dataset, sample = venue.dataset, venue.settings.sample
    if venue.entry is None or venue.entry.is_built_in:
        corpus = dataset.load(root)
    else:
        with blamed(f"Loading {dataset.name}"):
            corpus = dataset.load(root)
    expected = Corpus if dataset.task == "clustering" else TopicSet
    if not isinstance(corpus, expected):
        raise InputError(
            f"The loader of {dataset.name} returned {type(corpus).__name__}, not a {expected.__name__}."
        )
    if isinstance(corpus, Corpus):
        corpus = _without_duplicates(corpus) if drop_duplicates else corpus
        ids, unit = corpus.ids, "documents"
    else:
        ids, unit = [topic.id for topic in corpus.topics], "topics"
    rows = shuffled(ids)[: None if sample == "all" else sample]
    notes = [f"A fixed sample of {len(rows):,} of the {len(ids):,} {unit}."] * (len(rows) < len(ids))
    corpus = replace(corpus, notes=[*corpus.notes, *notes])
    if isinstance(corpus, TopicSet):
        return replace(corpus, topics=[corpus.topics[row] for row in sorted(rows)])
    # Many published corpora are sorted by class, so their order would give the labels away.
    return corpus.take(rows if venue.entry else sorted(rows))


def contents(corpus: Corpus) -> list[object]:
    """Values that are equal for duplicate documents."""
    if corpus.counts is None:
        return [" ".join(text.split()) for text in corpus.texts or ()]
    counts = corpus.counts.sorted_indices()
    rows = zip(*(np.split(part, counts.indptr[1:-1]) for part in (counts.indices, counts.data)), strict=True)
    return [(indices.tobytes(), values.tobytes()) for indices, values in rows]


def _without_duplicates(corpus: Corpus) -> Corpus:
    first = {content: row for row, content in reversed(list(enumerate(contents(corpus))))}
    dropped = len(corpus) - len(first)
    notes = [f"Dropped {counted(dropped, 'duplicate document')}."] if dropped else []
    return replace(corpus.take(sorted(first.values())), notes=[*corpus.notes, *notes])


def data_fingerprint(corpus: Corpus | TopicSet, settings: TextSettings) -> str:
    """Baselines store this, so what goes into it must never change."""
    limits = settings.language, settings.stop_words, settings.stem, settings.min_documents, settings.max_terms
    if isinstance(corpus, Corpus):
        return digest(limits, corpus.ids, corpus.labels, corpus.texts, corpus.counts, corpus.terms)
    topics = [
        (each.id, each.document_ids, each.documents, each.references, each.query) for each in corpus.topics
    ]
    return digest(limits, str(corpus.budget), topics)
