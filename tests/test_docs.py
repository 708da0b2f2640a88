"""The manual says what the product does: its examples run, and what it names exists."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from support import EXAMPLE, program
from typer.main import get_command

from curator import Curator
from curator.cli.main import load_app
from curator.server.http import build_app
from curator.store.settings import PERSONAL, Settings

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = [README, *sorted(ROOT.glob("docs/*.md"))]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/**/README.md")])
# These install, or measure for minutes, so their lines are not run.
NOT_RUN = ("python3 -m venv", "uv tool install", "python benchmarks/")
# What the manual quotes of other programs.
OTHER_PROGRAMS = {"git", "gh", "uv", "uvx", "node", "python", "pytest", "sudo", "bash", "claude"}
OTHER_FLAGS = {"--force", "--no-verify", "--python", "--no-build-package"}
OTHER_FLAGS |= {"--only-binary"}
OTHER_NAMES = {"_fast_agg", "snake_case", "next_action"}


def fenced(page, *languages):
    blocks = re.findall(r"^(`{3,})(\w*)\n(.*?)^\1", page.read_text("utf-8"), re.DOTALL | re.M)
    return [text for _, language, text in blocks if language in languages]


def each_page(*languages):
    pages = [page for page in MANUAL if not languages or fenced(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def shell_lines(page):
    text = "".join(fenced(page, "sh", "bash", "shell")).replace("\\\n", "")
    lines = [re.sub(r".*&& \.venv/bin/(?=curator )", "", line) for line in text.splitlines()]
    return [line for line in lines if line.strip() and not line.startswith((*NOT_RUN, "#"))]


def run_line(repo, line):
    """curator runs in this process, which is quicker; what is piped to it comes from a shell."""
    if line.startswith("curl "):
        return run_curl(repo, line)
    feed, _, command = line.rpartition(" | ")
    name, *arguments = shlex.split(command, comments=True)
    assert name == "curator", f"Teach run_line to run this, or add it to NOT_RUN: {line}"
    if arguments[0] == "refine" and "--agent" in arguments:
        arguments.append("--dry-run")  # or it would start whatever agent this machine has
    gh = "gh() { echo 'Lesson: Close each cursor before the pool is returned'; }"
    stdin = subprocess.check_output(["bash", "-c", f"{gh}; {feed}"], text=True) if feed else ""
    return repo.ok(*arguments, stdin=stdin)


def run_curl(repo, line):
    with repo.served() as client:
        base, token = client.link.split("/#token=")
        line = line.replace("http://127.0.0.1:8765", base).replace("$TOKEN", token)
        arguments = shlex.split(line)[1:]
        assert arguments[0].startswith(base)
        curl = [program("curl"), "-q", "--fail", "--silent", "--show-error", "--noproxy", "*"]
        return subprocess.check_output([*curl, *arguments], text=True)


@pytest.fixture
def example(repo):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


@pytest.fixture
def project(example):
    """The worked example on a branch, with the other files that the manual's examples name."""
    lessons = (f"- Always restart worker {n} after you change its queue.\n" for n in range(200))
    example.commit("tasks/lessons.md", "# Lessons\n\n" + "".join(lessons))
    example.git("switch", "-qc", "feature")
    example.commit("src/billing.py", "total = float(price) * count\n")
    example.write("junit.xml", '<testsuite><testcase name="test_total"/></testsuite>')
    turns = [("user", "My budget is 900 euros."), ("assistant", "I have noted it.")]
    example.write("chat.json", json.dumps([{"role": role, "text": text} for role, text in turns]))
    return example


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


def test_the_readmes_commands_print_what_it_shows(example, real_models):
    in_a_clone = 'curator recall --command "node --test"'
    assert in_a_clone in shell_lines(README)
    assert run_line(example, in_a_clone) == fenced(README, "text")[0]
    told = {line.split()[1]: run_line(example, line) for line in shell_lines(README)}
    assert fenced(README, "markdown")[0] in example.read("memory/MEMORY.md")
    assert "Use pnpm, not npm" in told["recall"]


@pytest.mark.parametrize("page", list(filter(shell_lines, MANUAL)), ids=lambda page: page.name)
def test_shell_examples_run(page, project):
    for line in shell_lines(page):
        printed = run_line(project, line)
        # A hook exits 0 whatever it is given, so only its answer shows that it worked.
        assert printed or "curator hook" not in line, line


@each_page("python")
def test_python_examples_run(page, example, monkeypatch):
    monkeypatch.chdir(example.root)
    exec("".join(fenced(page, "python")), {})


@each_page("toml")
def test_toml_examples_are_accepted(page, project):
    for block in fenced(page, "toml"):
        if page.name == "compress.md":
            unneeded = re.compile(r"^(person|place) = .*", re.M)  # these two load a model
            project.write("policy.toml", unneeded.sub(r'\1 = "keep"', block))
            project.ok("compress", "--thread", "chat.json", "--policy", "policy.toml")
        else:
            project.write("curator.toml", block)
            project.ok("check")


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


@cache
def application():
    return get_command(load_app())


def flags_of(command):
    """Its own, and those of the commands below it."""
    own = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    return own.union({"--help"}, *map(flags_of, getattr(command, "commands", {}).values()))


def unknown_in(span):
    """The commands and flags in `curator run --x`, `run --x` or `--x` that do not exist."""
    words = re.sub(r"-C \S+|\"[^\"]*\"|'[^']*'", "", span).replace("[", "").replace("]", "").split()
    if not words or words[0] in OTHER_PROGRAMS:
        return []
    command, explicit = application(), words[0] == "curator"
    for word in words[explicit:]:
        if not hasattr(command, "commands") or not re.fullmatch(r"[a-z][a-z-]*", word):
            break
        if word not in command.commands:
            return [word] if explicit or command is not application() else unknown_flags(words)
        command = command.commands[word]
    return unknown_flags(words, command)


def unknown_flags(words, command=None):
    known = flags_of(command or application())
    flags = re.findall(r"(?<!\S)--[a-z][\w-]*", " ".join(words))
    return [flag for flag in flags if flag not in known and words[0] not in OTHER_FLAGS]


@pytest.mark.parametrize(
    ("span", "unknown"),
    [
        ("curator -C DIR install hooks claude --uninstall", []),
        ("curator polish", ["polish"]),
        ("install polish", ["polish"]),
        ("undo --rematch", ["--rematch"]),
        ("--polish", ["--polish"]),
        ("git push --force", []),
    ],
)
def test_what_counts_as_unknown(span, unknown):
    assert unknown_in(span) == unknown


@each_page()
def test_the_commands_and_flags_that_a_page_names_exist(page):
    assert [span for span in spans(page) if unknown_in(span)] == []


@cache
def words_of_the_code():
    folders = ("curator", "tests/stateful", "tests_agents")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    words = set(re.findall(r"\w+", " ".join(file.read_text("utf-8") for file in files)))
    return words | {f"CURATOR_{key.upper()}" for key in PERSONAL}


@each_page()
def test_the_keys_variables_and_modules_that_a_page_names_exist(page):
    text = "\n".join([*spans(page), *fenced(page, "sh")])
    names = re.findall(r"^[a-z]*_[a-z_]+$|\bCURATOR_[A-Z_]+", text, re.M)
    assert set(names) - words_of_the_code() - OTHER_NAMES == set()
    packages = "|".join(path.parent.name for path in ROOT.glob("curator/*/__init__.py"))
    folders = rf"curator|scripts|benchmarks|tests\w*|{packages}"
    paths = re.findall(rf"(?<!\S)(?:{folders})/[\w/]+\.py\b", text)
    assert [
        p for p in paths if not (ROOT / p).exists() and not (ROOT / "curator" / p).exists()
    ] == []


def test_the_settings_page_lists_exactly_the_settings():
    tables = re.findall(r"^\| Key \|.*?\n\n", prose(ROOT / "docs/commands.md"), re.DOTALL | re.M)
    cells = re.findall(r"^\|([^|]*)", "".join(tables), re.M)
    assert set(re.findall(r"`(\w+)`", "".join(cells))) == set(Settings.__struct_fields__)


def test_the_routes_that_the_manual_names_exist(repo):
    routes = build_app(Curator(repo.root), 0, "token").openapi()["paths"]
    text = "\n".join(span for page in MANUAL for span in spans(page))
    named = re.findall(r"^(?:[A-Z]+ )?(/api/\S+)$", text, re.M)

    def shapes(paths):
        return {re.sub(r"{\w+}", "{}", path) for path in paths}

    assert named and shapes(named) <= shapes(routes)
