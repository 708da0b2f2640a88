"""Recall and search in other languages, with no model."""

import pytest

from curator import Curator
from curator.journal.reader import read
from curator.recall import index
from curator.text.words import has_other_letters, words

POOL = "遇到「连接池已耗尽」时，先检查事务是否忘记提交；不要直接调大连接数。"
DISK = "构建时出现ENOSPC说明磁盘满了，先清理旧的Docker镜像。"
CONFIG = "修改config/db.yaml之后要重启数据库。"
TOKEN = "リフレッシュトークンは一度使ったらローテーションする。"
STOCK = "在庫の引き当ては楽観ロックで行う。"
PAYMENT = "결제 요청에는 반드시 멱등성 키를 넣어야 한다."
CACHE = "Ключ кэша должен содержать идентификатор арендатора."
CENTS = "Beträge werden immer in Cent gespeichert, nie als Gleitkommazahl."


@pytest.fixture
def curator(repo):
    lessons = (POOL, DISK, CONFIG, TOKEN, STOCK, PAYMENT, CACHE, CENTS)
    repo.commit("LESSONS.md", "".join(f"- {lesson}\n" for lesson in lessons))
    return Curator(repo.root, matcher="lexical")


def said(curator, **query):
    return [lesson.statement for lesson in curator.recall(**query)]


def test_a_reworded_task_finds_its_lesson(curator):
    for task, lesson in {
        "高峰期连接池不够用了": POOL,
        "给Ｄｏｃｋｅｒ镜像瘦身": DISK,
        "トークンをリフレッシュして": TOKEN,
        "注文時の在庫引当を実装して": STOCK,
        "결제를 요청하는 코드를 작성해줘": PAYMENT,
        "добавь кэш для настроек арендаторов": CACHE,
        "speichere den Betrag in Cent": CENTS,
    }.items():
        assert said(curator, task=task) == [lesson]
        assert curator.search(task)[0].statement == lesson


def test_a_reason_names_whole_words(curator):
    (lesson,) = curator.recall(task="高峰期连接池不够用了")
    assert lesson.reason == "the task is about 连接池, 连接"


def test_small_talk_and_routine_requests_get_nothing(curator):
    for task in (
        "好的，继续",
        "先检查一下，不要直接提交",
        "もう一度テストを実行してください",
        "네, 반드시 해야 한다",
        "да, это должен быть тест",
        "das wird immer als erstes gezeigt",
    ):
        assert said(curator, task=task) == []


def test_errors_and_paths_are_found_with_no_space_around_them(curator):
    assert said(curator, error="12:00:01 获取连接失败：连接池已耗尽（最大 20）") == [POOL]
    assert said(curator, error="npm ERR! code ENOSPC") == [DISK]
    assert said(curator, error="错误：找不到指定的打印机") == []
    assert said(curator, files=["config/db.yaml"]) == [CONFIG]


def test_latin_words_keep_their_meaning_beside_others():
    assert words("用S3和md5").keys() == words("S3 md5").keys()
    assert "bin" in words("scripts die in bin")
    assert not has_other_letters("✓ it’s done — really")


@pytest.mark.parametrize(
    "marks", ["・・", ("1、", "2、"), ("１．", "２．"), "①②", ("1.", "2."), "--"]
)
def test_a_list_with_no_spaces_has_an_entry_for_each_item(marks):
    lessons = [STOCK, "禁止强推"]
    journal = "".join(f"{mark}{text}\n" for mark, text in zip(marks, lessons, strict=True))
    assert [e.statement for e in read(journal.encode(), "LESSONS.md").entries] == lessons


def test_a_japanese_write_up_gives_its_remedy():
    journal = f"## 売り越し\n\n### 症状\n在庫が負になる。\n### 原因\n競合。\n### 対策\n{STOCK}\n"
    assert [e.statement for e in read(journal.encode(), "GOTCHAS.md").entries] == [STOCK]


def test_an_index_of_other_terms_is_rebuilt(curator, repo, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(index, "_TERMS_VERSION", 1)
        curator.recall(task="连接池")
        assert index.open_index(repo.root)
    assert not index.open_index(repo.root)
    assert said(Curator(repo.root), task="连接池不够用") == [POOL]
    assert index.open_index(repo.root)
