unit_tests += 'text/result/outlines'
unit_tests += 'text/result/rows'
scarce_tests += {'trim': 'text/result/test_trim.c'}
cli_tests += ['ref', 'sql']
python_tests += ['python_results', 'python_tables']
python_tests += 'python_logs'
python_tests += 'python_pages'
