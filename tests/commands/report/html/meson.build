unit_tests += 'commands/report/html/squarify'
cli_tests += ['distinct', 'page']
python_tests += 'page_python'
scarce_tests += {'page_memory': 'commands/report/html/test_page_memory.c'}
