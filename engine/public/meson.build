# The programs link the engine statically. This library holds it too, and exports only spotcheck.h.
public_lib = shared_library('spotcheck', 'comparison.c', 'finder.c', 'frames.c', 'library.c', 'results.c',
  version: meson.project_version(),
  soversion: 0,
  c_args: type_checks,
  # Worker threads outlive a dlclose().
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete'],
  link_depends: 'exports.map',
  dependencies: [engine_dep, dependency('dl')],
  install: true,
)
public_dep = declare_dependency(link_with: public_lib, include_directories: ['.', root_include])

install_headers('spotcheck.h')
import('pkgconfig').generate(
  name: 'spotcheck',
  description: 'Opens detector data, finds spots, and compares two finders',
  libraries: ['-L${libdir}', '-lspotcheck'],
)
