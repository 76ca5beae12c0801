"""Which corpora take part in a task."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench.contracts import Corpus, Dataset, InputError, Task, TopicSet
from bench.contracts.errors import unknown
from bench.readers.archives import loose_files
from bench.registry.catalogue import Catalogue, Entry
from bench.registry.imports import version
from bench.store.digest import digest, files_digest
from bench.suites.options import Options
from bench.suites.suite import CorpusSettings, Section


@dataclass(frozen=True)
class Venue:
    """A corpus with the suite's settings for it. A user's own data has no ``entry``."""

    dataset: Dataset
    settings: CorpusSettings
    entry: Entry[Dataset] | None = None

    def origin(self, root: Path) -> str | None:
        """A digest of all that the loader reads, or None where that is not known."""
        if self.entry is None or not self.entry.is_built_in:
            return None
        folder = self.dataset.location(root)
        files = sorted(loose_files(folder)) if self.dataset.stored else []
        try:
            content = files_digest(files), [str(each.relative_to(folder)) for each in files]
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
        return digest(
            self.dataset.name, self.entry.source.digest, content, [*map(version, self.dataset.packages)]
        )


def default_names(task: Task, section: Section, catalogue: Catalogue) -> list[str]:
    """The suite's corpora, and always those of plug-ins."""
    entries = catalogue.datasets[task]
    own = [name for name, settings in section.corpus.items() if settings.path]
    for name in [*section.corpus, *section.exclude, *section.optional]:
        if name not in entries and name not in own:
            raise unknown(f"{task} corpus", name, entries)
    # Built-in corpora first: they are small, and always there.
    usual = sorted(set(entries) - set(section.exclude), key=lambda name: (entries[name].value.stored, name))
    plugged_in = [name for name, entry in entries.items() if entry.plugged_in]
    listed = own or usual if section.datasets is None else section.datasets
    return list(dict.fromkeys([*listed, *section.optional, *plugged_in]))


def registered(task: Task, name: str, section: Section, catalogue: Catalogue, options: Options) -> Venue:
    settings = section.corpus.get(name, CorpusSettings())
    if settings.path:
        return _own(task, name, settings.path, settings, options)
    if name not in catalogue.datasets[task]:
        if Path(name[:200]).exists():
            raise InputError(f"--datasets takes the ids of corpora. For a file of your own: --data {name}")
        raise unknown(f"{task} corpus", name, catalogue.datasets[task])
    entry = catalogue.datasets[task][name]
    return Venue(entry.value, settings, entry)


def own_data(task: Task, name: str, section: Section, catalogue: Catalogue, options: Options) -> Venue:
    """Settings under a registered corpus's name are not meant for a file that happens to share it."""
    settings = None if name in catalogue.datasets[task] else section.corpus.get(name)
    return _own(task, name, options.data[name], settings or CorpusSettings(), options)


def task_of(source: Any) -> Task:
    from bench.readers.own import holds_topics

    return "summarization" if holds_topics(source) else "clustering"


def how_to_get(dataset: Dataset, root: Path) -> str:
    if dataset.obtain:
        return f"{dataset.obtain} Its folder is {dataset.location(root)}."
    return f"To get it: python -m bench --suite {dataset.task} --datasets {dataset.name} --download"


def _own(task: Task, name: str, source: Any, settings: CorpusSettings, options: Options) -> Venue:
    columns = options.model_dump(include={"text_column", "label_column", "id_column"}, exclude_none=True)
    path = source if isinstance(source, Path) else None
    settings = settings.model_copy(update=columns | {"path": path})
    loader = partial(_read, task, source, settings)
    return Venue(
        Dataset(name=name, task=task, title=path.name if path else "Your data", loader=loader), settings
    )


def _read(task: Task, source: Any, settings: CorpusSettings) -> Corpus | TopicSet:
    from bench.readers.own import Columns, read_corpus, read_topics

    if task == "summarization":
        return read_topics(source)
    columns = Columns(text=settings.text_column, label=settings.label_column, id=settings.id_column)
    return read_corpus(source, columns, labelled=True)
