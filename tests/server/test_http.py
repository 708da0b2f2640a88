"""The HTTP API, and the dashboard in a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright
from support import INBOX, MEMORY, OLD, entry, later, lessons, program, sightings

PIN = "Pin the Docker base image by digest"
ALIKE = "Pin each Docker base image to its digest so builds repeat"
HOSTILE = (
    "Never render <img src=x onerror=document.title=1> or <script>document.title=1</script> raw"
)


def test_the_routes(repo):
    repo.write(INBOX, "".join(entry(text, "s") for text in lessons(5)))
    with repo.served() as http:
        body = {"text": PIN, "session": "a", "confidence": "validated"}
        assert [http.post("/api/memories", json=body).status_code for _ in range(2)] == [201, 200]
        (hit,) = http.get("/api/memories?query=docker&confidence=validated").json()["items"]
        page = http.get("/api/memories?offset=4&limit=4").json()
        assert (page["total"], len(page["items"])) == (6, 2)
        http.post(f"/api/memories/{hit['id']}/bump").raise_for_status()
        assert http.get("/api/overview").json()["most_used"]["statement"] == PIN
        plain = http.post("/api/memories/auto", content="Lesson: Seed every random test")
        given = http.post("/api/memories/auto", json={"text": "Lesson: Seed every random test"})
        assert (len(plain.json()["added"]), given.json()["repeated"]) == (1, 1)
        assert "/api/memories/{id}/bump" in http.get("/openapi.json").json()["paths"]


def test_recall(repo):
    repo.write(INBOX, "".join(entry(text, "s") for text in [*lessons(5), PIN]))
    task = "pin the docker base image digest"
    expected = repo.ask("recall", "--task", task, "--file", "a", "--file", "b")
    assert [found["statement"] for found in expected] == [PIN]
    with repo.served() as http:
        assert http.get("/api/recall", params={"task": task, "file": ["a", "b"]}).json() == expected
        body = {"task": task, "files": ["a", "b"], "code": " " * 100_000}
        assert http.post("/api/recall", json=body).json() == expected
        assert http.get("/api/recall").json() == []
        refused = http.get("/api/recall?file=a%00")
        assert (refused.status_code, refused.json()["field"]) == (422, "files")


def test_refusals_are_json_that_names_the_field(repo):
    def chunks():
        yield from [b"x" * 2**19] * 3

    with repo.served() as http:
        for options, status, field in [
            (
                {"json": {"text": PIN}, "headers": {"Authorization": "Bearer no"}},
                401,
                "Authorization",
            ),
            ({"json": {"text": PIN}, "headers": {"Host": "other.example"}}, 403, "Host"),
            ({"json": {"text": PIN}, "headers": {"Origin": "http://other.example"}}, 403, "Origin"),
            ({"json": {"text": PIN, "feedback": "z"}}, 422, "feedback"),
            ({"json": {"text": "none"}}, 422, "text"),
            ({"json": {}}, 422, "text"),
            ({"content": b"x" * (2**20 + 1)}, 413, "body"),
            ({"content": chunks()}, 413, "body"),
        ]:
            answer = http.post("/api/memories", **options)
            assert (answer.status_code, answer.json()["field"]) == (status, field)
        assert http.post("/api/memories/p-1234/bump").status_code == 404
        assert http.post("/api/memories/auto", content=b"\xff").json()["field"] == "text"
    assert repo.files() == {}


@pytest.fixture
def page():
    path = program("chromium", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
        expect.set_options(timeout=30_000)
        yield page
        browser.close()


def test_the_dashboard_on_a_phone_by_keyboard(repo, page):
    repo.write(INBOX, sightings(PIN, 2) + entry(ALIKE, "s3") + sightings(HOSTILE, date=later(-300)))
    repo.append(
        entry("Always squash the commits", "a", OLD) + entry("Never squash the commits", "b")
    )
    repo.run()
    with repo.served() as http:
        page.goto(http.link)
        expect(page.locator("#cards .stale")).to_contain_text(HOSTILE)
        page.keyboard.press("/")
        page.keyboard.type("render")
        expect(page.locator("#count")).to_have_text("1 lesson")
        for key in ["Tab"] * 5 + ["Enter"]:
            page.keyboard.press(key)
        expect(page.locator(".evidence li")).to_have_count(3)
        assert page.title() == "curator" and page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert repo.status() == ""
        page.get_by_role("button", name="Restore").first.click()
        expect(page.locator("#notice")).to_contain_text("Restored")
        page.get_by_role("button", name="Review").click()
        page.get_by_role("button", name="Same lesson").first.click()
        expect(page.locator("#notice")).to_contain_text("Merged")
        page.get_by_role("button", name="Not a conflict").click()
        expect(page.locator(".conflict")).to_have_count(0)
    assert PIN in repo.read(MEMORY) and repo.read(INBOX).count(HOSTILE) == 1
    assert [record["job"] for record in repo.ask("history")] == [
        "resolve",
        "merge",
        "restore",
        "run",
    ]
