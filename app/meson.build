app_options = static_library('options', 'failure.c', 'help.c', 'options.c', 'options-workspace.c', c_args: type_checks, dependencies: engine_dep)

cli = executable('spotcheck-cli',
  files(
    'cli/about.c',
    'cli/battery.c',
    'cli/bench-event.c',
    'cli/bench-operations.c',
    'cli/bench-read.c',
    'cli/bench-report.c',
    'cli/bench-stream.c',
    'cli/bench.c',
    'cli/bin.c',
    'cli/centre.c',
    'cli/command.c',
    'cli/compare.c',
    'cli/conform.c',
    'cli/drift.c',
    'cli/events.c',
    'cli/explain.c',
    'cli/find.c',
    'cli/fit.c',
    'cli/index.c',
    'cli/info.c',
    'cli/main.c',
    'cli/mask.c',
    'cli/measure.c',
    'cli/merge.c',
    'cli/operation.c',
    'cli/project.c',
    'cli/render.c',
    'cli/scan-report.c',
    'cli/scan.c',
    'cli/series.c',
    'cli/settings.c',
    'cli/shrink.c',
    'cli/stats.c',
    'cli/sweep.c',
    'cli/tune.c',
    'cli/waves.c',
  ),
  c_args: type_checks,
  link_with: app_options,
  dependencies: engine_dep,
  install: true,
)

if have_gui
  gui = executable('spotcheck', 'spotcheck.c',
    c_args: type_checks,
    link_with: app_options,
    dependencies: ui_dep,
    install: true,
  )
endif

plugin_host = executable('spotcheck-plugin-host', 'plugin-host.c',
  c_args: type_checks,
  include_directories: [engine_include, root_include],
  dependencies: [dependency('dl'), dependency('threads')],
  install: true,
  install_dir: get_option('libexecdir'),
)


python_host = configure_file(input: 'python-host.py', output: 'spotcheck-python-host.py', copy: true,
  install_dir: get_option('libexecdir'))
