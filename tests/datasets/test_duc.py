"""NIST's layouts, filled with made-up text."""

import numpy as np
import pytest

from bench import Budget, InputError
from bench.datasets._newswire import article_text
from bench.datasets.duc import duc2004, duc2005, duc2006
from bench.rouge import score
from bench.text.sentences import split_sentences


def article(text, head=""):
    return f"<DOC>\n{head}\n<HEADLINE> Not the body </HEADLINE>\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n"


def documents(folder, count, text="Day {} at the mill."):
    # The agencies alternate, so name order is not date order.
    return {
        f"{folder}/{('NYT', 'APW')[day % 2]}199810{day:02}.0001": article(text.format(day))
        for day in range(1, count + 1)
    }


def summaries(prefix, text="By {}.\n\n The mill  closed. \n"):
    return {f"{prefix}.{author}": text.format(author) for author in "ABCD"}


def statement(topic):
    return f"<topic>\n<num> {topic} </num><title> Mills </title><narr>\nWhy do\nthey close?\n</narr></topic>"


def unpacked(files, prefix=""):
    loose = {}
    for name, content in files.items():
        if isinstance(content, dict):
            loose |= unpacked(content, prefix + name[: name.rfind("/") + 1])
        else:
            loose[prefix + name] = content
    return loose


@pytest.fixture
def load(stage, tmp_path):
    def run(dataset, files):
        for name in files:
            (dataset.location(tmp_path) / name).parent.mkdir(parents=True, exist_ok=True)
        return dataset.load(stage(dataset, files))

    return run


WRONG = "Wrong {}."
SHIPPED_2004 = {
    "DUC2004_Summarization_Documents.tgz": {
        **documents("duc2004_testdata/tasks3and4/docs/d30001t", 12, WRONG),
        **documents("duc2004_testdata/tasks1and2/duc2004_tasks1and2_docs/docs/d30001t", 10),
        **documents("duc2004_testdata/task5/docs/d132d", 10, WRONG),
    },
    "duc2004_results.tgz": {
        "ROUGE/duc2004.task1.ROUGE.models.tar.gz": {
            "eval/models/1/D30001.P.10.T.A.APW19981001.0001": "Wrong."
        },
        "ROUGE/duc2004.task4.ROUGE.models.tar.gz": summaries("eval/models/4/D30001.M.100.T", WRONG),
        "ROUGE/duc2004.task2.ROUGE.peers.tar.gz": summaries("eval/peers/2/D30001.M.100.T", WRONG),
        "ROUGE/duc2004.task2.ROUGE.models.tar.gz": summaries("eval/models/2/D30001.M.100.T"),
    },
}
SHIPPED_2006 = {
    "DUC2006_Summarization_Documents.tgz": {"DUC2006/duc2006_docs.tar.gz": documents("docs/D0601A", 25)},
    "duc2006_topics.sgml": statement("D0601A"),
    "NISTeval.tar.gz": {
        **summaries("NISTeval/BE/BEmodels/D0601.M.250.A", WRONG),
        **summaries("NISTeval2/ROUGE/models/D0601.M.250.A", WRONG),
        **summaries("NISTeval/ROUGE/peers/D0601.M.250.A", WRONG),
        **summaries("NISTeval/ROUGE/extras/D0601.M.250.A", WRONG),
        **summaries("NISTeval/ROUGE/models/D0601.M.250.A"),
    },
}
PACKINGS = {
    "as shipped": lambda files: files,
    "in one more archive": lambda files: {"all.zip": files},
    "unpacked": lambda files: unpacked(files, "my/copy/"),
    "both": lambda files: files | unpacked(files),
    "lower case": lambda files: {name.lower(): text for name, text in unpacked(files).items()},
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize(
    ("dataset", "files", "name", "days", "query", "budget"),
    [
        (duc2004, SHIPPED_2004, "d30001t", 10, None, Budget(665, "bytes")),
        (duc2006, SHIPPED_2006, "D0601A", 25, "Mills. Why do they close?", Budget(250)),
    ],
    ids=["2004", "2006"],
)
def test_any_packing_gives_the_same_topic(load, packing, dataset, files, name, days, query, budget):
    loaded = load(dataset, PACKINGS[packing](files))
    (topic,) = loaded.topics
    assert (topic.id, topic.query, loaded.budget) == (name, query, budget)
    assert topic.documents == [f"Day {day} at the mill." for day in range(1, days + 1)]
    assert topic.document_ids[:2] == ["APW19981001.0001", "NYT19981002.0001"]
    assert topic.references == [[f"By {author}.", "The mill closed."] for author in "ABCD"]
    (note,) = loaded.notes
    assert note.startswith("Incomplete copy: 1 of 50 topics can be used; no files at all for 49 topics.")


def test_2005_has_other_dates_captions_and_latin_1(load):
    files = {
        "docs/d301i/LA010590-0084": article("<P>\nSecond.\n</P>"),
        "docs/d301i/LA123189-0001": "<DOC><GRAPHIC><P>\nFirst.\n</P></GRAPHIC></DOC>",
        "docs/d301i/LA020290-0002": article("<P></P>"),
        "docs/d301i/FT921-10": article("Fourth.", "<DATE>920301\n</DATE>"),
        "docs/d301i/FT921-99": article("Third.", "<DATE>920207\n</DATE>"),
        "duc2005_topics.sgml": f"<tps2005>{statement('d301i')}</tps2005>",
        "results.tar": dict.fromkeys(summaries("results/ROUGE/models/D301.M.250.I"), b"Caf\xe9."),
    }
    loaded = load(duc2005, files)
    assert loaded.topics[0].documents == ["First.", "Second.", "Third.", "Fourth."]
    assert loaded.topics[0].references == [["Café."]] * 4
    assert loaded.notes[1:] == ["Left out docs/d301i/LA020290-0002, which has no text."]


def test_a_whole_copy_has_no_notes(load):
    files = {}
    for number in range(30001, 30051):
        files |= documents(f"d{number}t", 10) | summaries(f"D{number}.M.100.T")
    loaded = load(duc2004, {"all.tgz": files})
    assert (len(loaded.topics), loaded.notes) == (50, [])


def test_an_incomplete_copy_says_what_each_topic_lacks(load):
    files = SHIPPED_2006 | {
        "more_topics.sgml": statement("D0602B") + statement("D0603C"),
        "more.zip": documents("D0602B", 24) | documents("D0603C", 25) | documents("D0604D", 25),
        **summaries("D0602.M.250.B"),
        **summaries("D0604.M.250.D"),
    }
    loaded = load(duc2006, files)
    assert [topic.id for topic in loaded.topics] == ["D0601A"]
    assert (
        "fewer than 25 documents for 1 topic (D0602); no references for 1 topic (D0603); "
        "no topic statement for 1 topic (D0604); no files at all for 46 topics"
    ) in loaded.notes[0]


def test_of_two_different_references_with_one_name_rouges_is_kept(load):
    loaded = load(duc2006, SHIPPED_2006 | {"D0601.M.250.A.A": "Wrong."})
    assert loaded.topics[0].references[0][0] == "By A."
    assert loaded.notes[1:] == ["Left out D0601.M.250.A.A, which differs from another file of that name."]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (documents("d30001t", 10), "no references for 1 topic"),
        (SHIPPED_2006, "no files at all for 50 topics"),
    ],
)
def test_a_copy_with_no_complete_topic_is_refused(load, files, cause):
    with pytest.raises(InputError, match=f"duc2004 holds no complete topic of DUC 2004: {cause}"):
        load(duc2004, files)


@pytest.mark.parametrize("dataset", [duc2004, duc2005, duc2006], ids=lambda each: each.name)
def test_duc_is_never_downloaded_or_quoted(dataset):
    assert (dataset.files, dataset.restricted, dataset.task) == ((), True, "summarization")
    assert "NIST" in dataset.obtain


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("MILL TOWN, N.M. (AP) -- It\nshut.", "It shut."),
        ("OSLO, May 7 (Xinhua) -- It shut.", "It shut."),
        ("WEST MILL BEACH, Fla. _ It shut _ at last.", "It shut -- at last."),
        ("<P>It shut.</P><P>NASA -- a buyer -- left.</P>", "It shut.\n\nNASA -- a buyer -- left."),
        ("\t   It shut.\n\t   Nobody came.", "It shut.\n\nNobody came."),
        ("&UR; Flour &AMP; Oats &amp; Co. &LR; &Cx1f; shut. &QL;", "Flour & Oats & Co. shut."),
        ("``They call it `the mill,''' she said.", "\"They call it 'the mill,'\" she said."),
        ("It shut.<ANNOTATION>(STORY CAN END HERE)</ANNOTATION><P>nn</P>It fell.", "It shut.\n\nIt fell."),
        ("<P>&UR; Eds: ADDS a quote &QL;</P><P>(BEGIN OPTIONAL TRIM)</P>OSLO _ It shut.", "It shut."),
        ("<P>It shut.</P><P>-----</P><P>Story Filed By Mill Newspapers</P>", "It shut."),
        ("It shut. The miller, 3rd graf pvs", "It shut."),
        ("It shut. The miller, in a pickup truck, left", "It shut. The miller, in a pickup truck, left"),
    ],
)
def test_wire_copy_becomes_plain_text(body, text):
    assert article_text(article(body)) == text


def test_a_quotation_opened_twice_does_not_glue_later_sentences_together():
    body = "He spoke. ``We shut it. ``We left.'' Rain fell. Wind blew. ``It is over,'' he said."
    sentences = split_sentences(article_text(article(body)))
    assert sentences[2:] == ['"We left."', "Rain fell.", "Wind blew.", '"It is over," he said.']


def lead(topic, budget):
    sentences = split_sentences(topic.documents[-1])
    if budget.unit == "bytes":
        return score(sentences, topic.references, byte_limit=budget.limit)
    whole = np.cumsum([budget.cost(each) for each in sentences]) <= budget.limit
    return score(sentences[: whole.sum()], topic.references, word_limit=budget.limit)


@pytest.mark.parametrize(
    ("dataset", "n_documents", "recalls"),
    [(duc2004, 500, (0.32540, 0.06443)), (duc2006, 1250, (0.30217, 0.04947))],
    ids=["2004", "2006"],
)
def test_lead_on_the_real_corpus_scores_as_under_perl(real_data, dataset, n_documents, recalls):
    loaded = dataset.load(real_data(dataset.name).parent)
    assert (len(loaded.topics), loaded.notes) == (50, [])
    texts = [text for topic in loaded.topics for text in topic.documents]
    assert len(texts) == n_documents
    assert not [mark for mark in ("<P>", "&QL;", "``", " _ ", "CAN END HERE") if mark in " ".join(texts)]
    scores = [lead(topic, loaded.budget) for topic in loaded.topics]
    means = [np.mean([each[metric].recall for each in scores]) for metric in ("ROUGE-1", "ROUGE-2")]
    assert means == pytest.approx(recalls, abs=0.005)


def test_the_first_real_topic_of_2005(real_data):
    topic = duc2005.load(real_data("duc2005").parent).topics[0]
    assert (topic.id, len(topic.documents), topic.document_ids[0]) == ("d301i", 41, "LA041389-0038")
