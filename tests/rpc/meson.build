test_env.set('MCPW_TEST_PYTHON', import('python').find_installation().full_path())
unit_tests += [
  'rpc/conversation',
  'rpc/handshake',
  'rpc/http',
  'rpc/list',
  'rpc/loop',
  'rpc/peer',
  'rpc/process',
  'rpc/remote',
  'rpc/stdio',
]
scarce_tests += {'memory': 'rpc/test_memory.c'}
cli_tests += ['serve_ending']
