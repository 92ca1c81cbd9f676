cli_tests += ['prune', 'slim', 'slim_choices', 'slim_harmless', 'slim_identity', 'slim_remote']
python_tests += 'slim_python'
scarce_tests += {'slim_memory': 'commands/slim/test_memory.c'}
