unit_tests += ['gateway/rest/manifest_findings', 'gateway/rest/mask']
cli_tests += ['manifest', 'manifest_bodies', 'manifest_calls', 'manifest_data', 'manifest_pages', 'manifest_styles']
python_tests += 'python_manifest'
scarce_tests += {'manifest_memory': 'gateway/rest/test_manifest_memory.c'}
