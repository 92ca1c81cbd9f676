unit_tests += ['core/base/date', 'core/base/files', 'core/secret/secrets', 'core/base/text']
