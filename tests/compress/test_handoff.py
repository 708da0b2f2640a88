import json
import random
import shlex
import sys

import pytest

from curator.agents.conversation import Command, Conversation, Turn
from curator.compress.compressor import Compressor
from curator.compress.privacy import Policy, scrub
from curator.compress.reading import is_coding
from curator.text.tokens import count_tokens

OPENING = [
    "Port the report exporter in `tools/export.py` to the new queue.",
    "I added a consumer in tools/consumer.py.",
    "Never touch tools/vendor.py, it is generated.",
    "Understood. I updated tools/export.py and left that file alone.",
]
CLOSING = ["thanks", "All 14 tests pass."]


def turns_of(*said):
    """The user and the agent take turns."""
    texts = [*OPENING, *said, *CLOSING]
    return [Turn(n, ("user", "assistant")[n % 2], text) for n, text in enumerate(texts)]


def hand_off(turns, folder="", budget=1200):
    thread = Conversation("t", tuple(turns), folder=folder)
    compressor = Compressor(thread, budget, [], Policy(), None, False)
    return compressor.attempts()[0].memory.text, compressor.events


def under(heading, text):
    return next((part for part in text.split("\n## ") if part.startswith(heading)), "")


def run(repo, turns, *options):
    repo.write("thread.json", json.dumps([{"role": t.role, "text": t.text} for t in turns]))
    return repo.call("compress", "--thread", "thread.json", "--out", "out", *options)


def test_a_coding_session_is_told_by_its_structure():
    assert is_coding(turns_of())
    assert is_coding([Turn(0, "assistant", "", files=("notes",))])
    talk = ["Mail ada_l@example.com", "See https://example.com/a_b.html", "It is in trip_plan.pdf"]
    assert not is_coding([Turn(n, "user", text) for n, text in enumerate(talk)])


def test_each_sentence_stands_under_its_heading():
    text, _ = hand_off(
        turns_of(
            "try raising the prefetch count",
            "I tried a prefetch of 64. It didn't help, because the broker caps it.",
            "My neighbour's parrot escaped this morning during breakfast.",
            "What a shame, parrots rarely wander far from their own gardens.",
            "Still to do: write the changelog, load test the consumer, and tag a release.",
            "I updated the changelog.",
        )
    )
    assert OPENING[0] in under("Goal", text)
    assert OPENING[2] in under("Constraints", text)
    assert "`tools/consumer.py`, `tools/export.py`" in under("Files changed", text)
    assert "because the broker caps it." in under("Tried and failed", text)
    assert "prefetch" not in under("Decisions", text)
    assert "All 14 tests pass." in under("Present state", text)
    left = under("What is left", text)
    assert "load test the consumer" in left and "tag a release" in left
    assert "changelog" not in left
    assert "parrot" not in text


@pytest.mark.parametrize(
    ("first", "reply", "then", "old"),
    [
        ("Let's use Kafka for jobs.", "I added a KafkaSink.", "Ditch Kafka, go with SQS.", "Sink"),
        ("Use MySQL for storage.", "Done.", "Use SQLite for storage.", "MySQL"),
        ("Let's use moment.", "OK.", "Actually, switch to dayjs.", "moment"),
        ("Go with polling.", "I added polling.", "Use webhooks instead of polling.", "Go with"),
        ("Set the timeout to 30 seconds.", "Done.", "Make the timeout 45 seconds.", "30"),
        ("make it 16", "`worker_count` is now 16.", "workers back to 4, Ops complained", "16"),
        ("Allow six uploads each.", "Done.", "Twelve uploads feels right, let's do that.", "six"),
        ("Use JWT for auth.", "I added it.", "JWT was a mistake, go with cookies.", "Use JWT"),
        ("Put the config in YAML.", "OK.", "Change the config from YAML to TOML.", "in YAML"),
        ("Use port 3000.", "Done.", "3000 is taken, use 3001.", "port 3000"),
        ("Never push to main.", "OK.", "You can push to main now.", "Never push"),
        ("Let's skip Safari.", "OK.", "We need Safari after all.", "skip Safari"),
        ("Send the header X-Sig.", "OK.", "The header should be X-Signature-V2.", "X-Sig."),
    ],
)
def test_a_reversed_decision_is_not_given_as_current(first, reply, then, old):
    between = ["Add a docstring to `main`.", "I added it."]
    text, events = hand_off(turns_of(first, reply, *between, then, "Done."))
    assert then in text
    assert old not in text
    assert any(event.event == "changed" and old in event.old for event in events)


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("Use Redis for the cache.", "Use Postgres for the ledger."),
        ("Set the timeout to 30 seconds.", "Let's cache prices for 90 seconds."),
        ("Use 3 retries for writes.", "Use 5 retries for reads."),
        ("Use Redis for the cache.", "Remove the Redis debug logging."),
        ("Use Redis for the cache.", "Maybe we should drop Redis?"),
    ],
)
def test_a_decision_about_something_else_replaces_nothing(first, then):
    assert first in hand_off(turns_of(first, "Done.", then, "Done."))[0]


def test_a_goal_that_was_changed_says_so():
    said = ["Build the queue on Redis in `queue.py`.", "I added it.", "Scrap Redis.", "OK."]
    turns = [Turn(n, ("user", "assistant")[n % 2], x, files=("a.py",)) for n, x in enumerate(said)]
    text, _ = hand_off(turns)
    assert "(changed since" in under("Goal", text)
    assert "Scrap Redis." in under("Decisions", text)


def test_the_rest_of_a_list_outlasts_one_item():
    said = "Emit job.started, job.done, job.paused", "Done.", "Drop job.paused.", "Done."
    assert "Emit job.started, job.done, […]" in hand_off(turns_of(*said))[0].replace("\\", "")


def test_a_pasted_log_is_no_constraint():
    log = (
        "this broke\r\n\r\nnpm ERR! You must always run the installer as root\r\n"
        "Do not edit the lock file by hand\r\nValueError: size must be positive\r\n\r\n"
        "Always pin versions."
    )
    text, _ = hand_off(turns_of(log, "Looking."))
    assert under("Constraints", text).splitlines()[1:] == [
        f"- {OPENING[2]}",
        "- Always pin versions.",
    ]


def test_paths_are_relative_and_commands_tell_the_state():
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    turns = [
        Turn(0, "user", "Fix the crash in /home/ada/shop/src/cart.py."),
        Turn(1, "assistant", "", files=("/home/ada/shop/src/cart.py", "/home/ada/notes.md")),
        Turn(2, "tool", "1 failed", command=Command(f"pytest --token {secret} | tail", False)),
    ]
    text, _ = hand_off(turns, folder="/home/ada/shop")
    assert "`src/cart.py`, `~/notes.md`" in text
    assert "`pytest --token [SECRET_1]`, failed" in text
    assert "ada" not in text


@pytest.mark.parametrize("about_code", [True, False])
def test_a_figure_before_a_new_clause_is_no_address(about_code):
    said = "drop the pool back to 10, DBA complained"
    assert scrub([("user", said)], Policy(), None, False, about_code).texts == [said]


def test_code_talk_is_not_masked_but_an_address_in_it_is():
    talk = "Move the jobs to 3 Redis nodes, and return to 404 Not Found in `get_user_by_id`."
    text, _ = hand_off(turns_of(talk, "Done.", "Let's seed it with 12 Baker Street.", "Done."))
    assert talk in text
    assert "[ADDRESS_1]" in text and "Baker" not in text


def test_the_self_check_says_what_it_did_not_check(repo):
    done = run(repo, turns_of())
    assert done.code == 0
    assert [line for line in done.out.splitlines() if "PASS" in line and "Tokens" not in line] == []
    assert "Not checked: what curator overlooked" in done.out
    assert "--facts" in json.loads(repo.read("out/recall_report.json"))["not_checked"]


def test_rules_that_do_not_fit_fail_the_run(repo):
    rules = [x for n in range(80) for x in (f"Never write to the ledger_{n}_totals table.", "OK.")]
    done = run(repo, turns_of(*rules), "--budget", "640")
    assert (done.code, "[FAIL] Constraints" in done.out) == (1, True)
    assert "more left out)" in under("Constraints", repo.read("out/memory.md"))


def test_a_judge_rewrites_the_work_done(repo):
    judge = shlex.join([sys.executable, "-c", "print('The consumer was added.')"])
    turns = turns_of("why?", "The `consume_batch` function acknowledges each message.")
    done = run(repo, turns, "--abstractive", "--judge", judge)
    assert "was kept" in done.out
    assert "The consumer was added." in under("Work done", repo.read("out/memory.md"))


@pytest.mark.parametrize("seed", range(20))
def test_any_jumble_fits_its_budget(seed):
    chance = random.Random(seed)
    words = [*" ".join(OPENING).split(), "\n- ", "\n# ", "\n```\n", "\n\n", ":", "?", ".", ","]
    words += ["scrap", "after all", "to do:", "20", "A)", "yes", "instead of", "**", "日本語", "#4"]
    said = [" ".join(chance.choices(words, k=chance.randrange(20))) for _ in range(40)]
    assert count_tokens(hand_off(turns_of(*said), budget=640)[0]) <= 640


def test_one_line_may_test_commit_and_open_a_pull_request():
    turns = turns_of()
    line = 'pytest -q && git commit -am "Drop tox" && gh pr create --fill'
    output = "14 passed\n[queue 1a2b3c4] Drop tox\nhttps://example.com/shop/app/pull/7"
    turns.append(Turn(len(turns), "tool", output, command=Command(line, failed=False)))
    state = under("Present state", hand_off(turns)[0])
    assert all(part in state for part in ("`pytest -q`, showed no failure", "1a2b3c4", "/pull/7"))
