scarce_tests += {'out_of_memory': 'commands/report/test_out_of_memory.c'}
unit_tests += 'commands/report/values'
