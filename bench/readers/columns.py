"""Which columns of a table hold the text, the labels and the ids."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from unicodedata import normalize

from bench.contracts import InputError
from bench.readers.messages import Note, first_few
from bench.readers.tables import Table, mean_words


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The first set of a pair is taken on trust. The second is taken if the content fits.
_TEXT = _names("text texts texte texto testo tekst текст 文本 テキスト")
_MAYBE_TEXT = _names(
    "abstract article body comment comments content contents description doc document documents feedback "
    "message post review sentence tweet beschreibung descripción inhalt 内容 正文 本文"
)
_LABEL = _names(
    "label labels class classes category categories target kategorie klasse catégorie classe categoría "
    "categoria clase etiqueta категория класс метка 标签 类别 分类 ラベル カテゴリ"
)
_MAYBE_LABEL = _names("cluster department genre gold group intent queue sentiment tag team topic type")
_CLUSTER = _names("cluster clusters clusterid assignment pred predicted prediction predictions")
_ID = _names("id ids docid documentid identifier uid uuid guid")
_MAYBE_ID = _names("id key number no nr ref file filename path url")
_CUSTOMARY = _TEXT | _MAYBE_TEXT | _LABEL | _MAYBE_LABEL | _CLUSTER | _ID


@dataclass(frozen=True)
class Columns:
    """Columns that the user names, or numbers from 1. ``text`` may list several, separated by commas."""

    text: str | None = None
    label: str | None = None
    id: str | None = None

    def expects(self, cell: str) -> bool:
        """Whether a cell is likely to be a column's name."""
        given = [name for name in (self.text, *(self.text or "").split(","), self.label, self.id) if name]
        if not 0 < len(cell) <= max([40, *(2 * len(name) for name in given)]):
            return False
        key = name_key(cell)
        return key in _CUSTOMARY or any(key == name_key(name) for name in given if not name.strip().isdigit())


def name_key(name: str) -> str:
    """The same for names that differ only in case, spaces or punctuation."""
    return "".join(filter(str.isalnum, normalize("NFKC", name).casefold())) or name


def find_texts(table: Table, asked: Columns, note: Note) -> Sequence[str]:
    if asked.text is not None:
        parts = [table.columns[_named(table, name, "--text-column")] for name in _text_names(table, asked)]
        return ["\n\n".join(filter(None, cells)) for cells in zip(*parts, strict=True)]
    free = _free(table, asked)
    words = {column: mean_words(table.columns[column]) for column in free}
    prose = [column for column in free if words[column] >= 3]
    tiers = (
        _called(table, free, _TEXT),
        _called(table, prose, _MAYBE_TEXT),
        _ending(table, prose, _TEXT | _MAYBE_TEXT),
        [column for column in prose if not _repeats(table.columns[column])],
        _called(table, free, _MAYBE_TEXT),
        prose,
        free if len(table.columns) == 1 else [],
        [column for column in free if words[column] and name_key(table.names[column]) not in _CUSTOMARY],
    )
    column = _choose(table, tiers, "text", "Name it with --text-column.")
    if len(table.columns) > 1 or table.names[column]:
        _note_choice(table, column, "text", _TEXT, note)
    return table.columns[column]


def find_labels(table: Table, asked: Columns, texts: Sequence[str], note: Note) -> Sequence[str]:
    if asked.label is not None:
        return table.columns[_named(table, asked.label, "--label-column")]
    free = [column for column in _free(table, asked) if table.columns[column] is not texts]
    fitting = [column for column in free if _repeats(table.columns[column])]
    tiers = (
        _called(table, free, _LABEL),
        _called(table, fitting, _MAYBE_LABEL),
        _ending(table, fitting, _LABEL | _MAYBE_LABEL),
        _called(table, free, _MAYBE_LABEL),
        fitting,
    )
    fix = "Name it with --label-column. Data without labels is for the cluster command."
    column = _choose(table, (_distinct_groupings(table, tier) for tier in tiers), "labels", fix)
    _note_choice(table, column, "labels", _LABEL, note)
    return table.columns[column]


def find_ids(table: Table, asked: Columns, rows: Sequence[int], note: Note) -> list[str]:
    """The ids of these rows: an id column's, or else their numbers."""
    if asked.id is not None:
        return _unique(table, _named(table, asked.id, "--id-column"), rows)
    every = range(len(table.columns))
    certain = _called(table, every, _ID)
    for column in certain or _ending(table, every, _MAYBE_ID):
        try:
            return _unique(table, column, rows)
        except InputError as error:
            if certain:
                note(f"{error} The records' numbers are used instead.")
    return [str(row + 1) for row in rows]


def find_clusters(table: Table, note: Note) -> tuple[list[str] | None, Sequence[str]]:
    """The ids, if any, and the cluster labels in a table that another program wrote."""
    every, rows = range(len(table.columns)), range(len(table.places))
    named_ids = _called(table, every, _ID)
    free = [column for column in every if column not in named_ids]
    tiers = (
        _called(table, free, _CLUSTER),
        _ending(table, free, _CLUSTER),
        _called(table, free, _LABEL | _MAYBE_LABEL),
        free[-1:] if len(every) <= 2 else [],
    )
    column = _choose(table, tiers, "clusters", "Give it the header cluster.")
    if table.names[column]:
        _note_choice(table, column, "clusters", _CLUSTER, note)
    others = [other for other in every if other != column]
    ids = named_ids or _ending(table, others, _MAYBE_ID)
    if not ids and others == [0] and _may_be_ids(table.columns[0], has_header=any(table.names)):
        ids = others
    return _unique(table, ids[0], rows) if ids else None, table.columns[column]


def _may_be_ids(cells: Sequence[str], has_header: bool) -> bool:
    """Not texts, nor the row counter that pandas and R put first."""
    counters = ([str(start + n) for n in range(len(cells))] for start in range(1 + has_header))
    return len(set(cells)) == len(cells) and mean_words(cells) < 3 and list(cells) not in counters


def _text_names(table: Table, asked: Columns) -> list[str]:
    if asked.text is None:
        return []
    return [asked.text] if asked.text.casefold() in map(str.casefold, table.names) else asked.text.split(",")


def _matches(table: Table, name: str) -> list[int]:
    every = range(len(table.columns))
    tests: tuple[Callable[[int], bool], ...] = (
        lambda column: table.names[column] == name,
        lambda column: name_key(table.names[column]) == name_key(name),
        lambda column: str(column + 1) == name.strip(),
    )
    return next(filter(None, (list(filter(test, every)) for test in tests)), [])


def _named(table: Table, name: str, flag: str) -> int:
    found = _matches(table, name)
    if len(found) > 1:
        numbers = first_few([column + 1 for column in found])
        raise InputError(f"{table.source} has several columns {name!r}. Give {flag} one of {numbers}.")
    if not found:
        hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, table.names, n=1))
        raise InputError(f"{table.source} has no column {name!r} for {flag}.{hint} {_listing(table)}")
    return found[0]


def _free(table: Table, asked: Columns) -> list[int]:
    """The columns that the user has not given a role."""
    taken = {
        column
        for name in (*_text_names(table, asked), asked.label)
        if name
        for column in _matches(table, name)
    }
    return [column for column in range(len(table.columns)) if column not in taken]


def _called(table: Table, columns: Iterable[int], names: Collection[str]) -> list[int]:
    return [column for column in columns if name_key(table.names[column]) in names]


def _ending(table: Table, columns: Iterable[int], names: Collection[str]) -> list[int]:
    """Those whose last word is one of the names, as in "Ticket ID", ticket_id and ticketId."""

    def last_word(name: str) -> str:
        return name_key(re.split(r"[\W_]+(?=\w)|(?<=[a-z])(?=[A-Z])", name)[-1])

    return [column for column in columns if last_word(table.names[column]) in names]


def _repeats(cells: Sequence[str]) -> bool:
    """Whether the values look like classes: more than one, and twice each on average."""
    filled = list(filter(None, cells))
    return 1 < len(set(filled)) <= (len(filled) + 1) / 2


def _distinct_groupings(table: Table, columns: Sequence[int]) -> list[int]:
    """A class's number and its name group the rows alike, so there is nothing to choose between them."""
    first_with: dict[tuple[int, ...], int] = {}
    for column in columns:
        codes = {"": 0}
        grouping = tuple(codes.setdefault(cell, len(codes)) for cell in table.columns[column])
        first_with.setdefault(grouping, column)
    return list(first_with.values())


def _choose(table: Table, tiers: Iterable[list[int]], role: str, fix: str) -> int:
    """The only column in the first tier that has any."""
    found: list[int] = next(filter(None, tiers), [])
    if len(found) == 1:
        return found[0]
    cause = f"It could be {' or '.join(map(table.title, found[:5]))}. " if found else ""
    raise InputError(
        f"Cannot tell which column of {table.source} has the {role}. {cause}{_listing(table)} {fix}"
    )


def _listing(table: Table) -> str:
    return f"Its columns: {first_few([table.title(n) for n in range(len(table.columns))], 40)}."


def _note_choice(table: Table, column: int, role: str, evident: Collection[str], note: Note) -> None:
    if not _called(table, [column], evident):
        note(f"Took the {role} from column {table.title(column)} of {table.source}.")


def _unique(table: Table, column: int, rows: Sequence[int]) -> list[str]:
    first_row: dict[str, int] = {}
    for row in rows:
        name = table.columns[column][row]
        if not name or first_row.setdefault(name, row) != row:
            fault = f"repeats {name!r}" if name else "is empty"
            raise InputError(
                f"{table.source}, {table.where([first_row[name], row] if name else [row])}: the id column "
                f"{table.title(column)} {fault}, but each row needs an id of its own."
            )
    return list(first_row)
