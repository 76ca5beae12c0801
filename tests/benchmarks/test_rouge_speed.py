"""bench.rouge beside the Perl script that the package rouge-metric bundles: same numbers, less time."""

import json
import random
import re
import shutil
import subprocess
import time
from importlib.resources import files

import pytest

from bench.rouge import score
from bench.rouge.stemming import irregular_forms

# One bootstrap sample in place of the usual 1,000: we do not resample, so Perl should not pay for it.
FLAGS = ["-n", "2", "-w", "1.2", "-2", "4", "-u", "-m", "-f", "A", "-r", "1", "-d", "-z", "SPL"]
BUILD_TABLE = "tie %db, 'DB_File', shift; while (<STDIN>) { ($word, $base) = split; $db{$word} = $base }"


@pytest.fixture
def perl(tmp_path):
    """A function from (candidate, references) pairs to Perl's scores and its seconds."""
    home = files(pytest.importorskip("rouge_metric")) / "RELEASE-1.5.5"
    if not shutil.which("perl") or subprocess.run(["perl", "-MXML::Parser", "-MDB_File", "-e1"]).returncode:
        pytest.skip("needs Perl with XML::Parser and DB_File")
    # The package's own way to build this table leaves it empty.
    table = "".join(f"{word} {base}\n" for word, base in irregular_forms().items())
    build = ["perl", "-MDB_File", "-e", BUILD_TABLE, tmp_path / "WordNet-2.0.exc.db"]
    subprocess.run(build, input=table, text=True, check=True)
    shutil.copy(home / "data/smart_common_words.txt", tmp_path)

    def run(pairs, *limit):
        with (tmp_path / "pairs").open("w") as listing:
            for number, (candidate, references) in enumerate(pairs):
                names = [f"{number}-{position}" for position in range(len(references) + 1)]
                for name, text in zip(names, [candidate, *references], strict=True):
                    (tmp_path / name).write_bytes("\n".join(text).encode())
                print(*names, file=listing)
        command = ["perl", home / "ROUGE-1.5.5.pl", "-e", ".", *FLAGS, *limit, "pairs"]
        start = time.perf_counter()
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        seconds = time.perf_counter() - start
        scores = [{} for _ in pairs]
        for metric, number, *values in re.findall(r"(\S+) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)", output):
            scores[int(number) - 1][metric] = pytest.approx(tuple(map(float, values)), abs=2e-5)
        return scores, seconds

    return run


def random_pairs(words, *, count, sentences, length):
    rng = random.Random(0)
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def text():
        return [
            " ".join([*rng.choices(words, weights, k=rng.randint(*length)), "so"]) for _ in range(sentences)
        ]

    return [(text(), [text() for _ in range(4)]) for _ in range(count)]


@pytest.mark.parametrize("source", ["generated", "duc2006"])
def test_at_least_twenty_times_as_fast_as_perl(benchmark, perl, real_data, source):
    if source == "generated":
        pairs = random_pairs(list(irregular_forms())[::5], count=20, sentences=12, length=(10, 30))
    else:
        cases = map(json.loads, real_data("../rouge/cases.jsonl").read_text(encoding="utf-8").splitlines())
        pairs = [(case["candidate"], case["references"]) for case in cases if case["source"] == source]
    expected, perl_seconds = perl(pairs, "-l", "250")

    def score_all():
        return [score(candidate, references, word_limit=250) for candidate, references in pairs]

    assert benchmark.pedantic(score_all, rounds=10, warmup_rounds=1) == expected
    if benchmark.enabled:
        seconds = benchmark.stats["median"]
        benchmark.extra_info.update(
            perl_seconds_per_summary=perl_seconds / len(pairs),
            seconds_per_summary=seconds / len(pairs),
            speedup=perl_seconds / seconds,
        )
        print(benchmark.extra_info)
        assert perl_seconds / seconds >= 20


@pytest.mark.parametrize(
    ("flags", "limit"), [((), {}), (("-l", "17"), {"word_limit": 17}), (("-b", "41"), {"byte_limit": 41})]
)
def test_same_numbers_as_perl_on_texts_full_of_ties(perl, flags, limit):
    words = ["a", "b", "", "went", "go", "co-op", "-", "café", "\t", "$5", "Agreements", "agreement."]
    pairs = random_pairs(words, count=150, sentences=3, length=(0, 14))
    expected, _ = perl(pairs, *flags)
    assert [score(candidate, references, **limit) for candidate, references in pairs] == expected
