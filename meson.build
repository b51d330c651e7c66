project('spotcheck', 'c', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2',
    'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
i18n = import('i18n')
gnome = import('gnome')
app_id = 'org.spotcheck.Spotcheck'
doc_dir = get_option('datadir') / 'doc' / 'spotcheck'
have_cuda = add_languages('cuda', required: get_option('cuda'), native: false)
have_x86 = host_machine.cpu_family() == 'x86_64'

config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', 'spotcheck')
config.set_quoted('SC_VERSION', meson.project_version())
config.set_quoted('SC_APP_ID', app_id)
config.set_quoted('SC_DATADIR', get_option('datadir'))
config.set_quoted('SC_LIBDIR', get_option('libdir'))
config.set_quoted('SC_LIBEXECDIR', get_option('libexecdir'))
config.set_quoted('SC_LOCALEDIR', get_option('localedir'))
config.set10('SC_HAVE_X86', have_x86)
# Libraries that only one feature needs. Without one, that feature says what it lacks.
optional_deps = []
foreach name, package : {'BLOSC': 'blosc', 'LZF': 'liblzf'}
  found = dependency(package, method: 'pkg-config', include_type: 'system', required: false)
  config.set10('SC_HAVE_' + name, found.found())
  optional_deps += found
endforeach
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-include', 'config.h',
  '-DG_LOG_DOMAIN="spotcheck"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  language: 'c',
)
# Engines must round alike, so no fused multiply-add.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', language: ['c', 'cpp'])

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# For the product's own source; tests are exempt.
type_checks = ['-Wconversion', '-Wshadow']
root_include = include_directories('.')

subdir('engine')

gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('gui'), include_type: 'system')
adw_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'),
  include_type: 'system')
have_gui = gtk_dep.found() and adw_dep.found()
if have_gui
  subdir('ui')
endif

subdir('app')
subdir('python')
subdir('po')
subdir('data')
subdir('examples')

install_data('README.md', 'LICENSE', install_dir: doc_dir)
install_subdir('docs', install_dir: doc_dir)

programs = [cli, plugin_host, example_plugin, translations]
if have_gui
  programs += [gui, schemas]
endif
if have_cuda
  programs += cuda_module
endif
alias_target('programs', programs)
if get_option('tests')
  subdir('tests')
endif

summary({'Window': have_gui, 'CUDA module': have_cuda}, bool_yn: true)
