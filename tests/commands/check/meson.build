unit_tests += ['commands/check/library']
