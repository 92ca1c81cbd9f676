unit_tests += ['core/shell/shell']
