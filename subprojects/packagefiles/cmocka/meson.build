project('cmocka', 'c', version: '1.1.7', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

args = ['-DHAVE_GCC_THREAD_LOCAL_STORAGE', '-DHAVE_INTTYPES_H', '-DHAVE_SIGNAL_H', '-DHAVE_STRINGS_H']
if host_machine.system() != 'windows'
  args += ['-DHAVE_SIGLONGJMP', '-DHAVE_STRSIGNAL']
endif

public_args = '-DCMOCKA_STATIC'
include = include_directories('include', is_system: true)
cmocka = static_library('cmocka', 'src/cmocka.c', c_args: [args, public_args], include_directories: include)
meson.override_dependency(
  'cmocka',
  declare_dependency(link_with: cmocka, compile_args: public_args, include_directories: include),
)
