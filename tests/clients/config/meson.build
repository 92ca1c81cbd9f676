unit_tests += ['clients/config/discovery', 'clients/config/entries', 'clients/config/launch', 'clients/config/trust']
