# Each target has a folder of that name in seeds/, by which scripts/fuzz finds it.
fuzz_targets = {
  'challenge': 'fuzz_challenge.c',
  'config': 'fuzz_config.c',
  'home': 'fuzz_home.c',
  'json': 'fuzz_json.c',
  'manifest': 'fuzz_manifest.c',
  'openapi': 'fuzz_openapi.c',
  'paths': '../text/result/fuzz_paths.c',
  'policy': 'fuzz_policy.c',
  'registry': 'fuzz_registry.c',
  'request': 'fuzz_request.c',
  'shapes': '../text/result/fuzz_shapes.c',
  'shell': 'fuzz_shell.c',
  'sse': 'fuzz_sse.c',
  'tokenizer': 'fuzz_tokenizer.c',
  'toml': 'fuzz_toml.c',
  'transcript': '../commands/usage/fuzz_transcript.c',
  'yaml': 'fuzz_yaml.c',
}
# The slow targets replay only some of the starts of a seed.
replay_steps = {'home': '23', 'shapes': '7'}
fuzz_args = ['-DVOCAB_FOLDER="@0@"'.format(meson.project_source_root() / 'lib/text/tokenizer/vocab')]

foreach name, source : fuzz_targets
  test(
    'seeds_' + name,
    executable('replay-' + name, 'replay.c', source, c_args: fuzz_args, dependencies: support_dep),
    args: [meson.current_source_dir() / 'seeds' / name, replay_steps.get(name, '1')],
    env: {'HOME': '/nonexistent', 'MCPW_SYSTEM_ROOT': '/nonexistent'},
    suite: 'fuzz',
    timeout: 120,
  )
  if get_option('fuzz')
    executable(
      'fuzz-' + name,
      source,
      c_args: fuzz_args,
      link_args: '-fsanitize=fuzzer',
      dependencies: internals_dep,
    )
  endif
endforeach

node = find_program('node', required: false)
test(
  'json_properties',
  executable('json-properties', 'test_json_properties.c', 'fuzz_json.c', dependencies: support_dep),
  env: node.found() ? {'MCPW_TEST_NODE': node.full_path()} : {},
  suite: 'fuzz',
  timeout: 120,
)
