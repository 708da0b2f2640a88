"""Words in text that is not plain ASCII, with no dictionary. Hooks import it only for such text."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby

# Grammar, small talk and the verbs of any request. A Chinese character stands here alone only if
# few distinctive words hold it, since it cuts them in two.
_STOP_WORDS = """
的 了 吗 嗎 呢 吧 啊 呀 嗯 哦 把 给 給 在 是 和 或 也 都 就 还 還 又 再 很 太 我 你 您 他 她 它 们
們 这 這 那 哪 个 個 些 被 让 讓 从 從 不 没 沒 要 有 得 着 但 而 么 麼 才 先 该 該 帮 幫 做 每 不要
不是 不行 不对 没有 沒有 还是 還是 就是 只要 这个 這個 那个 那個 我们 我們 帮我 幫我 一下 一个 一個
一些 一次 一遍 一点 一點 一起 一直 一定 一样 一樣 一律 一段 一份 一条 可以 可能 能够 不能 不会 不會
需要 必须 必須 应该 應該 应当 务必 记得 注意 避免 防止 否则 否則 不然 如果 因为 因為 所以 然后 然後
但是 而且 或者 以及 并且 之前 之后 之後 以前 以后 以後 时候 時候 现在 現在 刚才 剛才 已经 已經 今天
明天 昨天 什么 什麼 怎么 怎麼 为什么 為什麼 如何 是否 这样 這樣 那样 这里 這裡 里面 使用 进行 進行
通过 通過 直接 所有 全部 其他 其它 自己 只能 只有 东西 事情 情况 导致 導致 出现 出現 遇到 看看 看到
告诉 知道 觉得 好的 好像 谢谢 謝謝 感谢 辛苦 麻烦 你好 请问 請問 明白 解释 试试 通常 場合 必要 今日
明日 昨日 今回 前回 以上 以下 本当 大丈夫 了解 承知 一度 一回 一緒 自分 方法 感謝 説明 利用 可能性
何度 最初 最後 그리고 그런데 하지만 그래서 그냥 다시 먼저 지금 오늘 내일 어제 방금 조금 모두 전부
반드시 항상 절대 해줘 해주세요 주세요 주십시오 부탁 감사 고마워 좋아 좋아요 알겠어 알겠습니다 괜찮아
한다 된다 있다 없다 않는다 합니다 됩니다 있어요 있습니다 없어요 해야 하면 하는 하고 하지 않고 있는
없는 때는 때만 때문 전에 후에 다음 다른 이것 그것 이거 그거 이런 그런 어떻게 무엇 사용 필요 경우
설명 같은 위해 대한 что это этот эта эти тот как так там тут здесь для при без над под про через
перед после или если иначе чтобы потому почему когда где чем уже ещё все всё весь всегда никогда
только тоже также очень просто его она они оно нас вас нам вам мне меня наш ваш мой свой был было
были быть будет есть нет нужно надо можно нельзя должен должно может следует стоит какой который раз
теперь сейчас потом дальше сегодня спасибо пожалуйста хорошо ладно привет давай делать делает сделай
сделать используй хочу объясни посмотри значит
"""
# What nearly every coding task says, under the English word that recall knows as routine.
_ROUTINE = {
    "add": "添加 新增 增加 加上 追加 추가 добавь",
    "app": "应用 應用 アプリ приложение",
    "branch": "分支 ブランチ 브랜치 ветка",
    "bug": "バグ 不具合 버그 баг",
    "build": "构建 建置 ビルド 빌드 сборка",
    "call": "调用 呼叫 呼出 호출 вызов",
    "change": "修改 更改 改成 改为 改用 变更 變更 调整 調整 変更 변경 바꿔줘 измени поменяй",
    "check": "检查 檢查 确认 確認 查看 チェック 확인 проверь",
    "code": "代码 代碼 程式碼 コード 코드 код",
    "comment": "注释 註解 コメント 주석 комментарий",
    "commit": "提交 コミット 커밋 коммит закоммить",
    "continue": "继续 繼續 接着 続行 계속 продолжай",
    "create": "创建 建立 新建 生成 作成 생성 작성 만들어줘 создай",
    "default": "默认 預設 デフォルト",
    "delete": "删除 刪除 删掉 去掉 削除 삭제 제거 удали удаляй",
    "doc": "文档 ドキュメント 문서 документация",
    "error": "错误 錯誤 报错 報錯 エラー 오류 에러 ошибка",
    "fail": "失败 失敗 실패",
    "feature": "功能 機能 기능",
    "file": "文件 檔案 ファイル 파일 файл",
    "fix": "修复 修復 修正 解决 解決 수정 고쳐줘 исправь почини",
    "folder": "目录 目錄 文件夹 フォルダ フォルダー ディレクトリ 폴더 папка",
    "function": "函数 函式 関数 함수 функция",
    "implement": "实现 實現 實作 支持 実装 対応 구현 реализуй",
    "improve": "优化 優化 改进 改善 개선 улучши",
    "merge": "合并 合併 マージ 병합",
    "name": "名字 名称 名稱 名前 이름 имя",
    "open": "打开 打開 открой",
    "plan": "计划 方案 方針 계획 план",
    "problem": "问题 問題 原因 문제 проблема",
    "project": "项目 專案 プロジェクト 프로젝트 проект",
    "push": "推送 プッシュ 푸시 запушь",
    "read": "读取 讀取 読込 прочитай",
    "refactor": "重构 重構 リファクタリング 리팩터링 рефакторинг",
    "return": "返回 반환 верни",
    "review": "评审 レビュー 리뷰 ревью",
    "run": "运行 運行 执行 執行 実行 실행 запусти запускать",
    "script": "脚本 腳本 スクリプト 스크립트 скрипт",
    "set": "设置 設置 設定 指定 설정",
    "show": "显示 顯示 展示 表示 표시 покажи",
    "start": "开始 開始 시작 начни",
    "stop": "停止 중지 останови",
    "task": "任务 任務 タスク 작업 задача",
    "test": "测试 測試 テスト 테스트 тест",
    "time": "时间 時間 시간 время",
    "update": "更新 업데이트 обнови",
    "user": "用户 用戶 使用者 利用者 ユーザー ユーザ 사용자 пользователь",
    "version": "版本 バージョン 버전 версия",
    "work": "工作 处理 處理 完成 作業 処理 完了 처리 완료 работает",
    "write": "编写 写一个 寫一個 напиши",
}

# Each with its English word, or with none if it is a stop word.
COMMON = dict.fromkeys(_STOP_WORDS.split(), "") | {
    word: english for english, words in _ROUTINE.items() for word in words.split()
}
# Latin letters, and what stands apart from them even where no space does. Ranges as wide as the
# Han characters are slow to compile, so scripts are told apart by comparison.
_RUN = re.compile(
    r"[0-9A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u024f]+"
    r"|[\u0e00-\u0eff]+|[\u0900-\u0963\u0966-\u0dff]+"  # Thai and Indic vowel signs are not \w
    r"|[^\W\0-\u024f]+"
)
_OKURIGANA = "きぎしちびみりいえけげせねべめれっ"
_SHORTEST_COMPOUND, _LOANWORD_STEM = 7, 4
_LOANWORD_ENDINGS = ("ション", "ング", "メント")
_KOREAN_ENDING = re.compile(
    r"(?<=..)(?:[하해한할함합했되돼된될됩됐].*|(?:에서|에게|으로|부터|까지|마다|처럼|보다|입니다|이다"
    r"|[을를이가은는의에로도만와과별들용])+)$"
)
_RUSSIAN_ENDING = re.compile(r"(?<=...)(?:[аяыи]ми|[ое]го|[аеоя][мх]|[ое]в|[аеиоуыюяйь]+)$")
_STEM_LENGTH = 5
_LONGEST_COMMON = 4  # characters of a common word in Chinese or Japanese


def pieces(text: str) -> Iterator[str]:
    """The words in order, less grammar and small talk. Routine words come as the English ones.

    Chinese characters come as overlapping pairs, since most words have two and no space ends them.
    """
    runs = list(_runs(text))
    has_kana = any(script in ("hiragana", "katakana") for script, _ in runs)
    for script, run in runs:
        if script == "han":
            # The particles of Chinese are parts of words in Japanese: 在庫, 個人.
            is_chinese = not has_kana and len(run) > _LONGEST_COMMON
            yield from _pairs_between_common_words(run, shortest=1 if is_chinese else 2)
        elif script == "thai":
            yield from _pairs(run)
        elif script == "katakana":
            yield from _loanwords(run)
        elif run.isascii():
            yield run
        elif script != "hiragana":  # which is mostly grammar
            word = _KOREAN_ENDING.sub("", run) if script == "hangul" else run
            common = COMMON.get(run.lower(), _common_stems().get(stem(word)))
            if common or (common is None and len(word) > (1 if script == "hangul" else 2)):
                yield common or word


def stem(word: str) -> str:
    """Of a piece that is not ASCII. Latin letters lose their accents and nothing else."""
    script, word = _script(word[0]), word.casefold()
    if script == "katakana":
        return word.rstrip("ー")[:_LOANWORD_STEM] or word
    if word[0] <= "\u024f":
        return "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
    return _RUSSIAN_ENDING.sub("", word.replace("ё", "е"))[:_STEM_LENGTH]


def phrases(pairs: Collection[str], text: str) -> list[str]:
    """The stretches of a text that these pairs cover, since a pair may be half of two words."""
    starts = {n for n in range(len(text)) if text[n : n + 2] in pairs}
    starts |= {m for n in starts for m in (n - 1, n + 1) if COMMON.get(text[m : m + 2])}
    kept = (c if n in starts or n - 1 in starts else " " for n, c in enumerate(text))
    return list(dict.fromkeys("".join(kept).split()))


def _is_unspaced(word: str) -> bool:
    return _script(word[0]) in ("han", "hiragana", "katakana", "thai")


def _script(letter: str) -> str:
    if "\u3400" <= letter <= "\u9fff" or letter == "々":
        return "han"
    if "\u3041" <= letter <= "\u30ff":
        return "hiragana" if letter < "\u30a0" else "katakana"
    if "\u0e00" <= letter <= "\u0eff":
        return "thai"
    return "hangul" if "\uac00" <= letter <= "\ud7a3" else ""


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of one script. 引き当て is read as 引当, which is also how it may be written."""
    for run in _RUN.findall(unicodedata.normalize("NFKC", text)):
        if run.isascii():
            yield "", run
            continue
        parts = [(script, "".join(letters)) for script, letters in groupby(run, _script)]
        yield from parts
        for (_, before), (_, kana), (script, after) in zip(
            parts, parts[1:], parts[2:], strict=False
        ):
            is_joined = len(before) == len(kana) == len(after) == 1 and kana in _OKURIGANA
            if is_joined and script == _script(before) == "han":
                yield "han", before + after


def _pairs_between_common_words(run: str, shortest: int) -> Iterator[str]:
    """A pair may reach into a routine word, which can be part of a distinctive one: 软删除."""
    start = at = lead = 0
    while at < len(run):
        ends = range(min(at + _LONGEST_COMMON, len(run)), at + shortest - 1, -1)
        end = next((end for end in ends if run[at:end] in COMMON), 0)
        if end:
            english = COMMON[run[at:end]].split()
            if start < at:
                yield from _pairs(run[start - lead : at + len(english)])
            yield from english
            start, lead = end, len(english)
        at = end or at + 1
    yield from _pairs(run[start - lead :])


def _pairs(run: str) -> Iterator[str]:
    return (run[n : n + 2] for n in range(len(run) - 1))


def _loanwords(run: str) -> Iterator[str]:
    """A long one is likely two, so its end counts too: リフレッシュトークン meets トークン."""
    is_compound = len(run) >= _SHORTEST_COMPOUND and not run.endswith(_LOANWORD_ENDINGS)
    for word in (run, run[-_LOANWORD_STEM:]) if is_compound else (run,):
        if len(word) > 1:
            yield from COMMON.get(word, word).split()


@cache
def _common_stems() -> dict[str, str]:
    """For the languages that inflect."""
    return {stem(word): english for word, english in COMMON.items() if not _is_unspaced(word)}
