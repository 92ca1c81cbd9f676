cli_tests += [
  'audit',
  'audit_verdaccio',
  'check',
  'check_rules',
  'ci_page',
  'command_line',
  'conformance',
  'diff',
  'encodings',
  'fix',
  'fix_properties',
  'hardship',
  'interface',
  'layout',
  'lint',
  'lint_rules',
  'links',
  'lint_wire',
  'login',
  'login_real',
  'networks',
  'openapi_credentials',
  'openapi_real',
  'openapi_source',
  'peak_memory',
  'read_only',
  'real_servers',
  'scan',
  'stored_formats',
  'secrets',
  'sent',
  'tools',
  'trust',
]
python_tests += ['python', 'python_aio', 'python_lifetimes', 'python_openapi', 'python_prototypes']
python_tests += ['guides']
# A sanitized library cannot be loaded into an ordinary Python.
if get_option('b_sanitize') == 'none'
  cli_tests += python_tests
  test_env.set('PYTHONPATH', meson.project_source_root() / 'bindings/python')
  test_env.set('MCPW_LIBRARY', libmcpw.get_shared_lib().full_path())
endif

test_env.set('MCPW_TEST_SANITIZERS', get_option('b_sanitize'))
test_env.set('MCPW_TEST_LIBRARIES', get_option('curl'))
python = find_program('python3')
test_env.set('MCPW_COMMAND', mcpw_exe.full_path())
foreach name : cli_tests
  test(
    name,
    python,
    args: ['-B', '-m', 'unittest', '-v', 'test_' + name],
    workdir: meson.current_source_dir(),
    suite: name == 'page' ? ['cli', 'browser'] : 'cli',
    env: test_env,
    depends: [mcpw_exe, libmcpw, examples, test_programs],
    timeout: 300,
  )
endforeach
