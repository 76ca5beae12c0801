"""What claims.md says, and in which order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from bench.readers.messages import counted
from bench.report import figures
from bench.report.blocks import (
    Block,
    Bullets,
    Cell,
    Fold,
    Heading,
    Paragraph,
    Table,
    listed,
    number,
    p_value,
)
from bench.report.claims.evidence import Evidence
from bench.report.claims.exhibits import exhibits
from bench.report.claims.verdicts import HOLDS, NOT_SIGNIFICANT, NOT_TESTABLE, REVERSED, Finding, judge
from bench.report.standings import Standings
from bench.store.runs import StoredRun
from bench.suites.study import Study

RULES = (
    "A claim holds if all of its comparisons are significant in its favour, and is reversed if one is "
    "significant against it; a claim about most cases needs a majority either way. Tests are two-sided at "
    "5%, with Holm's correction within a claim. They speak of these corpora only, and not significant does "
    "not mean equal. * marks a verdict on data that was partly missing or altered."
)


@dataclass(frozen=True)
class Judged:
    """A claim, with a finding for each reading."""

    number: int
    text: str
    findings: list[Finding]


class Claims:
    def __init__(self, run: StoredRun, tasks: Sequence[Standings]) -> None:
        self._study = study = Study.model_validate(run.manifest["study"])
        self._tasks = tasks
        self._experiments: list[tuple[list[Evidence], list[Judged]]] = []
        self.judged: list[Judged] = []
        for experiment in study.experiment:
            standings = next((each for each in tasks if each.task == experiment.task), None)
            variants = standings.about["readings"] if standings else {}
            readings = [
                Evidence(experiment, name, variants.get(name, {}), standings, run.labels)
                for name in study.readings
            ]
            judged = [
                Judged(at, claim.text, [judge(claim, each) for each in readings])
                for at, claim in enumerate(experiment.claim, start=len(self.judged) + 1)
            ]
            self.judged += judged
            self._experiments.append((readings, judged))

    def answer(self) -> Paragraph:
        sentences = [f"This run examines {counted(len(self.judged), 'claim')} of {self._study.source}."]
        words = {HOLDS: "confirmed", NOT_SIGNIFICANT: NOT_SIGNIFICANT, REVERSED: REVERSED}
        words[NOT_TESTABLE] = "not testable with the data at hand"
        for at, reading in enumerate(self._study.readings):
            tally = Counter(each.findings[at].verdict for each in self.judged)
            parts = [f"{tally[verdict]} {word}" for verdict, word in words.items() if tally[verdict]]
            sentences += [f"With {reading}: {listed(parts)}."] * bool(parts)
        return Paragraph(" ".join(sentences), prominent=True)

    def summary(self) -> Table:
        rows = [
            [Cell(str(each.number), each.number), Cell(each.text), *map(_verdict, each.findings)]
            for each in self.judged
        ]
        return Table(["", "Claim", *(name.capitalize() for name in self._study.readings)], rows, RULES)

    def table(self) -> pd.DataFrame:
        """A row per claim and reading."""
        rows = [
            (claim.number, claim.text, each.reading, each.verdict, each.remark)
            for claim in self.judged
            for each in claim.findings
        ]
        return pd.DataFrame(rows, columns=["number", "claim", "reading", "verdict", "remark"])

    def blocks(self) -> Iterator[Block]:
        yield Heading("Verdicts")
        yield self.summary()
        yield from map(Paragraph, filter(None, [self._study.note]))
        yield from self._data()
        marks = figures.marks(self._tasks)
        for at, (readings, judged) in enumerate(self._experiments, start=1):
            experiment = readings[0].experiment
            yield Heading(experiment.title)
            yield from map(Paragraph, filter(None, [experiment.note]))
            yield from exhibits(readings, marks.get(experiment.task, {}), f"experiment-{at}")
            yield from (Fold(f"Claim {each.number}: {each.text}", list(_tests(each))) for each in judged)

    def _data(self) -> Iterator[Block]:
        present = {name for each in self._tasks for name in each.corpora}
        absent = {name: how for each in self._tasks for name, how in each.about["absent"].items()}
        points = [
            f"{name} is a stand-in for {original}."
            for name, original in self._study.stand_ins.items()
            if name in present or name in absent
        ]
        points += [f"{name} is missing. {how}".strip() for name, how in absent.items()]
        if points:
            yield from (Heading("Stand-ins and missing data"), Bullets(points))
        if not all(absent.values()):
            yield Paragraph("Add --download to the command to fetch the public corpora and run them too.")


def _verdict(finding: Finding) -> Cell:
    has_caveat = bool(finding.remark) and finding.verdict != NOT_TESTABLE
    return Cell(finding.verdict + "*" * has_caveat, bold=finding.verdict in (HOLDS, REVERSED))


def _tests(claim: Judged) -> Iterator[Block]:
    yield Bullets([f"With {each.reading}: {each.verdict}. {each.remark}".strip() for each in claim.findings])
    header = ["Comparison", "Score", "Effect", "95% interval", "p (Holm)", "Verdict", "In detail"]
    for finding in claim.findings:
        rows = [
            [
                *map(Cell, (each.subject, each.metric)),
                number(each.effect, "+z.4f"),
                Cell(f"{each.low:z.4f} to {each.high:z.4f}", each.low),
                p_value(each.p_holm),
                *map(Cell, (each.verdict, each.detail)),
            ]
            for each in finding.comparisons
        ]
        if rows:
            yield Table(header, rows, f"With {finding.reading}: {finding.comparisons[0].test}.")


def claims_of(run: StoredRun, tasks: Sequence[Standings]) -> Claims | None:
    return Claims(run, tasks) if "study" in run.manifest else None
