unit_tests += ['core/shell/shell']
unit_tests += ['core/shell/command', 'core/shell/windows']
if host_machine.system() == 'windows'
  unit_tests += ['core/shell/arguments']
endif
