import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.store import runs

pytestmark = pytest.mark.in_process

MINE = """
from helper import SHIFT

@clusterer("mine")
def mine(problem, step=1):
    return np.random.default_rng(problem.seed + SHIFT + step).integers(3, size=problem.X.shape[0])
"""
DATA = "--data tickets.csv --clusters true --seeds 2"
WRITER = """
@summarizer("writer", deterministic=True)
def write(problem):
    return "Cats purr all day. Dogs bark at night. " * 9
"""


def tables(folder):
    """The page without what times and commands go into."""
    page = Path(folder, "leaderboard.md").read_text("utf-8").split("## To reproduce")[0]
    return page, Path(folder, "significance.csv").read_bytes(), Path(folder, "leaderboard.tex").read_bytes()


@pytest.fixture
def mine(plugin, folder):
    (folder / "helper.py").write_text("SHIFT = 5")
    return plugin(MINE)


@pytest.fixture
def topics(folder):
    def write(name, *ids):
        documents = ["Cats purr all day. Birds sing.", "Dogs bark at night. Fish swim."]
        records = [
            {"id": each, "documents": documents, "references": ["Cats purr all day. Dogs dig."]}
            for each in ids
        ]
        (folder / name).write_text("".join(json.dumps(each) + "\n" for each in records))

    write("one.jsonl", "a", "b")
    write("two.jsonl", "c")


def test_runs_of_other_models_and_corpora_merge_into_the_run_of_all(cli, folder):
    pd.read_csv("tickets.csv")[:30].to_csv("fewer.csv", index=False)
    both, first, second = (
        "--data tickets.csv --data fewer.csv",
        "bi-plsas,km,random",
        "bi-plsas,km,graph,random",
    )
    parts = {
        "whole": f"{both} --models {first},{second}",
        "a": f"{both} --models {first}",
        "b": f"--data tickets.csv --models {second}",
        "c": f"--data fewer.csv --models {second}",
    }
    for name, line in parts.items():
        assert cli(f"{line} --clusters true --seeds 2 --grid bi-plsas.n_init=1 --out {name}").status == 0
    assert cli("report a b c --out merged").status == 0
    assert tables("merged") == tables("whole")
    merged, whole = (runs.load(Path(name)) for name in ("merged", "whole"))
    assert merged.examples == whole.examples
    pd.testing.assert_frame_equal(merged.labels["fewer"], whole.labels["fewer"])
    assert cli("report merged").status == 0
    assert tables("merged") == tables("whole")


def test_summaries_merge_with_one_oracle(cli, topics):
    for name, models in {"whole": "lead,random", "a": "lead", "b": "random"}.items():
        assert cli(f"--data one.jsonl --words 6 --seeds 2 --models {models} --out {name}").status == 0
    assert cli("report a b --out merged").status == 0
    assert tables("merged") == tables("whole")
    assert (
        Path("merged/predictions/one.jsonl").read_bytes() == Path("whole/predictions/one.jsonl").read_bytes()
    )


@pytest.mark.in_process(False)
def test_runs_that_differ_are_refused_with_the_reason(cli, mine, folder):
    line = f"{DATA} --plugin mine.py --models mine"
    assert cli(f"{line} --out a").status == 0
    reasons = {
        "--sample 30": "the data differ (36 documents and 30 documents",
        "--seeds 3": "the number of seeds is 2 in one and 3 in the other",
        "--set mine.step=2": "mine: step is 1 in one and 2 in the other",
        "--metric ari": "the metric is nmi in one and ari in the other",
        "--stem": "text setting stem is False in one and True",
        "": "mine: the same runs differ",
    }
    for option, reason in reasons.items():
        if not option:
            (folder / "helper.py").write_text("SHIFT = 66")
        assert cli(f"{line} {option} --out b").status == 0
        done = cli("report a b --out c")
        assert (done.status, Path("c").exists()) == (2, False)
        assert reason in done.words
    assert "give --out" in cli("report a b").words
    assert "give --out" in cli("report a b --out a").words


def test_a_run_of_the_first_release_merges(cli, folder):
    old = Path(__file__).parents[2] / "formats/1/run"
    assert cli(f"report {old} {shutil.copytree(old, 'copy')} --out merged").status == 0
    assert len(pd.read_csv("merged/results.csv")) == len(pd.read_csv(old / "results.csv"))
    assert "kept no copies" in cli("repeat merged").words


def test_a_folder_is_a_baseline(cli):
    line = f"{DATA} --models lsa,km"
    assert cli(f"{line} --out a").status == cli(f"{line} --baseline a").status == 0
    assert cli(f"{DATA} --models km --baseline a").status == 3
    assert "replace its own baseline" in cli(f"{line} --baseline a --out a").words


@pytest.mark.in_process(False)
def test_a_copied_folder_repeats_by_the_command_in_its_report(
    cli, mine, folder, spawn, tmp_path, monkeypatch
):
    (folder / "suites").mkdir()
    (folder / "suites/s.toml").write_text(
        'plugins = ["../mine.py"]\n[clustering]\nmodels = ["mine"]\nseeds = 2\n'
        'corpus.ours.path = "../tickets.csv"'
    )
    (folder / "more.py").write_text("from sklearn.cluster import KMeans")
    assert cli("--suite suites/s.toml --set mine.step=3 --out a").status == 0
    assert cli("--suite suites/s.toml --models more.py:KMeans --out b").status == 0
    assert cli("report a b --out both").status == 0
    copy = Path(shutil.copytree("both", tmp_path / "elsewhere/run"))
    data = (folder / "tickets.csv").read_text()
    monkeypatch.chdir(copy)
    shutil.rmtree(folder)
    assert re.search("^scikit-learn==", (copy / "as-run/requirements.txt").read_text(), re.MULTILINE)
    command = re.search(r"python -m bench (.+)", (copy / "leaderboard.md").read_text("utf-8"))[1] + " --trust"
    assert "Put tickets.csv into" in cli(command).words
    (copy / "tickets.csv").write_text(data.replace("cat", "cot"))
    assert "the data differ" in cli(command).words
    (copy / "tickets.csv").write_text(data)
    process = spawn(command)
    out, err = process.communicate()
    assert (process.returncode, out.split("\n")[-2]) == (0, "All 4 runs gave the stored scores."), err
    assert "from the cache" not in err
    (copy / "as-run/helper.py").write_text("SHIFT = 600")
    assert "2 of 4 runs gave other scores, those of mine" in cli(command).words


def test_opening_merging_and_gating_execute_nothing_of_the_folder(cli, mine, folder):
    assert cli(f"{DATA} --plugin mine.py --models mine --out a").status == 0
    assert cli(f"{DATA} --models random --out b").status == 0
    (folder / "a/as-run/mine.py").write_text("open('ran', 'w').close()")
    assert [
        cli(line).status
        for line in ("report a", "report a b --out c", f"{DATA} --models random --baseline c")
    ] == [0, 0, 3]
    assert not Path("ran").exists()
    cli("repeat c --trust")
    assert Path("ran").exists()


def test_a_manifest_cannot_lead_out_of_its_folder(cli, folder):
    assert cli(f"{DATA} --models random --out a").status == 0
    manifest = json.loads(Path("a/manifest.json").read_bytes())
    manifest["files"].append("as-run/../../tickets.csv")
    Path("a/manifest.json").write_text(json.dumps(manifest))
    assert "which is outside it" in cli("report a --out c").words


def test_data_in_memory_cannot_be_repeated(cli, tickets):
    bench.run(data=tickets, models="random", seeds=1, clusters=3, out="a")
    assert "bench repeat" not in Path("a/leaderboard.md").read_text("utf-8")
    assert "in memory" in cli("repeat a").words


def test_a_written_summary_is_cut_and_scored_as_one_from_a_folder_of_outputs(cli, plugin, topics, folder):
    plugin(WRITER)
    text = "Cats purr all day. Dogs bark at night. " * 9
    (folder / "theirs/one").mkdir(parents=True)
    for name in "ab":
        (folder / f"theirs/one/{name}.txt").write_text(text)
    line = "--data one.jsonl --data two.jsonl --words 6 --plugin mine.py --models writer"
    line += " --outputs theirs=theirs --out out"
    assert "leave out 1 corpus: two; results of theirs are missing there" in cli(line).words
    assert "has none for this corpus" in Path("out/leaderboard.md").read_text("utf-8")
    (folder / "theirs/two.jsonl").write_text(json.dumps({"id": "c", "summary": text}))
    assert cli(line).status == 0
    rows = pd.read_csv("out/results.csv").query("model != 'oracle'")
    assert (len(rows), set(rows["rouge1_precision"].round(4))) == (6, {round(5 / 6, 4)})
    assert {"these corpora", "across corpora"} <= set(pd.read_csv("out/significance.csv")["scope"])
    assert json.loads(Path("out/predictions/two.jsonl").read_text().split("\n")[-2])["summary"] == [
        "Cats purr all day.",
        "Dogs bark",
    ]
    done = cli("summarize tickets.csv --plugin mine.py --model writer --bytes 23")
    assert done.out.strip() == "Cats purr all day. Dogs"


def test_other_metrics_and_starts_under_one_name_are_refused(cli, plugin, folder):
    pd.read_csv("tickets.csv")[:30].to_csv("fewer.csv", index=False)
    for name, value in {"one": 1, "two": 100}.items():
        plugin(f'@metric("share")\ndef share(problem, predicted, truth): return {value}', f"{name}.py")
    assert cli(f"{DATA} --plugin one.py --models random --out a").status == 0
    assert cli(f"{DATA} --plugin two.py --models km --out b").status == 0
    assert "code of the metric share differs" in cli("report a b --out c").words
    for name, count in {"tickets": 1, "fewer": 2}.items():
        line = f"--data {name}.csv --clusters true --seeds 1 --models km+graph --set graph.n_init={count}"
        assert cli(f"{line} --out {name}").status == 0
    assert "parameters of its start" in cli("report tickets fewer --out c").words


def test_grids_of_different_parameters_merge_and_repeat_under_a_new_margin(cli):
    assert cli(f"{DATA} --models km --grid km.n_init=1,2 --margin 0.03 --out a").status == 0
    assert cli(f"{DATA} --models km --grid km.max_iter=7 --out b").status == 0
    assert cli("report a b --margin 0.02 --out c").status == 0
    page = Path("c/leaderboard.md").read_text("utf-8").replace("\\", "")
    assert re.findall(r"^\| (\d+) \| (\d+) \| 1.000", page, re.MULTILINE) == [
        *[("5", "2000"), ("1", "2000"), ("2", "2000"), ("5", "7")]
    ]
    assert "gave the stored scores" in cli("repeat c --trust").out


def test_a_repeat_finds_the_suites_vectors_and_tells_outputs_from_its_own_files(cli, folder, monkeypatch):
    np.save("vec.npy", np.eye(3)[np.arange(36) % 3] + np.random.default_rng(0).normal(0, 0.1, (36, 3)))
    pd.DataFrame({"cluster": np.arange(36) % 2}).to_csv("results.csv", index=False)
    Path("s.toml").write_text('[clustering]\nmodels = ["km"]\nfeatures = ["vec.npy"]')
    assert cli(f"--suite s.toml {DATA} --outputs theirs=results.csv --out a").status == 0
    Path("vec.npy").rename("a/vec.npy")
    monkeypatch.chdir("a")
    assert "All 3 runs gave the stored scores" in cli("repeat . --trust").words
