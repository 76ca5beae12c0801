from collections import Counter
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.datasets._usenet import own_words
from bench.datasets.newsgroups import newsgroups, ng20

HEADER = "From: ann@example.org (Ann)\nSubject: Re: orbits\n\n"
OWN = "The launch was moved\nto the spring."


@pytest.mark.parametrize(
    "body",
    [
        f"In article <1@example.org> bo@example.org (Bo)\nwrites:\n> When is it?\n>\n{OWN}",
        f"Bo wrote:\n|> When?\n: Soon?\nBO> Never?\n# Why?\n\n{OWN}",
        f"bo@example.org (Bo) says\n>When?\n{OWN}",
        f"Archive-name: space/launches\nNewsgroups: sci.space\n\n{OWN}",
        f"{OWN}\n-- \nAnn, Rocket Club\n\nPer ardua\n--\nMore of it",
        f"{OWN}\n\n==============\nAnn, Rocket Club\n==============\n",
        f"{OWN}\n\nAnn of the Rocket Club\nann@example.org\n",
        f"{OWN}\n\nAnn, Rocket Club, (555) 010-0100",
        f"{OWN}\nbegin 644 plan.gif\nM{'AB1&' * 15}\nM{'AB#C' * 9}\n`\nend\n",
        f"{OWN}\n{'QUJDabcd' * 9}\n",
    ],
)
def test_only_the_authors_words_remain(body):
    assert own_words(HEADER + body) == OWN


@pytest.mark.parametrize(
    "body",
    [
        "#include <stdio.h>\nint main(void);",
        "MAKE AN OFFER FOR THE WHOLE LOT OF THEM",
        "She writes well.\n\nThat is all I ask, e.g. of a manual.",
    ],
)
def test_lookalikes_are_kept(body):
    assert own_words(HEADER + body) == body


def test_dashes_before_the_authors_words_start_no_signature():
    assert own_words(f"{HEADER}> When?\n--\n{OWN}") == OWN


def test_group_names_and_addresses_go():
    body = "Ask on Sci.Space or rec.autos.tech or ask bo@example.org about space."
    assert own_words(HEADER + body).split() == ["Ask", "on", "or", "or", "ask", "about", "space."]


@given(st.lists(st.sampled_from(["", "--", "> quoted", "some words", "==========", "a@b.org", "Bo writes:"])))
def test_cleaning_keeps_the_first_own_line_and_no_other_kind(lines):
    kept = set(own_words(HEADER + "\n".join(lines)).split("\n")) - {""}
    assert kept == {"some words"} & set(lines)


def test_whole_corpus_counts_its_empty_posts(stage):
    posts = {
        "20news-bydate-train/sci.space/7": (HEADER + "Café orbit").encode("latin-1"),
        "20news-bydate-test/sci.med/7": HEADER + "Two tablets",
        "20news-bydate-test/sci.med/8": HEADER + "> Only a quotation",
    }
    corpus = newsgroups.load(stage(newsgroups, {"20news-bydate.tar.gz": posts}))
    assert corpus.texts == ["Two tablets", "Café orbit"]
    assert corpus.labels == ("sci.med", "sci.space")
    assert corpus.ids == ("20news-bydate-test/sci.med/7", "20news-bydate-train/sci.space/7")
    assert "1 of 3" in corpus.notes[0]


def test_ng20_takes_the_first_fifty_long_posts_in_hash_order(stage):
    def posts(group, numbers, words):
        body = HEADER + "> quoted words do not count\n" + "word " * words
        return {f"20news-bydate-train/{group}/{number}": body for number in numbers}

    long = posts("sci.space", range(70), 20)
    others = posts("sci.space", range(70, 99), 19) | posts("rec.motorcycles", range(5), 30)
    corpus = ng20.load(stage(ng20, {"20news-bydate.tar.gz": long | others}))
    assert list(corpus.ids) == sorted(long, key=lambda name: sha256(name.encode()).hexdigest())[:50]
    assert corpus.max_terms == 2000


def test_real_ng20_has_the_papers_size(real_data):
    corpus = ng20.load(real_data("20newsgroups").parent)
    assert list(Counter(corpus.labels).values()) == [50] * 10
    assert min(len(text.split()) for text in corpus.texts) >= 20
