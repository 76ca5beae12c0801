"""A pipeline: a model with its parameters, its start and its features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import InstanceOf

from bench.contracts import InputError, Model, TaskName
from bench.contracts.model import DEFAULT_FEATURES, OWN
from bench.contracts.problem import models_for
from bench.features.features import Features
from bench.readers.parts import path_and_part
from bench.registry.source import Source
from bench.store.encoding import as_json
from bench.store.keys import ORACLE, RunKey
from bench.store.manifest import PipelineInfo
from bench.wording import listed


class Pipeline(PipelineInfo):
    """A row of the leaderboard, with nothing left open. The manifest stores the fields that it inherits."""

    name: str
    full_name: str = ""  # with the start spelled out, as in km+own@minilm
    has_free_start: bool = False  # whether an id may choose it
    of_sentences: bool = False  # whether it is to cluster the sentences as well as the documents
    registered: InstanceOf[Model]
    code: InstanceOf[Source] | None = None
    passed: dict[str, Any] = {}  # the parameters beyond the model's defaults
    vectors: InstanceOf[Features] | None = None  # what the model itself gets as `problem.vectors`
    first: "Pipeline | None" = None  # the clusterer that gives it its start
    # Labels or summaries that were made elsewhere: a path, and perhaps a column, for each seed.
    outputs: Sequence[tuple[Path, str]] = ()

    # For --grid and --tune. Each variant has its `setting`; the first trial is the untuned twin.
    vary: Callable[[Mapping[str, Any]], "Pipeline"] | None = None
    setting: dict[str, Any] = {}
    grid_values: dict[str, list[Any]] = {}
    tuning_values: dict[str, Any] = {}
    grid: Sequence["Pipeline"] = ()
    trials: Sequence["Pipeline"] = ()

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        """By identity, because a parameter may be an array."""
        return self is other

    def changed(self, **fields: Any) -> "Pipeline":
        return Pipeline.model_construct(
            **{name: getattr(self, name) for name in self.model_fields_set} | fields
        )

    def variant(self, setting: Mapping[str, Any]) -> "Pipeline":
        """This pipeline under the same id, with these parameters overriding all others."""
        assert self.vary
        return self.vary(setting).changed(name=self.name)

    def is_named(self, typed: str) -> bool:
        """Whether this is its id. An estimator's ``module:Class`` also goes by the class alone."""
        module = self.model.removesuffix(self.model.rpartition(":")[2])
        return not {typed, module + typed}.isdisjoint({self.name, self.full_name} - {""})

    def is_among(self, names: Iterable[str]) -> bool:
        """Whether these ids hold its own or its model's, which stands for all that model's pipelines."""
        return any(name == self.model or self.is_named(name) for name in names)

    @cached_property
    def uses(self) -> set[str]:
        counts = ["n_topics"] if self.of_sentences else []
        return {*self.registered.uses, *counts, *(self.first.uses if self.first else ())}

    @property
    def embeds_sentences(self) -> bool:
        """Whether a clusterer gets the features of the sentences beside those of the documents."""
        asks = self.registered.task == "clustering" and "sentences" in self.registered.uses
        return self.of_sentences or (asks and self.vectors is not None and self.vectors.is_dense)

    @property
    def dense_features(self) -> list[Features]:
        """The embeddings of the model and of its start."""
        own = [self.vectors] if self.vectors and self.vectors.is_dense else []
        return list(dict.fromkeys([*own, *(self.first.dense_features if self.first else ())]))

    def key(self, n_clusters: int, n_topics: int, seed: int) -> RunKey:
        return self._key._replace(
            n_clusters=n_clusters if "n_clusters" in self.uses else None,
            n_topics=n_topics if "n_topics" in self.uses else None,
            seed=seed,
        )

    @cached_property
    def _key(self) -> RunKey:
        matrix = self.parameters.get("weighting", DEFAULT_FEATURES if self.vectors else "")
        return RunKey(
            self.name,
            start=self.start,
            features=self.features or str(matrix),
            parameters=as_json(self.passed),
            setting=as_json(self.setting) if self.setting else "",
        )


def pipeline_id(model: str, start: str = OWN, features: str = "", usual_start: str | None = OWN) -> str:
    return model + ("" if start == usual_start else f"+{start}") + (f"@{features}" if features else "")


def made_elsewhere(task: TaskName, name: str, paths: Sequence[Path]) -> Pipeline:
    outputs = [*map(path_and_part, paths)]
    return Pipeline(
        name=name,
        title=name,
        model=name,
        model_title=name,
        citation=f"read from {listed([path.name for path, _ in outputs])}",
        deterministic=len(outputs) == 1,
        made_elsewhere=True,
        is_built_in=False,
        has_space=False,
        registered=Model(name=name, task=models_for(task), function=lambda: None),
        outputs=outputs,
    )


def distinct(pipelines: Sequence[Pipeline]) -> list[Pipeline]:
    """Refuse an id that is used twice, and let pipelines that share a title go by their ids."""
    names, titles = [pipeline.name for pipeline in pipelines], [pipeline.title for pipeline in pipelines]
    for name in names:
        if names.count(name) > 1 or name == ORACLE:
            raise InputError(f"The model name {name!r} is taken; choose another.")
    return [
        pipeline.changed(
            title=pipeline.title.replace(pipeline.model_title, pipeline.model, 1), model_title=pipeline.model
        )
        if titles.count(pipeline.title) > 1
        else pipeline
        for pipeline in pipelines
    ]
