project('cmocka', 'c', version: '1.1.7', default_options: ['c_std=gnu11'])
add_project_arguments('-w', language: 'c')

args = ['-DHAVE_GCC_THREAD_LOCAL_STORAGE', '-DHAVE_INTTYPES_H', '-DHAVE_SIGNAL_H', '-DHAVE_STRINGS_H']
if host_machine.system() != 'windows'
  args += ['-DHAVE_SIGLONGJMP', '-DHAVE_STRSIGNAL']
endif

public_args = ['-DCMOCKA_STATIC']
if host_machine.system() == 'linux'
  # Otherwise cmocka.h defines uintptr_t again, and with musl it guesses the wrong width.
  public_args += '-D_UINTPTR_T_DEFINED'
endif
include = include_directories('include', is_system: true)
cmocka = static_library('cmocka', 'src/cmocka.c', c_args: [args, public_args], include_directories: include)
meson.override_dependency(
  'cmocka',
  declare_dependency(link_with: cmocka, compile_args: public_args, include_directories: include),
)
