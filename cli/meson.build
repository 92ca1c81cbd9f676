cli_sources = files(
  'arguments.c',
  'commands.c',
  'help.c',
  'selection.c',
  'terminal.c',
)
cli_system = host_machine.system() == 'windows' ? 'win32' : 'posix'
foreach name : ['browser.c', 'console.c', 'process.c', 'signals.c', 'wildcards.c']
  cli_sources += files(cli_system / name)
endforeach
cli_commands = [
  'audit',
  'call',
  'check',
  'count',
  'diff',
  'lint',
  'login',
  'logout',
  'ref',
  'scan',
  'serve',
  'skill',
  'slim',
  'tools',
  'trust',
  'usage',
]
foreach command : cli_commands
  cli_sources += files('cmd_' + command + '.c')
endforeach

cli_link_args = []
cli_resources = []
if host_machine.system() == 'windows'
  # The first makes wmain() the start of the program.
  cli_link_args += ['-municode', '-lole32', '-lshell32']
  # The manifest allows long paths. zig takes it as it is, and other linkers need a resource.
  manifest = meson.current_source_dir() / 'win32/mcpw.manifest'
  if cc.links('int main(void) { return 0; }', args: manifest, name: 'a manifest')
    cli_link_args += manifest
  else
    cli_resources += import('windows').compile_resources('win32/mcpw.rc', depend_files: manifest)
  endif
endif

# Only musl needs spare blocks. It has no macro of its own.
allocator_sources = []
allocator_args = []
if host_machine.system() == 'linux' and not cc.has_header_symbol('features.h', '__GLIBC__')
  allocator_sources += files('posix/spare_blocks.c')
  foreach name : ['malloc', 'calloc', 'realloc', 'free']
    # zig's linker knows only this spelling of --wrap.
    allocator_args += '-Wl,-wrap,' + name
  endforeach
endif

# Linked statically: it starts faster, and one file is easy to ship.
# Loading the shared libuv would slow down every start of the command, so its archive comes first.
libuv_archive = dependency('libuv-static', required: false)
mcpw_exe = executable(
  'mcpw',
  'main.c',
  cli_sources,
  cli_resources,
  allocator_sources,
  dependencies: [libuv_archive, mcpw_static_dep],
  link_args: cli_link_args + allocator_args,
  install: true,
)

# Manual pages and completions come from the same tables as --help.
if is_wheel or meson.is_subproject() or not meson.can_run_host_binaries()
  subdir_done()
endif
manual = executable(
  'manual',
  'manual.c',
  objects: mcpw_exe.extract_objects(cli_sources),
  dependencies: mcpw_static_dep,
  link_args: cli_link_args,
)
generated = {
  'mcpw.1': [get_option('mandir') / 'man1', 'man'],
  'mcpw.bash': [get_option('datadir') / 'bash-completion/completions', 'bash'],
  '_mcpw': [get_option('datadir') / 'zsh/site-functions', 'zsh'],
  'mcpw.fish': [get_option('datadir') / 'fish/vendor_completions.d', 'fish'],
}
foreach command : cli_commands
  generated += {'mcpw-' + command + '.1': [get_option('mandir') / 'man1', ['man', command]]}
endforeach
foreach name, recipe : generated
  custom_target(
    name,
    output: name,
    command: [manual, recipe[1]],
    capture: true,
    install: true,
    install_dir: recipe[0],
  )
endforeach
