"""Reading with a limit, decoding, and writing by renaming."""

import pytest

from curator.errors import RefusedError
from curator.store.files import decode, read_limited, read_text, write_atomically
from curator.store.workspace import Workspace


def test_a_file_may_fill_the_limit_but_not_pass_it(tmp_path):
    (tmp_path / "a").write_bytes(b"12345")
    assert read_limited(tmp_path / "a", 5) == b"12345"
    with pytest.raises(RefusedError, match="larger than 4 bytes"):
        read_limited(tmp_path / "a", 4)


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_is_no_file_is_refused_by_name(tmp_path, name):
    with pytest.raises(RefusedError) as raised:
        read_text(tmp_path / name, 100)
    assert raised.value.path == str(tmp_path / name)


def test_a_bad_byte_is_refused_with_its_line():
    with pytest.raises(RefusedError, match=r"^a\.md:2: this is not UTF-8") as raised:
        decode("a.md", b"fine\r\ncaf\xe9\r\n")
    assert (raised.value.path, raised.value.line) == ("a.md", 2)


def test_a_bom_stays_only_in_text_that_is_written_back(tmp_path):
    data = "\ufeffa\r\n".encode()
    (tmp_path / "a").write_bytes(data)
    assert decode("a", data).encode() == data
    assert read_text(tmp_path / "a", 100) == "a\r\n"


def test_a_workspace_reads_text_leniently(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9")
    workspace = Workspace(tmp_path)
    assert (workspace.read_text("a"), workspace.read_text("missing")) == ("caf\ufffd", "")


def test_an_open_reader_keeps_the_old_file(tmp_path):
    file = tmp_path / "folder/a"
    write_atomically(file, b"old")
    with file.open("rb") as reader:
        write_atomically(file, b"new", 0o600)
        assert reader.read() == b"old"
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_failed_write_leaves_no_temporary_file(tmp_path):
    (tmp_path / "a").mkdir()
    with pytest.raises(IsADirectoryError):
        write_atomically(tmp_path / "a", b"new")
    assert [file.name for file in tmp_path.iterdir()] == ["a"]
