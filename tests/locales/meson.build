# A locale with decimal commas, for LOCPATH. Without the system's definitions its tests are skipped.
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  programs += custom_target(
    output: 'de_DE.UTF-8',
    command: [localedef, '--inputfile=de_DE', '--charmap=UTF-8', '@OUTPUT@'],
    build_by_default: true,
  )
endif
