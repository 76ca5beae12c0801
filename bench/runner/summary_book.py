"""Turning rankings into summaries, and scoring and recording them, for one corpus."""

import json
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from bench.contracts import InputError, Prediction
from bench.readers.messages import Note, counted, first_few
from bench.readers.own import read_summaries
from bench.rouge import Mode, Scorer
from bench.runner.grid import Run
from bench.runner.prepared import Item
from bench.scoring.summaries import columns, oracle
from bench.store.runs import ORACLE
from bench.suites.suite import Section
from bench.text.selection import Summary, select
from bench.text.sentences import split_sentences


def rouge_settings(section: Section) -> tuple[Mode, bool]:
    """The mode, and whether to stem. ROUGE's stemmer knows only English."""
    return section.rouge or "perl", section.text.stem and section.text.language == "en"


def summary_of(item: Item, ranking: Any, filters: bool) -> Summary:
    """``ranking`` indexes the sentences that the model was given, and the result all of the item's."""
    problem, kept = item.whole.problem, item.view(filters).kept
    assert problem.sentences
    assert problem.budget
    return select(
        problem.sentences, ranking if kept is None else kept[ranking], problem.budget, filters=filters
    )


def sources(item: Item, summary: Summary) -> list[tuple[str, int]]:
    """Each sentence's document id and its number in that document, from 1."""
    sentences = item.whole.problem.sentences
    assert sentences
    return [
        (item.document_ids[sentences.document[at]], int(sentences.position[at]) + 1) for at in summary.indices
    ]


class SummaryBook:
    def __init__(self, items: Sequence[Item], section: Section, *, show_text: bool) -> None:
        self._items = {item.id: item for item in items}
        self._language = section.text.language
        self._mode, self._stem = rouge_settings(section)
        self._show_text = show_text
        self._scorer = lru_cache(maxsize=4)(self._new_scorer)  # runs come roughly topic by topic
        self._records: list[dict[str, Any]] = []
        self.examples: dict[str, Any] = {}
        self.notes: set[str] = set()
        if show_text:
            first = items[0]
            about = {
                "topic": first.id,
                "query": first.whole.problem.query,
                "reference": " ".join(first.references[0]),
            }
            self.examples = about | {"summaries": {}}

    def record(self, run: Run, prediction: Prediction) -> dict[str, float]:
        if run.contender.outputs:
            summary = Summary([], list(map(str, np.asarray(prediction.values))))
        else:
            summary = summary_of(run.item, prediction.values, run.contender.model.filters)
        if self._show_text and run.headline and run.seed == 0 and run.item.id == self.examples["topic"]:
            self.examples["summaries"][run.contender.name] = " ".join(summary.text)
        return self._score(run.item, summary, run.contender.name, *run.counts, run.seed)

    def ceilings(self) -> Iterator[tuple[str, dict[str, float]]]:
        """Each topic's id, and the scores of the oracle that sees its references."""
        for item in self._items.values():
            problem = item.whole.problem
            assert problem.sentences
            assert problem.budget
            ranking = oracle(
                problem.sentences.text, item.references, problem.budget, stem=self._stem, mode=self._mode
            )
            yield item.id, self._score(item, summary_of(item, ranking, filters=False), ORACLE, None, None, 0)

    def json_lines(self) -> bytes:
        lines = sorted(json.dumps(record, ensure_ascii=False) + "\n" for record in self._records)
        return "".join(lines).encode(errors="replace")

    def read(self, path: Path, note: Note) -> dict[str, Prediction]:
        """Summaries made elsewhere. ROUGE cuts them to the budget."""
        summaries = read_summaries(path, note=note)
        if missing := [each for each in self._items if each not in summaries]:
            raise InputError(
                f"{path} has no summary for {counted(len(missing), 'topic')}: {first_few(missing)}."
            )
        return {each: Prediction(split_sentences(summaries[each], self._language)) for each in self._items}

    def _score(
        self,
        item: Item,
        summary: Summary,
        model: str,
        n_clusters: int | None,
        n_topics: int | None,
        seed: int,
    ) -> dict[str, float]:
        record = {
            "item": item.id,
            "model": model,
            "n_clusters": n_clusters,
            "n_topics": n_topics,
            "seed": seed,
        }
        text = {"summary": summary.text} if self._show_text else {}
        self._records.append({**record, "sentences": sources(item, summary), **text})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            scores = self._scorer(item.id).score(summary.text)
        self.notes.update(str(each.message) for each in caught if str(each.message).startswith("ROUGE"))
        return columns(scores)

    def _new_scorer(self, item_id: str) -> Scorer:
        item = self._items[item_id]
        budget = item.whole.problem.budget
        assert budget
        words, size = (budget.limit, None) if budget.unit == "words" else (None, budget.limit)
        return Scorer(item.references, stem=self._stem, mode=self._mode, word_limit=words, byte_limit=size)
