"""From a table to a corpus: which rows count, and whether their labels are sound."""

from collections.abc import Sequence
from unicodedata import normalize

from bench.contracts import Corpus, InputError
from bench.readers.columns import Columns, find_ids, find_labels, find_texts
from bench.readers.messages import Note, counted
from bench.readers.tables import Table


def corpus_of(table: Table, columns: Columns, labelled: bool, note: Note) -> Corpus:
    texts = find_texts(table, columns, note)
    if not labelled:
        return Corpus(texts=list(texts), ids=find_ids(table, columns, range(len(texts)), note))
    labels = [normalize("NFC", label) for label in find_labels(table, columns, texts, note)]
    rows = _complete_rows(table, texts, labels, note)
    _check_labels(table, labels, rows, note)
    return Corpus(
        texts=[texts[row] for row in rows],
        labels=[labels[row] for row in rows],
        ids=find_ids(table, columns, rows, note),
    )


def _complete_rows(table: Table, texts: Sequence[str], labels: Sequence[str], note: Note) -> list[int]:
    every = range(len(texts))
    faults = {
        "an empty text": [row for row in every if not texts[row]],
        "no label": [row for row in every if texts[row] and not labels[row]],
    }
    for fault, rows in faults.items():
        if rows:
            note(f"Left out {counted(len(rows), 'document')} with {fault}: {table.where(rows)}.")
    if complete := [row for row in every if texts[row] and labels[row]]:
        return complete
    raise InputError(f"No document in {table.source} has both a text and a label.")


def _check_labels(table: Table, labels: Sequence[str], rows: Sequence[int], note: Note) -> None:
    spellings: dict[str, str] = {}
    for label, row in {labels[row]: row for row in reversed(rows)}.items():
        if "\n" in label:
            raise InputError(
                f"{table.source}, {table.where([row])} has several labels or lines in its label. Keep one."
            )
        if (other := spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)) != label:
            note(f"The labels {other!r} and {label!r} look alike, but count as two classes.")
