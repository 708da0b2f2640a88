"""Pushes to a real bare repository."""

import pytest

from curator.errors import CuratorError, TransientError
from curator.git import remote
from curator.git.run import Git


@pytest.fixture
def origin(repo):
    folder = repo.root.with_name("origin.git")
    repo.commit("a.txt", "first")
    repo.git("init", "-q", "--bare", str(folder))
    repo.git("remote", "add", "origin", str(folder))
    remote.push(Git(repo.root), "night", None)
    return folder


def test_an_overtaken_push_is_worth_another_try(repo, origin):
    git = Git(repo.root)
    pushed = git.head()
    repo.git("commit", "-q", "--amend", "-m", "Another history")
    for replacing in (None, git.head()):
        with pytest.raises(TransientError, match="rejected"):
            remote.push(git, "night", replacing)
    remote.push(git, "night", pushed)
    assert remote.fetch(git, "night") == git.head()


def test_a_servers_refusal_is_final_whatever_its_words(repo, origin):
    hook = origin / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho non-fast-forward pushes need a review\nexit 1\n")
    hook.chmod(0o755)
    repo.commit("a.txt", "second")
    with pytest.raises(CuratorError, match="need a review") as raised:
        remote.push(Git(repo.root), "night", None)
    assert not isinstance(raised.value, TransientError)
