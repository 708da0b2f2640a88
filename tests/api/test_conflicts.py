"""Opposed lessons, their incident files, and settling them."""

import json
import shlex

import pytest
from support import INBOX, MEMORY, SUMMARY, entry, later, occurrences, prepared

ALWAYS, NEVER = "Always squash commits before merging", "Never squash commits before merging"


def incidents(repo):
    return [text.decode() for name, text in repo.files().items() if "/incidents/" in name]


@prepared
def disputed(repo):
    repo.write(INBOX, occurrences(ALWAYS, 5, later(-9)))
    repo.run()
    repo.append(entry(NEVER, "stray"))
    repo.run()


def test_pending_dry_run_and_run_agree(repo, real_models):
    a, b = "Give every HTTP call a timeout", "Store money as integer cents"
    repo.write(INBOX, occurrences(a, 2) + occurrences(b) + occurrences(ALWAYS) + entry(NEVER, "x"))
    line = repo.read(INBOX).splitlines().index(f"### {NEVER}") + 1
    waiting = {c["statement"]: c for c in repo.ask("pending")["candidates"]}
    assert [waiting[text]["ready"] for text in (a, b, ALWAYS)] == [False, True, False]
    assert f"opposed by: {NEVER}  {INBOX}:{line}" in repo.ok("pending")
    assert f"{INBOX}:{line}" in repo.ok("run", "--dry-run")
    dry, real = repo.run("--dry-run"), repo.run()
    for key in ("promoted", "held", "conflicts"):
        assert dry[key] == real[key]
    assert [m["statement"] for m in real["promoted"] + real["held"]] == [b, ALWAYS]
    assert ALWAYS not in repo.read(MEMORY)


def test_three_wordings_are_one_pattern_or_one_command_away(repo, real_models):
    texts = [
        "Use pnpm, not npm",
        "npm install fails here; use pnpm",
        "This repo's package manager is pnpm",
    ]
    repo.write(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    repo.run()
    found = repo.ask("patterns")
    if len(found) > 1:
        assert all(pattern["similar"] for pattern in found)
        repo.ok("merge", *(pattern["id"] for pattern in found))
    assert "(confirmed 3x)" in repo.read(MEMORY)


@pytest.mark.parametrize("matcher", ["lexical", "models"])
def test_small_differences_are_conflicts(repo, matcher):
    pairs = [
        ("Build the service with Node 18", "Build the service with Node 20"),
        ("The test database listens on port 5432", "The test database listens on port 5433"),
        (ALWAYS, NEVER),
        ("Run the linter before the formatter", "Run the formatter before the linter"),
    ]
    neither = ["Use PostgreSQL for all data", "Use Redis for caching"]
    texts = [text for both in pairs for text in both] + neither
    repo.write(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    report = repo.run("--matcher", matcher)
    assert report["patterns_extracted"] == len(texts)
    reported = {frozenset(s["statement"] for s in c["sides"]) for c in report["conflicts"]}
    assert reported == set(map(frozenset, pairs)) and len(incidents(repo)) == 4


@pytest.mark.parametrize("matcher", ["lexical", "models"])
def test_other_languages_match_near_copies_only(repo, matcher):
    same = [
        ["备份前先检查剩余空间。", "备份前，先检查剩余空间！", "备份前先检查剩余空间"],
        [
            "Перед релизом обнови журнал.",
            "Перед релизом, обнови журнал!",
            "перед релизом обнови журнал",
        ],
        [
            "Vérifie le numéro du dépôt",
            "Ve\u0301rifie le nume\u0301ro du de\u0301po\u0302t",
            "Vérifie le numéro du dépôt.",
        ],
    ]
    others = [
        "修改配置后要重启服务",
        "测试不要依赖系统时区",
        "Не храни пароли в коде",
        "Тесты запускай по одному",
    ]
    texts = [text for group in same for text in group] + others
    repo.write(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    repo.run("--matcher", matcher)
    assert [len(p["sessions"]) for p in repo.ask("patterns")] == [3, 3, 3, 1, 1, 1, 1]


def test_two_backed_sides_are_never_both_settled(repo, real_models):
    jest, vitest = "Use Jest for tests", "Use Vitest for tests, not Jest"
    repo.write(INBOX, occurrences(jest, date=later(-20)))
    repo.run()
    for n in range(3):
        repo.append(entry(vitest, f"new{n}"))
        repo.run()
        (line,) = [line for line in repo.read(SUMMARY).splitlines() if "Jest" in line]
        assert vitest in line and line.startswith("- Unsettled") == (n == 2)
    (incident,) = incidents(repo)
    assert all(word in incident for word in (jest, vitest, "s1", "s3", "new0", "new2"))


def test_one_stray_occurrence_does_not_unseat_a_rule(disputed):
    assert disputed.pattern(ALWAYS)["status"] == "confirmed"
    assert NEVER in disputed.read(INBOX) and ALWAYS in disputed.read(INBOX)
    assert f"Contested: others say: {NEVER}" in disputed.read(MEMORY)
    assert NEVER in disputed.read(SUMMARY)


@pytest.mark.parametrize("way", range(6))
def test_each_command_in_an_incident_settles_it_for_good(disputed, way):
    commands = [line for line in incidents(disputed)[0].splitlines() if line.startswith("curator ")]
    disputed.ok(*shlex.split(commands[way])[1:])
    disputed.append(entry(NEVER, "again") + entry(ALWAYS, "again"))
    assert disputed.run("--rematch")["conflicts"] == []
    (incident,) = incidents(disputed)
    assert "Closed" in incident and "Contested" not in disputed.read(MEMORY)


def test_deprecating_archives_the_entries_as_superseded(disputed):
    report = disputed.ask("resolve", "Never squash", "--deprecate", "Always squash")
    assert {move["reason"] for move in report["archived"]} == {"superseded"}
    assert ALWAYS not in disputed.read(INBOX) + disputed.read(MEMORY) + disputed.read(SUMMARY)
    assert disputed.pattern(ALWAYS)["status"] == "superseded"


def test_keeping_both_shows_their_contexts(disputed):
    assert disputed.call("resolve", "Never", "--keep", "Never=on release branches").code == 2
    disputed.ok(
        "resolve", "Never", "--keep", "Never=on release branches", "--keep", "Always=on main"
    )
    assert "- Applies: on main" in disputed.read(MEMORY) and "on main" in disputed.read(SUMMARY)


def test_same_as_is_honoured_unless_opposed(repo):
    repo.write(INBOX, occurrences(ALWAYS, 2))
    repo.run()
    id_ = repo.pattern(ALWAYS)["id"]
    repo.append(entry("One commit for each pull request", "s3", same_as=id_))
    assert repo.run()["patterns_confirmed"] == 1
    repo.append(entry(NEVER, "s4", same_as=id_) + entry("Pin the image", "s4", same_as="p-ffff"))
    alerts = json.dumps(repo.run()["alerts"])
    assert "not honoured" in alerts and "names no single entry" in alerts
    assert repo.pattern(NEVER)["conflicts"] == [id_]


def test_supersedes_retires_a_candidate_but_only_disputes_a_confirmed_pattern(repo):
    repo.write(INBOX, occurrences("Deploy from the laptop") + entry("Keep logs for a week", "s1"))
    repo.run()
    strong, weak = repo.pattern("Deploy")["id"], repo.pattern("Keep logs")["id"]
    repo.append(entry("Releases go through CI", "s8", supersedes=strong))
    repo.append(entry("Ship journals to cold storage", "s9", supersedes=weak))
    repo.run()
    assert repo.pattern("Keep logs")["status"] == "superseded"
    assert repo.pattern("Deploy")["status"] == "confirmed"
    assert repo.pattern("Releases")["conflicts"] == [strong]


def test_a_conflict_outlasts_the_first_of_several_verbatim_occurrences(repo):
    repo.write(INBOX, occurrences(ALWAYS, 4) + entry(NEVER, "x"))
    repo.run()
    repo.replace(INBOX, entry(ALWAYS, "s1"), "")
    assert len(repo.run()["conflicts"]) == 1 and ALWAYS not in repo.read(MEMORY)


def test_confirming_both_sides_settles_neither(repo):
    repo.write(INBOX, entry(ALWAYS, "a") + entry(NEVER, "b"))
    repo.run()
    repo.ok("confirm", ALWAYS, NEVER)
    assert [pattern["status"] for pattern in repo.ask("patterns")] == ["contested"] * 2
    assert repo.read(SUMMARY).count("- Unsettled: ") == 2
