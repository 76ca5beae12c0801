import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Read once, because every test then gets an empty data folder of its own.
REAL_DATA = Path(os.environ["BENCH_DATA"]).resolve() if os.environ.get("BENCH_DATA") else None


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Keep tests away from the user's corpora, cache and CI summary."""
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "bench-data"))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "bench-cache"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.fixture(scope="session")
def real_data():
    """``real_data("bbc")`` is that path under BENCH_DATA; the test is skipped if it does not exist."""

    def locate(path="."):
        if REAL_DATA is None or not (REAL_DATA / path).exists():
            pytest.skip(f"needs {path} under BENCH_DATA")
        return REAL_DATA / path

    return locate
