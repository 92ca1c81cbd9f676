unit_tests += ['core/shell/shell']
unit_tests += ['core/shell/command', 'core/shell/windows']
if host_machine.system() == 'windows'
  unit_tests += ['core/shell/arguments']
  # In a cross build, scripts/emulate names a Node.js for Windows instead.
  windows_node = find_program('node', required: false)
  if windows_node.found() and not meson.is_cross_build()
    test_env.set('MCPW_TEST_NODE', windows_node.full_path())
  endif
endif
