/* Binning before finding, and whether both engines bin alike. */
#include "inspect/operations.h"
#include "run/image/bin.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *plane;
  ScWorker *binner;
} ScBinningPage;

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t index;
  ScRunnerPair *pair;
  ScVolume *difference;
  double tolerance;
  GString *text;
  GError *error;
} Job;

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  const uint32_t x = MAX (job->preparation.bin_x, 1);
  const uint32_t y = MAX (job->preparation.bin_y, 1);
  const ScBinning binning = { { x, y, 1 }, SC_BIN_SUM, false, x * y };
  ScRunnerPair *pair = job->pair;

  job->preparation.bin_x = job->preparation.bin_y = 1;

  g_autoptr (ScFrame) frame =
      sc_read_prepared (job->dataset, job->index, &job->preparation, &job->error);
  g_autoptr (ScVolume) input =
      frame != NULL ? sc_volume_from_frame (frame, false, &job->error) : NULL;
  ScVolume *binned[SC_N_SIDES] = { NULL, NULL };

  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (pair, id, &job->error); id++)
    binned[id] = sc_bin (pair->runners[id], input, &binning, NULL, &job->error);

  g_autoptr (ScVolume) a = binned[SC_SIDE_A];
  g_autoptr (ScVolume) b = binned[SC_SIDE_B];

  if (a == NULL || frame == NULL || job->error != NULL)
    return;

  const ScDeviation deviation = sc_deviation_of_volumes (a, b != NULL ? b : a, SC_BIN_TOLERANCE);

  job->difference = b != NULL ? sc_volume_difference (a, b, &job->error) : NULL;
  job->tolerance = deviation.tolerance;
  g_string_printf (job->text, _ ("%u × %u pixels become %u × %u"), frame->width, frame->height,
                   a->size[0], a->size[1]);
  sc_append_agreement (job->text, pair, deviation);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_dataset_unref (job->dataset);
  sc_shapes_unref (job->preparation.shapes);
  sc_runner_pair_unref (job->pair);
  g_clear_pointer (&job->difference, sc_volume_unref);
  g_string_free (job->text, TRUE);
  g_clear_error (&job->error);
  g_free (job);
}

static void
answered (ScBinningPage *self)
{
  const Job *job = sc_worker_answer (self->binner);

  sc_plane_view_show (self->plane, job != NULL ? job->difference : NULL,
                      job != NULL ? job->tolerance : 0);
  sc_label_update (sc_child (self, "bin-text"),
                   job == NULL ? _ ("Binning lifts broad weak spots, and summing frames joins "
                                    "thin slices. Both come before finding.")
                   : job->error != NULL ? job->error->message
                                        : job->text->str);
}

static void
update (ScBinningPage *self)
{
  ScSource *source = self->models->source;

  if (sc_source_picture (source) == NULL)
    return;

  ScRunnerPair *pair = sc_models_runners (self->models, GTK_WIDGET (self));
  const bool has_new_picture = sc_is_news (self, "sc-picture", sc_source_picture (source),
                                           (GDestroyNotify) sc_picture_unref);
  const bool is_new =
      sc_is_news (self, "sc-pair", pair, (GDestroyNotify) sc_runner_pair_unref) || has_new_picture;
  const bool is_binned = sc_frame_is_binned (sc_source_picture (source)->frame);

  if (is_new && is_binned)
    {
      const Job job = { .dataset = sc_dataset_twin (sc_source_dataset (source)),
                        .preparation = *sc_source_preparation (source),
                        .index = sc_source_index (source),
                        .pair = sc_runner_pair_ref (pair),
                        .text = g_string_new (NULL) };

      sc_shapes_ref (job.preparation.shapes);
      sc_worker_submit (self->binner, (ScJobClass){ work, .free = job_free },
                        g_memdup2 (&job, sizeof job));
    }
  else if (is_new)
    sc_worker_cancel (self->binner);
  sc_runner_pair_unref (pair);
}

static void
start (ScBinningPage *self, ScModels *models)
{
  self->models = models;
  self->plane =
      sc_plane_view_new ("bin-difference", _ ("Difference of the two sides’ binned frames"), 260);
  self->binner = sc_part_worker (GTK_WIDGET (self), "sc-binner", G_CALLBACK (answered), self);
  sc_page_fill (self, "plane", self->plane);
  sc_spin_bind (sc_child (self, "bin-x"), models->playback, "bin-x");
  sc_spin_bind (sc_child (self, "bin-y"), models->playback, "bin-y");
  sc_spin_bind (sc_child (self, "bin-frames"), models->playback, "combined-frames");
  sc_page_follow (self, models, G_CALLBACK (update));
  answered (self);
}

SC_DEFINE_PAGE (ScBinningPage, sc_binning_page, "inspect/binning.ui")
