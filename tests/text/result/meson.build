unit_tests += 'text/result/outlines'
unit_tests += 'text/result/rows'
scarce_tests += {'sql_library': 'text/result/test_sql.c'}
scarce_tests += {'trim': 'text/result/test_trim.c'}
cli_tests += ['ref', 'serve_ref', 'sql']
python_tests += ['python_results', 'python_tables']
python_tests += 'python_logs'
python_tests += 'python_pages'
