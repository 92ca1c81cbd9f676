package = import('python').find_installation(pure: not is_wheel).get_install_dir(subdir: 'mcpw')
install_subdir(
  'mcpw',
  install_dir: package,
  strip_directory: true,
  exclude_directories: ['__pycache__', '_native/__pycache__', 'aio/__pycache__'],
)

if is_wheel
  # A wheel holds no symbolic links, so its copy of the library has no version in its name.
  shared_library('mcpw', link_whole: libmcpw.get_static_lib(), install: true, install_dir: package)
  install_data(vocab_license, install_dir: package, rename: 'LICENSE.tiktoken')
endif
