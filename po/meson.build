i18n.gettext('spotcheck', preset: 'glib')
