example_names = [
  'call_tool',
  'find_tool',
  'list_servers',
  'login',
  'notes_server',
  'own_tokenizer',
  'own_transport',
  'preflight',
  'proxy',
]
# Windows has no poll() for pipes.
if host_machine.system() != 'windows'
  example_names += 'poll_scan'
endif
examples = []
foreach name : example_names
  examples += executable(name, name + '.c', dependencies: mcpw_dep)
endforeach

# What scripts/run scans on a machine that has no servers of its own.
configure_file(
  input: 'stack.json.in',
  output: 'stack.json',
  configuration: {'FOLDER': meson.current_build_dir()},
)
