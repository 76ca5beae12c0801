"""Preparing a corpus's problems, once for all models."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.contracts import Budget, Corpus, InputError, Problem, Topic, TopicSet
from bench.readers.messages import counted, first_few
from bench.registry.imports import dependencies
from bench.runner.loading import contents, data_fingerprint, load
from bench.store.cache import Cache
from bench.store.digest import digest
from bench.suites.corpora import Venue
from bench.suites.plan import TaskPlan
from bench.text.counts import problem_from_counts, problem_from_texts
from bench.text.selection import query_filtered
from bench.text.sentences import split_sentences
from bench.text.settings import TextSettings


@dataclass(frozen=True)
class View:
    """A problem as a model gets it. ``kept`` maps its sentences to those of the whole problem."""

    problem: Problem
    key: str
    kept: NDArray[np.intp] | None = None


@dataclass(frozen=True)
class Item:
    """A corpus to cluster or a topic to summarize, with the answers that no model sees."""

    id: str
    whole: View
    filtered: View
    document_ids: Sequence[str]
    labels: Sequence[str] = ()
    references: Sequence[Sequence[str]] = ()

    def view(self, filters: bool) -> View:
        return self.filtered if filters else self.whole


@dataclass(frozen=True)
class Prepared:
    """``fingerprint`` identifies the data and its text settings, but not the code that prepared it."""

    items: list[Item]
    fingerprint: str = ""
    complete: bool = True
    facts: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()


def prepare(venue: Venue, plan: TaskPlan, root: Path, store: Cache) -> Prepared:
    origin, sample = venue.origin(root), venue.settings.sample
    key = origin and digest("corpus", _code(), origin, sample, plan.section.drop_duplicates)
    corpus = store.remember(key, lambda: load(venue, root, plan.section.drop_duplicates))
    settings = plan.section.text
    settings = replace(settings, min_documents=venue.settings.min_documents or settings.min_documents)
    if isinstance(corpus, TopicSet):
        corpus = replace(corpus, budget=plan.budget or corpus.budget)
    elif corpus.max_terms:
        settings = replace(settings, max_terms=min(settings.max_terms, corpus.max_terms))
    fingerprint = data_fingerprint(corpus, settings)

    def compute() -> Prepared:
        try:
            return _topics(corpus, settings) if isinstance(corpus, TopicSet) else _documents(corpus, settings)
        except InputError as error:
            raise InputError(f"{venue.dataset.name}: {error}") from error

    prepared = store.remember(digest("problems", _code(), fingerprint), compute)
    complete = isinstance(corpus, Corpus) or corpus.complete
    return replace(
        prepared, fingerprint=fingerprint, complete=complete, notes=[*corpus.notes, *prepared.notes]
    )


def document_problem(corpus: Corpus, settings: TextSettings) -> Problem:
    if corpus.counts is not None:
        return problem_from_counts(corpus.counts, corpus.terms, settings)
    assert corpus.texts is not None
    return problem_from_texts(corpus.texts, settings)


def document_notes(corpus: Corpus, problem: Problem) -> list[str]:
    notes = []
    if duplicates := len(corpus) - len(set(contents(corpus))):
        notes.append(f"Kept {counted(duplicates, 'duplicate document')}.")
    if empty := [corpus.ids[row] for row in np.flatnonzero(np.diff(problem.X.indptr) == 0).tolist()]:
        notes.append(
            f"Kept {counted(len(empty), 'document')} with no term in the vocabulary: {first_few(empty)}."
        )
    return notes


def topic_item(topic: Topic, budget: Budget, settings: TextSettings) -> Item:
    problem = replace(problem_from_texts(topic.documents, settings, topic.query), budget=budget)
    whole = View(problem, digest(problem))
    focused, kept = query_filtered(problem)
    return Item(
        topic.id,
        whole,
        whole if focused is problem else View(focused, digest(focused), kept),
        topic.document_ids,
        references=[split_sentences(each, settings.language) for each in topic.references],
    )


@cache
def _code() -> str:
    return dependencies(__name__).digest


def _documents(corpus: Corpus, settings: TextSettings) -> Prepared:
    classes = Counter(corpus.labels or ())
    if len(classes) < 2:
        found = f"only one label, {next(iter(classes))!r}" if classes else "no labels"
        raise InputError(
            f"The documents have {found}, and scoring needs at least two classes. "
            "To cluster without labels, use: python -m bench cluster PATH"
        )
    if len(classes) == len(corpus):
        raise InputError("Every document has a label of its own, so there are no classes to find.")
    problem = document_problem(corpus, settings)
    view = View(problem, digest(problem))
    notes = document_notes(corpus, problem)
    if len(corpus) >= 5 * len(classes) and len(list(groupby(corpus.labels or ()))) == len(classes):
        notes.append("The documents are sorted by class. Shuffle them if a model depends on their order.")
    facts = {"documents": len(corpus), "classes": len(classes), "vocabulary": int(problem.X.shape[1])}
    if problem.sentences:
        facts["sentences"] = len(problem.sentences)
    return Prepared(
        [Item("", view, view, corpus.ids, labels=corpus.labels or ())],
        facts=facts,
        notes=notes,
    )


def _topics(corpus: TopicSet, settings: TextSettings) -> Prepared:
    if corpus.budget is None:
        raise InputError("Summaries need a length: give --words N or --bytes N.")
    if not corpus.topics:
        raise InputError("There are no topics.")
    items = []
    for topic in corpus.topics:
        try:
            items.append(topic_item(topic, corpus.budget, settings))
            if not items[-1].references or not all(items[-1].references):
                raise InputError("Scoring needs reference summaries, and none of them may be empty.")
        except InputError as error:
            raise InputError(f"topic {topic.id}: {error}") from error
    facts = {
        "topics": len(items),
        "documents": sum(len(item.document_ids) for item in items),
        "budget": str(corpus.budget),
        "query_focused": any(topic.query for topic in corpus.topics),
    }
    return Prepared(items, facts=facts)
