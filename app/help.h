/* What --help says beyond a command's own options. */
#pragma once

#include "core/error.h"

/* For a @context that has all its options. If it @takes_settings, --help-settings in @argv prints
 * them and exits, as --help does. */
void sc_complete_help (GOptionContext *context, char *const *argv, bool takes_settings);
