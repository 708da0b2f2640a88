"""The summary's regions in the agents' instruction files."""

import frontmatter
from support import INBOX, MEMORY, lessons, occurrences

A, B = lessons(2)


def test_regions_are_refreshed_and_all_else_survives(repo):
    ours = "\ufeff# Ours\r\n\r\nBe kind to the build.\r\n"
    repo.write("docs/agents.md", ours)
    (repo.root / "docs/agents.md").chmod(0o755)
    (repo.root / "AGENTS.md").symlink_to("docs/agents.md")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit(INBOX, occurrences(A))
    repo.ok("install", "agents", "claude", "cursor", "copilot", "gemini")
    assert "Nothing to change" in repo.ok("install", "agents")
    repo.append(occurrences(B))
    repo.run()
    paths = [
        "CLAUDE.md",
        ".cursor/rules/curator.mdc",
        ".github/copilot-instructions.md",
        "GEMINI.md",
    ]
    assert [repo.read(path).count(B) for path in paths] == [1] * 4 and repo.status() == ""
    assert frontmatter.loads(repo.read(paths[1]))["alwaysApply"] is True
    assert (repo.root / "AGENTS.md").is_symlink() and (
        repo.root / "AGENTS.md"
    ).stat().st_mode & 0o100
    repo.ok("install", "agents", "--uninstall")
    assert repo.read("AGENTS.md") == ours and "GEMINI.md" not in repo.files()


def test_uncommitted_work_in_the_file_is_not_committed(repo):
    repo.commit("AGENTS.md", "# Ours\n")
    repo.ok("install", "agents")
    repo.replace("AGENTS.md", "# Ours", "# Half-done thought")
    repo.write(INBOX, occurrences(A))
    repo.run()
    assert A in repo.read("AGENTS.md") and "Half-done" not in repo.git("show", "HEAD:AGENTS.md")


def test_limits_and_imports_are_respected(repo):
    repo.write("AGENTS.md", "```\n" + "x" * 32_000 + "\n```\n")
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.commit(INBOX, "".join(map(occurrences, lessons(40))))
    report = repo.ask("install", "agents", "claude", "copilot")
    assert 32_500 < len(repo.read("AGENTS.md")) <= 32 * 1024 + 25
    assert repo.read("CLAUDE.md") == "@AGENTS.md\n" and "has no room" in report["alerts"][0]


def test_hand_written_instructions_are_not_repeated_or_contradicted(repo, real_models):
    repo.write("AGENTS.md", "# Rules\n\n- Use pnpm instead of npm.\n- Never force-push to main.\n")
    repo.commit(INBOX, occurrences("Use pnpm, not npm") + occurrences("Always force-push to main"))
    report = repo.ask("install", "agents")
    assert "pnpm" not in repo.read(MEMORY) and repo.read("AGENTS.md").count("pnpm") == 1
    (conflict,) = report["conflicts"]
    assert (conflict["sides"][1]["source"], conflict["sides"][1]["line"]) == ("AGENTS.md", 4)
    assert "force-push" not in repo.read(MEMORY)
    repo.replace("AGENTS.md", "- Never force-push to main.\n", "")
    assert repo.run()["patterns_confirmed"] == 1


def test_a_broken_region_is_named(repo):
    repo.ok("install", "agents")
    repo.replace("AGENTS.md", "<!-- curator:end -->", "")
    outcome = repo.call("run")
    assert outcome.code == 2 and "AGENTS.md:1:" in outcome.err
