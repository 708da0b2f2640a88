"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from support import EXAMPLE

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/**/README.md")])


def fenced(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_command_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts/command_reference.py"))
    stored = script["PAGE"].read_text(encoding="utf-8")
    assert stored == script["reference"](), "Run `python scripts/command_reference.py`."


def prose(page):
    return re.sub(r"^(`{3,}).*?^\1", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.M)


def anchors(page):
    """The names that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not heading or heading in anchors(target), f"{file}#{heading}"


def test_the_example_that_is_tested_is_the_one_that_is_shipped():
    if (ROOT / "memory/curator").exists():
        pytest.skip("the worked example has been curated in this clone")

    def texts(root):
        paths = (p for folder in EXAMPLE.iterdir() for p in (root / folder.name).rglob("*.md"))
        return {path.relative_to(root): path.read_bytes() for path in paths}

    assert texts(EXAMPLE) == texts(ROOT), "Make the same change in tests/example."


def test_the_readmes_commands_run_and_print_what_it_shows(repo, real_models):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    repo.commit()
    lines = [line.rpartition("&& .venv/bin/")[2] for s in fenced("sh") for line in s.splitlines()]
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("curator ")]
    first, *rest = (repo.ok(*command[1:]) for command in commands)
    assert first == fenced("text")[0]
    assert fenced("markdown")[0] in repo.read("memory/MEMORY.md")
    told = dict(zip((command[1] for command in commands[1:]), rest, strict=True))
    assert "Use pnpm, not npm" in told["recall"]
