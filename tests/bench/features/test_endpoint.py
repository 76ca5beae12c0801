"""Against a mock on 127.0.0.1 with the limits and the errors of OpenAI's reference for /v1/embeddings."""

import json
import zlib
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest

import bench
from bench import InputError
from bench.features.endpoint import endpoint

pytest.importorskip("openai")
pytestmark = pytest.mark.in_process

KEY = "sk-made-up-0123456789"
RUN = "--data tickets.csv --models km@openai:small --seeds 1 --out run"


def vector(text):
    return (
        np.bincount(
            [zlib.crc32(word.strip(".").lower().encode()) % 64 for word in text.split()], minlength=64
        )
        + 0.01
    )


def refusal(server, key, body):
    """A token is a byte here, which is the worst case."""
    sizes = [len(text.encode()) for text in body["input"]]
    if key != f"Bearer {KEY}":
        return 401, f"Incorrect API key provided: {key}."
    if body["model"] != "small":
        return 404, f"The model `{body['model']}` does not exist."
    if min(sizes) == 0 or max(sizes) > server.longest or sum(sizes) > 300_000 or len(sizes) > server.most:
        return 400, "Invalid 'input': too long, too many, or empty."
    return server.script.pop(0) if server.script else None


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(
        script=[], texts=[], statuses=[], most=2048, longest=8192, change=lambda rows: rows
    )

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, message = refusal(state, self.headers["Authorization"], body) or (200, "")
            rows = [vector(text).astype("<f4") for text in body["input"]]
            encoded = [
                b64encode(row).decode() if body.get("encoding_format") == "base64" else row.tolist()
                for row in rows
            ]
            data = state.change([{"index": at, "embedding": row} for at, row in enumerate(encoded)][::-1])
            content = json.dumps({"error": {"message": message}} if message else {"data": data}).encode()
            state.statuses.append(status)
            state.texts += body["input"] * (status == 200)
            self.send_response(status)
            for header in {
                "Content-Type": "application/json",
                "retry-after-ms": "1",
                "Content-Length": len(content),
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{mock.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield state
        mock.shutdown()


def test_texts_past_every_limit_get_their_own_vectors_with_no_refusal(server):
    texts = [f"word{at}" for at in range(2100)] + ["é" * 9000] * 50 + ["", " \n", "\ud800"]
    found = endpoint("small").load(1)(texts)
    assert (len(found), set(server.statuses)) == (len(texts), {200})
    expected = np.array([vector(text) for text in texts[:2100]])
    np.testing.assert_allclose(found[:2100], expected / np.linalg.norm(expected, axis=1)[:, None], rtol=1e-5)


def test_it_waits_out_a_busy_server_and_halves_what_a_small_one_refuses(server):
    server.script, server.most = [(429, "Rate limit reached."), (500, "Try again."), (503, "Overloaded.")], 32
    texts = [f"word{at}" for at in range(100)]
    assert len(endpoint("small").load(1)(texts)) == 100
    assert server.texts == texts


def test_a_run_is_cached_and_stores_neither_the_key_nor_the_address(cli, server, folder, tmp_path):
    assert "KM on small has NMI 1.000" in cli(RUN).words
    assert cli(f"{RUN} --seeds 2").status == 0
    assert len(server.texts) == 36
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert (KEY.encode() in written, b"127.0.0.1" in written) == (False, False)


def test_what_was_paid_for_survives_a_failure(cli, server, monkeypatch):
    monkeypatch.setattr("bench.runner.features.TEXTS_AT_ONCE", 20)
    server.script = [None, *[(429, "You exceeded your current quota.")] * 7]
    done = cli(RUN)
    assert (done.status, "429: You exceeded your current quota" in done.words) == (2, True)
    assert (cli(RUN).status, len(server.texts)) == (0, 36)


def test_a_wrong_key_is_named_as_the_cause_and_never_shown(cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong")
    done = cli(RUN)
    assert (done.status, "Check OPENAI_API_KEY" in done.words, "sk-wrong" in done.words) == (2, True, False)


@pytest.mark.parametrize(
    ("changes", "model", "message"),
    [
        ({}, "large", "404: The model `large` does not exist"),
        ({"longest": 3}, "small", "400: Invalid 'input'"),
        ({"change": lambda rows: rows[1:]}, "small", "an embedding for each text"),
        ({"change": lambda rows: None}, "small", "an embedding for each text"),
        ({"change": lambda rows: [rows[0] | {"embedding": [1]}, *rows[1:]]}, "small", "unequal length"),
    ],
)
def test_a_bad_answer_is_a_clear_error(server, changes, model, message):
    vars(server).update(changes)
    with pytest.raises(InputError, match=message):
        endpoint(model).load(1)(["cat dog", "soup"])


def test_nothing_is_sent_until_the_user_names_a_server(cli, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert "Set OPENAI_BASE_URL" in cli(RUN).words


def test_a_restricted_corpus_is_sent_only_on_request(cli, server, plugin, tickets):
    corpus = f"Corpus(texts={tickets[0]!r}, labels={tickets[1]!r})"
    name = plugin(f'secret = dataset("secret", restricted=True)(lambda: {corpus})')
    line = (
        f"--plugin {name} --datasets secret --models km,plsa+graph@openai:small --seeds 1 --show-restricted"
    )
    assert ("without --send-restricted" in cli(line).words, server.statuses) == (True, [])
    assert (cli(f"{line} --send-restricted --out run").status, len(server.texts)) == (0, 36)
    assert ("without --send-restricted" in cli("repeat run --trust").words, len(server.texts)) == (True, 36)
    assert (cli("repeat run --trust --send-restricted").status, len(server.texts)) == (0, 72)


def test_an_address_that_is_none_is_refused_and_not_shown(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:password@127.0.0.1:port/v1")
    words = cli(RUN).words
    assert ("OPENAI_BASE_URL is not a valid address" in words, "password" in words) == (True, False)


def test_saved_clusters_place_new_texts_through_the_server(server, folder, tickets):
    bench.cluster(tickets[0], model="km@openai:small", clusters=3, save="saved.json")
    placed = bench.assign("saved.json", tickets[0])
    assert placed.groupby(tickets[1])["cluster"].nunique().tolist() == [1, 1, 1]
