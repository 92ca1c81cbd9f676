cli_tests += 'policy'
