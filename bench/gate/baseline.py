"""The baseline file: each model's mean score on each corpus, one to a line."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from bench.analysis.per_corpus import CorpusStandings
from bench.analysis.standings import Standings, standings
from bench.contracts import InputError
from bench.gate.sensitivity import chance, seed_noise
from bench.store import runs
from bench.store.encoding import json_bytes
from bench.store.folders import write_files
from bench.store.formats import FORMAT, read_versioned
from bench.store.manifest import TaskInfo
from bench.store.validation import Strict, validated
from bench.store.views import fitted_here

TOLERANCE = 0.02


class CorpusScores(Strict):
    """``setup`` is all that must be equal for two scores to be comparable.

    ``noise`` is how much further than the tolerance a model may fall, because it varies between seeds.
    """

    setup: dict[str, Any]
    scores: dict[str, float]
    noise: dict[str, float] = {}


class Baseline(Strict):
    format: int = FORMAT
    release: str = ""
    tolerance: Annotated[float, Field(ge=0, lt=1)] = TOLERANCE
    tasks: dict[str, dict[str, CorpusScores]]


def load_baseline(path: Path) -> Baseline:
    """From its file, or from the folder of a run."""
    if path.is_dir():
        if not (tasks := standings(fitted_here(runs.load(path)))):
            raise InputError(f"The run in {path} has only published results, which cannot be a baseline.")
        return _with_scores(baseline_of(tasks), path)
    return _with_scores(validated(Baseline, read_versioned(path, "a baseline"), str(path)), path)


def is_baseline(path: Path) -> bool:
    with suppress(InputError):
        return bool(validated(Baseline, read_versioned(path, "a baseline"), str(path)))
    return False


def save_baseline(path: Path, tasks: list[Standings], tolerance: float, *, allows_noise: bool) -> Baseline:
    """It leaves out the scores that random labels would pass."""
    baseline = baseline_of(tasks, tolerance, allows_noise=allows_noise)
    for task in tasks:
        for name, corpus in baseline.tasks[task.task].items():
            for model in at_chance(corpus, chance(task, name), tolerance):
                del corpus.scores[model]
                corpus.noise.pop(model, None)
    write_files({path: json_bytes(_with_scores(baseline, path).model_dump())})
    return baseline


def at_chance(corpus: CorpusScores, level: float, tolerance: float) -> list[str]:
    return [
        model
        for model, score in corpus.scores.items()
        if score - tolerance - corpus.noise.get(model, 0) <= level
    ]


def baseline_of(
    tasks: list[Standings], tolerance: float = TOLERANCE, *, allows_noise: bool = True
) -> Baseline:
    content: dict[str, dict[str, CorpusScores]] = {}
    for task in tasks:
        noise = seed_noise(task) if allows_noise else {}
        content[task.task] = {
            name: CorpusScores(
                setup=setup(task.about, name), scores=rounded_scores(corpus), noise=noise.get(name, {})
            )
            for name, corpus in sorted(task.corpora.items())
        }
    return Baseline(format=tasks[0].run.format, release=_release(tasks), tolerance=tolerance, tasks=content)


def is_from_another_release(baseline: Baseline, tasks: list[Standings]) -> bool:
    return (baseline.format, baseline.release) != (FORMAT, _release(tasks))


def _release(tasks: list[Standings]) -> str:
    return tasks[0].run.manifest.versions["biplsas-bench"]


def _with_scores(baseline: Baseline, path: Path) -> Baseline:
    if not any(corpus.scores for corpora in baseline.tasks.values() for corpus in corpora.values()):
        raise InputError(f"The baseline {path} has no score above chance, so it could never fail.")
    return baseline


def rounded_scores(corpus: CorpusStandings) -> dict[str, float]:
    return {model: round(float(corpus.means["score"][model]), 4) for model in sorted(corpus.means.index)}


def setup(about: TaskInfo, dataset: str) -> dict[str, Any]:
    corpus = about.datasets[dataset]
    found = {"data": corpus.fingerprint, "prepared": corpus.prepared, "seeds": corpus.seeds}
    found |= {name: getattr(corpus, name) for name in ("metric", "n_clusters", "n_topics")}
    rouge = corpus.rouge or about.rouge
    found |= {"trials": about.trials, "tuned_on": sorted(corpus.tuned_on)} if about.trials else {}
    return found | ({"rouge": rouge.mode} if rouge else {})
