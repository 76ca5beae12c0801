import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest


@pytest.fixture
def measure(folder):
    """Run a command line, and return its seconds and the peak memory of its largest process."""

    def run(line):
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bench", *line.split()], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0
        return SimpleNamespace(seconds=time.perf_counter() - started, megabytes=usage.ru_maxrss / 1024)

    return run


@pytest.fixture
def record(benchmark):
    def note(**figures):
        benchmark.extra_info.update(figures)
        print("\n", {name: round(float(value), 3) for name, value in figures.items()})

    return note
