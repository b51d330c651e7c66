#include "window/pacing.h"

#include "core/system.h"
#include "widgets/parts.h"

#define QUICK_MS 8
#define MOST_HOLD_MS 16
#define NAP_US 200

typedef struct
{
  GtkWidget *window;
  ScPipeline *pipeline;
  guint source;
  double until_ms;
  gint64 held_frame;
} Pacer;

/* It outranks drawing, and is outranked by input and by results. */
static gboolean
hold (void *data)
{
  Pacer *self = data;

  if (!sc_pipeline_is_busy (self->pipeline) || sc_now_ms () > self->until_ms)
    {
      self->source = 0;
      return G_SOURCE_REMOVE;
    }
  g_usleep (NAP_US);
  return G_SOURCE_CONTINUE;
}

static bool
was_quick (const Pacer *self, ScSideId id)
{
  const ScResult *result = sc_pipeline_result (self->pipeline, id);

  return result != NULL && result->time_ms < QUICK_MS;
}

/* No frame is held twice, or a steady drag could keep it back for ever. */
static void
hold_frame (Pacer *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (self->window);

  if (clock == NULL || self->source != 0
      || gdk_frame_clock_get_frame_counter (clock) == self->held_frame)
    return;
  self->held_frame = gdk_frame_clock_get_frame_counter (clock);
  self->until_ms = sc_now_ms () + MOST_HOLD_MS;
  self->source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, hold, self, NULL);
}

static void
sides_changed (Pacer *self)
{
  if (was_quick (self, SC_SIDE_A)
      && (!sc_pipeline_runs_b (self->pipeline) || was_quick (self, SC_SIDE_B)))
    hold_frame (self);
}

/* Comparing takes less time than painting the spots without it would. */
static void
answered (Pacer *self)
{
  if (sc_pipeline_runs_b (self->pipeline) && !sc_pipeline_side_is_busy (self->pipeline, SC_SIDE_A)
      && !sc_pipeline_side_is_busy (self->pipeline, SC_SIDE_B)
      && !sc_source_is_busy (sc_pipeline_source (self->pipeline))
      && sc_pipeline_is_busy (self->pipeline))
    hold_frame (self);
}

static void
pacer_free (void *data)
{
  Pacer *self = data;

  g_clear_handle_id (&self->source, g_source_remove);
  g_object_unref (self->pipeline);
  g_free (self);
}

void
sc_pace_frames (GtkWidget *window, ScPipeline *pipeline)
{
  Pacer *self =
      g_memdup2 (&(Pacer){ .window = window, .pipeline = g_object_ref (pipeline) }, sizeof *self);

  g_object_set_data_full (G_OBJECT (window), "sc-pacer", self, pacer_free);
  sc_part_watch (window, pipeline, "sides-changed", G_CALLBACK (sides_changed), self);
  sc_part_watch (window, pipeline, "changed", G_CALLBACK (answered), self);
}
