resources = import('gnome').compile_resources('resources', 'resources.xml', c_name: 'sc')

# Generated code is exempt from the type checks.
resources_lib = static_library('spotcheck-resources', resources, dependencies: gtk_dep)

ui_lib = static_library('spotcheck-ui',
  files(
    'bars/legend.c',
    'bars/notes.c',
    'bars/scrubber.c',
    'bars/status.c',
    'bars/verdict.c',
    'canvas/canvas.c',
    'canvas/gestures.c',
    'controls/contrast-panel.c',
    'controls/finder-panel.c',
    'controls/histogram.c',
    'controls/setting-row.c',
    'controls/sides-panel.c',
    'dialogs.c',
    'inspect/diagnosis.c',
    'inspect/pixel.c',
    'inspect/timeline.c',
    'inspect/waves.c',
    'lists/differences.c',
    'lists/header.c',
    'lists/record-list.c',
    'lists/record-model.c',
    'lists/spots.c',
    'parts.c',
    'reading/dataset-chooser.c',
    'reading/overrides.c',
    'view.c',
    'window-actions.c',
    'window.c',
  ),
  resources[1],
  c_args: type_checks,
  link_with: resources_lib,
  dependencies: [engine_dep, gtk_dep, adw_dep],
)

ui_dep = declare_dependency(
  link_with: ui_lib,
  include_directories: include_directories('.'),
  dependencies: [engine_dep, gtk_dep, adw_dep],
)
