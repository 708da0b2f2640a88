"""Pin a release in tests/releases/COMMIT/, where tests/test_releases.py finds it.

Install the release in an environment of its own, and run with its Python:

    RELEASE_VENV/bin/python scripts/pin_release.py COMMIT

A folder is written once and never edited: it is what users of that release have.
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

import msgspec
from release_workspace import TODAY, git, report, write_snapshot, write_workspace

import curator

PROJECT = Path(__file__).resolve().parents[1]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("commit", help="the release's short commit id, which names the folder")
    target = PROJECT / "tests/releases" / parser.parse_args().commit
    if target.exists():
        parser.error(f"{target} exists, and a pinned release is never rewritten.")
    if Path(curator.__file__).resolve().parents[1] == PROJECT:
        parser.error("This Python imports the work tree. Use the release's, without PYTHONPATH.")
    with tempfile.TemporaryDirectory() as scratch:
        _isolate(Path(scratch))
        shutil.copytree(_pin(Path(scratch)), target)
    print(f"Wrote {target}")


def _isolate(scratch):
    """Keep the person's name and settings out of what is written."""
    path = os.environ["PATH"]
    os.environ.clear()  # an agent's variables, too, would change who the entries are from
    os.environ["PATH"] = path
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"] = "Tester"
        os.environ[f"GIT_{role}_EMAIL"] = "tester@example.com"
    os.environ.update(
        GIT_CONFIG_GLOBAL=os.devnull,
        GIT_CONFIG_NOSYSTEM="1",
        CURATOR_HOME=str(scratch / "home"),
        CURATOR_CACHE=str(scratch / "cache"),
        CURATOR_MATCHER="lexical",
    )


def _pin(scratch):
    root, folder = scratch / "workspace", scratch / "pinned"
    root.mkdir()
    folder.mkdir()
    write_workspace(root)
    write_snapshot(root, folder)
    stored = git(root, "fast-export", "main")
    if any(f"{path}/".encode() in stored for path in (scratch, PROJECT, Path.home())):
        raise SystemExit("The workspace names a folder of this machine, so it cannot be pinned.")
    git(root, "bundle", "create", "-q", folder / "workspace.bundle", "HEAD", "main")
    shutil.copyfile(root / ".git/hooks/post-commit", folder / "post-commit")

    def clone(name):
        git(scratch, "clone", "-q", folder / "workspace.bundle", name)
        return scratch / name

    opened, undone = clone("opened"), clone("undone")
    curator.Curator(undone).undo()
    reported = {
        "today": TODAY,
        "opened": report(opened),
        "history": msgspec.to_builtins(curator.Curator(opened).history()),
        "undone": report(undone),
    }
    (folder / "reported.json").write_text(json.dumps(reported, indent=1) + "\n", encoding="utf-8")
    return folder


if __name__ == "__main__":
    main()
