/* When and where each warp ran on the GPU, from an instrumented launch of its own. */
#include "compare/compare-parts.h"
#include "core/number.h"
#include "pipeline/worker.h"
#include "widgets/parts.h"

typedef struct
{
  ScModels *models;
  GtkWidget *box, *area, *caption;
  ScWorker *timer;
} Timeline;

typedef struct
{
  ScResult *result;
  ScInstruments instruments;
  GError *error;
} Job;

typedef struct
{
  uint64_t start_ns, end_ns, multiprocessors;
} Extent;

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;

  sc_instrument (job->result, 0, UINT32_MAX, &job->instruments, &job->error);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_result_unref (job->result);
  g_free (job->instruments.times);
  g_clear_error (&job->error);
  g_free (job);
}

static const ScInstruments *
measured (const Timeline *self)
{
  const Job *answer = sc_worker_answer (self->timer);

  return answer != NULL && answer->instruments.times != NULL ? &answer->instruments : NULL;
}

static uint32_t
count_warps (const ScInstruments *instruments)
{
  return sc_partition_busy_waves (instruments->partition)
         * sc_partition_blocks (instruments->partition);
}

/* A pass that never ran has zeros. */
static Extent
extent_of (const ScWarpTime *times, uint32_t count)
{
  Extent extent = { UINT64_MAX, 0, 0 };

  for (const ScWarpTime *time = times; time < times + count; time++)
    if (time->end_ns != 0)
      extent = (Extent){ MIN (extent.start_ns, time->start_ns), MAX (extent.end_ns, time->end_ns),
                         MAX (extent.multiprocessors, time->multiprocessor + 1) };
  return extent;
}

static void
draw (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Timeline *self = data;
  const ScInstruments *instruments = measured (self);
  const ScWaveFocus focus = sc_models_scene (self->models).focus;

  sc_set_colour (cr, SC_BACKDROP, 1);
  cairo_paint (cr);
  if (instruments == NULL)
    return;

  const uint32_t warps = count_warps (instruments);
  const Extent all = extent_of (instruments->times, 2 * warps);
  const double across = width / fmax ((double) (all.end_ns - all.start_ns), 1);
  const double down = height / (double) all.multiprocessors;
  for (int32_t focused = 0; focused < 2; focused++)
    for (uint32_t i = 0; i < 2 * warps; i++)
      {
        const ScWarpTime *time = &instruments->times[i];

        if (time->end_ns == 0
            || focused
                   != (focus.on
                       && i % warps / sc_partition_blocks (instruments->partition) == focus.wave))
          continue;
        sc_set_colour (cr,
                       focused     ? 0xffffff
                       : i < warps ? 0x56b4e9
                                   : 0xe69f00,
                       focused ? 1 : 0.35);
        cairo_rectangle (cr, (double) (time->start_ns - all.start_ns) * across,
                         (double) time->multiprocessor * down,
                         (double) (time->end_ns - time->start_ns) * across, fmax (down, 1));
        cairo_fill (cr);
      }
}

static void
describe_wave (GString *text, const ScInstruments *instruments, uint32_t wave, uint64_t origin_ns)
{
  const uint32_t blocks = sc_partition_blocks (instruments->partition);

  for (uint32_t pass = 0; pass < 2 && wave < sc_partition_busy_waves (instruments->partition);
       pass++)
    {
      const ScWarpTime *times =
          instruments->times + pass * count_warps (instruments) + wave * blocks;
      const Extent extent = extent_of (times, blocks);

      if (extent.end_ns != 0)
        g_string_append_printf (
            text,
            _ ("\nWave %u, pass %u: from %.1f µs, for %.1f µs; block 0 on multiprocessor %u."),
            wave, pass + 1, (double) (extent.start_ns - origin_ns) / 1e3,
            (double) (extent.end_ns - extent.start_ns) / 1e3, (uint32_t) times->multiprocessor);
    }
}

static void
show (Timeline *self)
{
  const Job *answer = sc_worker_answer (self->timer);
  const ScInstruments *instruments = measured (self);
  const ScWaveFocus focus = sc_models_scene (self->models).focus;
  g_autoptr (GString) text =
      g_string_new (sc_worker_newest (self->timer) == NULL
                        ? _ ("A timeline needs a side that runs on a real GPU.")
                    : answer != NULL && answer->error != NULL ? answer->error->message
                                                              : "…");

  if (instruments != NULL)
    {
      const Extent all = extent_of (instruments->times, 2 * count_warps (instruments));

      g_string_printf (text,
                       _ ("A separate, instrumented launch: %s µs across, %u multiprocessors down; "
                          "pass 1 in blue."),
                       sc_format_rounded ((double) (all.end_ns - all.start_ns) / 1e3).text,
                       (uint32_t) all.multiprocessors);
      if (focus.on)
        describe_wave (text, instruments, focus.wave, all.start_ns);
    }
  sc_label_update (self->caption, text->str);
  gtk_widget_set_visible (self->area, sc_worker_newest (self->timer) != NULL);
  gtk_widget_queue_draw (self->area);
}

static void
update (Timeline *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const ScResult *waved = sc_scene_wave_result (&scene);
  const ScResult *result =
      waved != NULL && waved->side.engine == &sc_cuda_engine && gtk_widget_get_mapped (self->box)
          ? waved
          : NULL;

  const Job *last = sc_worker_newest (self->timer);

  if (result == NULL)
    sc_worker_cancel (self->timer);
  else if (last == NULL || last->result != result)
    sc_worker_submit (self->timer, (ScJobClass){ work, NULL, job_free, SC_STILL_MS },
                      g_memdup2 (&(Job){ .result = sc_result_ref (result) }, sizeof (Job)));
  show (self);
}

GtkWidget *
sc_warp_timeline_new (ScModels *models)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", 132, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkWidget *caption = sc_paragraph_new ("timeline");
  GtkWidget *box = sc_box_new (GTK_ORIENTATION_VERTICAL, 4, area, caption, NULL);
  Timeline *self = sc_part_state (box, sizeof *self);

  *self = (Timeline){ models, box, area, caption,
                      sc_part_worker (box, "timer", G_CALLBACK (show), self) };
  sc_describe (area, _ ("Timeline of the GPU’s warps"), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  sc_part_watch (box, box, "map", G_CALLBACK (update), self);
  sc_part_watch (box, models, "changed", G_CALLBACK (update), self);
  show (self);
  return box;
}
