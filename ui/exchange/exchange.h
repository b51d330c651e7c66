/* Presets, and taking settings and spots elsewhere. */
#pragma once

#include "exchange/targets.h"
#include "window.h"

/* Reading or writing a file, off the main loop. Each kind of work uses its own fields. */
typedef struct ScErrand ScErrand;

struct ScErrand
{
  bool (*work) (ScErrand *self, GError **error); /* on another thread */
  void (*done) (ScWindow *window,
                ScErrand *self); /* optional: after success, if the window is still open */
  char *path;
  const void *format;
  ScPreset preset;
  ScFrame *frame;
  ScResult *result;
  GArray *presets;
};

/* Runs a copy of @errand, with references of its own. Errands are done in order, and none is
 * dropped. The window shows any error. */
void sc_send_errand (ScWindow *window, ScErrand errand);

/* An errand's @done that says its file was saved. */
void sc_announce_saved (ScWindow *window, ScErrand *errand);

/* Adds the presets' actions, and returns their menu, which lasts as long as the window. */
GMenuModel *sc_add_presets (ScWindow *window);

/* Applies the file's default preset, and offers its others in that menu. */
void sc_load_settings (ScWindow *window, const char *path);

void sc_add_export_actions (ScWindow *window);
void sc_show_settings_export (ScWindow *window);

/* Writes the spots of the view's side. */
void sc_export_spots (ScWindow *window, const char *format, const char *path);
