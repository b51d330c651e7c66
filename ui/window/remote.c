#include "window/remote.h"

#include "widgets/parts.h"

typedef struct
{
  ScShell *window;
  ScModels *models;
  ScListener *listener;
  char *path;          /* of the last load_image */
  uint32_t slab;       /* for the next one, from 0 */
  uint32_t slabs;      /* likewise; 0 leaves the number */
  bool has_failed;     /* to show the last image, whose spots are then not for the one that stays */
  bool has_complained; /* of a dropped connection, since the last good command */
} Remote;

static void
use_slabs (Remote *self)
{
  if (self->slabs > 0)
    g_object_set (self->models->playback, "combine", "sum", "combined-frames", self->slabs, NULL);
  self->slabs = 0;
}

static void
load (Remote *self, const char *path, uint32_t slab)
{
  G_GNUC_UNUSED g_autofree char *old = self->path;

  self->path = g_strdup (path);
  self->slab = 0;
  self->has_failed = false;

  sc_source_open_within (self->models->source, self->path, slab);
}

/* A frame past the end may have been written since the file was opened. */
static void
show_slab (Remote *self, uint32_t slab)
{
  ScSource *source = self->models->source;
  const ScDataset *dataset = sc_source_dataset (source);

  if (sc_source_is_opening (source) || dataset == NULL)
    {
      if (self->path != NULL)
        load (self, self->path, slab);
      return;
    }

  const uint32_t index = sc_source_wanted_index (source);
  const uint32_t start = sc_dataset_file_of (dataset, index).begin;

  if (start + slab < MIN (sc_dataset_file_of (dataset, index).end, sc_source_count (source)))
    sc_source_seek (source, start + slab);
  else
    load (self, sc_dataset_file (dataset, index), slab);
}

/* Scripts send the two limits one by one, so each pushes the other out of its way. */
static void
set_contrast (Remote *self, double value, bool is_high)
{
  ScContrast contrast = sc_models_scene (self->models).contrast;
  const double room = fmax (fabs (value) / 100, 1);

  if (is_high)
    contrast = (ScContrast){ contrast.low < value ? contrast.low : value - room, value };
  else
    contrast = (ScContrast){ value, contrast.high > value ? contrast.high : value + room };
  sc_display_set_contrast (self->models->display, contrast);
  sc_display_keep_contrast (self->models->display);
}

static void
raise_window (Remote *self, const char *name)
{
  if (g_ascii_strcasecmp (name, "Magnify") == 0)
    g_object_set (self->models->display, "show-magnifier", TRUE, NULL);
  gtk_window_present (GTK_WINDOW (self->window));
}

static void
obey (Remote *self, const ScAdxvCommand *command)
{
  const ScAdxvVerb verb = command->verb;
  const uint32_t count = (uint32_t) CLAMP (command->number, 1, SC_MAX_FRAMES);

  self->has_complained = false;
  if (verb == SC_ADXV_SLAB)
    self->has_failed = false;
  if (verb == SC_ADXV_SET_SLAB)
    self->slab = count - 1;
  else if (verb == SC_ADXV_SLABS || verb == SC_ADXV_SET_SLABS)
    self->slabs = count;
  else if (verb == SC_ADXV_CONTRAST_MIN || verb == SC_ADXV_CONTRAST_MAX)
    set_contrast (self, command->number, verb == SC_ADXV_CONTRAST_MAX);
  else if (verb == SC_ADXV_RAISE_WINDOW)
    raise_window (self, command->text);
  else if (verb == SC_ADXV_SPOTS)
    sc_display_set_sent_marks (self->models->display, self->has_failed ? NULL : command->marks);
  else if (verb == SC_ADXV_SAVE_IMAGE)
    sc_shell_announce (self->window,
                       _ ("save_image was ignored: no file is written for another program"));
  else if (verb == SC_ADXV_SLAB)
    show_slab (self, count - 1);
  else if (verb == SC_ADXV_LOAD_IMAGE)
    {
      load (self, command->text, self->slab);
      sc_display_set_sent_marks (self->models->display, NULL);
    }
  if (verb == SC_ADXV_LOAD_IMAGE || verb == SC_ADXV_SLAB || verb == SC_ADXV_SLABS)
    use_slabs (self);
}

static void
failed (Remote *self)
{
  self->has_failed = true;
  sc_display_set_sent_marks (self->models->display, NULL);
}

static void
dropped (Remote *self, const char *reason)
{
  g_autofree char *text = g_strdup_printf (_ ("A connection was dropped: %s"), reason);

  if (!self->has_complained)
    sc_shell_announce (self->window, text);
  self->has_complained = true;
}

static void
remote_free (void *data)
{
  Remote *self = data;

  g_object_unref (self->listener);
  g_free (self->path);
  g_free (self);
}

void
sc_window_obey (ScShell *window, ScListener *listener)
{
  Remote *self = g_memdup2 (&(Remote){ .window = window,
                                       .models = sc_shell_models (window),
                                       .listener = g_object_ref (listener) },
                            sizeof *self);

  g_object_set_data_full (G_OBJECT (window), "sc-remote", self, remote_free);
  sc_part_watch (GTK_WIDGET (window), listener, "command", G_CALLBACK (obey), self);
  sc_part_watch (GTK_WIDGET (window), self->models->source, "failed", G_CALLBACK (failed), self);
  sc_part_watch (GTK_WIDGET (window), listener, "dropped", G_CALLBACK (dropped), self);
}
