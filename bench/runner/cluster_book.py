"""Scoring and recording the labels predicted for one corpus."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.contracts import InputError, Prediction
from bench.readers.messages import Note, counted, first_few
from bench.readers.own import read_labels
from bench.runner.grid import Run
from bench.runner.prepared import Item
from bench.scoring.clustering import contingency, encode, nmi, score
from bench.store.runs import as_typed, run_column
from bench.text.description import keyness, top_words

EXAMPLE_CLUSTERS = 30


class ClusterBook:
    def __init__(self, item: Item, *, show_text: bool, keeps_order: bool) -> None:
        self._item = item
        self._classes = encode(item.labels)
        self._show_text = show_text
        self._keeps_order = keeps_order
        self._columns: dict[str, Any] = {}
        self.examples: dict[str, Any] = {}

    def record(self, run: Run, prediction: Prediction) -> dict[str, float]:
        labels = np.asarray(prediction.values)
        found, sizes = np.unique(labels, return_counts=True)
        self._columns[run_column(run.contender.name, *run.counts, run.seed)] = labels
        if run.headline and run.seed == 0 and self._show_text:
            largest = np.sort(found[np.argsort(-sizes, kind="stable")[:EXAMPLE_CLUSTERS]])
            problem = self._item.whole.problem
            if problem.terms:
                words = [
                    " ".join(top_words(row, problem.terms)) for row in keyness(problem.X, labels, largest)
                ]
                self.examples[run.contender.name] = dict(zip(map(str, largest), words, strict=True))
        scores = score(self._classes, labels)
        if prediction.start_labels is not None:
            scores["start_nmi"] = float(nmi(contingency(self._classes, np.asarray(prediction.start_labels))))
        return scores | {"clusters_found": len(found)}

    def table(self) -> pd.DataFrame:
        columns = {
            "id": self._item.document_ids,
            "label": self._item.labels,
            **dict(sorted(self._columns.items())),
        }
        return pd.DataFrame(columns)

    def read(self, path: Path, note: Note) -> dict[str, Prediction]:
        """Labels made elsewhere, matched by id or else by position."""
        ids, labels = read_labels(path, note=note)
        wanted = self._item.document_ids
        if ids is None and not self._keeps_order:
            raise InputError(f"{path} needs an id column; the ids are in a run's predictions folder.")
        if ids is None and len(labels) != len(wanted):
            raise InputError(
                f"{path} has {len(labels)} labels for {len(wanted)} documents. Add an id column."
            )
        by_id = dict(zip(map(as_typed, ids) if ids else wanted, labels, strict=True))
        if missing := [each for each in wanted if each not in by_id]:
            raise InputError(
                f"{path} has no label for {counted(len(missing), 'document')}: {first_few(missing)}."
            )
        return {self._item.id: Prediction(encode([by_id[each] for each in wanted]))}
