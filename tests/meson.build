json_dep = dependency('json-glib-1.0', include_type: 'system')

support = static_library('test-support',
  files('fuzz/targets.c', 'support/files.c', 'support/hdf5-files.c', 'support/image-files.c',
 'support/lab-files.c', 'support/soak.c', 'support/support.c', 'support/volumes.c'),
  dependencies: [engine_dep, json_dep],
)

test_env = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
}

shared_module('misfit', 'support/misfit-plugin.c', include_directories: [plugin_include, root_include])

programs += shared_module('buggy', 'support/buggy-finders.c', include_directories: [plugin_include, root_include],
  dependencies: cc.find_library('m'), override_options: ['b_sanitize=none', 'optimization=2'])
programs += shared_module('first', 'support/first-plugin.c', include_directories: root_include)
programs += executable('swmr-writer', 'support/swmr-writer.c', dependencies: engine_deps)

subdir('locales')

test('library',
  executable('test-library', 'public/test-library.c',
    dependencies: [public_dep, dependency('glib-2.0', include_type: 'system')]),
  suite: 'public', protocol: 'tap', env: test_env, timeout: 600,
)

# Under the sanitizers these take minutes, on code that the others run too.
long_tests = ['battery', 'calibration', 'causes', 'cli', 'conform', 'diagnosis', 'dispersion', 'experiments', 'lattice',
  'outputs', 'panels', 'real-files', 'real-frames', 'saving', 'seeding', 'shrink']

# Programs lie one folder below the build's root, where the engine looks for the CUDA module.
foreach name : [
  'algorithms/cases',
  'algorithms/dispersion',
  'algorithms/fits',
  'algorithms/real-frames',
  'algorithms/rings',
  'algorithms/seeding',
  'algorithms/susan',
  'analysis/calibration',
  'analysis/explain',
  'analysis/masks',
  'analysis/measure',
  'analysis/survey',
  'app/cli',
  'app/outputs',
  'app/saving',
  'app/status',
  'batch/battery',
  'batch/experiments',
  'batch/scan',
  'batch/stream',
  'batch/sweeps',
  'compare/causes',
  'compare/comparison',
  'compare/conform',
  'compare/diagnosis',
  'compare/positions',
  'compare/shrink',
  'core/geometry',
  'core/parallel',
  'core/settings',
  'cuda/parity',
  'cuda/waves',
  'exchange/exchange',
  'exchange/listener',
  'exchange/phil',
  'exchange/workspace',
  'io/cbf',
  'io/conventions',
  'io/events',
  'io/formats',
  'io/geometry-files',
  'io/hdf5',
  'io/hdf5-layouts',
  'io/hdf5-virtual',
  'io/json',
  'io/mask-images',
  'io/mutations',
  'io/real-files',
  'io/series',
  'io/spot-files',
  'io/streams',
  'pipeline/engine-soak',
  'pipeline/follow',
  'pipeline/pipeline',
  'pipeline/worker',
  'render/scene',
  'run/device',
  'run/lattice',
  'run/operations',
  'run/panels',
  'run/plugin',
  'run/runner',
]
  parts = name.split('/')
  program = executable('test-' + parts[1], parts[0] / 'test-' + parts[1] + '.c',
    link_with: support,
    dependencies: [engine_dep, json_dep],
  )
  test(parts[1], program, suite: [parts[0]] + (parts[1] in long_tests ? ['long'] : []),
    protocol: 'tap', env: test_env, depends: programs, timeout: 600)
endforeach

# The system's interpreter has the packages that build-aux installs.
python = find_program('/usr/bin/python3', 'python3')
foreach name : have_python ? ['detector', 'package'] : ['detector']
  test(name, python,
    args: ['-B', '-m', 'pytest', '--assert=plain', '-p', 'no:terminal', '-p', 'no:cacheprovider', files('python/test_' + name + '.py')],
    env: test_env + {'PYTHONPATH': meson.project_build_root() / 'python', 'SPOTCHECK_PYTHON': python.full_path()},
    suite: 'python', protocol: 'tap', depends: name == 'detector' ? programs : [programs, python_package], timeout: 600,
  )
endforeach

# Always compiled, so that the checks cover it.
libfuzzer_entry = static_library('libfuzzer-entry', 'fuzz/libfuzzer.c', dependencies: engine_dep)
if get_option('fuzz')
  executable('fuzz-target', 'fuzz/targets.c',
    link_whole: libfuzzer_entry,
    link_args: '-fsanitize=fuzzer',
    dependencies: engine_dep,
  )
endif

if have_gui
  driver = static_library('test-driver', 'ui/driver.c', dependencies: [ui_dep, json_dep])

  # Not a test: it prints the window's response times for docs/performance.md.
  executable('measure-window', 'ui/measure-window.c', link_with: [driver, support], dependencies: [ui_dep, json_dep])

  # GTK and its libraries keep much until exit, so leaks are not looked for here.
  foreach name : ['desktop', 'event', 'live', 'measuring', 'shift', 'soak', 'tuning', 'views', 'window']
    test(name,
      executable('test-' + name, 'ui/test-' + name + '.c',
        link_with: [driver, support],
        dependencies: [ui_dep, json_dep],
      ),
      suite: name == 'soak' ? 'soak' : 'ui',
      protocol: 'tap',
      is_parallel: false,
      depends: programs,
      timeout: 600,
      env: test_env + {
        'ASAN_OPTIONS': 'detect_leaks=0',
        'GDK_BACKEND': 'x11',
        'GSETTINGS_BACKEND': 'memory',
        'GSK_RENDERER': 'cairo',
        'GTK_A11Y': 'none',
      },
    )
  endforeach
endif
