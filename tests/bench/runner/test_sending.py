import pickle
import weakref
from io import BytesIO

import pytest
from scipy.sparse import random_array

from bench.workers import dispatch
from bench.workers.messages import Job
from bench.workers.worker import Pool, _Snapshots


def test_a_matrix_that_is_used_while_it_is_sent_arrives_whole():
    class Pipe(BytesIO):
        def write(self, content):
            vars(matrix)[f"noted{len(vars(matrix))}"] = True
            return super().write(content)

    matrix = random_array((400, 400), density=0.5, format="csr", rng=0)
    _Snapshots(pipe := Pipe(), pickle.HIGHEST_PROTOCOL).dump(matrix)
    assert (pickle.loads(pipe.getvalue()) != matrix).nnz == 0


def test_a_closed_pool_lets_go_of_its_problem(inputs_for, until):
    inputs = inputs_for('one = clusterer("one")(lambda problem: np.zeros(6, int))')
    pool = Pool(inputs)
    assert pool.run(Job("one", "six", {})).status == "ok"
    problem = weakref.ref(inputs.problems.pop("six"))
    pool.close()
    until(lambda: problem() is None)


@pytest.mark.in_process
def test_the_texts_go_to_every_plug_in_and_to_no_built_in_model_that_ignores_them(cli, plugin, monkeypatch):
    has_texts, run = {}, dispatch.Pool.run

    def watched(pool, job):
        has_texts[job.model.split()[0]] = pool._inputs.problems[job.problem].texts is not None
        return run(pool, job)

    monkeypatch.setattr(dispatch.Pool, "run", watched)
    name = plugin('mine = clusterer("mine")(lambda problem: np.arange(problem.X.shape[0]) % 2)')
    assert cli(f"--plugin {name} --datasets planted --models mine,km --seeds 1").status == 0
    assert has_texts == {"mine": True, "km": False}
