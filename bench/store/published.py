"""The published runs that come with the package. Each is a run's folder in a zip, with no corpus text."""

from dataclasses import replace
from io import BytesIO
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

from bench.store import runs
from bench.store.columns import PUBLISHED
from bench.store.encoding import json_bytes
from bench.store.formats import FORMAT
from bench.store.runs import Examples, StoredRun

FOLDER = Path(__file__).parents[1] / "published"


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.zip"))


def packed(run: StoredRun) -> bytes:
    """Top words and summaries are a corpus's text, and stay behind. So do this machine's times and memory."""
    results = run.results.assign(seconds=nan, peak_mb=nan, cached=False)
    run = replace(run, results=results, examples=Examples()).with_manifest(invocations=[])
    files = runs.tables_of(run)
    files["manifest.json"] = json_bytes({"format": FORMAT, **run.manifest.plain(), "files": sorted(files)})
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(ZipInfo(name), text, ZIP_BZIP2)
    return content.getvalue()


def load(name: str) -> StoredRun:
    """Its rows are marked with their release."""
    with TemporaryDirectory() as folder, ZipFile(FOLDER / f"{name}.zip") as archive:
        archive.extractall(folder)
        run = runs.load(Path(folder))
    mark, tasks = {"published": run.manifest.versions["biplsas-bench"]}, {}
    for task, about in run.manifest.tasks.items():
        models = {name: pipeline.model_copy(update=mark) for name, pipeline in about.models.items()}
        tasks[task] = about.model_copy(update={"models": models})
    results = run.results.assign(**mark)
    return replace(run, results=results).with_manifest(tasks=tasks, columns=run.manifest.columns | PUBLISHED)
