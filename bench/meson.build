if host_machine.system() != 'windows'
  executable('replay', 'replay.c', build_by_default: false)
  executable('round_trips', 'round_trips.c', build_by_default: false)
endif
executable('in_process', 'in_process.c', dependencies: mcpw_dep, build_by_default: false)
