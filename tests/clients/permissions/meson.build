unit_tests += 'clients/permissions/guards'
