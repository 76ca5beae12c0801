"""The command line's options. Their values are checked in :mod:`bench.suites.options`."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _flag(panel: str, text: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


_SWITCH = " "  # takes no value, so shows no type
_WHAT, _DATA, _HOW, _GATE = "What to run", "Data and text", "How to run", "Regression gate"

Suite = Annotated[str | None, _flag(_WHAT, "clustering, summarization, ci, or a TOML file.", "NAME")]
Models = Annotated[list[str] | None, _flag(_WHAT, "Model ids, or module:Class of an estimator.", "A,B")]
Datasets = Annotated[list[str] | None, _flag(_WHAT, "Corpus ids; see the list command.", "X,Y")]
Clusters = Annotated[list[str] | None, _flag(_WHAT, "Document cluster counts: numbers, or true.", "4,8")]
Topics = Annotated[list[str] | None, _flag(_WHAT, "Word or sentence cluster counts.", "5,10")]
Seeds = Annotated[int | None, _flag(_WHAT, "Run seeds 0 to N-1.", "N")]
Set = Annotated[list[str] | None, _flag(_WHAT, "Set a parameter. Repeatable.", "MODEL.PARAM=VALUE")]
Plugin = Annotated[list[str] | None, _flag(_WHAT, "Add models or corpora. Repeatable.", "FILE.py|MODULE")]
Outputs = Annotated[list[str] | None, _flag(_WHAT, "Rank labels or summaries made elsewhere.", "NAME=PATH")]
Against = Annotated[str | None, _flag(_WHAT, "Test this model against all the others.", "MODEL")]
Metric = Annotated[str | None, _flag(_WHAT, "The column of results.csv to rank by.", "NAME")]
Rouge = Annotated[str | None, _flag(_WHAT, "perl, unicode or rouge-score.", "MODE")]

Data = Annotated[list[Path] | None, _flag(_DATA, "Your own labelled data. Repeatable.", "PATH")]
TextColumn = Annotated[str | None, _flag(_DATA, "The column or columns with the text.", "NAME")]
LabelColumn = Annotated[str | None, _flag(_DATA, "The column with the class.", "NAME")]
IdColumn = Annotated[str | None, _flag(_DATA, "The column with each document's id.", "NAME")]
Language = Annotated[str | None, _flag(_DATA, "For stop words, stems and sentences: de, zh, none…", "CODE")]
Stem = Annotated[bool | None, _flag(_DATA, "Stem words, or do not.", _SWITCH, "--stem/--no-stem")]
MaxTerms = Annotated[int | None, _flag(_DATA, "The greatest size of the vocabulary.", "N")]
Sample = Annotated[str | None, _flag(_DATA, "At most N documents or topics per corpus.", "N|all")]
DropDuplicates = Annotated[
    bool, _flag(_DATA, "Keep only the first of equal documents.", _SWITCH, "--drop-duplicates")
]
Words = Annotated[int | None, _flag(_DATA, "The length of a summary in words.", "N")]
Bytes = Annotated[int | None, _flag(_DATA, "The length of a summary in bytes.", "N")]
Download = Annotated[bool, _flag(_DATA, "Fetch the public corpora that are absent.", _SWITCH, "--download")]

Jobs = Annotated[int | None, _flag(_HOW, "Runs at a time. Default: one per core.", "N")]
Timeout = Annotated[float | None, _flag(_HOW, "The time limit of each run.", "SECONDS")]
Scheduler = Annotated[str | None, _flag(_HOW, "Run on this Dask cluster.", "ADDRESS")]
Out = Annotated[Path | None, _flag(_HOW, "The output folder. Default: reports/<suite>.", "DIR")]
NoCache = Annotated[bool, _flag(_HOW, "Neither read nor write cached work.", _SWITCH, "--no-cache")]
ShowRestricted = Annotated[
    bool, _flag(_HOW, "Let the output quote restricted corpora.", _SWITCH, "--show-restricted")
]

Baseline = Annotated[Path | None, _flag(_GATE, "Exit with 3 if a model fell below this baseline.", "FILE")]
SaveBaseline = Annotated[Path | None, _flag(_GATE, "Write this run as a baseline.", "FILE")]
Tolerance = Annotated[float | None, _flag(_GATE, "The fall that still passes. Default: 0.02.", "X")]

Model = Annotated[str | None, _flag(_WHAT, "A model id, or module:Class. Default: the paper's.", "M")]
TopicCount = Annotated[int | None, _flag(_WHAT, "The number of word or sentence clusters.", "N")]
Seed = Annotated[int | None, _flag(_WHAT, "Default: 0.", "N")]
Json = Annotated[bool, _flag(_HOW, "Print JSON.", _SWITCH, "--json")]
Version = Annotated[bool, _flag("Options", "Show the version and exit.", _SWITCH, "--version")]
