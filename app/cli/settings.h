/* Writing settings, as "settings" and "tune" do. */
#pragma once

#include "exchange/targets.h"
#include "options.h"

/* Starts zeroed. */
typedef struct
{
  char *path, *format, *name;
} ScSettingsOutput;

void sc_settings_output_add_options (ScSettingsOutput *output, GOptionContext *context);
/* Prints them if there is no path. @frame may be NULL. */
bool sc_settings_output_write (const ScSettingsOutput *output, const ScOptions *options,
                               const ScSide *side, const ScFrame *frame, GError **error);
void sc_settings_output_clear (ScSettingsOutput *output);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScSettingsOutput, sc_settings_output_clear)
