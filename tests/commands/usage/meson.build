unit_tests += ['commands/usage/shell', 'commands/usage/skim']
cli_tests += ['usage', 'usage_clients', 'usage_names']
python_tests += 'usage_python'
scarce_tests += {'usage_memory': 'commands/usage/test_memory.c'}
