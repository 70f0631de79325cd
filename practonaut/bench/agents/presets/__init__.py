"""The agent CLIs that need no template. Each gets our tools alone, and no key to bill."""

from practonaut.bench.agents.presets.claude_code import ClaudeCode
from practonaut.bench.agents.presets.codex import Codex
from practonaut.bench.agents.presets.gemini import Gemini
from practonaut.bench.agents.presets.preset import Preset

PRESETS: dict[str, type[Preset]] = {"claude-code": ClaudeCode, "codex": Codex, "gemini": Gemini}
