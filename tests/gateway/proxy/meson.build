cli_tests += ['serve_brief', 'serve_cache', 'serve_defaults', 'serve_faithful', 'serve_marks', 'serve_modes', 'serve_openapi', 'serve_real']
python_tests += ['python_serving', 'python_hints', 'python_tool_server']
test_env.set('MCPW_TEST_NOTES', meson.project_build_root() / 'examples/notes_server')
scarce_tests += {'proxy_memory': 'gateway/proxy/test_memory.c'}
cli_tests += 'serve_large'
unit_tests += 'gateway/proxy/upkeep'
