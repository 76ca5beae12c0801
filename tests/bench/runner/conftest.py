import psutil
import pytest

FAULTS = """
import ctypes, re, signal, subprocess, sys

def mark(name):
    with open(os.path.join(os.environ["MARKS"], f"{name}-{os.getpid()}"), "w"):
        pass

def labels(problem):
    return np.random.randint(problem.n_clusters, size=problem.X.shape[0])

@clusterer("fine")
def fine(problem):
    print("chatter")
    return labels(problem)

@clusterer("raises")
def raises(problem):
    raise ZeroDivisionError("on purpose")

@clusterer("exits")
def exits(problem):
    sys.exit(0)

@clusterer("vanishes")
def vanishes(problem):
    os._exit(0)

@clusterer("segfaults")
def segfaults(problem):
    ctypes.string_at(0)

@clusterer("killed")
def killed(problem):
    os.kill(os.getpid(), signal.SIGKILL)

@clusterer("hoards")
def hoards(problem):
    np.ones(2**47, dtype=np.uint8)

@clusterer("sleeps")
def sleeps(problem):
    time.sleep(1000)

@clusterer("holds-gil")
def holds_gil(problem):
    ctypes.PyDLL(None).sleep(1000)

@clusterer("stalls")
def stalls(problem):
    "Its third seed starts a process and holds the GIL, until a file says otherwise."
    if problem.seed == 2 and not os.path.exists(os.path.join(os.environ["MARKS"], "go")):
        helper = subprocess.Popen(["sleep", "1000"])
        open(os.path.join(os.environ["MARKS"], f"pid-{helper.pid}"), "w").close()
        mark("pid")
        ctypes.PyDLL(None).sleep(1000)
    return labels(problem)
"""


@pytest.fixture
def marks(tmp_path, monkeypatch):
    (tmp_path / "marks").mkdir()
    monkeypatch.setenv("MARKS", str(tmp_path / "marks"))
    return tmp_path / "marks"


@pytest.fixture
def faults(plugin, marks):
    return plugin(FAULTS, "faults.py")


@pytest.fixture
def stalled(marks, until):
    """Wait until the model "stalls" is stuck, and return its process and the one that it started."""

    def wait():
        until(lambda: len(list(marks.glob("pid-*"))) == 2)
        return [psutil.Process(int(path.name[4:])) for path in marks.glob("pid-*")]

    return wait


@pytest.fixture
def all_end(until):
    def is_over(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda processes: until(lambda: all(map(is_over, processes)))
