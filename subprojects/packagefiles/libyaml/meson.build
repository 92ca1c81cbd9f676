project('libyaml', 'c', version: '0.2.5', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

version = meson.project_version().split('.')
configure_file(
  output: 'config.h',
  configuration: {
    'YAML_VERSION_MAJOR': version[0],
    'YAML_VERSION_MINOR': version[1],
    'YAML_VERSION_PATCH': version[2],
    'YAML_VERSION_STRING': '"@0@"'.format(meson.project_version()),
  },
)

args = '-DYAML_DECLARE_STATIC'
include = include_directories('include', is_system: true)
# Reading only.
yaml = static_library(
  'yaml',
  ['src/api.c', 'src/loader.c', 'src/parser.c', 'src/reader.c', 'src/scanner.c'],
  c_args: [args, '-DHAVE_CONFIG_H'],
  include_directories: include,
  gnu_symbol_visibility: 'hidden',
)
meson.override_dependency(
  'yaml-0.1',
  declare_dependency(link_with: yaml, compile_args: args, include_directories: include),
)
