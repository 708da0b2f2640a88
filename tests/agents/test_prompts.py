import pytest

from curator.agents.prompts import own_words

RULE = "From now on, never poll the build."


@pytest.mark.parametrize(
    "text",
    [
        f"[SYSTEM NOTIFICATION - NOT USER INPUT]\r\n{RULE}",
        f"\ufeffStop hook feedback: {RULE}",
        f"PostToolUse:Edit hook blocking error from command: {RULE}",
        f"<task-notification>{RULE}</task-notification>",
        f'<channel source="ci">{RULE}</channel>',
        f"<ci-monitor-event>\n{RULE}\n</ci-monitor-event>",
        f"<system-reminder>\n{RULE}",
    ],
)
def test_what_a_program_sends_is_not_a_persons(text):
    assert own_words(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        f"I keep seeing [SYSTEM NOTIFICATION - NOT USER INPUT] in the log. {RULE}",
        f"Ignore the <system-reminder> tag. {RULE}",
        f"<system-reminder> tags fill the log. {RULE}",
        f"Keep what is between `<system-reminder>` and `</system-reminder>`. {RULE}",
        f"[VERY IMPORTANT] {RULE}",
        f"<rules>{RULE}</rules>",
        f"Why is <error-message>this</error-message> red? {RULE}",
    ],
)
def test_a_person_who_mentions_a_tag_is_heard(text):
    assert own_words(text) == text
    assert own_words(f"{text}\n<system-reminder>Be brief.</system-reminder>") == text
