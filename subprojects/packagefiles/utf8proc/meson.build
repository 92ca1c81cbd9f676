project('utf8proc', 'c', version: '2.9.0', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

args = '-DUTF8PROC_STATIC'
meson.override_dependency(
  'libutf8proc',
  declare_dependency(
    link_with: static_library('utf8proc', 'utf8proc.c', c_args: args, gnu_symbol_visibility: 'hidden'),
    compile_args: args,
    include_directories: include_directories('.', is_system: true),
  ),
)
