import pytest

from bench.contracts import InputError
from bench.readers.own import read_labels


@pytest.fixture
def read(tmp_path):
    def save_and_read(content):
        (tmp_path / "x.csv").write_text(content)
        return read_labels(tmp_path / "x.csv", note=lambda remark: None)

    return save_and_read


@pytest.mark.parametrize("labels", [["0", "1", "1"], ["2", "-1", "2"], ["law", "art", "art"]])
@pytest.mark.parametrize("header", ["", "cluster\n", "Label\n"])
def test_a_single_column(header, labels, read):
    assert read(header + "\n".join(labels)) == (None, labels)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("kmeans\n0\n1\n1\n", None),
        (",0\n0,0\n1,1\n2,1\n", None),
        ('"","x"\n"1",0\n"2",1\n"3",1\n', None),
        ("text,cluster\nMy order is late,0\nIt will not start,1\nIt is too slow,1\n", None),
        ("cluster;ID\n0;c\n1;a\n1;b\n", ["c", "a", "b"]),
        ("id,label,prediction\n1,x,0\n2,x,1\n3,y,1\n", ["1", "2", "3"]),
        ("document,kmeans\nc,0\na,1\nb,1\n", ["c", "a", "b"]),
        ("c.txt\t0\na.txt\t1\nb.txt\t1\n", ["c.txt", "a.txt", "b.txt"]),
        ("3,0\n1,1\n2,1\n", ["3", "1", "2"]),
    ],
)
def test_tables_as_programs_write_them(content, ids, read):
    assert read(content) == (ids, ["0", "1", "1"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,cluster\na,0\nb,\n", "line 3: the cluster is missing"),
        ("id,cluster\na,0\na,1\n", "lines 2, 3: the id column 'id' repeats 'a'"),
        ("id,one,two\na,0,1\nb,1,0\n", "Give it the header cluster"),
    ],
)
def test_unclear_labels_are_refused(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
