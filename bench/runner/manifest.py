"""What a stored run says about how it was made."""

import os
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from bench.registry.imports import NUMERICAL, version
from bench.runner.grid import headline_counts
from bench.runner.prepared import Prepared
from bench.runner.summary_book import rouge_settings
from bench.suites.corpora import Venue
from bench.suites.plan import Plan, TaskPlan
from bench.suites.study import Study
from bench.suites.suite import CorpusSettings

LIBRARIES = ("biplsas-bench", *NUMERICAL, "pandas", "joblib", "sentencex", "nltk", "rouge-score")


def describe_run(plan: Plan, command: str) -> dict[str, Any]:
    return {
        "suite": plan.name,
        "title": plan.title,
        "command": command,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
        "machine": {"system": platform.system(), "processor": platform.machine(), "cores": os.cpu_count()},
        **({"study": plan.study.model_dump(exclude_defaults=True)} if plan.study else {}),
        "tasks": {},
    }


def describe_task(plan: TaskPlan, absent: Mapping[str, str], study: Study | None) -> dict[str, Any]:
    about = {
        "seeds": plan.section.seeds,
        "against": plan.against,
        "family": plan.family,
        "text": vars(plan.section.text),
        "models": {
            each.name: {
                "title": each.title,
                "citation": each.model.citation,
                "deterministic": each.model.deterministic,
                "parameters": each.model.defaults | each.parameters,
                "source": each.source and each.source.digest,
            }
            for each in plan.contenders
        },
        "datasets": {},
        "absent": dict(absent),
    }
    if study:
        about["readings"] = {
            reading: {name.removesuffix(suffix): name for name in plan.section.model if name.endswith(suffix)}
            for reading, suffix in study.readings.items()
        }
    if plan.task == "summarization":
        about["rouge"] = dict(zip(("mode", "stem"), rouge_settings(plan.section), strict=True))
    return about


def describe_corpus(plan: TaskPlan, venue: Venue, prepared: Prepared) -> dict[str, Any]:
    dataset, settings = venue.dataset, venue.settings
    is_comparable = prepared.complete and settings.sample == "all"
    if plan.task == "summarization":
        is_comparable &= plan.budget is None and rouge_settings(plan.section) == ("perl", True)
    in_suite = plan.section.corpus.get(dataset.name, CorpusSettings()).metric or plan.section.metric
    has_its_measure = str(settings.metric).partition("_")[2] == in_suite.partition("_")[2]
    reasons = {
        "synthetic": dataset.synthetic,
        "an incomplete copy": not prepared.complete,
        "a demonstration": not settings.ranked,
    }
    return {
        **{
            name: getattr(dataset, name)
            for name in ("title", "credit", "terms", "related", "synthetic", "restricted")
        },
        **prepared.facts,
        **dict(zip(("n_clusters", "n_topics"), headline_counts(plan, venue, prepared), strict=True)),
        "metric": settings.metric,
        **({} if settings.seeds == plan.section.seeds else {"seeds": settings.seeds}),
        "aside": next((reason for reason, applies in reasons.items() if applies), ""),
        "published": settings.published if is_comparable else {},
        "is_standard": is_comparable and has_its_measure,
        "fingerprint": prepared.fingerprint,
        "notes": list(prepared.notes),
    }
