test_env.set('MCPW_TEST_PYTHON', import('python').find_installation().full_path())
unit_tests += [
  'protocol/rpc/conversation',
  'protocol/rpc/handshake',
  'protocol/rpc/http',
  'protocol/rpc/list',
  'protocol/rpc/loop',
  'protocol/rpc/peer',
  'protocol/rpc/process',
  'protocol/rpc/remote',
  'protocol/rpc/stdio',
  'protocol/rpc/stream',
]
unit_tests += 'protocol/rpc/process_' + (host_machine.system() == 'windows' ? 'windows' : 'posix')
scarce_tests += {'memory': 'protocol/rpc/test_memory.c'}
cli_tests += ['serve_ending']
python_tests += ['embedding']
