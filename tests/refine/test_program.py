"""`refine --command`, with a program that fails as agents do. tests_agents/ runs the real ones."""

import json
import shlex
import signal
import sys
from pathlib import Path

import pytest
from support import INBOX, entry, lessons


class Program:
    def __init__(self, repo, folder):
        self.repo, self.folder = repo, folder
        script = Path(__file__).with_name("stand_in_agent.py")
        self.command = shlex.join([sys.executable, "-S", str(script), str(folder)])

    def refine(self, script, *options):
        (self.folder / "script").write_text(script)
        (self.folder / "prompts").write_text("")
        return self.repo.call("refine", "--command", self.command, *options)

    def asked(self):
        """The questions of each call."""
        prompts = map(json.loads, (self.folder / "prompts").read_text().splitlines())
        return [[json.loads(q) for q in p.split("\n") if q.startswith('{"')] for p in prompts]

    def sizes(self):
        return [len(questions) for questions in self.asked()]

    def waiting(self):
        return self.repo.ask("refine")["waiting"]


@pytest.fixture
def program(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("curator.refine.interview.BATCH", 3)
    repo.commit(INBOX, "".join(entry(text, "s") for text in lessons(5)))
    return Program(repo, tmp_path)


def test_batches_make_one_commit_and_after_undo_are_asked_again(repo, program):
    before = repo.files()
    assert "5 questions" in program.refine("", "--dry-run").out and program.sizes() == []
    done = program.refine("")
    assert done.err.startswith("Sending 5 questions to `python") and "2 requests" in done.err
    assert (done.code, program.sizes(), program.waiting()) == (0, [3, 2], 0)
    repo.ok("undo")
    assert repo.files() == before
    program.refine("", "--limit", "1")
    assert (program.sizes(), program.waiting()) == ([1], 4)


def test_refusals_and_half_answers_go_back_once(program):
    result = json.loads(program.refine("bad bad half good", "--json").out)
    assert program.sizes() == [3, 1, 2, 1]
    [again] = program.asked()[1]
    assert "(unclosed" in again["refused"][0] and again["your_answers"]
    assert [each["entry"] for each in result["refused"]] == [again["entry"]]
    assert (len(result["accepted"]), program.waiting()) == (4, 0)
    assert again["entry"] in result["alerts"][-1]
    program.refine("")
    assert program.sizes() == []


@pytest.mark.parametrize(
    ("script", "message"),
    [("logged-out", "Please log in"), ("prose prose", "no answer in JSON"), ("slow", "in 0.5 s")],
)
def test_a_failure_is_explained_and_changes_nothing(repo, program, script, message):
    before = repo.files()
    done = program.refine(script, *(["--timeout", "0.5"] if script == "slow" else []))
    assert (done.code, repo.files()) == (1, before) and message in done.err


def test_what_came_before_a_failure_is_committed(program):
    done = program.refine("good logged-out")
    assert (done.code, program.waiting()) == (1, 2) and "Please log in" in done.err


@pytest.fixture
def interruptible():
    """A shell's background job, as these tests may be, inherits an order to ignore Ctrl-C."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("interruptible")
def test_an_interrupted_run_goes_on_but_asks_again_about_an_edited_entry(repo, program):
    assert "3 questions are kept" in program.refine("good interrupted").err
    assert program.waiting() == 5
    text = next(t for t in lessons(5) if t in program.asked()[0][0]["text"])
    repo.replace(INBOX, text, f"Never {text}")
    repo.commit()
    program.refine("", "--limit", "1")  # which must not cost the answers beyond it
    asked = sum(program.sizes())
    program.refine("")
    assert (asked + sum(program.sizes()), program.waiting()) == (3, 0)


def test_an_answer_about_another_entry_is_ignored(repo, program):
    other = repo.ask("refine")["questions"][-1]["entry"]
    program.refine(f"meddling {other}", "--limit", "1")
    assert program.waiting() == 4


def test_a_saved_prompt_is_not_taken_for_a_persons_turn(repo, program):
    program.refine("", "--limit", "1")
    message = {"role": "user", "content": json.loads((program.folder / "prompts").read_text())}
    saved = program.folder / "a.jsonl"
    saved.write_text(json.dumps({"type": "user", "sessionId": "a", "message": message}) + "\n")
    captured = repo.ask("capture", "transcripts", saved)
    assert (captured["read"], captured["lessons"]) == (1, [])


def test_secrets_are_not_sent(repo, program):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    repo.write("src/deploy.py", f"push_release(token='{token}')\n")
    repo.append(entry("Call `push_release` only from the main branch", "t"))
    repo.commit()
    program.refine("")
    sent = (program.folder / "prompts").read_text()
    assert "push_release(token=" in sent and token not in sent


@pytest.mark.parametrize(
    "options",
    [("--agent", "cursor"), ("--command", "a 'b"), ("--agent", "claude", "--command", "cat")],
)
def test_bad_usage_is_refused(repo, options):
    assert repo.call("refine", *options).code == 2


def test_it_says_that_it_sends_transcripts_and_their_lessons_are_asked_about_next(repo, program):
    said = "Log with structlog in every job"
    turn = {"type": "user", "sessionId": "a", "message": {"role": "user", "content": said}}
    (program.folder / "a.jsonl").write_text(json.dumps(turn) + "\n")
    repo.ok("capture", "transcripts", program.folder / "a.jsonl")
    done = program.refine("")
    assert "1 excerpt of your transcripts" in done.err and said in done.out
    assert "Still waiting: 1 question" in done.out + done.err
    program.refine("")
    assert said in program.asked()[0][0]["text"] and program.waiting() == 0
