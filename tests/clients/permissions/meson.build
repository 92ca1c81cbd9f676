unit_tests += 'clients/permissions/permissions'
unit_tests += 'clients/permissions/places'
