/* Opening, saving and exporting: frames, presets, settings, spots, masks, workspaces and pictures.
 */
#pragma once

#include "exchange/targets.h"
#include "files/shell.h"

/* Reading or writing a file, off the main loop. Each kind of work uses its own fields. */
typedef struct ScFileJob ScFileJob;

struct ScFileJob
{
  bool (*work) (ScFileJob *self, GError **error); /* on another thread */
  void (*done) (ScShell *window,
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
void sc_queue_file_job (ScShell *window, ScFileJob job);

/* A job's @done that says its file was saved. */
void sc_announce_saved (ScShell *window, ScFileJob *job);

/* Adds the presets' actions, and fills their menu. */
void sc_add_presets (ScShell *window);

/* Applies the file's default preset, and offers its others in that menu. */
void sc_load_settings (ScShell *window, const char *path);

void sc_add_export_actions (ScShell *window);
void sc_show_settings_export (ScShell *window);
/* Saves what that sheet shows, and closes it. */
void sc_settings_sheet_save (GtkWidget *sheet, const char *path);

/* Writes the spots of the view's side, in this frame or in all. */
void sc_export_spots (ScShell *window, const char *name, bool takes_all, const char *path);

/* Two actions: NAME asks for a file, and NAME-at takes its path. */
typedef struct
{
  const char *name, *title; /* the title is untranslated */
  const char *suggestion;   /* for saving; NULL for opening */
  void (*run) (ScShell *window, const char *path);
} ScFileAction;

/* @actions must last. */
void sc_add_file_actions (ScShell *window, const ScFileAction *actions, size_t count);

void sc_add_mask_actions (ScShell *window);
void sc_load_mask (ScShell *window, const char *path);
/* Calls @go_on (@window, @path) once the mask is saved, or the user has given it up. */
void sc_secure_mask (ScShell *window, void (*go_on) (ScShell *window, const char *path),
                     const char *path);

void sc_add_workspace_actions (ScShell *window);
/* Opens a workspace, a mask or settings, whichever the file holds; or else frames. */
void sc_open_any (ScShell *window, const char *path);
/* Takes @workspace, which Save then writes to @path unless that is NULL. Unless it @is_trusted, it
 * asks before running a plugin. */
void sc_apply_workspace (ScShell *window, ScWorkspace *workspace, const char *path,
                         bool is_trusted);
/* A job that saves what the window shows, and its scan beside it. Its @data is NULL if nothing is
 * open. */
ScFileJob sc_workspace_job (ScShell *window, const char *path);
/* Its workspace. */
const ScWorkspace *sc_job_workspace (const ScFileJob *job);

/* Closing then keeps what is open, for the action "continue". */
void sc_keep_work_on_close (ScShell *window);
/* The same at once, for when the user cannot be asked. Returns where it kept an unsaved mask, or
 * NULL. */
char *sc_close_unasked (ScShell *window);
/* The workspace that closing writes. */
char *sc_last_work_path (void);

/* For figures of the image, and for plots. */
void sc_add_figure_actions (ScShell *window);

/* Adds the actions that open files, and dropping of files. */
void sc_add_opening_actions (ScShell *self);
/* Lets the user replace the geometry and the saturation value, and choose a channel. */
void sc_show_overrides (GtkWindow *parent, ScSource *source);
/* Asks which of a file's datasets to open. */
void sc_show_dataset_chooser (GtkWindow *parent, ScSource *source, const char *path,
                              const char *const *datasets);

/* The user's, from window.ini in the configuration folder unless GSETTINGS_BACKEND says otherwise.
 * Borrowed; NULL if the schema is not installed. */
GSettings *sc_desktop_settings (void);
/* Adds the action for recent files, and returns their menu, which lasts as long as the window. */
GMenuModel *sc_add_recent_files (ScShell *window);
void sc_note_recent_file (const char *path);
