"""A bad setting is refused with its file and line."""

import pytest

from curator.errors import RefusedError
from curator.store.settings import load_settings


@pytest.mark.parametrize("text", ["tool = 3\n", "[tool]\ncurator = 3\n"])
def test_settings_that_are_no_table(repo, text):
    repo.write("pyproject.toml", text)
    outcome = repo.call("run")
    assert outcome.code == 2 and "table" in outcome.err


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("curator.toml", "cold = true\nmin_session = 4\n", 2, "Did you mean `min_sessions`?"),
        ("curator.toml", "\ufeffcold = true\r\n\r\nmin_sessions = 1\r\n", 3, ">= 2"),
        ("curator.toml", 'sources = ["../notes"]\n', 1, "not inside"),
        ("curator.toml", 'judge = "true"\n', 1, "cannot be committed"),
        ("curator.toml", "cold = \n", None, "TOML"),
        ("pyproject.toml", "[other]\ncold = 1\n[tool.curator]\ncold = 1\n", 4, "bool"),
    ],
)
def test_a_refusal_carries_its_position(tmp_path, name, text, line, words):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(RefusedError) as raised:
        load_settings(tmp_path, {})
    assert (raised.value.path, raised.value.line) == (str(tmp_path / name), line)
    assert words in raised.value.reason
