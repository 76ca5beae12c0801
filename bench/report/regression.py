"""The gate's findings for people and for CI systems."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from bench.gate.changes import FAILING, failing
from bench.gate.sensitivity import allowance
from bench.report.blocks import Block, Cell, Heading, Paragraph, Table, number, printable
from bench.report.markdown import markdown


def blocks(changes: pd.DataFrame, tolerance: float) -> Iterator[Block]:
    bad = failing(changes)
    yield Heading(f"Regression gate: {'failed' if len(bad) else 'passed'}")
    counts = ", ".join(f"{count} {verdict}" for verdict, count in changes["verdict"].value_counts().items())
    yield Paragraph(f"{counts}. {allowance(changes['allowed'].dropna(), tolerance)}")
    others = changes.drop(bad.index)
    moved = pd.concat([bad, others[(others["change"] != 0) | (others["rank"] != others["baseline_rank"])]])
    rows = [
        [
            *(Cell(row[name]) for name in ("dataset", "model")),
            *(number(row[name], ".4f") for name in ("baseline", "score")),
            number(row["change"], "+.4f"),
            number(row["allowed"], ".4f"),
            Cell(" → ".join(number(row[name], ".0f").text for name in ("baseline_rank", "rank"))),
            Cell(row["verdict"], bold=row["verdict"] in FAILING),
        ]
        for row in moved.to_dict("records")
    ]
    if rows:
        yield Table(["Corpus", "Model", "Baseline", "Now", "Change", "Allowed", "Rank", "Verdict"], rows)


def files(changes: pd.DataFrame, tolerance: float) -> dict[str, bytes]:
    return {"regression.md": markdown(blocks(changes, tolerance)).encode(), "regression.xml": _junit(changes)}


def _junit(changes: pd.DataFrame) -> bytes:
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(changes)), "failures": str(len(failing(changes)))}
    suite = ElementTree.SubElement(root, "testsuite", totals, name="leaderboard")
    for row in changes.to_dict("records"):
        group = printable(f"{row['task']}.{row['dataset']}")
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=printable(row["model"]))
        if row["verdict"] in FAILING:
            now = f"fell to {row['score']:.4f}" if row["verdict"] == "fell" else row["verdict"]
            ElementTree.SubElement(case, "failure", message=f"was {row['baseline']:.4f}; {now}")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def add_to_github_summary(text: bytes, warn: Callable[[str], object]) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("ab") as summary:
                summary.write(text)
        except OSError as error:
            warn(f"Cannot add to GITHUB_STEP_SUMMARY ({path}): {error.strerror}.")
