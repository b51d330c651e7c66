# Without line numbers, the template only changes when a text does.
translations = i18n.gettext('spotcheck', preset: 'glib', args: ['--add-location=file'])[0]
