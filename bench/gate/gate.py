"""The gate of one command: it compares a run with a baseline, saves it as one, or both."""

from pathlib import Path

import pandas as pd

from bench.analysis.standings import Standings
from bench.contracts import InputError
from bench.gate.baseline import (
    TOLERANCE,
    Baseline,
    at_chance,
    is_baseline,
    is_from_another_release,
    load_baseline,
    save_baseline,
)
from bench.gate.changes import changes, failing
from bench.gate.matching import RENEW, matched
from bench.gate.sensitivity import allowance, chance
from bench.plan.options import Options
from bench.plan.plan import Plan
from bench.store.manifest import Manifest
from bench.store.runs import OWN_FILES
from bench.store.writing import require_room
from bench.wording import listed


class Gate:
    """Creating one checks its files, so that a mistake is found before any work."""

    def __init__(self, options: Options, out: Path | None, inputs: list[Path]) -> None:
        self._target, self._source = options.save_baseline, options.baseline
        if self._source and out and self._source.resolve() == out.resolve():
            raise InputError(
                f"This run would replace its own baseline, the run in {out}. Give another --out."
            )
        self._baseline = load_baseline(self._source) if self._source else None
        if self._target and out and self._target.resolve() in [out.resolve() / name for name in OWN_FILES]:
            raise InputError(f"The run itself writes {self._target}. Give the baseline another name.")
        if self._target:
            # Renewing a baseline is what the option is for, on any copy of the repository.
            require_room([self._target], inputs, options.force or is_baseline(self._target))
        saved = self._baseline.tolerance if self._baseline else TOLERANCE
        self._allows_noise = options.tolerance is None  # one that the user gives is meant exactly
        self.tolerance = saved if options.tolerance is None else options.tolerance

    def require_comparable(self, manifest: Manifest, plan: Plan) -> None:
        if self._baseline and self._source:
            self._baseline = matched(self._baseline, manifest, plan, has_todays_ids=self._source.is_dir())

    def objection(self, changes: pd.DataFrame | None, tasks: list[Standings], plan: Plan) -> str:
        """Why a pass would mean nothing, or why a fall may come from our release and not from the user."""
        if changes is None or self._baseline is None:
            return ""
        pipelines = {(task.task.name, p.name): p for task in plan.tasks for p in task.pipelines}
        failed = failing(changes)
        if failed.empty:
            unguarded = [
                model
                for task in tasks
                for model in _only_at_chance(self._baseline, task)
                if not pipelines[task.task, model].is_built_in
            ]
            if unguarded:
                return (
                    f"The baseline has no score above chance for {listed(unguarded)}, so a broken model "
                    f"would pass. Use corpora on which it does well, and {RENEW}."
                )
        elif set(failed["verdict"]) == {"fell"} and is_from_another_release(self._baseline, tasks):
            fallen = [pipelines[key] for key in zip(failed["task"], failed["model"], strict=True)]
            if all(p.is_built_in or (p.code and p.code.uses_our_models) for p in fallen):
                kind = "built-in models" if all(p.is_built_in for p in fallen) else "models that use ours"
                return (
                    f"Only {kind} fell: {listed(list(failed['model'].unique()))}. The baseline is from "
                    f"another release, so the cause may be ours; see the changelog. If you changed neither "
                    f"them nor their parameters, {RENEW}."
                )
        return ""

    def changes(self, tasks: list[Standings]) -> pd.DataFrame | None:
        if self._baseline is None:
            return None
        return changes(self._baseline, tasks, self.tolerance, allows_noise=self._allows_noise)

    def save(self, tasks: list[Standings], *, has_failed: bool) -> list[str]:
        """Remarks for the user."""
        if not self._target:
            return []
        if has_failed:  # a model that failed would go unguarded from then on
            return [f"Because of the failures, did not write {self._target}"]
        saved = save_baseline(self._target, tasks, self.tolerance, allows_noise=self._allows_noise)
        corpora = [(task, corpus) for task, named in saved.tasks.items() for corpus in named.values()]
        guarded = {(task, model) for task, corpus in corpora for model in corpus.scores}
        remark = f"Wrote {self._target}"
        if unguarded := [m for task in tasks for m in task.about.models if (task.task, m) not in guarded]:
            remark += ". It does not guard these, which were skipped or no better than chance: "
        limits = (self.tolerance + noise for _, corpus in corpora for noise in corpus.noise.values())
        return [allowance(limits, self.tolerance)] * (not self._baseline) + [remark + ", ".join(unguarded)]


def _only_at_chance(baseline: Baseline, task: Standings) -> list[str]:
    """The models that the baseline has, but on no corpus with a score above chance."""
    stored, guarded = set[str](), set[str]()
    for name, corpus in baseline.tasks.get(task.task, {}).items():
        if name in task.corpora:
            stored |= {*corpus.scores}
            guarded |= {*corpus.scores} - {*at_chance(corpus, chance(task, name), baseline.tolerance)}
    return sorted(stored - guarded)
