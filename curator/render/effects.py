"""Say what past sessions show of a lesson, and no more than that."""

from curator.results import Effect
from curator.text.phrases import counted

ADVICE = "Reword it, or turn it into a check, such as a test, a lint rule or a hook."


def effect_counts(effect: Effect) -> str:
    shares = (
        (effect.repeats_before, effect.sessions_before, "before an agent was given it"),
        (effect.repeats_after, effect.sessions_given, "after the agent was given it"),
        (effect.repeats_not_given, effect.sessions_not_given, "since then that were not given it"),
    )
    came = [f"{n:,} of {counted(total, 'session')} {when}" for n, total, when in shares if total]
    parts = [f"Its failure or correction came in {'; '.join(came)}."] if came else []
    if effect.sessions_shown:
        parts.append(f"Hooks showed it in {counted(effect.sessions_shown, 'session')}.")
    if effect.written_in:
        parts.append(f"It is in {effect.written_in}.")
    return " ".join(parts)


def effect_verdict(effect: Effect) -> str:
    if effect.verdict == "repeats":
        return f"It still comes when the agent has the lesson. {ADVICE}"
    if effect.verdict == "stopped":
        return "It has not come since, which is unlikely to be chance."
    if not effect.sessions_given:
        return "None of these sessions is known to have been given it."
    return "That is too little to tell whether it works."
