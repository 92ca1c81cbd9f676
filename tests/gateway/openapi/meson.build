scarce_tests += {'security_memory': 'gateway/openapi/test_security_memory.c'}
unit_tests += 'gateway/openapi/openapi_servers'
scarce_tests += {'openapi_memory': 'gateway/openapi/test_openapi_memory.c'}
unit_tests += 'gateway/openapi/api_schemas'
cli_tests += 'openapi_reading'
