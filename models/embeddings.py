"""Sentence embeddings and k-means: the modern reference. It runs on ONNX Runtime, without PyTorch."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from bench.contracts import InputError, Prediction, Problem, Requirement, clusterer

from ._matrices import Dense
from ._reuse import reusable

EXTRA = Requirement(
    ["huggingface_hub", "onnxruntime", "tokenizers"], "pip install 'biplsas-bench[embeddings]'"
)
NETWORKS = ("onnx/model.onnx", "model.onnx")
POOLING = "1_Pooling/config.json"
BATCH = 16


@clusterer(
    "embeddings",
    title="Embeddings",
    uses=["texts"],
    citation="Reimers and Gurevych, EMNLP 2019",
    requires=EXTRA,
    on_request=True,
)
def cluster(
    problem: Problem, model: str = "Xenova/all-MiniLM-L6-v2", max_tokens: int = 256, n_init: int = 10
) -> Prediction:
    """``model`` is a folder or a name on huggingface.co. Text beyond ``max_tokens`` is not read."""
    vectors, reused = _embed(problem.texts, _folder(model), max_tokens)
    labels = KMeans(problem.n_clusters, n_init=n_init, random_state=problem.seed).fit_predict(vectors)
    return Prediction(labels, reused_seconds=reused)


@lru_cache(maxsize=4)
def _folder(model: str) -> Path:
    from huggingface_hub import snapshot_download

    folder = Path(model).expanduser()
    if not folder.is_dir():
        wanted = ["tokenizer.json", POOLING, *(f"{name}*" for name in NETWORKS)]
        folder = Path(snapshot_download(model, allow_patterns=wanted))
    if not ((folder / "tokenizer.json").is_file() and any((folder / name).is_file() for name in NETWORKS)):
        raise InputError(f"{model} needs tokenizer.json and {' or '.join(NETWORKS)}; choose an ONNX export.")
    return folder


@reusable
def _embed(texts: tuple[str, ...], folder: Path, max_tokens: int) -> Dense:
    """A unit vector for each text."""
    tokenizer = _tokenizer(folder / "tokenizer.json", max_tokens)
    session = _session(next(folder / name for name in NETWORKS if (folder / name).is_file()))
    pooling = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).is_file() else {}
    order = np.argsort([len(text) for text in texts], kind="stable")  # like lengths need little padding
    parts = [
        _pooled(session, tokenizer.encode_batch([texts[at] for at in order[batch]]), pooling)
        for batch in gen_batches(len(texts), BATCH)
    ]
    return np.asarray(normalize(np.vstack(parts))[np.argsort(order)])


def _tokenizer(path: Path, max_tokens: int) -> Any:
    """Set up through its JSON, because the methods for that changed in release 1.0 of the library."""
    from tokenizers import Tokenizer

    settings = json.loads(path.read_bytes())
    padding = {"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"} | (settings.get("padding") or {})
    settings["padding"] = padding | {"strategy": "BatchLongest", "direction": "Right"}
    settings["truncation"] = {
        "max_length": max_tokens,
        "strategy": "LongestFirst",
        "stride": 0,
        "direction": "Right",
    }
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _session(network: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One thread in a worker, like every other model.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    return onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])


def _pooled(session: Any, encodings: list[Any], pooling: dict[str, Any]) -> Dense:
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    inputs = {
        name: np.array([getattr(each, field) for each in encodings], np.int64)
        for name, field in fields.items()
    }
    states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]
    if pooling.get("pooling_mode_cls_token"):
        return np.asarray(states[:, 0])
    # A sum serves for the mean, since the vectors are normalised.
    return np.asarray((states * inputs["attention_mask"][:, :, None]).sum(axis=1))
