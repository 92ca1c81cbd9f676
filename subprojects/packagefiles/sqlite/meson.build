project('sqlite', 'c', version: '3.46.1', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

cc = meson.get_compiler('c')
include = include_directories('.', is_system: true)

# Every Mac has the library, but a cross compiler lacks its header.
if host_machine.system() == 'darwin'
  system = cc.find_library('sqlite3', required: false)
  meson.override_dependency('sqlite3', declare_dependency(dependencies: system, include_directories: include))
  subdir_done()
endif

args = ['-DSQLITE_ENABLE_MATH_FUNCTIONS', '-DSQLITE_OMIT_DEPRECATED', '-DSQLITE_OMIT_LOAD_EXTENSION']
deps = [cc.find_library('m')]
if host_machine.system() != 'windows'
  args += ['-DHAVE_GMTIME_R', '-DHAVE_LOCALTIME_R']
  deps += dependency('threads')
endif

sqlite = static_library(
  'sqlite3',
  'sqlite3.c',
  c_args: args,
  dependencies: deps,
  gnu_symbol_visibility: 'hidden',
  # No other file takes as long to compile.
  override_options: get_option('optimization') in ['2', '3'] ? ['optimization=1'] : [],
)
meson.override_dependency('sqlite3', declare_dependency(link_with: sqlite, include_directories: include))
