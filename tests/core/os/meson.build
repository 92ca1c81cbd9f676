unit_tests += ['core/os/files', 'core/os/windows_paths']
if host_machine.system() == 'windows'
  unit_tests += 'core/os/windows_files'
endif
