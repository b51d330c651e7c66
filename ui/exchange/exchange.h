/* The window's own files: presets, settings, spots, masks, workspaces and pictures. */
#pragma once

#include "exchange/targets.h"
#include "window.h"

/* Reading or writing a file, off the main loop. Each kind of work uses its own fields. */
typedef struct ScFileJob ScFileJob;

struct ScFileJob
{
  bool (*work) (ScFileJob *self, GError **error); /* on another thread */
  void (*done) (ScWindow *window,
                ScFileJob *self); /* optional: after success, if the window is still open */
  char *path;
  const void *format;
  ScFileKind kind;
  ScPreset preset;
  ScFrame *frame;
  ScResult *result;
  GArray *presets;
  void *data; /* taken, if there is @free_data */
  GDestroyNotify free_data;
};

/* Runs a copy of @job, with references of its own. Jobs are done in order, and none is
 * dropped. The window shows any error. */
void sc_queue_file_job (ScWindow *window, ScFileJob job);

/* A job's @done that says its file was saved. */
void sc_announce_saved (ScWindow *window, ScFileJob *job);

/* Adds the presets' actions, and returns their menu, which lasts as long as the window. */
GMenuModel *sc_add_presets (ScWindow *window);

/* Applies the file's default preset, and offers its others in that menu. */
void sc_load_settings (ScWindow *window, const char *path);

void sc_add_export_actions (ScWindow *window);
void sc_show_settings_export (ScWindow *window);

/* Writes the spots of the view's side. */
void sc_export_spots (ScWindow *window, const char *format, const char *path);

/* Two actions: NAME asks for a file, and NAME-at takes its path. */
typedef struct
{
  const char *name, *title; /* the title is untranslated */
  const char *suggestion;   /* for saving; NULL for opening */
  void (*run) (ScWindow *window, const char *path);
} ScFileAction;

/* @actions must last. */
void sc_add_file_actions (ScWindow *window, const ScFileAction *actions, size_t count);

void sc_add_mask_actions (ScWindow *window);
void sc_load_mask (ScWindow *window, const char *path);
/* Calls @go_on (@window, @path) once the mask is saved, or the user has given it up. */
void sc_secure_mask (ScWindow *window, void (*go_on) (ScWindow *window, const char *path),
                     const char *path);

/* For when the user cannot be asked. Returns where it kept an unsaved mask, or NULL. */
char *sc_close_unasked (ScWindow *window);
void sc_add_workspace_actions (ScWindow *window);
/* Opens a workspace, a mask or settings, whichever the file holds; or else frames. */
void sc_open_any (ScWindow *window, const char *path);
/* Takes @workspace. Unless it @is_trusted, it asks before running a plugin. */
void sc_apply_workspace (ScWindow *window, ScWorkspace *workspace, bool is_trusted);
