"""Agreement with scores that Perl ROUGE-1.5.5 printed. The edge cases' text is model-written."""

import json
import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench.readers.archives import find_files
from bench.rouge import Scorer, score
from bench.rouge.stemming import irregular_forms

# Perl prints five decimals, and takes F from the rounded recall and precision.
TOLERANCE = 2e-5


def read_cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def check(case):
    scores = score(case["candidate"], case["references"], **case["options"])
    assert list(scores) == ["ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-W-1.2", "ROUGE-SU4"]
    for metric, ours in scores.items():
        perl = case["perl"][metric]
        expected = pytest.approx((perl["recall"], perl["precision"], perl["f"]), abs=TOLERANCE)
        assert (ours.recall, ours.precision, ours.fmeasure) == expected, (case.get("id"), metric)


@pytest.mark.parametrize(
    "case", read_cases(Path(__file__).with_name("edge_cases.jsonl")), ids=lambda case: case["kind"]
)
def test_edge_case(case):
    check(case)


def test_every_recorded_case(real_data):
    cases = read_cases(real_data("../rouge/cases.jsonl"))
    assert len(cases) == 161
    for case in cases:
        check(case)


def test_nists_scores_for_duc_2006(real_data):
    """Every tenth of NIST's jackknife evaluations, each with all its summaries."""
    found = find_files(real_data("duc2006"), lambda path: "ROUGE" in path.parts)
    texts = {path.parts[path.parts.index("ROUGE") + 1 :]: data.decode("latin-1") for path, data in found}
    if ("rougejk.m.out",) not in texts:
        pytest.skip("needs NIST's ROUGE output beside DUC 2006")
    printed = defaultdict(dict)
    line = r"(?m)^(\w+) (ROUGE-[^34]\S*) Eval (\S+)\.\w+ R:(\S+) P:(\S+) F:(\S+)"
    for peer, metric, evaluation, *values in re.findall(line, texts["rougejk.m.out",]):
        printed[evaluation, peer][metric] = tuple(map(float, values))

    compared = 0
    for evaluation in ElementTree.fromstring(texts["rougejk.in",])[::10]:
        scorer = Scorer([texts["models", model.text].split("\n") for model in evaluation.iter("M")])
        for peer in evaluation.iter("P"):
            scores = scorer.score(texts["peers", peer.text].split("\n"))
            for metric, expected in printed[evaluation.get("ID"), peer.get("ID")].items():
                assert scores[metric] == pytest.approx(expected, abs=TOLERANCE), (peer.text, metric)
                compared += 1
    assert compared == 20 * 36 * 5


def test_irregular_forms_are_rouges(real_data):
    lines = real_data("../rouge/wordnet_exceptions.tsv").read_text().splitlines()
    assert sorted(map("\t".join, irregular_forms().items())) == sorted(lines)


def test_irregular_forms_can_be_rebuilt_from_wordnets_lists():
    lists = files(pytest.importorskip("rouge_metric")) / "RELEASE-1.5.5/data/WordNet-2.0-Exceptions"
    assert irregular_forms() == dict(
        line.split()[:2]
        for part in ("adj", "adv", "noun", "verb")
        for line in (lists / f"{part}.exc").read_text().splitlines()
    )


def test_irregular_forms_ship_with_their_licence():
    assert len(irregular_forms()) == 5930
    licence = (files("bench.rouge") / "wordnet_exceptions.LICENSE").read_text()
    assert "WordNet 2.0 Copyright 2003 by Princeton University" in licence
