cli_tests += 'server'
