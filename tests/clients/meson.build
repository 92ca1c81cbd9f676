subdir('config')
subdir('permissions')
unit_tests += 'clients/ai_clients'
