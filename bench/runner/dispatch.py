"""Spreading jobs over this machine's cores or a Dask cluster, both through joblib."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from warnings import catch_warnings, filterwarnings

from joblib import Parallel, cpu_count, delayed, parallel_config

from bench.runner.messages import Job, Outcome, Supplies
from bench.runner.worker import Pool

Fit = Callable[[Job], Outcome]


def dispatch(
    jobs: Sequence[Job], supplies: Supplies, n_jobs: int, scheduler: str | None
) -> Generator[tuple[int, Outcome], None, None]:
    """Each job's position and outcome, as they finish. Closing the generator ends every worker."""
    if not jobs:
        return
    if scheduler:
        from bench.runner.remote import on_cluster

        backend = on_cluster(scheduler, supplies)
    else:
        backend = _on_this_machine(supplies, min(n_jobs if n_jobs > 0 else cpu_count(), len(jobs)))
    with backend as fit, catch_warnings():
        filterwarnings("ignore", ".*tasks.*adjusting the input task iterator")  # joblib's, after Ctrl-C
        parallel = Parallel(return_as="generator_unordered", batch_size=1)
        with closing(parallel(delayed(_numbered)(fit, at, job) for at, job in enumerate(jobs))) as finished:
            yield from finished


@contextmanager
def _on_this_machine(supplies: Supplies, n_jobs: int) -> Iterator[Fit]:
    # Threads suffice: each only waits for its own child process.
    with closing(Pool(supplies)) as pool, parallel_config(backend="threading", n_jobs=n_jobs):
        yield pool.run


def _numbered(fit: Fit, position: int, job: Job) -> tuple[int, Outcome]:
    return position, fit(job)
