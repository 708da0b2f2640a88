"""A journal that an interrupted run of an earlier release left behind."""

import msgspec

from curator.store.transaction import recover
from curator.store.workspace import Workspace


def test_it_is_rolled_back_and_what_an_agent_appended_stays(repo):
    repo.commit("inbox.md", "old\nkept\n")
    workspace = Workspace(repo.root)
    change = {"path": "inbox.md", "before": b"old\nkept\n", "after": b"kept\n"}
    journal = {
        "run": "1",
        "head": workspace.git.head(),
        "changes": [change | {"inbox": True, "commit": True}],
        "staged": ["inbox.md"],
        "new_folders": [],
    }
    repo.write(workspace.private / "journal", msgspec.msgpack.encode(journal))
    repo.write(workspace.private / "scratch/0", change["before"])
    repo.write("inbox.md", "kept\nappended\n")
    recover(workspace)
    assert repo.read("inbox.md") == "old\nkept\nappended\n"
