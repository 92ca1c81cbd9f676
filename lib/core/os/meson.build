lib_sources += files(
  'cancel.c',
  'capture.c',
  'clock.c',
  'command.c',
  'context.c',
  'curl.c',
  'disk.c',
  'file.c',
  'folder.c',
  'incoming.c',
  'input.c',
  'library.c',
  'path.c',
  'presence.c',
  'process.c',
  'prune.c',
  'random.c',
  'regex.c',
  'replace.c',
  'self.c',
  'sqlite.c',
)

if host_machine.system() == 'windows'
  lib_sources += files(
    'win32/attributes.c',
    'win32/authorities.c',
    'win32/child_pipes.c',
    'win32/descriptor.c',
    'win32/environment.c',
    'win32/file.c',
    'win32/input.c',
    'win32/job.c',
    'win32/local_socket.c',
    'win32/pages.c',
    'win32/private.c',
    'win32/process.c',
    'win32/system.c',
    'win32/wide.c',
  )
else
  lib_sources += files(
    'posix/attributes.c',
    'posix/authorities.c',
    'posix/descriptor.c',
    'posix/file.c',
    'posix/input.c',
    'posix/local_socket.c',
    'posix/pages.c',
    'posix/process.c',
    'posix/spawn.c',
    'posix/system.c',
    'posix/watchdog.c',
  )
  if host_machine.system() == 'darwin'
    lib_sources += files('posix/libproc.c')
  else
    lib_sources += files('posix/activity.c', 'posix/proc_stat.c', 'posix/resident.c')
  endif
endif
