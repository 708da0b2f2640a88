"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def fenced(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_command_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts/command_reference.py"))
    stored = script["PAGE"].read_text(encoding="utf-8")
    assert stored == script["reference"](), "Run `python scripts/command_reference.py`."


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=str)
def test_links_lead_to_files(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readmes_commands_run_and_print_what_it_shows(repo, real_models):
    if (ROOT / "memory/curator").exists():
        pytest.skip("the worked example has been curated in this clone")
    for folder in ("context", "memory", "archive"):
        shutil.copytree(ROOT / folder, repo.root / folder)
    repo.commit()
    lines = [line.rpartition("&& .venv/bin/")[2] for s in fenced("sh") for line in s.splitlines()]
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("curator ")]
    first, *rest = (repo.ok(*command[1:]) for command in commands)
    assert re.sub(r"Committed \w+", "", first) == re.sub(r"Committed \w+", "", fenced("text")[0])
    assert fenced("markdown")[0] in repo.read("memory/MEMORY.md")
    assert "Use pnpm, not npm" in rest[-1]
