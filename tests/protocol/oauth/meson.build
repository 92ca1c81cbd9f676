unit_tests += 'protocol/oauth/formats'
