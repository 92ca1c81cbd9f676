unit_tests += ['core/base/date', 'core/secret/secrets', 'core/base/text']
