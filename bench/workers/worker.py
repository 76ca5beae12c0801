"""Supervising the process in which models run, so that a hang or a crash costs one run."""

import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import suppress
from copy import copy
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle
import psutil
from scipy.sparse import issparse

from bench.contracts import Problem
from bench.registry.source import Source
from bench.workers.keeper import EXIT_STATUS_FILE, end_descendants
from bench.workers.memory import MB_PER_GB, SampledMemory
from bench.workers.messages import STACK_FILE, Inputs, Job, Outcome, Reply, Request
from bench.workers.output import Output, shortened

LOADING_SECONDS = 300  # importing and compiling are not charged to a run's time limit
TICK_SECONDS = 0.05
LEFT_BEHIND_MB = 64  # more than this from other models would distort a run's peak
ONE_THREAD = [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "RAYON")]


class _Snapshots(pickle.Pickler):
    """SciPy notes on a matrix that it is sorted, and another thread may do so while the matrix is written."""

    def reducer_override(self, value: Any) -> Any:
        return copy(value).__reduce_ex__(pickle.HIGHEST_PROTOCOL) if issparse(value) else NotImplemented


class Worker:
    """One child process under its keeper. After a crash or a time-out it is no longer ``alive``."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._models: dict[str, tuple[Source, dict[str, Any]]] = {}
        self._problem: Problem | None = None
        self._kept_mb: dict[str, float] = defaultdict(float)
        self._owner_of_children: str | None = None
        self._number = 0
        self._printed = b""
        self._scratch = Path(tempfile.mkdtemp(prefix="bench-"))
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", "bench.workers.keeper", str(os.getpid()), self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(inputs.one_thread),
            # Ctrl-C is for the harness, which then ends the workers. Each system ignores the other's option.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._family = psutil.Process(self._keeper.pid)
        assert isinstance(self._keeper.stderr, BufferedReader)
        self._output = Output(self._keeper.stderr)
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._replies: SimpleQueue[Reply | None] = SimpleQueue()
        self._stopping = threading.Lock()
        self.alive = True
        threading.Thread(target=self._send, daemon=True).start()
        threading.Thread(target=self._listen, daemon=True).start()

    def suits(self, job: Job) -> bool:
        """Whether it may run the job: it still lives, and other models left no process and little memory."""
        if self._owner_of_children not in (None, job.model):
            return False
        left_behind = sum(mb for model, mb in self._kept_mb.items() if model != job.model)
        return left_behind <= LEFT_BEHIND_MB and self._exit_status() is None

    def run(self, job: Job) -> Outcome:
        self._printed = b""
        outcome = self._run(job)
        log = shortened(self._printed + outcome.log.encode(errors="backslashreplace"))
        return replace(outcome, log=log.decode(errors="replace").replace("\r\n", "\n"))

    def stop(self) -> None:
        with self._stopping:
            if not self.alive:
                return
            end_descendants(self._family)
            if sys.platform != "win32":  # for orphans that the keeper did not get
                with suppress(OSError):
                    os.killpg(self._keeper.pid, signal.SIGKILL)
            self._keeper.kill()
            self._keeper.wait()
            self._requests.put(None)  # ends the thread that sends
            shutil.rmtree(self._scratch, ignore_errors=True)
            self.alive, self._problem = False, None

    def _run(self, job: Job) -> Outcome:
        timeout = self._inputs.timeout
        loading = timeout and max(timeout, LOADING_SECONDS)
        model, problem = self._inputs.models[job.model], self._inputs.problems[job.problem]
        if model is not self._models.get(job.model):  # `==` would fail on parameters that are arrays
            source, parameters = model
            self._models.pop(job.model, None)
            outcome = self._ask(job, loading, "load_model", job.model, source, cloudpickle.dumps(parameters))
            if outcome.status != "ok":
                return outcome
            self._models[job.model] = model
        if problem is not self._problem:
            self._problem = None
            outcome = self._ask(job, loading, "load_problem", problem)
            if outcome.status != "ok":
                return outcome
            self._problem = problem
        return self._ask(job, timeout, "fit", job)

    def _ask(self, job: Job, timeout: float | None, method: str, *arguments: object) -> Outcome:
        self._number += 1
        self._requests.put(Request(self._number, method, arguments))
        started, memory = time.monotonic(), SampledMemory(self._keeper.pid)
        answer = self._wait(timeout, memory)
        if isinstance(answer, Reply):
            outcome, peak_mb = answer.outcome, max(memory.peak_mb, answer.outcome.peak_mb)
            self._owner_of_children = job.model if answer.has_children else None
            if method == "fit":  # what loading keeps is mostly libraries, which the models share
                self._kept_mb[job.model] += answer.kept_mb
        else:
            outcome, peak_mb = answer, memory.peak_mb
        if self._exceeds_limit(peak_mb):
            reason = f"took {peak_mb / MB_PER_GB:.3g} GB, more than --max-memory {self._inputs.max_memory:g}"
            outcome = Outcome("crashed", reason, log=outcome.log)
        if outcome.status == "crashed":
            outcome = replace(outcome, seconds=time.monotonic() - started)
        if outcome.status in ("timeout", "crashed"):
            self.stop()
        self._printed += self._output.take()
        return replace(outcome, peak_mb=peak_mb or math.nan)  # it may have ended before the first sample

    def _wait(self, timeout: float | None, memory: SampledMemory) -> Reply | Outcome:
        """The child's reply, or an outcome that says why there is none."""
        started = time.monotonic()
        while timeout is None or time.monotonic() - started < timeout:
            try:
                reply = self._replies.get(timeout=TICK_SECONDS)
            except Empty:
                if (status := self._exit_status()) is not None:
                    return Outcome("crashed", _cause_of_death(status))
                memory.sample()
                if self._exceeds_limit(memory.peak_mb):
                    return Outcome("crashed")
                continue
            if reply is None:
                return Outcome("crashed", self._cause_of_silence())
            if reply.number != self._number:
                return Outcome("crashed", "the worker gave an answer that belongs to another run")
            return reply
        return Outcome("timeout", f"no answer within {timeout:g} s", timeout, log=self._stack())

    def _exceeds_limit(self, mb: float) -> bool:
        limit = self._inputs.max_memory
        return limit is not None and mb > limit * MB_PER_GB

    def _send(self) -> None:
        """Write the requests. This has its own thread, since writing to a stuck child would never return."""
        assert self._keeper.stdin
        with suppress(OSError), self._keeper.stdin as pipe:
            while request := self._requests.get():
                _Snapshots(pipe, pickle.HIGHEST_PROTOCOL).dump(request)  # streamed: large arrays need no copy
                pipe.flush()

    def _listen(self) -> None:
        assert self._keeper.stdout
        with suppress(Exception), self._keeper.stdout as pipe:
            while isinstance(reply := pickle.load(pipe), Reply):
                self._replies.put(reply)
        self._replies.put(None)

    def _exit_status(self) -> int | None:
        try:
            return int((self._scratch / EXIT_STATUS_FILE).read_bytes())
        except (OSError, ValueError):  # not written, or not yet in full
            return self._keeper.poll()

    def _cause_of_silence(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(timeout=1)
        status = self._exit_status()
        return "the worker stopped answering" if status is None else _cause_of_death(status)

    def _stack(self) -> str:
        """Where the model is stuck, if the system has a signal with which to ask."""
        if sys.platform != "win32":
            self._keeper.send_signal(signal.SIGUSR1)
            with suppress(OSError):
                for _ in range(20):
                    has_begun = (self._scratch / STACK_FILE).stat().st_size > 0
                    time.sleep(TICK_SECONDS)
                    if has_begun:
                        return (self._scratch / STACK_FILE).read_text("utf-8", "replace")
        return ""


def _environment(one_thread: bool) -> dict[str, str]:
    environment = os.environ | {
        "PYTHONHASHSEED": "0",
        "PYTHONIOENCODING": "utf-8:backslashreplace",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
    }
    if one_thread:
        environment |= dict.fromkeys([*ONE_THREAD, "VECLIB_MAXIMUM_THREADS"], "1")
    return environment


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"the worker exited with status {status}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return f"the worker was ended by {name}" + (", perhaps for lack of memory" if name == "SIGKILL" else "")


class Pool:
    """As many warm workers as there are jobs at a time."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._idle: list[Worker] = []
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, job: Job) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome("crashed", "the run was stopped")
            worker = self._worker_for(job)
        try:
            outcome = worker.run(job)
        except BaseException:  # such as Ctrl-C, with the model still running
            worker.stop()
            raise
        finally:
            with self._lock:
                if worker.alive:
                    self._idle.append(worker)
                else:
                    self._workers.remove(worker)
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.stop()

    def _worker_for(self, job: Job) -> Worker:
        if self._idle:
            worker = self._idle.pop()
            if worker.suits(job):
                return worker
            worker.stop()
            self._workers.remove(worker)
        worker = Worker(self._inputs)
        self._workers.add(worker)
        return worker
