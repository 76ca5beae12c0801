"""A demonstration that needs no download: summarize a module's members, and compare with its own docstring.

Nobody wrote those docstrings as summaries of the members, and the text follows the installed versions.
"""

import sysconfig
from pathlib import Path

from bench.contracts import Budget, InputError, Topic, TopicSet, dataset

from ._documents import paragraphs
from ._prose import prose
from ._sources import docstrings_in, parse, source_folder

# Modules that introduce themselves in running text and document many of their members.
_MODULES = (
    "argparse", "ast", "cmd", "configparser", "difflib", "doctest", "mimetypes", "typing", "urllib.request",
    "xml.etree.ElementTree", "nltk.classify.maxent", "nltk.collocations", "nltk.draw.util", "nltk.featstruct",
    "nltk.grammar", "nltk.parse.chart", "nltk.probability", "nltk.tag.hmm", "nltk.tag.sequential",
    "nltk.tokenize.punkt",
)  # fmt: skip
_FEWEST_DOCUMENTS = 6
_FEWEST_DOCUMENT_WORDS = 15
_FEWEST_REFERENCE_WORDS = 40


@dataset(
    "module-docs",
    task="summarization",
    title="Docstrings of Python modules (a demonstration)",
    credit="Written by the developers of Python and of NLTK.",
    terms="The Python Software Foundation License and the Apache License 2.0, as installed.",
    packages=["nltk"],
)
def module_docs() -> TopicSet:
    found = {module: _topic(module) for module in _MODULES}
    topics = [topic for topic in found.values() if topic]
    if not topics:
        raise InputError("module-docs found no docstrings. Reinstall nltk with its .py files.")
    notes = ["A demonstration: a module's docstring was not written as a summary of its members' docstrings."]
    if unusable := [module for module, topic in found.items() if not topic]:
        notes.append(f"Left out, for too little prose in the installed version: {', '.join(unusable)}.")
    return TopicSet(topics=topics, budget=Budget(100), notes=notes)


def _topic(module: str) -> Topic | None:
    root = source_folder("nltk").parent if module.startswith("nltk.") else Path(sysconfig.get_path("stdlib"))
    path = root.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return None
    texts = {name: paragraphs(prose(docstring)) for name, docstring in docstrings_in(parse(path), module)}
    reference = texts.pop(module, "")
    members = {name: text for name, text in texts.items() if len(text.split()) >= _FEWEST_DOCUMENT_WORDS}
    if len(members) < _FEWEST_DOCUMENTS or len(reference.split()) < _FEWEST_REFERENCE_WORDS:
        return None
    return Topic(
        id=module, documents=list(members.values()), document_ids=list(members), references=[reference]
    )
