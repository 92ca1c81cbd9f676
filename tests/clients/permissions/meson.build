unit_tests += 'clients/permissions/permissions'
