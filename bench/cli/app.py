"""The commands. Each imports its work late, so that ``--help`` answers at once."""

import shlex
import signal
import sys
from collections.abc import Callable
from io import TextIOWrapper
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer

from bench import InputError, __version__
from bench.cli import flags
from bench.contracts.errors import BAD_INPUT, FAILED_RUN, INTERRUPTED, ModelFailed

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True, no_args_is_help=True)
def run_suite(
    context: typer.Context,
    suite: flags.Suite = None,
    models: flags.Models = None,
    datasets: flags.Datasets = None,
    clusters: flags.Clusters = None,
    topics: flags.Topics = None,
    seeds: flags.Seeds = None,
    set: flags.Set = None,
    plugin: flags.Plugin = None,
    outputs: flags.Outputs = None,
    against: flags.Against = None,
    metric: flags.Metric = None,
    rouge: flags.Rouge = None,
    data: flags.Data = None,
    text_column: flags.TextColumn = None,
    label_column: flags.LabelColumn = None,
    id_column: flags.IdColumn = None,
    language: flags.Language = None,
    stem: flags.Stem = None,
    max_terms: flags.MaxTerms = None,
    sample: flags.Sample = None,
    drop_duplicates: flags.DropDuplicates = False,
    words: flags.Words = None,
    bytes: flags.Bytes = None,
    download: flags.Download = False,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    no_cache: flags.NoCache = False,
    show_restricted: flags.ShowRestricted = False,
    baseline: flags.Baseline = None,
    save_baseline: flags.SaveBaseline = None,
    tolerance: flags.Tolerance = None,
    version: flags.Version = False,
) -> None:
    """Compare models for document clustering and summarization, with significance tests.

    Start with: python -m bench --suite clustering

    Exit status: 0 fine, 1 a run failed, 2 bad usage or input, 3 a regression.
    """
    given = _given(context)
    if given.pop("version", False):
        print(f"biplsas-bench {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        if any(value is not False for value in given.values()):
            raise InputError(
                f"Options go after the command: python -m bench {context.invoked_subcommand} --help"
            )
        return
    from bench.api import execute
    from bench.report.terminal import plain_console
    from bench.suites.options import Options, parse_options

    command = shlex.join(["python", "-m", "bench", *sys.argv[1:]])
    consoles = plain_console(stderr=True), plain_console()
    raise typer.Exit(execute(parse_options(Options, given), command, *consoles, Path("reports")).exit_status)


@app.command("list")
def list_everything(plugin: flags.Plugin = None) -> None:
    """Show the models, corpora and suites."""
    from bench.cli.listing import listing
    from bench.report.terminal import plain_console, show

    show(listing(plugin or []), plain_console())


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The output folder of a run.")],
) -> None:
    """Rebuild a stored run's report, tables and figures, without fitting and without the corpora."""
    from bench.report import sections
    from bench.report.claims.document import claims_of
    from bench.report.files import report_files
    from bench.report.standings import standings
    from bench.report.terminal import plain_console, show
    from bench.store.cache import Cache
    from bench.store.folders import cache_folder
    from bench.store.runs import load, save_report

    stored, screen, progress = load(folder), plain_console(), plain_console(stderr=True)
    tasks = standings(stored)
    claims = claims_of(stored, tasks)
    try:
        save_report(
            folder, stored, report_files(stored, tasks, claims, Cache(cache_folder(), progress.print))
        )
    finally:
        show(sections.brief(tasks, claims, screen.width), screen)


@app.command()
def cluster(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A table, folder, zip or matrix of documents.")],
    clusters: Annotated[
        str, typer.Option(metavar="N|auto", help="The number of document clusters.")
    ] = "auto",
    criterion: Annotated[
        str | None, typer.Option(metavar="NAME", help="For auto: held-out, aic or bic.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A folder or CSV file. Default: reports/<name>.")] = None,
    model: flags.Model = None,
    topics: flags.TopicCount = None,
    seed: flags.Seed = None,
    set: flags.Set = None,
    plugin: flags.Plugin = None,
    text_column: flags.TextColumn = None,
    id_column: flags.IdColumn = None,
    language: flags.Language = None,
    stem: flags.Stem = None,
    max_terms: flags.MaxTerms = None,
    json: flags.Json = False,
) -> None:
    """Cluster documents that have no labels, and show what each cluster is about."""
    from bench.suites.options import ClusterOptions
    from bench.use.clusters import cluster_blocks, cluster_documents

    _use(_given(context), ClusterOptions, cluster_documents, cluster_blocks)


@app.command()
def summarize(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Text files, folders or tables of documents.")],
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="What the summary should answer.")] = None,
    clusters: Annotated[
        int | None, typer.Option(metavar="N", help="The number of document clusters.")
    ] = None,
    words: flags.Words = None,
    bytes: flags.Bytes = None,
    model: flags.Model = None,
    topics: flags.TopicCount = None,
    seed: flags.Seed = None,
    set: flags.Set = None,
    plugin: flags.Plugin = None,
    text_column: flags.TextColumn = None,
    id_column: flags.IdColumn = None,
    language: flags.Language = None,
    stem: flags.Stem = None,
    json: flags.Json = False,
) -> None:
    """Print one summary of all the documents, with its sources."""
    from bench.suites.options import SummarizeOptions
    from bench.use.summaries import summarize_documents, summary_blocks

    _use(_given(context), SummarizeOptions, summarize_documents, summary_blocks)


def _use(
    given: dict[str, Any], kind: type[Any], work: Callable[..., Any], blocks: Callable[..., Any]
) -> None:
    from bench.report.terminal import plain_console, show
    from bench.suites.options import parse_options

    as_json = given.pop("json")
    found = work(parse_options(kind, given), plain_console(stderr=True))
    if as_json:
        print(dumps(found))
    else:
        show(blocks(found), plain_console())


def _given(context: typer.Context) -> dict[str, Any]:
    values = {
        name: list(value) if isinstance(value, tuple) else value for name, value in context.params.items()
    }
    return {name: value for name, value in values.items() if value not in (None, [])}


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="python -m bench")
    except (InputError, ModelFailed) as error:
        from bench.report.blocks import printable

        print("Error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED_RUN)
    except SystemExit as end:
        if end.code == INTERRUPTED:
            print("Stopped. The same command goes on from the runs that are cached.", file=sys.stderr)
        raise
