"""The dashboard, in a real browser."""

import json
import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support import INBOX, MEMORY, OLD, SUMMARY, entry, later, lessons, occurrences, program

from curator import Curator
from curator.store.transaction import locked
from curator.store.workspace import Workspace

PIN = "Pin the Docker base image by digest"
ALIKE = "Pin each Docker base image to its digest so builds repeat"
SEED = "Seed the random generator in unit tests"
SEED_ALIKE = "Seed each random generator in the unit tests so failures repeat"
THREE, FIVE = "Retry the upload 3 times", "Retry the upload 5 times"
SQUASH, NO_SQUASH = "Always squash the commits", "Never squash the commits"
HOSTILE = (
    "Never render <img src=x onerror=document.title=1> or <script>document.title=1</script> raw"
)
TICKS = "Quote `` `id` `` and `name` in MySQL queries"
PHONE = {"width": 360, "height": 700}
LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "google-chrome")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1100, "height": 600}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def card(page, *texts):
    found = page.locator("li.card:visible")
    for text in texts:
        found = found.filter(has_text=text)
    return found


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def at_rest(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def visit(page, view):
    link = page.get_by_role("navigation", name="Views").get_by_role("link", name=view)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    at_rest(page)


def review(page, http):
    page.goto(http.link)
    visit(page, "Review")


def outcome(found):
    return found.locator(".outcome")


def assert_legible(page):
    at_rest(page)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(LEGIBILITY) == []


def test_a_stale_card_refuses_and_explains(repo, page):
    repo.commit(INBOX, occurrences(PIN) + entry(ALIKE, "x") + occurrences(SEED, 2))
    repo.run()
    with repo.served() as http:
        review(page, http)
        repo.ok("reject", ALIKE)
        match = card(page, PIN, ALIKE)
        press(match, "Same lesson")
        expect(outcome(match)).to_contain_text(f"“{ALIKE}” has been rejected since you saw it")
        assert PIN in repo.read(MEMORY)
        assert not re.search(r"p-[0-9a-f]{6}|curator ", outcome(match).inner_text())

        repo.ok("reword", SEED, "Seed every generator")
        press(card(page, SEED), "Confirm")
        candidate = card(page, "Seed every generator")
        expect(outcome(candidate)).to_contain_text("has been reworded since you saw it")
        assert_legible(page)
        press(candidate, "Confirm")
        expect(outcome(candidate)).to_contain_text("Added to MEMORY.md: “Seed every generator”")

        repo.ok("add", PIN, "--session", "fourth")
        visit(page, "Lessons")
        expect(card(page, PIN)).to_contain_text("4 sessions")


def test_a_decision_moves_nothing_and_can_be_undone(repo, page):
    pairs = occurrences(PIN, 2) + entry(ALIKE, "x") + entry(SEED, "a") + entry(SEED_ALIKE, "b")
    repo.commit(INBOX, pairs + entry(THREE, "a") + entry(FIVE, "b"))
    repo.run()
    with repo.served() as http:
        review(page, http)
        conflict = card(page, THREE, FIVE)
        press(conflict, "Keep both")
        conflict.get_by_label("Where A applies").fill("small files")
        first, second = card(page, PIN, ALIKE), card(page, SEED, SEED_ALIKE)
        assert ["completes" in each.inner_text() for each in (first, second)] == [True, False]

        same = first.get_by_role("button", name="Same lesson")
        same.hover()
        spot = same.bounding_box()
        places = [pytest.approx(each.bounding_box(), abs=1) for each in (first, second)]
        page.mouse.click(spot["x"] + 20, spot["y"] + 20)
        expect(outcome(first)).to_contain_text(f"Added to MEMORY.md: “{PIN}”")
        at_rest(page)
        page.mouse.click(spot["x"] + 20, spot["y"] + 20)
        at_rest(page)
        assert [record["job"] for record in repo.ask("history")] == ["merge", "run"]
        assert [first.bounding_box(), second.bounding_box()] == places
        expect(conflict.get_by_label("Where A applies")).to_have_value("small files")
        assert_legible(page)

        second.get_by_role("button", name="Different").press("Enter")
        expect(outcome(second)).to_be_focused()
        expect(first.get_by_role("button", name="Undo")).to_be_disabled()
        at_rest(page)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(second.get_by_role("button", name="Different")).to_be_visible()
        expect(first.get_by_role("button", name="Undo")).to_be_enabled()

        conflict.get_by_label("Where B applies").fill("large files")
        press(conflict, "Save both")
        expect(outcome(conflict)).to_contain_text("Kept both sides")
        assert all(f"Applies: {size} files" in repo.read(MEMORY) for size in ("small", "large"))

        visit(page, "History")
        expect(card(page, "apart from")).to_contain_text("undone")
        press(page, "Undo")
        expect(page.locator("#notice")).to_contain_text("Undone. Removed from MEMORY.md")
        assert THREE not in repo.read(MEMORY) and PIN in repo.read(MEMORY)


def test_all_that_waits_can_be_settled_on_a_phone(repo, page):
    conflicts = (
        occurrences(THREE) + entry(FIVE, "x") + occurrences(SQUASH, 2) + entry(NO_SQUASH, "y")
    )
    repo.commit(INBOX, conflicts + entry(PIN, "z", feedback="c", notes="It broke the build"))
    repo.run()
    page.set_viewport_size(PHONE)
    with repo.served() as http:
        review(page, http)
        flagged = card(page, "It broke the build")
        flagged.get_by_text("Its lesson").click()
        expect(flagged.get_by_role("button", name="Reject")).to_be_visible()
        assert_legible(page)
        conflicts = page.get_by_role("region", name="Conflicts")
        for texts, name, said in [
            ((THREE, FIVE), "Keep only B", f"Added to MEMORY.md: “{FIVE}”"),
            ((SQUASH, NO_SQUASH), "Same lesson", "Merged two lessons"),
        ]:
            press(card(conflicts, *texts), name)
            expect(outcome(card(conflicts, *texts))).to_contain_text(said)
            expect(card(conflicts, *texts).get_by_role("button", name="Undo")).to_be_in_viewport()
            at_rest(page)
        press(flagged, "Reject")
        expect(outcome(flagged)).to_contain_text(f"Rejected “{PIN}”")
    assert FIVE in repo.read(MEMORY)


def test_lessons_are_found_read_and_ruled_on(repo, page):
    expired = entry(SEED, "a", OLD, expires="2026-02-01")
    held = occurrences(SQUASH, confidence="auto")
    many = "".join(entry(text, "s") for text in lessons(30))
    repo.commit(INBOX, occurrences(HOSTILE, date=later(-300)) + many + expired + held)
    repo.append(entry(TICKS, "a", why="They are reserved words"))
    repo.run()
    repo.ok("add", TICKS, "--scope", "global", "--session", "at-home")
    page.set_viewport_size(PHONE)
    with repo.served() as http:
        page.goto(http.link)
        page.keyboard.press("/")
        press(page, "Show more (4 left)")
        expect(card(page, SEED)).to_contain_text("expired 2026-02-01")
        expect(card(page, SQUASH).locator(".badge", has_text="held")).to_be_visible()
        card(page, HOSTILE, "faded").locator("summary").click()
        expect(page.locator(".evidence li")).to_have_count(3)
        assert page.locator("main img, main script").count() == 0
        assert_legible(page)

        page.get_by_label("Search").press_sequentially("MySQL")
        expect(card(page)).to_have_count(1)
        page.get_by_label("scope").select_option("global")
        expect(card(page, "global")).to_have_count(1)
        page.reload()
        card(page, "global").locator("summary").click()
        expect(page.locator(".evidence li")).to_contain_text("at-home")
        expect(card(page).get_by_role("button")).to_have_count(0)
        page.go_back()
        expect(page.get_by_label("scope")).to_have_value("")
        expect(page.get_by_label("Search")).to_have_value("MySQL")

        lesson = card(page, "Why: They are reserved words", "2026-06-01")
        expect(lesson.locator(".statement code")).to_have_text(["`id`", "name"])
        lesson.locator("summary").click()
        press(lesson, "Reword")
        lesson.get_by_label("New wording").fill("Quote MySQL columns")
        press(lesson, "Pin")
        expect(lesson.get_by_role("button", name="Unpin")).to_be_focused()
        at_rest(page)
        press(lesson, "Save wording")
        expect(lesson.locator(".statement")).to_have_text("Quote MySQL columns")
        assert "Quote MySQL columns" in repo.read(SUMMARY)

        visit(page, "Archive")
        press(card(page, HOSTILE).first, "Restore")
        expect(outcome(card(page, HOSTILE).first)).to_contain_text(f"” to {INBOX}.")
        assert repo.read(INBOX).count(HOSTILE) == 1
        assert_legible(page)


def test_the_overview_and_recall_agree_with_the_terminal(repo, page):
    repo.commit(
        INBOX, occurrences(PIN) + "".join(entry(text, "s") for text in [*lessons(20), SEED])
    )
    repo.run()
    (shrunk,) = repo.ask("shrink", INBOX, "--tokens", "400")["files"]
    task = "Add a seed to the random generator of the unit tests"
    event = {"session_id": "s", "cwd": str(repo.root), "prompt": task}
    for hook in ("session-start", "prompt"):
        repo.ok("hook", hook, "--agent", "claude", stdin=json.dumps(event))
    repo.hook("pre-commit", "echo The linter objects; exit 1")
    assert repo.call("run").code == 1
    health = repo.ask("health")
    page.set_viewport_size(PHONE)
    with repo.served() as http:
        page.goto(http.link)
        expect(page.get_by_role("banner")).to_contain_text(
            re.compile("repo.*last run failed", re.S)
        )
        expect(page.get_by_label("Last run")).to_contain_text("The linter objects")
        expect(page.get_by_label("Next step")).to_contain_text(health["next_step"]["text"])
        for name, key in [("Patterns", "patterns"), ("In MEMORY", "in_memory"), ("Stale", "stale")]:
            figure = page.get_by_label("Figures").locator("li", has_text=name).locator("b")
            expect(figure).to_have_text(str(health[key]))
        assert page.locator("path.confirmed").evaluate("p => p.isPointInFill({x: 50, y: 99})")
        assert_legible(page)

        visit(page, "Recall")
        expect(page.get_by_label("Shown lately")).to_contain_text(SEED)
        tokens = page.get_by_role("region", name="Tokens")
        expect(tokens).to_contain_text(f"hold {shrunk['tokens_after']:,} tokens")
        expect(tokens).to_contain_text(f"they held {shrunk['tokens_before']:,}")
        page.get_by_label("Command").fill("git status")
        expect(page.locator(".answer")).to_contain_text("Nothing.")
        page.get_by_label("Task").fill(task)
        (recalled,) = repo.ask("recall", "--task", task, "--command", "git status")
        expect(card(page, SEED)).to_contain_text(recalled["reason"])
        assert_legible(page)
        card(page, SEED).get_by_role("link", name="Open").click()
        expect(page.locator(".evidence li")).to_contain_text(SEED)


def test_an_empty_repository_starts_and_a_restart_loses_nothing(repo, page):
    repo.commit()
    with repo.served() as http:
        page.goto(str(http.base_url))
        expect(page.get_by_role("alert")).to_contain_text("Open the link")
        page.goto(http.link)
        expect(page.get_by_label("Next step")).to_be_visible()
        page.reload()
        expect(page.get_by_label("Next step")).to_contain_text("curator init")
        page.get_by_label("What to do").fill(PIN)
    press(page, "Add the lesson")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    assert_legible(page)
    with repo.served(http.base_url.port) as http:
        expect(page.get_by_role("alert")).to_contain_text("no valid token")  # it tried again
        press(page, "Add the lesson")
        expect(page.locator("#notice")).to_contain_text("Open the link")
        page.goto(http.link)
        expect(page).not_to_have_url(re.compile("token"))
        press(page, "Add the lesson")
        expect(page.locator("#notice")).to_contain_text(f"Added “{PIN}”")
        press(page, "Run now")
        expect(page.get_by_label("Last run")).to_contain_text("1 new entry")

        (log,) = filter(Path.is_file, (repo.root / "memory/curator/logs").rglob("*"))
        log.write_text("run: [1]")
        visit(page, "History")
        expect(page.get_by_role("alert")).to_contain_text("this log cannot be read")
        repo.git("restore", str(log))
        press(page, "Retry")
        expect(card(page, "Run")).to_be_visible()

        page.get_by_role("button", name="Undo").evaluate(
            "b => b.style = 'opacity: .5; min-height: 0'"
        )
        assert len(page.evaluate(LEGIBILITY)) == 2  # the check does see faults


def test_a_check_is_enforced_beside_what_it_says_of_past_commits(repo, page):
    repo.commit("Dockerfile", "FROM <b>python</b>:latest\n")
    repo.ok("add", PIN, "--wrong", ":latest")
    repo.run()
    with repo.served() as http:
        page.goto(http.link)
        visit(page, "Lessons")
        lesson = card(page, PIN)
        lesson.locator("summary").click()
        expect(lesson).to_contain_text("FROM <b>python</b>:latest")
        press(lesson, "Enforce")
        expect(lesson.get_by_role("button", name="Stop enforcing")).to_be_focused()
        assert repo.ask("show", PIN)["checks"][0]["enforced"]
        at_rest(page)
        press(lesson, "Undo")
        expect(lesson).to_contain_text("Check, which only warns")


def test_quick_decisions_and_a_typed_wording_all_hold(repo, page):
    flagged = entry(SQUASH, "z", feedback="c", notes="It broke the build")
    repo.commit(INBOX, occurrences(PIN, 2) + entry(ALIKE, "x") + occurrences(SEED, 2) + flagged)
    repo.run()
    with repo.served() as http:
        review(page, http)
        candidates, match = page.get_by_role("region", name="Candidates"), card(page, PIN, ALIKE)
        buttons = [
            card(candidates, PIN).get_by_role("button", name="Pin").element_handle(),
            match.get_by_role("button", name="Same lesson").element_handle(),
        ]
        page.evaluate("buttons => buttons.forEach((button) => button.click())", buttons)
        expect(outcome(card(page, "Merged two lessons"))).to_be_visible()
        at_rest(page)
        assert [record["job"] for record in repo.ask("history")] == ["merge", "pin", "run"]

        press(card(candidates, SEED), "Reword")
        card(candidates, SEED).get_by_label("New wording").fill("Seed every generator")
        press(card(candidates, SEED), "Confirm")
        confirmed = card(candidates, "Added to MEMORY.md: “Seed every generator”")
        expect(confirmed.get_by_role("button", name="Undo")).to_be_enabled()

        # As after 20 more changes, the confirmation is no longer among those that are listed.
        page.route(
            "**/api/changes?", lambda route: route.continue_(url=f"{route.request.url}limit=1")
        )
        card(page, "It broke the build").get_by_text("Its lesson").click()
        press(card(page, "It broke the build"), "Reject")
        expect(page.locator(".card.settled", has_text="It broke the build")).to_be_visible()
        expect(confirmed.get_by_role("button", name="Undo")).to_be_disabled()


def test_progress_tiles_long_queries_and_hand_written_rules(repo, page):
    hebrew, error = "יש להריץ `make test` לפני כל מיזוג!", "database is locked"
    repo.write(MEMORY, f"# Memory\n\n- {PIN}\n")
    repo.commit(INBOX, entry(hebrew, "a", OLD) + entry(SEED, "b", errors=f"[{error}]"))
    with repo.served() as http:
        with locked(Workspace(repo.root), lambda: None):
            run = threading.Thread(target=http.post, args=["/api/run"])
            run.start()
            while not http.get("/api/progress").json():
                page.wait_for_timeout(50)
            page.goto(http.link)
            expect(page.locator("#progress")).to_contain_text("Waiting for another curator")
        run.join()
        page.get_by_role("link", name="Upkeep").click()
        expect(page.locator("#progress")).to_be_empty()
        expect(page.get_by_role("region", name="Upkeep")).to_contain_text("Tidiness: 5 of 10")
        assert_legible(page)

        visit(page, "Lessons")
        expect(card(page, "make test").locator(".facts")).to_contain_text("· old")
        expect(card(page, "make test").locator(".statement")).to_have_css("direction", "rtl")
        visit(page, "Overview")
        page.get_by_role("link", name="Stale").click()
        press(card(page, "make test"), "Archive")
        expect(outcome(card(page, "make test"))).to_contain_text(f"” from {INBOX}.")

        visit(page, "Recall")
        traceback = "".join(f'  File "a.py", line {n}, in f\n' for n in range(100))
        page.get_by_label("Error").fill(f"{traceback}OperationalError: {error}")
        expect(card(page, SEED)).to_be_visible()
        page.get_by_label("Error").clear()
        page.get_by_label("Command").fill("cd app\nmake")
        expect(page.get_by_label("Command")).to_have_value("cd app\nmake")
        page.get_by_label("Task").fill("Pin the digest of the Docker base image")
        card(page, PIN).get_by_role("link", name="Open").click()
        expect(card(page, PIN)).to_contain_text("Edit or delete it there")
        expect(card(page, PIN).get_by_role("button")).to_have_count(0)


def test_a_new_card_is_reviewed_edited_and_muted(repo, page):
    repo.commit(INBOX, entry(PIN, "a") + entry(SEED, "b") + entry(THREE, "c", importance=9))
    ids = {each["statement"]: each["id"] for each in repo.ask("entries")}
    answers = [{"entry": ids[PIN], "wrong": [":latest"]}, {"entry": ids[SEED], "always": True}]
    Curator(repo.root).answer(answers)
    repo.commit("app/[id]/Dockerfile", "FROM python:latest\n")
    repo.commit("ci/Dockerfile", "FROM node:edge\n")
    page.set_viewport_size(PHONE)
    with repo.served() as http:
        page.goto(http.link)
        expect(page.get_by_text("1 lesson should be recalled")).to_be_visible()
        visit(page, "Review")
        expect(page.get_by_role("region", name="General habits")).to_contain_text(SEED)
        lesson = card(page.get_by_role("region", name="New cards"), PIN)
        lesson.locator("summary").click()
        preview = lesson.get_by_role("status", name="Preview")
        expect(preview).to_contain_text("1 finding in the tree")
        press(lesson, "Edit card")
        box = lesson.get_by_label("The card")
        saved = box.input_value()
        box.fill(saved.replace(":latest", ":(latest"))
        expect(preview).to_contain_text("does not compile")
        box.fill(saved.replace(":latest", ":(latest|edge)"))
        expect(preview).to_contain_text("ci/Dockerfile:1")
        assert_legible(page)
        press(lesson, "Save card")
        expect(outcome(lesson)).to_contain_text("Edited the card")
        at_rest(page)

        visit(page, "Recall")
        press(page, "Replay the last 30 commits")
        note = card(page.get_by_role("region", name="Replay"), "app/[id]/Dockerfile")
        press(note, "Not useful here")
        assert_legible(page)
        press(note, "Mute")
        expect(outcome(note)).to_contain_text("Muted")
        assert [each["path"] for each in repo.ask("lint")] == ["ci/Dockerfile"]

        visit(page, "Lessons")
        lesson = card(page, PIN)
        lesson.locator("summary").click()
        expect(lesson).to_contain_text("Card, by a person")
        expect(lesson).to_contain_text("1 finding in the tree")
        press(lesson, "Unmute")
        expect(lesson).to_contain_text("2 findings in the tree")
