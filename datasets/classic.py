"""Four test collections of the SMART retrieval system, each a class."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench.contracts import Corpus, dataset

from ._documents import Document, collect, one_line, paragraphs
from ._files import on_github, read_archive, reading

CREDIT = (
    "Collections made for Cornell's SMART retrieval system and distributed by the University of Glasgow. "
    'I. S. Dhillon clustered three of them ("Co-clustering documents and words using bipartite spectral graph '
    'partitioning", KDD 2001).'
)
_MEMBERS = {"cacm": "cacm.all", "cisi": "CISI.ALL", "cran": "cran.all.1400", "med": "MED.ALL"}

_RECORD = re.compile(r"\n\.I +(\d+)")
_FIELD = re.compile(r"\n\.([A-Z]) *(?=\n)")
# A full stop ends a sentence if it stands alone, comes before a capital or follows a word too long to be short
# for another.
_SENTENCE_BREAK = re.compile(r" (?:(?<= \. )|(?<=[.?!] )(?=[A-Z])|(?<=[a-z]{4}[.?!] ))")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:?!](?: |$))")
_SLASH_QUOTES = re.compile(r"(?<!\S)/(\w[^/]{0,60})/")


@dataset(
    "classic4",
    title="Classic4: CACM, CISI, CRAN and MED",
    credit=CREDIT,
    terms="None stated.",
    files=[
        *on_github(
            "ronancummins/gen_polya",
            "6415a5fab3c976c32a8eebf6be45e68fc957cc44",
            "data",
            {
                "cisi.tar.gz": "bddb284e19369d153dad90770ae897e19221b0bc50e1329b5a702aa56f5e8483",
                "cran.tar.gz": "8c48a8412e4a7e6e0dd5af99c959f8d75fdf88135602adc1a56aa22770652d64",
                "med.tar.gz": "07478afc5370ba3dfa66c8c1994ea56a2341cea8584af619a63eb51c31f26f1e",
            },
        ),
        *on_github(
            "mounir4023/ripy",
            "3730af113d7fe4f90e890b04431cc3cc7a4fcb59",
            "materials/CACM",
            {"cacm.tar.gz": "20513c3519e6329d0b896477ea6f47b273f104556ea47796a21c147d134709c4"},
        ),
    ],
)
def classic4(folder: Path) -> Corpus:
    return collect(document for collection in _MEMBERS for document in _read(folder, collection))


def _read(folder: Path, collection: str) -> Iterator[Document]:
    path = folder / f"{collection}.tar.gz"
    (text,) = read_archive(path, re.escape(_MEMBERS[collection])).values()
    with reading(path):
        if not (records := _sections(_RECORD, f"\n{text}")):
            raise ValueError("it has no records")
    for number, record in records:
        yield Document(f"{collection}/{number}", collection.upper(), _text(record))


def _sections(marker: re.Pattern[str], text: str) -> list[tuple[str, str]]:
    parts = marker.split(text)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def _text(record: str) -> str:
    """Title and abstract only: the other fields name the collection or exist in just one."""
    fields = _sections(_FIELD, record)
    title, abstract = (_sentences(" ".join(text for tag, text in fields if tag == each)) for each in "TW")
    if not title:  # MED has it as the abstract's first sentence
        title = abstract[:1]
    if abstract[: len(title)] == title:
        abstract = abstract[len(title) :]
    return paragraphs([" ".join(title).removesuffix("."), " ".join(abstract)])


def _sentences(text: str) -> list[str]:
    """Sentences in one style. CRAN and MED have no capitals, so the others keep only the first of each."""
    # Those two also spell a colon, a semicolon and quotation marks with other characters.
    text = _SLASH_QUOTES.sub(r'"\1"', one_line(text)).replace(".. ", ": ").replace(",. ", "; ")
    return [_SPACE_BEFORE_MARK.sub("", each).capitalize() for each in _SENTENCE_BREAK.split(text) if each]
