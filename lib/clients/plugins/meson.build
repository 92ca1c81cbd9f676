lib_sources += files(
  'claude_code.c',
  'claude_desktop.c',
  'codex.c',
  'copilot_cli.c',
  'gemini_cli.c',
  'kiro.c',
)
