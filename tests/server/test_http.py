"""The HTTP API."""

from support import INBOX, entry, lessons

PIN = "Pin the Docker base image by digest"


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
        assert http.get(f"/api/memories/{hit['id']}?scope=team").json()["field"] == "scope"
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


def test_only_the_schema_and_the_dashboards_files_need_no_token(repo):
    with repo.served() as http:
        del http.headers["Authorization"]
        for path, methods in http.get("/openapi.json").json()["paths"].items():
            assert {http.request(method, path).status_code for method in methods} == {401}
        assert [http.get(path).status_code for path in ("/", "/main.js")] == [200, 200]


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
