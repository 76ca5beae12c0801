import re
import shutil
import subprocess

import pytest

from bench.report.blocks import Cell, Column, Figure, Table, number
from bench.report.charts import Dot, DotPanel, Dots, Mark
from bench.report.images import images
from bench.report.latex import latex, table_file
from bench.report.panels import floats, without_excess
from bench.report.paper import COLUMN, PAGE, WIDTHS
from bench.store.cache import Cache

PAPER = r"""\documentclass{article}\usepackage{booktabs}
\begin{document}\input{leaderboard}\typeout{AFTER}\end{document}"""

# The narrowest common columns, on the lowest common page. The log names the font of all that is printed.
TWO_COLUMNS = r"""\documentclass[11pt,twocolumn]{article}\usepackage{booktabs,graphicx}
\textwidth=16cm \columnsep=0.6cm \showoutput
\begin{document}\input{leaderboard}\end{document}"""


@pytest.fixture
def compiled(tmp_path):
    """The log of compiling the tables, alone or in a paper."""
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "booktabs.sty"]).returncode:
        pytest.skip("needs pdflatex with booktabs")

    def run(tables, main="leaderboard", paper=PAPER):
        (tmp_path / "leaderboard.tex").write_bytes(tables)
        (tmp_path / "paper.tex").write_text(paper)
        for _ in range(2):  # the second pass reads the captions back
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", main]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
            assert done.returncode == 0, done.stdout[-2000:]
        log = (tmp_path / f"{main}.log").read_text(errors="replace")
        assert re.findall("(?:Missing character|Overfull|Float too large).*", log) == []
        return log

    return run


@pytest.mark.parametrize("main", ["leaderboard", "paper"])
def test_hostile_names_compile_alone_and_in_a_paper(stored, built, compiled, hostile, main):
    scores = {corpus: {name: [at / 10] for at, name in enumerate(hostile)} for corpus in hostile}
    log = compiled(built(stored(scores, against=hostile[0]))["leaderboard.tex"], main)
    assert (f"Output written on {main}.pdf" in log, "AFTER" in log) == (True, main == "paper")


def test_every_character_compiles(compiled):
    text = "".join(map(chr, [*range(0x530), *range(0x1E00, 0x2300)]))
    rows = [[Cell(text[at : at + 8])] for at in range(0, len(text), 8)]
    tables = {str(at): Table(["Name"], rows[at : at + 30], text[:256]) for at in range(0, len(rows), 30)}
    assert "Output written" in compiled(latex(tables).encode())


def test_a_run_in_which_everything_failed_compiles(stored, built, compiled):
    assert "Output written" in compiled(built(stored({"c": {"a": ["error"]}}))["leaderboard.tex"])


def test_names_keep_their_spelling():
    source = latex({"t": Table(["Müller--Straße_2 模型"], [])})
    assert r"M\"{u}ller-{}-Stra\ss{}e\_2 \leaderboardscript{模型}{{[U+6A21 U+578B]}} \\" in source


def test_the_best_is_bold_and_the_marks_follow_the_decisions(stored, built):
    scores = {f"c{at}": {"a": [0.5], "b": [0.6 if at % 3 == 0 else 0.4], "c": [0.1]} for at in range(12)}
    source = built(stored(scores))["tables/summarization-page.tex"].decode()
    assert re.findall(r"^\d & \w & (\S+) &", source, re.MULTILINE) == [
        r"\textbf{$\dagger$0.500}",
        r"$\ddagger$0.467",
        "0.100",
    ]


def large_table(corpora):
    texts = ["†0.538 ±0.012", "−0.004 to +0.066", "undecided (about 12 more seeds)", "2–5"]
    rows = [
        [number(row, "d"), Cell(f"Bi-PLSAS + graph start {row}")]
        + [Cell(texts[at % 4], None if at % 4 == 2 else 1, bold=row == 1) for at in range(corpora)]
        for row in range(1, 41)
    ]
    header = ["#", "Model", *(f"medical-abstracts-{at} (synthetic)" for at in range(corpora))]
    return Table(header, rows, "Means on 29 corpora of 210 to 1,000 documents, with 5 seeds. " * 12)


def test_large_tables_fit_two_columns_with_no_text_under_7_pt(compiled):
    long = Table(["Model", "W" * 90], [[Cell("m" * 200, bold=True), Cell("模型" * 9)]], "x" * 300)
    tables = {"large": large_table(5), "long": long}
    source = "".join(table_file(*each, width) for each in tables.items() for width in WIDTHS)
    log = compiled((source + latex(tables)).encode(), "paper", TWO_COLUMNS)
    sizes = {float(size) for size in re.findall(r"^\.+\\\w+/\w+/\w+/\w+/([\d.]+) ", log, re.MULTILINE)}
    assert min(sizes) == 8


def test_more_panels_than_latex_has_floats_compile(compiled):
    table = Table(["Model", *["a" * 20] * 60], [[Cell("m" * 12)] + [Cell("1", 1)] * 60] * 25)
    source = table_file("t", table, COLUMN)
    assert source.count(r"\begin{table}") > 52
    assert "Output written" in compiled(source.encode(), "paper")


@pytest.mark.parametrize("width", WIDTHS)
def test_panels_hold_every_cell_once_beside_its_model(width):
    panels = [panel for each in floats(large_table(45), width) for panel in each]
    assert {panel.columns[1].title[0] for panel in panels} == {"Model"}
    cells = [(tuple(each.title), row) for panel in panels for each in panel.columns[2:] for row in panel.rows]
    assert len(cells) == len(set(cells)) == 45 * 40


def test_a_column_drops_only_the_minor_columns_that_do_not_fit():
    header = [Column(f"Score{at}", note=f"Note{at}.", minor=at < 9) for at in range(10)]
    table = Table(["Model", *header], [[Cell("KM"), *[number(0.5)] * 10]])
    kept = without_excess(table, COLUMN)
    assert kept.titles == ["Model", "Score0", "Score1", "Score2", "Score3", "Score4", "Score9"]
    assert ("Note5" in table_file("t", table, COLUMN), "Note5" in table_file("t", table, PAGE)) == (
        False,
        True,
    )


@pytest.mark.draws
def test_a_tall_figure_fits_the_page_with_its_caption(compiled, tmp_path):
    marks = [Mark(f"Bi-PLSAS + graph start {at}", at) for at in range(40)]
    panel = DotPanel("corpus", "NMI", [Dot(marks[0], 0.5, 0.4, 0.6)], 0.5)
    figure = Figure("f", "", Dots(marks, [panel] * 2), "Means with 95% intervals over 5 seeds. " * 15)
    files = images([figure], Cache(None, print))
    (tmp_path / "figures").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    source = files["figures/f-column.tex"] + files["figures/f-page.tex"]
    log = compiled(source, "paper", TWO_COLUMNS.replace(r"\textwidth=16cm \columnsep=0.6cm \showoutput", ""))
    assert "<use figures/f-column.pdf, page 2>" in log


def test_the_standard_table_keeps_each_corpus_whole_in_two_columns(compiled):
    header = [
        Column(title, group=f"medical-abstracts-{at} (synthetic)") for at in range(6) for title in "ABC"
    ]
    rows = [[Cell("Hybrid on static vectors"), *[Cell("†87.1 ±10.8", 1, row == 0)] * 18] for row in range(12)]
    table = Table(["Model", *header], rows, "Mean ± standard deviation over seeds.")
    for width in WIDTHS:
        spans = [span for panels in floats(table, width) for panel in panels for _, span in panel.groups[1:]]
        assert spans == [3] * 6
    log = compiled("".join(table_file("t", table, width) for width in WIDTHS).encode(), "paper", TWO_COLUMNS)
    assert "Output written" in log
