unit_tests += ['core/doc/toml', 'core/doc/toml_suite']
unit_tests += ['core/doc/json', 'core/doc/writer', 'core/doc/yaml']
