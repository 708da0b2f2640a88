"""One driver for each agent that can be run."""

from drivers.claude import Claude
from drivers.codex import Codex, PlainCodex
from drivers.copilot import Copilot
from drivers.gemini import Gemini
from drivers.opencode import OpenCode, OpenCode2

DRIVERS = {
    "claude": Claude,
    "codex": Codex,
    "codex-plain": PlainCodex,
    "gemini": Gemini,
    "copilot": Copilot,
    "opencode": OpenCode,
    "opencode2": OpenCode2,
}
