examples = []
foreach name : [
  'call_tool',
  'find_tool',
  'list_servers',
  'login',
  'notes_server',
  'own_tokenizer',
  'own_transport',
  'poll_scan',
  'preflight',
  'proxy',
]
  examples += executable(name, name + '.c', dependencies: mcpw_dep)
endforeach

# What scripts/run scans on a machine that has no servers of its own.
configure_file(
  input: 'stack.json.in',
  output: 'stack.json',
  configuration: {'FOLDER': meson.current_build_dir()},
)
