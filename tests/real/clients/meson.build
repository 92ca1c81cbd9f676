# The turns are slow, so only the ordinary build takes them.
if get_option('b_sanitize') == 'none'
  test(
    'real_clients',
    python,
    args: ['-B', '-m', 'unittest', '-v', 'test_clients'],
    workdir: meson.current_source_dir(),
    suite: 'real',
    env: test_env,
    depends: mcpw_exe,
    timeout: 900,
  )
endif

test(
  'client_verdicts',
  python,
  args: ['-B', '-m', 'unittest', '-v', 'test_verdicts'],
  workdir: meson.current_source_dir(),
  suite: 'real',
  env: test_env,
  depends: mcpw_exe,
  timeout: 900,
)
