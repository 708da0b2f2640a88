"""What the names of fields and sections mean, whichever tool or person chose them."""

import re
from functools import lru_cache

from curator.text.lazy import regex


def _table(**names: str) -> dict[str, str]:
    return {name.strip(): role for role, listed in names.items() for name in listed.split(",")}


# Roles of the fields that hold what an entry says. The others hold facts about the entry.
ADVICE = ("rule", "action")
CONTENT = frozenset(
    {*ADVICE, "summary", "lesson", "fix", "apply", "why", "problem", "details", "title"}
)

FIELDS = _table(
    rule="""rule, the rule, new rule, hard rule, golden rule, general rule, rule of thumb,
        rule for next time, prevention rule, principle, guideline, statement, advice, instruction,
        directive, 规则, 規則, ルール, regel, règle, regla, regra, правило, regola,
        규칙, 방지 규칙""",
    action="""action, actions, next action, action item, prevention, prevention guidance,
        prevention strategy, prevention strategies, prevention tips, prevent, how to prevent,
        how to avoid, next time, for next time, going forward, in future, from now on, do instead,
        instead, what to do, what to do instead, what to do differently, do differently,
        recommendation, guidance, correct approach, right approach, better approach,
        correct behavior, correct behaviour, best practice,
        正确做法, 正確做法, 对策, 改进措施, 防止策, 再発防止策, 行动, 预防, 建议, 対策,
        再発防止, 대책, 예방, 재발 방지, prevención, prévention""",
    summary="summary, tl dr, tldr, one liner, gist, in short, 摘要, 总结, 概要",
    lesson="""learning, learnings, lesson, lessons, lesson learned, lessons learned, lesson learnt,
        learned, learnt, what i learned, what we learned, key learning, key learnings, key lesson,
        insight, key insight, takeaway, key takeaway, takeaways, key takeaways, finding, discovery,
        til, tip, gotcha, pattern, decision, observation, content, text, memory, fact,
        教训, 经验, 经验教训, 經驗, 学んだこと, 学び, 教訓, lektion, leçon, lección, урок,
        교훈, 배운 점, lição, lezione""",
    fix="""fix, the fix, fix applied, suggested fix, suggested action, solution, the solution,
        solution implemented, working solution, resolution, remedy, remediation, mitigation,
        workaround, correction, correct, right, do,
        修复, 解决, 解决方案, 解决方法, 解决办法, 解決, 解決方案, 解決方法, 解決策, 対処, 対処法,
        回避策, lösung, решение, 해결, 해결책, 해결 방법, solución, solução,
        soluzione""",
    apply="how to apply, application, apply, when to apply, usage, corollary, implication",
    why="""why, reason, reasons, reasoning, because, rationale, root cause, root causes, cause,
        root cause analysis, why it matters, why this matters, why this works, why it failed,
        motivation, 原因, 根因, 根本原因, 理由, warum, grund, pourquoi, причина, почему,
        원인, 이유, causa, ursache""",
    problem="""problem, the problem, problem description, problem statement, vulnerability, mistake,
        the mistake, what happened, what went wrong, issue, error, symptom, symptoms, bug, failure,
        failure mode, anti pattern, wrong, incident, challenge, risk, bottleneck,
        问题, 错误, 行为, 现象, 問題, 症状, 現象, 事象, 錯誤,
        проблема, 문제, 실수, 증상, problema, problème, fehler""",
    details="""details, detail, description, context, background, explanation, situation, scenario,
        impact, result, consequence, consequences, what didnt work, investigation, example,
        examples, alternatives, message, 详情, 背景, 詳細""",
    title="title, name, topic, subject, deliverable, headline, asset, 标题",
    date="""date, logged, logged at, created, created at, created date, date created, date added,
        captured at, captured, recorded, recorded at, timestamp, ts, datetime, added, learned on,
        discovered, date discovered, day, 时间, 日期, 日付, datum, fecha, дата""",
    modified="modified, updated, updated at, updated date, last updated, last modified",
    session="session, session id, session name, origin session id, conversation id, 会话",
    feedback="feedback, feedback code",
    category="category, area, domain, 分类, 类别",
    tags="tags, tag, keywords, labels, trigger, triggers, 标签",
    notes="notes, note, minor edits, edits, changes made, caveat, caveats, feedback note, 备注",
    evidence="evidence, proof, 证据",
    type="type, kind, 类型",
    importance="importance, priority, severity, 优先级",
    pinned="pinned, pin",
    confidence="confidence",
    scope="scope",
    version="version",
    source="source, 来源",
    related="related, see also, related to",
    same_as="same as, duplicate of",
    supersedes="supersedes, supersedes id, replaces",
    expires="expires, expires at, expires on, expiry, valid until",
    last_verified="last verified, verified on",
    id="id, learning id, lesson id",
    location="location, path, where, url, link",
    purpose="purpose, use for, used for, what for",
    metadata="metadata, meta, 元数据",
    other="""status, mode, skill, agent, author, flagged, shipped as is, files, file, related files,
        references, module, component, problem type, promoted, commit, branch, pr, project,
        started, resolved""",
)

_SECTIONS = _table(
    rollup="""codebase patterns, accumulated principles, principles, core principles, rules,
        golden rules, hard rules, standing rules, key rules, rules to follow, critical patterns,
        consolidated learnings, consolidated principles, consolidated patterns, quick reference""",
    decision="""decisions, key decisions, decisions made, decision log, design decisions,
        architecture decisions, architectural decisions, technical decisions, important decisions,
        recent decisions, 决策, 决定""",
    project="active projects, current projects",
    stack="tech stack, technology stack",
    asset="assets, reusable assets",
    lessons="""what works, what works well, what worked, what worked well, what went well,
        what doesnt work, what doesnt work well, what didnt work, what failed, what has worked,
        what has failed, what went wrong, what to avoid, what to do differently, what not to do,
        things to avoid, things to remember, remember, do, dont, dos and donts, next time,
        for next time, note to self, notes to self, do not repeat, patterns that work,
        patterns that dont work, successful approaches, failed approaches, useful context""",
    generic="""general, misc, miscellaneous, other, notes, entries, log, journal, memory, memory md,
        inbox, new, recent, archive, active, uncategorized, uncategorised, context, summary,
        其他, 其它, その他, 기타""",
    noise="""setup, layout, structure, project structure, directory structure, file structure,
        open issues, open threads, open questions, open items, todo, todos, to do, tasks, backlog,
        next steps, next, follow ups, follow up, blockers, goal, goals, plan, deliverables, status,
        build status, current status, current state, progress, verification, test results, results,
        files, key files, files modified, files changed, files created, files touched, changes,
        changes made, modified files, what was done, what i did, what was implemented, done,
        completed, work done, work completed, accomplishments, commits, changelog, metrics, stats,
        format, entry format, template, entry template, example, example entry, how to use,
        how to use this file, about, about this file, legend, status definitions,
        contents, table of contents, index, links, references, related,
        see also, contacts, people, metadata, evidence, quality checks, 待办""",
)
_LESSON_WORD = regex(
    r"\b(?:lessons?|learnings?|learn(?:ed|t)|gotchas?|pitfalls?|mistakes?|insights?|takeaways?|til"
    r"|findings|discoveries|(?:anti )?patterns|conventions|tips|corrections|reflections?|rules"
    r"|best practices|principles|caveats|preferences|guidelines|retro(?:spective)?)\b"
    r"|教训|经验|踩坑|心得|学び|教訓|уроки|교훈|lecciones|lições|leçons|lektionen"
)
# The heading of a legend, or of a file's own manual: "What these tags mean", "Adding an entry".
_LEGEND = regex(
    r"what (?:\w+ ){1,3}mean|meanings? of the \w+s"
    r"|(?:(?:how|when) to (?:add|write|record)|adding|recording|(?:template|format) for)"
    r"(?: an?)?(?: new)? (?:entry|entries|lessons?|learnings?|gotchas?)"
    r"|(?:how to (?:use|update|maintain)|using|updating|maintaining) this (?:file|document|log)"
)
_FILLER = regex(
    r"\b(?:key|main|new|my|our|the|a|and|or|i|we|what|made|for|future|iterations?|today|todays|log"
    r"|per|build|project|session|important|general|other|common|critical|discovered|encountered"
    r"|agent|journal|md|of|from|this|recent|additional|notes?|user)\b"
)


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """A name without its case, punctuation, emoji and asides."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)", " ", name[:200])
    name = re.sub(r"\([^()]*\)|['’]", "", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def role_of(label: str) -> str | None:
    """The role of a field, if its name is known."""
    return FIELDS.get(normal(label))


def section_kind(title: str) -> str | None:
    """What a heading says its section holds; "topic" is lessons on a subject that it names."""
    name = normal(title)
    if not name:
        return "generic"
    if kind := _SECTIONS.get(name):
        return kind
    if _LEGEND.fullmatch(name):
        return "noise"
    if len(name.split()) > 6 or not _LESSON_WORD.search(name):
        return None
    return "topic" if _FILLER.sub("", _LESSON_WORD.sub("", name)).strip() else "lessons"


def names_many_lessons(label: str) -> bool:
    """The label "Learnings" heads a list of entries, while "Learning" is a field of one."""
    return section_kind(label) == "lessons" and label.endswith("s")


def topic_of(title: str) -> str | None:
    """The category that a heading names, if it is short enough to be one."""
    topic = re.sub(r"\([^()]*\)", "", title[:200])
    topic = re.sub(r"(?i)\s(?:lessons(?: learned)?|learnings|gotchas|tips|notes)\s?$", "", topic)
    topic = re.sub(r"^[^\w`.]+", "", topic).strip(" :.-–—")
    if not topic or len(topic.split()) > 4 or re.match(r"(?i)lesson|learning|mistake", topic):
        return None
    return topic
