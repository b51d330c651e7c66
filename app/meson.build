app_options = static_library('options', 'options.c', c_args: type_checks, dependencies: engine_dep)

cli = executable('spotcheck-cli',
  files(
    'cli/bench-read.c',
    'cli/bench.c',
    'cli/command.c',
    'cli/compare.c',
    'cli/find.c',
    'cli/info.c',
    'cli/main.c',
    'cli/table.c',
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
