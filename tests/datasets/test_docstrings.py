import re
import sys
from collections import Counter
from importlib.metadata import version

import pytest

from bench.contracts import InputError
from bench.datasets import docstrings
from bench.datasets._prose import prose

NUMPY_STYLE = """Fit a curve
to points.

Unlike `scipy.optimize.root`, this calls ``solve`` on each row, e.g. twice [1]_.
It is described in :ref:`the guide <fitting>` at https://example.org/fit today::

    indented code that reads like words

.. note:: A directive with several words
   and its body.

x = a * b + c / d

Parameters
----------
points : array
    The points that are to be fitted.

See Also
--------
Another function with a similar job.

Notes
-----
The cost grows as :math:`n^2` does:

- first in the rows
- then in the columns

References
----------
Some Author wrote a paper.

Examples
--------
Here is how to call it.
"""


def test_description_and_notes_are_the_prose():
    assert prose(NUMPY_STYLE) == [
        "Fit a curve to points.",
        "Unlike, this calls solve on each row, e.g. twice. It is described in the guide at today:",
        "The cost grows as does:",
        "first in the rows",
        "then in the columns",
    ]


def test_fields_and_doctests_end_a_paragraph():
    text = "Tag each word.\n:param words: the words to tag\n\nIt is fast.\n>>> tag(words)\nsome tagged words"
    assert prose(text) == ["Tag each word.", "It is fast."]


@pytest.fixture
def package(tmp_path, monkeypatch):
    def write(files):
        for name, source in {"__init__.py": "raise SystemExit", **files}.items():
            path = tmp_path / "toy_package" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    return write


@pytest.mark.filterwarnings("error")
def test_a_package_is_read_without_importing_it(package):
    def text(word):
        return " ".join([word] * 20)

    def function(name, docstring):
        return f'def {name}():\n    """{docstring}"""\n'

    shared = "".join(
        function(word, f"{text(word)}\n\n    Read the user guide.") for word in ("aa", "bb", "cc", "dd")
    )
    package(
        {
            "one/__init__.py": f'"""{text("contents")}"""',
            "one/m.py": shared + function("copy", text("aa")) + function("short", "Too few words."),
            "one/tests/test_m.py": function("test", text("test")),
            "two/deep/m.py": f'pattern = "\\d"\nclass K:\n  def f(self):\n    """{text("ee")}"""',
            "other/m.py": function("f", text("other")),
        }
    )
    corpus = docstrings._read("toy_package", ["one", "two", "removed"])
    assert sorted(zip(corpus.ids, corpus.labels, corpus.texts, strict=True)) == [
        *((f"toy_package.one.m.{word}", "one", text(word)) for word in ("aa", "bb", "cc", "dd")),
        ("toy_package.two.deep.m.K.f", "two", text("ee")),
    ]
    assert "toy_package" not in sys.modules


@pytest.mark.parametrize(("files", "message"), [({}, "too few docstrings"), ({"one/m.py": "def"}, r"m\.py")])
def test_unusable_source_is_refused(package, files, message):
    package(files)
    with pytest.raises(InputError, match=message):
        docstrings._read("toy_package", ["one", "two"])


def test_a_missing_package_is_refused():
    with pytest.raises(InputError, match="Install it"):
        docstrings._read("toy_package", ["one"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "dataset",
    [docstrings.scipy_docs, docstrings.sklearn_docs, docstrings.nltk_docs, docstrings.pandas_docs],
    ids=lambda dataset: dataset.name,
)
def test_installed_packages_give_corpora(dataset, tmp_path):
    corpus = dataset.load(tmp_path)
    sizes = Counter(corpus.labels)
    assert 300 <= len(set(corpus.texts)) == len(corpus) <= 600
    assert 5 <= len(sizes) <= 10
    assert min(sizes.values()) >= 5
    assert min(len(text.split()) for text in corpus.texts) >= 20
    assert re.findall(r">>>|``|\b(?:scipy|sklearn|nltk|pandas|np)\.\w+", "\n".join(corpus.texts)) == []
    assert all(map(version, dataset.packages))
