"""Sentence embeddings and k-means: the modern reference. It runs on ONNX Runtime, without PyTorch."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from bench.contracts import InputError, Prediction, Problem, clusterer
from bench.contracts.model import Recipe
from bench.features import runtime

from ..adapters import spaces
from ..adapters.encoders import locate, network_of, pooling_of, resolve
from ..adapters.reuse import reusable
from ..adapters.wording import Settings, best_of
from ..numerics.matrices import Dense, Labels

EXTRA = runtime.ONNX
BATCH = 16


def _recipe(given: Settings, start: str, dense: str) -> Recipe:
    """Fetches the model, so that no fit is charged for that, and pins its revision."""
    settings = {**cluster.defaults, **given}
    folder, revision = resolve(settings["model"], settings["revision"])
    description = (
        f"k-means on the embeddings that {settings['model']} gives to the first {settings['max_tokens']} "
        f"tokens of each text, with {pooling_of(folder)} pooling. {best_of(settings['n_init']).capitalize()} "
        "from k-means++ seeds."
    )
    return Recipe({**given, "revision": revision}, description, features="embeddings")


@partial(replace, recipe=_recipe)
@clusterer(
    "embeddings",
    space=spaces.RESTARTS | {"max_tokens": [128, 256, 512]},
    title="Embeddings",
    uses=["texts"],
    citation="Reimers and Gurevych, EMNLP 2019",
    requires=EXTRA,
    on_request=True,
)
def cluster(
    problem: Problem,
    model: str = "Xenova/all-MiniLM-L6-v2",
    max_tokens: int = 256,
    n_init: int = 10,
    revision: str | None = None,
) -> Prediction:
    """``model`` is a folder or a name on the Hugging Face Hub. Text beyond ``max_tokens`` is not read."""
    vectors, reused = _embed(problem.texts, locate(model, revision), max_tokens, revision)
    labels = KMeans(problem.n_clusters, n_init=n_init, random_state=problem.seed).fit_predict(vectors)
    return Prediction(labels, reused_seconds=reused)


@reusable
def _embed(texts: tuple[str, ...], folder: Path, max_tokens: int, revision: str | None = None) -> Dense:
    """A unit vector for each text. ``revision`` keeps apart the results of a folder that has changed."""
    tokenizer = runtime.tokenizer(folder / "tokenizer.json", max_tokens)
    # One thread in a worker, like every other model.
    session = runtime.session(network_of(folder), int(os.environ.get("OMP_NUM_THREADS") or 0))
    pooling = pooling_of(folder)
    order = np.argsort([len(text) for text in texts], kind="stable")  # like lengths need little padding
    parts = [
        _pooled(session, tokenizer.encode_batch([texts[at] for at in order[batch]]), pooling)
        for batch in gen_batches(len(texts), BATCH)
    ]
    return np.asarray(normalize(np.vstack(parts))[np.argsort(order)])


def _pooled(session: Any, encodings: list[Any], pooling: str) -> Dense:
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    inputs = {
        name: np.array([getattr(each, field) for each in encodings], np.int64)
        for name, field in fields.items()
    }
    mask = inputs["attention_mask"]
    inputs["position_ids"] = np.tile(np.arange(mask.shape[1], dtype=np.int64), (len(mask), 1))
    wanted = [each.name for each in session.get_inputs()]
    if unknown := [name for name in wanted if name not in inputs]:
        raise InputError(f"The network needs {', '.join(unknown)}; choose an export for feature extraction.")
    states = session.run(None, {name: inputs[name] for name in wanted})[0]
    return np.asarray(states) if states.ndim == 2 else pool(states, mask, pooling)  # some exports pool inside


def pool(states: Dense, mask: Labels, pooling: str) -> Dense:
    """A vector per text from texts × tokens × dimensions, up to a scale, since it is normalised next."""
    if pooling == "cls":
        return states[:, 0]
    if pooling == "lasttoken":
        return np.asarray(states[np.arange(len(mask)), mask.sum(axis=1) - 1])
    if pooling == "max":
        return np.asarray(np.where(mask[:, :, None], states, -np.inf).max(axis=1))
    weights = mask * np.arange(1, mask.shape[1] + 1) if pooling == "weightedmean" else mask
    return np.asarray((states * weights[:, :, None]).sum(axis=1))
