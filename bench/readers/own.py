"""Users' own data: corpora, topics, documents to summarize, and outputs made elsewhere.

Remarks on what was guessed or left out go in the result's ``notes``. Where a result has none, they go to the
function ``note``.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from warnings import warn

from bench.contracts import Corpus, InputError, Topic, TopicSet
from bench.readers.columns import Columns, find_clusters, find_ids, find_texts
from bench.readers.decoding import read_bytes, text_of, user_path
from bench.readers.folders import (
    TABLE_SUFFIXES,
    classes_of,
    is_folder,
    read_files,
    relative_names,
    texts_of,
)
from bench.readers.messages import Note, counted, first_few
from bench.readers.records import (
    IN_MEMORY,
    JSON_SUFFIXES,
    Records,
    from_memory,
    listed,
    parse_json,
)
from bench.readers.table_corpus import corpus_of
from bench.readers.table_files import lone_table, read_table
from bench.readers.tables import Table
from bench.readers.topics import is_topic, starts_like_topics, summaries_in, topics_in

__all__ = [
    "Columns",
    "holds_topics",
    "read_corpus",
    "read_documents",
    "read_labels",
    "read_summaries",
    "read_topics",
]

PathName = str | os.PathLike[str]

_UNNAMED = Columns()
_MATRIX_SUFFIXES = (".mat", ".mtx", ".npz", ".cluto")
_MATRIX_START = re.compile(rb"%%MatrixMarket|\d+( +\d+){1,2} *[\r\n]\s*([\d.e+-]+ +){2}[\d.]")


def read_corpus(source: object, columns: Columns = _UNNAMED, *, labelled: bool) -> Corpus:
    """The documents at a path, or in a DataFrame, a list of texts or of dicts, or a (texts, labels) pair.

    A ``labelled`` corpus leaves out rows that lack a text or a label. Any other keeps every row.
    """
    notes: list[str] = []
    path = _path(source)
    if path is None:
        corpus = corpus_of(from_memory(source), columns, labelled, notes.append)
    elif is_folder(path):
        corpus = _from_folder(path, columns, labelled, notes.append)
    elif _is_matrix(path):
        return _from_matrix(path, columns, labelled)
    else:
        table = read_table(read_bytes(path), path, columns, notes.append, maybe_lines=not labelled)
        corpus = corpus_of(table, columns, labelled, notes.append)
    return replace(corpus, notes=tuple(notes))


def holds_topics(source: object) -> bool:
    """Whether a source is for :func:`read_topics`. Only its start is read."""
    path = _path(source)
    if path is None:
        return isinstance(source, list | tuple) and any(map(is_topic, source[:1]))
    is_json = path.suffix.lower() in JSON_SUFFIXES and path.is_file()
    return is_json and starts_like_topics(read_bytes(path, limit=2**20))


def read_topics(source: object) -> TopicSet:
    """Records with ``id``, ``documents``, ``references`` and perhaps ``query``, in JSON or a list."""
    notes: list[str] = []
    if (path := _path(source)) is not None:
        records = _json(path, notes.append)
    elif isinstance(source, list | tuple):
        records = listed(source)
    else:
        raise InputError(
            f"Cannot read topics from a {type(source).__name__}. Give a path or a list of dicts."
        )
    return TopicSet(topics=topics_in(records, notes.append), notes=tuple(notes))


def read_documents(paths: Iterable[PathName], columns: Columns = _UNNAMED, *, note: Note = warn) -> Topic:
    """A document for each text file, whether named or in a folder or zip, and for each row of a table."""
    places = [user_path(path) for path in paths]
    documents: dict[str, str] = {}
    for path in places:
        documents |= _documents(path, columns, note)
    if not any(documents.values()):
        raise InputError(f"There is no text to summarize in {first_few(places) or IN_MEMORY}.")
    if empty := [name for name, text in documents.items() if not text]:
        note(f"Left out {counted(len(empty), 'empty document')}: {first_few(empty)}.")
    names = [name for name, text in documents.items() if text]
    return Topic(id=places[0].resolve().stem, documents=[documents[n] for n in names], document_ids=names)


def read_labels(path: PathName, *, note: Note = warn) -> tuple[list[str] | None, list[str]]:
    """The document ids, if the table has them, and the cluster labels that another program wrote."""
    path = user_path(path)
    table = read_table(read_bytes(path), path, _UNNAMED, note)
    ids, labels = find_clusters(table, note)
    if blank := [row for row, label in enumerate(labels) if not label]:
        raise InputError(f"{path}, {table.where(blank)}: the cluster is missing. Give one for each document.")
    return ids, list(labels)


def read_summaries(path: PathName, *, note: Note = warn) -> dict[str, str | list[str]]:
    """Summaries by topic id, from a folder of ``<id>.txt`` or JSON records with ``id`` and ``summary``."""
    path = user_path(path)
    if not is_folder(path):
        return summaries_in(_json(path, note))
    summaries: dict[str, str | list[str]] = {}
    for name, text in texts_of(read_files(path), path, note).items():
        topic = name.stem if name.suffix.lower() == ".txt" else name.name
        if topic in summaries:
            raise InputError(f"{path} has several summaries of the topic {topic!r}. Keep one.")
        summaries[topic] = text
    return summaries


def _path(source: object) -> Path | None:
    return user_path(source) if isinstance(source, str | os.PathLike) else None


def _json(path: Path, note: Note) -> Records:
    return parse_json(text_of(read_bytes(path), str(path), note), str(path))


def _is_matrix(path: Path) -> bool:
    if path.suffix.lower() in TABLE_SUFFIXES or not path.is_file():
        return False
    return path.suffix.lower() in _MATRIX_SUFFIXES or bool(_MATRIX_START.match(read_bytes(path, limit=500)))


def _from_matrix(path: Path, columns: Columns, labelled: bool) -> Corpus:
    from bench.readers.matrices import read_matrix

    corpus = read_matrix(path, columns.label if labelled else None, labelled=labelled)
    if labelled and corpus.labels is None:
        raise InputError(f"{path} has no labels. Put them in {path.name}.labels beside it, one a line.")
    return corpus


def _from_folder(path: Path, columns: Columns, labelled: bool, note: Note) -> Corpus:
    files = read_files(path)
    if table := lone_table(files, path, columns, note):
        return corpus_of(table, columns, labelled, note)
    texts = texts_of(files, path, note)
    names, classes = relative_names(texts), classes_of(texts)
    if labelled and not any(classes):
        raise InputError(
            f"{path} has no folder for each class. Data without labels is for the cluster command."
        )
    table = Table(str(path), ["id", "text", "label"], [names, list(texts.values()), classes], "file", names)
    return corpus_of(table, _UNNAMED, labelled, note)


def _documents(path: Path, columns: Columns, note: Note) -> dict[str, str]:
    if is_folder(path):
        files = read_files(path)
        if (table := lone_table(files, path, columns, note)) is None:
            return {(path / name).as_posix(): text for name, text in texts_of(files, path, note).items()}
    elif path.suffix.lower() in TABLE_SUFFIXES:
        table = read_table(read_bytes(path), path, columns, note)
    else:
        return {path.as_posix(): text_of(read_bytes(path), str(path), note).strip()}
    texts = find_texts(table, columns, note)
    ids = find_ids(table, columns, range(len(texts)), note)
    return {f"{path.as_posix()}:{name}": text for name, text in zip(ids, texts, strict=True)}
