# The AI clients, in the order of reports. NAME.c defines mw_NAME_client.
ai_clients = [
  'claude_code',
  'claude_desktop',
  'codex',
  'gemini_cli',
  'antigravity',
  'cursor',
  'opencode',
  'vscode',
  'copilot_cli',
  'windsurf',
  'zed',
  'cline',
  'roo_code',
  'kiro',
]

registry = {'DECLARATIONS': '', 'CLIENTS': ''}
foreach name : ai_clients
  lib_sources += files(name + '.c')
  registry = {
    'DECLARATIONS': registry['DECLARATIONS'] + f'extern const mw_ai_client mw_@name@_client; ',
    'CLIENTS': registry['CLIENTS'] + f'&mw_@name@_client, ',
  }
endforeach
configure_file(input: 'registry.h.in', output: 'registry.h', configuration: registry)

lib_sources += files('ai_client.c', 'framing.c', 'generic.c', 'model.c', 'presentation.c', 'rewriting.c')
subdir('launch')
subdir('config')
subdir('permissions')
subdir('plugins')
