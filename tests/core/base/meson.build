unit_tests += ['core/base/files', 'core/secret/secrets', 'core/base/text']
