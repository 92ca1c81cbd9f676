subdir('config')
subdir('permissions')
unit_tests += 'clients/ai_clients'
cli_tests += 'plugins'
