"""The Claude Code plugin. tests_agents/test_plugin.py installs it with the real program."""

import json

from write_plugin import FOLDER, plugin_files


def test_the_plugin_holds_what_install_writes():
    for path, text in plugin_files().items():
        assert (FOLDER / path).read_text("utf-8") == text, "Run `python scripts/write_plugin.py`."


def test_its_hooks_speak_only_where_there_are_lessons_and_no_other_hooks(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def start(session):
        event = json.dumps({"session_id": session, "cwd": str(repo.root), "source": "startup"})
        words = ("hook", "session-start", "--agent", "claude", "--plugin")
        return repo.ok(*words, stdin=event)

    repo.commit("README.md", "Hello\n")
    assert start("no lessons") == ""
    repo.commit("tasks/lessons.md", "# Lessons\n\n- Always count a trailer as two vehicles.\n")
    repo.ok("recall", "--task", "count a trailer")  # a hook does not wait long for the index
    assert "curator add" in start("lessons")
    assert repo.status() == ""
    repo.ok("init", "--agent", "claude")
    assert start("hooks") == ""
