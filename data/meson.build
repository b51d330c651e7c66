data_dir = get_option('datadir')

make_man = find_program('../build-aux/make-man')
manuals = {'spotcheck-cli': cli}
if have_gui
  manuals += {'spotcheck': gui}
endif
foreach name, program : manuals
  custom_target(
    input: name + '.1.in',
    output: name + '.1',
    command: [make_man, '@INPUT@', program, meson.project_version()],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  install_data('completion.bash', rename: name, install_dir: data_dir / 'bash-completion' / 'completions')
endforeach

if not have_gui
  subdir_done()
endif

foreach ending, kind : {'.desktop': ['desktop', 'applications'], '.metainfo.xml': ['xml', 'metainfo']}
  i18n.merge_file(
    input: app_id + ending + '.in',
    output: app_id + ending,
    type: kind[0],
    po_dir: '../po',
    install: true,
    install_dir: data_dir / kind[1],
  )
endforeach
install_data(app_id + '.svg', install_dir: data_dir / 'icons' / 'hicolor' / 'scalable' / 'apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: data_dir / 'mime' / 'packages')
install_data(app_id + '.gschema.xml', install_dir: data_dir / 'glib-2.0' / 'schemas')

# The window reads its own compiled copy, so that it needs no cache of the system's in any prefix.
schemas = custom_target(
  input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', meson.current_source_dir()],
  install: true,
  install_dir: data_dir / 'spotcheck',
)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
