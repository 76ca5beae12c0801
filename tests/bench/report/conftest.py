import pytest

from bench.report.standings import standings
from bench.store.runs import StoredRun, results_table

CORPUS = {"title": "Made up", "credit": "", "terms": "", "related": "", "aside": "", "synthetic": False}
CORPUS |= {"metric": "rouge2_f", "n_clusters": 4, "n_topics": 10, "published": {}, "notes": []}
CORPUS |= {"budget": "9 words", "query_focused": False, "fingerprint": "0"}


@pytest.fixture
def stored():
    """A summarization run from {corpus: {model: scores by topic, or a status}}."""

    def build(scores, against=None, **abouts):
        models = list(dict.fromkeys(model for each in scores.values() for model in each))
        rows = [
            {"task": "summarization", "dataset": name, "item": str(item), "model": model, "seed": 0}
            | {"headline": True, "cached": False, "reason": "", "seconds": 1.0}
            | ({"status": value} if isinstance(value, str) else {"status": "ok", "rouge2_f": value})
            for name, each in scores.items()
            for model, values in each.items()
            for item, value in enumerate(values)
        ]
        about = {
            "seeds": 3,
            "against": against,
            "family": [model for model in models if against and model != against],
            "text": {"language": "en", "stop_words": True, "stem": True, "max_terms": 9, "min_documents": 1},
            "rouge": {"mode": "perl", "stem": True},
            "models": {model: {"title": model, "citation": ""} for model in models},
            "datasets": {name: CORPUS | abouts.get(name, {}) for name in scores},
            "absent": {},
        }
        machine = {"system": "Linux", "processor": "x86_64", "cores": 2}
        manifest = {"title": "Test", "command": "none", "versions": {}, "machine": machine}
        return StoredRun(manifest | {"tasks": {"summarization": about}}, results_table(rows), {}, {})

    return build


@pytest.fixture
def ranked(stored):
    return lambda *arguments, **options: standings(stored(*arguments, **options))[0]
