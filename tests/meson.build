cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each folder names its cmocka programs: 'core/doc/json' is tests/core/doc/test_json.c.
unit_tests = []
# Those that make allocations fail, as the test's name and its source.
scarce_tests = {}
# And its end-to-end tests: 'scan' is tests/cli/test_scan.py. The second kind imports mcpw.
cli_tests = []
python_tests = []
# Programs that the tests start, built before any test runs.
test_programs = []
# Variables that tell the tests where things are.
test_env = environment({'MCPW_TESTS_DIR': meson.current_source_dir()})
subdir('core')
subdir('text')
subdir('clients')
subdir('protocol')
subdir('gateway')
subdir('commands')

subdir('fuzz')

# The end-to-end tests need a POSIX system. Those for Windows are in platforms/.
if host_machine.system() != 'windows' and not meson.is_cross_build()
  driver = executable(
    'conformance-driver',
    'conformance/driver.c',
    'conformance/oauth.c',
    dependencies: [mcpw_dep, curl, dependency('threads'), dependency('jansson')],
  )
  test_programs += driver
  test_env.set('MCPW_TEST_DRIVER', driver.full_path())
  subdir('cli')
  subdir('real/clients')
endif

fs = import('fs')
foreach unit : unit_tests
  folder = fs.parent(unit)
  name = fs.name(unit)
  program = executable(
    fs.name(folder) + '-' + name,
    folder / 'test_' + name + '.c',
    dependencies: support_dep,
  )
  test(name, program, suite: fs.name(folder), env: test_env, depends: test_programs, timeout: 120)
endforeach

if host_machine.system() == 'linux' and cc.has_link_argument('-Wl,--wrap=malloc')
  foreach name, source : scarce_tests
    test(
      name,
      executable('scarce-' + name, source, dependencies: scarce_dep),
      suite: fs.name(fs.parent(source)),
      env: test_env,
      depends: [test_programs, examples],
      timeout: 120,
    )
  endforeach
endif
