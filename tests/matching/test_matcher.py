"""Behaviour with the real models and, where it must hold there too, with the lexical matcher."""

import unicodedata

import pytest

from curator.errors import CuratorError
from curator.matching import Matcher, is_opposite, is_same
from curator.matching.models import EMBEDDER, NLI
from curator.model import MatchText

PNPM = [
    "Use pnpm, not npm",
    "npm install fails here; use pnpm",
    "This repo's package manager is pnpm",
]
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def item(name, text):
    return MatchText(name, text, text)


def test_three_wordings_are_one_pattern_or_suggested_as_one(memory):
    memory.night(*PNPM)
    linked = {name for patterns in memory.links.similar for name in patterns}
    assert memory.patterns == [0, 0, 0] or linked == set(memory.groups.values())
    assert not memory.links.conflicts


def test_a_lesson_in_other_words_joins_on_a_later_night(remember):
    memory = remember()
    memory.night("Run the database migrations before starting the server", "Keep commits small")
    first = dict(memory.verdicts)
    found = memory.night("Apply pending DB migrations first, then start the server")
    assert memory.patterns == [0, 1, 0]
    assert first.keys().isdisjoint(found.verdicts)


def test_the_lexical_matcher_merges_no_paraphrase(remember):
    memory = remember("lexical")
    memory.night("Run the tests before each push", "Run the tests before every push")
    assert memory.patterns == [0, 1]
    assert list(memory.links.similar) == [("0", "1")]


@pytest.mark.parametrize(
    "texts",
    [
        ("Use Node 18", "Use Node 20"),
        ("The database listens on port 5432", "The database listens on port 5433"),
        ("Always squash commits when merging", "Never squash commits when merging"),
        ("Run the migrations before the seed script", "Run the seed script before the migrations"),
    ],
)
def test_near_twins_that_disagree_conflict(memory, texts):
    memory.night(*texts)
    assert memory.patterns == [0, 1]
    assert list(memory.links.conflicts) == [("0", "1")]


@pytest.mark.parametrize("verb", ["", "Use "])
def test_different_jobs_neither_merge_nor_conflict(memory, verb):
    memory.night(f"{verb}PostgreSQL for all data", f"{verb}Redis for caching")
    assert memory.patterns == [0, 1]
    assert not memory.links.conflicts


def test_a_change_of_tool_conflicts_with_the_old_rule(remember):
    memory = remember()
    memory.night(*["Use Jest for tests"] * 3)
    memory.night(*["Use Vitest for tests, not Jest"] * 3)
    assert memory.patterns == [0, 0, 0, 3, 3, 3]
    assert list(memory.links.conflicts) == [("0", "3")]


@pytest.mark.parametrize(
    "texts",
    [
        [
            "提交前，先运行所有测试。",
            "提交前先运行所有测试",
            "提交前, 先运行所有测试!",
            "数据库连接必须使用连接池。",
            "日志里不要记录密码。",
        ],
        [
            "Перед коммитом запускайте все тесты.",
            "перед коммитом — запускайте все тесты!",
            unicodedata.normalize("NFD", "Перед коммитом, запускайте все тесты"),
            "Не храните пароли в журналах.",
            "Перед коммитом не запускайте все тесты.",
        ],
        [
            "Vérifier le schéma avant de déployer",
            unicodedata.normalize("NFD", "Vérifier le schéma avant de déployer."),
            "vérifier le schéma, avant de déployer !",
            "Vérifier le schéma après avoir déployé",
            "Ne jamais journaliser les mots de passe",
        ],
    ],
)
def test_other_languages_merge_near_copies_alone(memory, texts):
    memory.night(*texts)
    assert memory.patterns == [0, 0, 0, 3, 4]


def test_english_models_do_not_merge_another_language(remember):
    memory = remember()
    memory.night("Die Tests immer vor dem Commit starten", "Die Tests stets vor dem Commit starten")
    assert memory.patterns == [0, 1]


def test_a_multilingual_embedder_suggests_translations(remember):
    memory = remember(embedder=MULTILINGUAL)
    memory.night(
        "Run all the tests before you commit",
        "提交前先运行所有测试",
        "Не храните пароли в журналах",
        "Passwörter gehören nicht in die Logs",
    )
    assert memory.patterns == [0, 1, 2, 3]
    assert set(memory.links.similar) == {("0", "1"), ("2", "3")}


def test_repeats_and_quiet_nights_need_no_model(remember, tmp_path):
    memory = remember(cache=tmp_path, models_dir=tmp_path)
    assert len(memory.night(*["Keep commits small"] * 668).matched) == 668
    assert set(memory.patterns) == {0}
    assert not memory.night().verdicts


def test_a_passed_deadline_judges_some_and_leaves_the_rest(remember):
    memory = remember("lexical")
    texts = [f"Worker pool{n} drains queue{n}" for n in range(50)] * 2
    found = memory.night(*texts, deadline=0)
    assert 0 < len(found.matched) < 100
    assert {entry for pair in found.verdicts for entry in pair} <= found.matched
    memory.night()
    assert memory.patterns == list(range(50)) * 2


def test_a_warm_cache_gives_the_same_verdicts_without_the_weights(remember, tmp_path):
    tokenizer = tmp_path / NLI.name / "tokenizer.json"
    tokenizer.parent.mkdir(parents=True)
    tokenizer.write_bytes(NLI.file("tokenizer.json", None).read_bytes())
    cold = remember(cache=tmp_path).night(*PNPM)
    assert cold.verdicts
    assert remember(cache=tmp_path, models_dir=tmp_path).night(*PNPM) == cold


def test_a_damaged_or_unwritable_cache_changes_nothing(remember, tmp_path):
    expected = remember(cache=tmp_path).night(*PNPM)
    files = list(tmp_path.glob("*.sqlite"))
    for file in files:
        file.write_bytes(b"not a database" * 100)
    assert remember(cache=tmp_path).night(*PNPM) == expected
    assert remember(cache=files[0] / "below-a-file").night(*PNPM) == expected


def test_a_missing_model_is_an_error_that_offers_the_ways_out(remember, tmp_path):
    with pytest.raises(CuratorError, match=r"MiniLM.*--models DIR.*--matcher lexical"):
        remember(cache=tmp_path, models_dir=tmp_path).night(*PNPM)


def test_a_models_folder_is_read_and_a_cut_file_is_named(tmp_path):
    for folder, size in (("whole", None), ("cut", 1000)):
        target = tmp_path / folder / EMBEDDER.name
        target.mkdir(parents=True)
        for name in ("config.json", "tokenizer.json", "model.safetensors"):
            content = EMBEDDER.file(name, None).read_bytes()
            (target / name).write_bytes(content[:size] if name == "model.safetensors" else content)
    items = [item("a", "Keep commits small")]
    with pytest.raises(CuratorError, match="damaged"):
        Matcher("models", tmp_path, tmp_path / "cut").index(items).search("small commits")
    assert (
        Matcher("models", tmp_path, tmp_path / "whole").index(items).search("small commits")[0][1]
        > 0.5
    )


def test_compare_always_judges_against_a_single_entry(memory):
    texts = ["always pin versions.", "Never pin versions", "Lunch is at noon"]
    queries = [item(f"q{n}", text) for n, text in enumerate(texts)]
    found = memory.matcher.compare(queries, [item("a", "Always pin versions")], {})
    assert [(is_same(v), is_opposite(v)) for v in found.values()] == [(1, 0), (0, 1), (0, 0)]
    assert not memory.matcher.compare(queries, [item("a", "Always pin versions")], found)


def test_the_index_ranks_the_relevant_entry_first(memory):
    items = [item("a", "Keep commits small"), item("b", "Close database connections after use")]
    assert memory.matcher.index(items).search("leaked database connection")[0][0] == 1


@pytest.mark.parametrize(
    "texts",
    [
        ("Mock the database in unit tests", "Never mock the database in integration tests"),
        ("Use url.hostname to check a redirect", "Do not use url.netloc to check a redirect"),
        ("Clear the cache after a deploy", "The cache is not cleared after a deploy"),
    ],
)
def test_another_scope_or_the_reason_for_a_rule_is_no_conflict(remember, texts):
    memory = remember()
    memory.night(*texts)
    assert memory.patterns == [0, 1]
    assert not memory.links.conflicts
