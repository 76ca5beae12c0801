"""Corpora that need no download: the docstrings of installed packages, labelled by subpackage.

The classes are each package's largest subpackages with a subject of their own, so not utilities or vendored
code. The source is parsed, never imported. The text follows the installed version.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.contracts import Corpus, Dataset, InputError, dataset

from ._documents import Document, collect, first_of_each_class
from ._prose import prose
from ._sources import docstrings_in, parse, source_folder

_FEWEST_WORDS = 20
_MOST_PER_CLASS = 60
# A paragraph in more docstrings than this is boilerplate.
_MOST_REPEATS = 3


def _documentation(package: str, distribution: str, licence: str, subpackages: str) -> Dataset:
    return dataset(
        f"{package}-docs",
        title=f"Docstrings of {distribution}, by subpackage",
        credit=f"Written by the developers of {distribution}.",
        terms=f"{licence}, as part of the installed package.",
        packages=[distribution],
    )(lambda: _read(package, subpackages.split()))


scipy_docs = _documentation(
    "scipy",
    "scipy",
    "BSD 3-clause licence",
    "integrate interpolate io linalg optimize signal sparse spatial special stats",
)
sklearn_docs = _documentation(
    "sklearn",
    "scikit-learn",
    "BSD 3-clause licence",
    "cluster covariance datasets decomposition ensemble gaussian_process linear_model metrics "
    "model_selection preprocessing",
)
nltk_docs = _documentation(
    "nltk", "nltk", "Apache License 2.0", "chunk classify corpus draw parse sem stem tag tokenize translate"
)
pandas_docs = _documentation(
    "pandas",
    "pandas",
    "BSD 3-clause licence",
    "core/arrays core/dtypes core/groupby core/indexes core/internals core/reshape core/strings core/window "
    "io plotting",
)


def _read(package: str, subpackages: Sequence[str]) -> Corpus:
    root = source_folder(package)
    found = {
        (name, subpackage.removeprefix("core/")): prose(docstring)
        for subpackage in subpackages
        for name, docstring in _docstrings_under(root / subpackage, root.parent)
        if len(docstring.split()) >= _FEWEST_WORDS
    }
    repeats = Counter(paragraph for paragraphs in found.values() for paragraph in set(paragraphs))
    distinct: dict[str, Document] = {}
    for (name, label), paragraphs in found.items():
        text = "\n\n".join(paragraph for paragraph in paragraphs if repeats[paragraph] <= _MOST_REPEATS)
        distinct.setdefault(" ".join(text.lower().split()), Document(name, label, text))
    chosen = list(first_of_each_class(list(distinct.values()), _MOST_PER_CLASS, _FEWEST_WORDS))
    if len({document.label for document in chosen}) < 2:
        raise InputError(f"{root} has too few docstrings for a corpus. Reinstall it with its .py files.")
    rule = (
        f"Up to {_MOST_PER_CLASS} distinct docstrings of at least {_FEWEST_WORDS} words from each subpackage."
    )
    return collect(chosen, notes=[rule])


def _docstrings_under(folder: Path, site: Path) -> Iterator[tuple[str, str]]:
    for parts in sorted(path.relative_to(site).parts for path in folder.rglob("*.py")):
        if "tests" not in parts:
            module = ".".join(parts).removesuffix(".py")
            yield from docstrings_in(parse(site.joinpath(*parts)), module)
