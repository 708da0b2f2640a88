"""The multilingual matcher with its real models, and what it needs no model for."""

import pytest
from support import INBOX, entry, occurrences

from curator.matching.language import is_english
from curator.matching.models import MULTILINGUAL_EMBEDDER, MULTILINGUAL_NLI
from curator.matching.multilingual import may_be_reversed
from curator.matching.relations import is_opposite, is_same
from curator.model import MatchText

ARGON = [
    "Hash passwords with Argon2.",
    "パスワードのハッシュ化にはArgon2を使うこと。",
    "Las contraseñas se guardan como hash de Argon2.",
]
RUSSIAN = ["Храни время в UTC", "Не глотай исключения молча", "Запускай линтер перед коммитом"]


def test_rematch_joins_translations_and_reports_an_opposite(repo):
    texts = [*ARGON, "日志里不要记录用户的手机号。", "日志里要记录用户的手机号。"]
    repo.write(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(texts)))
    repo.run()
    assert len(repo.ask("patterns")) == 5
    report = repo.run("--rematch", "--matcher", "multilingual")
    assert sorted(len(p["sessions"]) for p in repo.ask("patterns")) == [1, 1, 3]
    assert len(report["conflicts"]) == 1


def test_search_crosses_languages(remember):
    items = [MatchText(text, text, text) for text in [*RUSSIAN, ARGON[1]]]
    index = remember("multilingual").matcher.index(items)
    assert index.search("how to protect a password")[0][0] == 3


def test_english_lessons_get_the_english_verdicts_and_no_other_model(remember, monkeypatch):
    asked, real = set(), type(MULTILINGUAL_NLI).file
    monkeypatch.setattr(
        type(MULTILINGUAL_NLI), "file", lambda model, *a: asked.add(model) or real(model, *a)
    )
    texts = "Keep commits small", "Prefer small commits", "Make commits large"
    found = remember("multilingual").night(*texts)
    assert found.verdicts and found == remember().night(*texts)
    assert asked.isdisjoint([MULTILINGUAL_EMBEDDER, MULTILINGUAL_NLI])


def test_the_default_matcher_names_the_multilingual_one_once(repo, real_models):
    def is_told(*flags):
        return any("--matcher multilingual" in alert for alert in repo.run(*flags)["alerts"])

    repo.write(INBOX, occurrences(RUSSIAN[0], 2))
    assert not is_told()
    repo.append(entry(RUSSIAN[1], "t"))
    assert is_told()
    repo.append(occurrences(RUSSIAN[2], prefix="u"))
    assert not is_told()
    assert not is_told("--rematch")


@pytest.mark.parametrize(
    "a, b",
    [
        ("Для очередей используй Kafka", "Сообщения отправляй через RabbitMQ"),
        ("Lösche Backups nach 30 Tagen", "Sicherungen bleiben 90 Tage"),
        ("Запускай линтер перед коммитом", "После коммита нужна проверка линтером"),
    ],
)
def test_wordings_that_may_be_reversed(a, b):
    assert may_be_reversed(a, b) and may_be_reversed(b, a)
    assert not may_be_reversed(*ARGON[:2])


@pytest.mark.parametrize(
    "a, b, conflict",
    [
        ("Nimm Tabs statt Leerzeichen", "Nimm Leerzeichen statt Tabs", True),
        ("Tabs sind verboten, nimm Leerzeichen", "Nimm Tabs, Leerzeichen sind verboten", True),
        ("Envía los correos de forma síncrona", "El correo se manda de manera asíncrona", True),
        ("用 Ruff 代替 Black 格式化", "用 Black 格式化代码", True),
        ("Valida el correo en el servidor", "Valida el teléfono en el servidor", False),
        ("部署前要备份数据库", "部署前要备份配置文件", False),
    ],
)
def test_the_model_tells_look_alikes_apart(remember, a, b, conflict):
    (verdict,) = remember("multilingual").night(a, b).verdicts.values()
    assert not is_same(verdict)
    assert is_opposite(verdict) == conflict


def test_an_identifier_does_not_hide_text_without_spaces():
    assert not is_english("CSVはShift_JISで出力する。", lambda _: 1)
