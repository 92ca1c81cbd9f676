project('jansson', 'c', version: '2.14', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

configure_file(
  input: 'src/jansson_config.h.in',
  output: 'jansson_config.h',
  configuration: {
    'json_inline': 'inline',
    'json_have_atomic_builtins': 1,
    'json_have_localeconv': 1,
    'json_have_long_long': 1,
    'json_have_sync_builtins': 1,
    'var': 'name', # A comment in the file has this.
  },
)

config = {}
foreach name : '''
  ATOMIC_BUILTINS CLOSE FCNTL_H GETPID GETTIMEOFDAY OPEN READ STDINT_H SYS_PARAM_H SYS_STAT_H
  SYS_TIME_H SYS_TYPES_H UNISTD_H
'''.split()
  config += {'HAVE_' + name: 1}
endforeach
if host_machine.system() == 'windows'
  config += {'USE_WINDOWS_CRYPTOAPI': 1}
else
  config += {'USE_URANDOM': 1, 'HAVE_SCHED_H': 1, 'HAVE_SCHED_YIELD': 1}
endif
configure_file(output: 'jansson_private_config.h', configuration: config)

include = include_directories('.', 'src', is_system: true)
jansson = static_library(
  'jansson',
  '''
    src/dump.c src/error.c src/hashtable.c src/hashtable_seed.c src/load.c src/memory.c
    src/pack_unpack.c src/strbuffer.c src/strconv.c src/utf.c src/value.c src/version.c
  '''.split(),
  c_args: '-DHAVE_CONFIG_H',
  include_directories: include,
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency('jansson', declare_dependency(link_with: jansson, include_directories: include))
