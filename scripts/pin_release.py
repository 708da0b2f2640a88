"""Pin a release in tests/releases/COMMIT/, where tests/test_releases.py finds it.

Install the release with `[mcp,serve]` in an environment of its own, and run with its Python:

    RELEASE_VENV/bin/python scripts/pin_release.py COMMIT

A folder is written once and never edited: it is what users of that release have.
"""

import argparse
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import msgspec
from release_surface import describe
from release_workspace import TODAY, git, report, write_snapshot, write_workspace
from typer.main import get_command

import curator
from curator.cli.main import load_app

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
    for name in [name for name in os.environ if name.startswith(("CURATOR_", "GIT_", "GITHUB_"))]:
        del os.environ[name]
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
    surface = describe(clone("described")) | {"install": _install_names(opened)}
    for name, content in {"reported.json": reported, "surface.json": surface}.items():
        (folder / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    return folder


def _install_names(root):
    """`install` checks its names itself, so try each word of its help."""
    commands = get_command(load_app()).commands["install"].commands
    accepted = {"agents": [], "hooks": []}
    for kind, names in accepted.items():
        install = getattr(curator.Curator(root), f"install_{kind}")
        for word in sorted({kind, *re.findall(r"[\w-]+", commands[kind].params[0].help)}):
            try:
                install(word, dry_run=True)
            except curator.RefusedError:
                continue
            names.append(word)
    return accepted


if __name__ == "__main__":
    main()
