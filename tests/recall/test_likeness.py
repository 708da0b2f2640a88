"""Tasks and edits, against lessons with and without the commits that taught them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INBOX, entry

from curator import Curator
from curator.text.words import edit_terms, is_test, language, words

SSRF = "Webhook targets must be checked against private addresses before any request is sent"
MONEY = "Store prices as integer cents, never as floats"
PICKLE = "Never call `pickle.loads` on data from a queue"
CHINESE = "数据库迁移必须在部署之前运行"
GERMAN = "Überweisungen dürfen nur mit Prüfsumme gespeichert werden"
LOOP = "Look things up once, outside the loop"
FAULTY = "for row in rows:\n    owner = session.query(Owner).filter_by(id=row.owner_id).one()\n"


@pytest.fixture
def curator(repo):
    texts = (SSRF, MONEY, PICKLE, CHINESE, GERMAN, "Run the slow tests in parallel")
    repo.commit(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    repo.commit("report.py", FAULTY)
    repo.write("report.py", "owners = load_owners(rows)\n")
    repo.append(entry(LOOP, "s9"))
    repo.commit(message="Speed up the quarterly statement")
    return Curator(repo.root)


def said(curator, **query):
    return [lesson.statement for lesson in curator.recall(**query)]


def test_a_task_finds_the_lesson_on_its_subject(curator):
    for task, lesson in {
        "let customers register a webhook target": SSRF,
        "the price is off by a cent in the basket": MONEY,
        "部署前检查数据库迁移": CHINESE,
        "Prüfsumme der Überweisung anzeigen": GERMAN,
        "the quarterly statement is too slow": LOOP,  # by its commit's subject
    }.items():
        assert said(curator, task=task) == [lesson]


def test_small_talk_and_routine_requests_get_nothing(curator):
    for task in ("yes, go on", "run the tests", "commit and push", "make the footer float left"):
        assert said(curator, task=task) == []


def test_an_edit_finds_the_lesson_whose_commit_removed_such_code(curator):
    code = "for line in lines:\n    tax = session.query(Tax).filter_by(id=line.tax_id).one()"
    assert said(curator, files=["billing.py"], code=code) == [LOOP]
    assert said(curator, files=["CHANGELOG.md"], code=code) == []
    assert said(curator, files=["billing.py"], code="taxes = sorted(names, key=len)") == []


@pytest.mark.parametrize(("key", "shown"), [("wrong", [LOOP]), ("code", [])])
def test_only_a_card_with_a_check_still_goes_by_its_fix(curator, key, shown):
    (loop,) = (found.id for found in curator.entries() if found.statement == LOOP)
    assert curator.answer([{"entry": loop, key: [r"query\(Owner\)"]}]).accepted == [loop]
    code = "for line in lines:\n    tax = session.query(Tax).filter_by(id=line.tax_id).one()"
    assert said(curator, files=["billing.py"], code=code) == shown


def test_an_edit_finds_the_lesson_that_names_its_call(curator):
    code = "def handle(message):\n    job = pickle.loads(message.body)\n    return job.run()"
    assert said(curator, files=["worker.py"], code=code) == [PICKLE]
    assert said(curator, files=["worker.py"], code="# pickle.loads(message.body)\nx = 1") == []


def test_one_word_a_suffix_or_a_boolean_is_not_enough(repo):
    lessons = (
        "Keep `isChartered = false` on ferries",
        "Regenerate tokens.json and theme.css",
        SSRF,
    )
    repo.commit(INBOX, "".join(entry(text, "s") for text in lessons))
    curator = Curator(repo.root)
    assert said(curator, files=["a.kt"], code="trip.isChartered = true") == [lessons[0]]
    assert said(curator, files=["a.kt"], code="spinner.isVisible = false") == []
    assert said(curator, task="update tokens.json and theme.css") == [lessons[1]]
    for task in ("fix manifest.json and login.css", "rename the webhook page"):
        assert said(curator, task=task) == []


def test_the_code_that_a_feature_replaced_is_no_mistake(repo):
    repo.commit("report.py", FAULTY)
    repo.write("report.py", "".join(f"column_{n} = export({n})\n" for n in range(30)))
    repo.append(entry(LOOP, "s"))
    repo.commit(message="Export the quarterly statement")
    assert said(Curator(repo.root), files=["billing.py"], code=FAULTY) == []


def test_a_reason_never_quotes_the_task(curator):
    (lesson,) = curator.recall(task="add webhooksecretvalue to the webhook targets")
    assert lesson.reason == "the task is about webhook, targets"


def test_inflections_and_ways_of_joining_words_meet():
    assert len(words("deploy deploys deployed deploying query queries queried")) == 2
    assert words("URLs").keys() == words("url").keys()
    assert words("resetTokens cached logging").keys() == words("reset_token caches log").keys()


def test_files_are_told_apart_by_language_and_purpose():
    assert language("web/App.TSX") == language("a.js") != language("a.py")
    assert [is_test(p) for p in ("tests/a.py", "a.spec.ts", "contest.py")] == [True, True, False]


@given(st.text())
def test_any_text_gives_terms_that_the_index_can_store(text):
    for term in (*words(text), *edit_terms(text)):
        assert term and "\n" not in term
