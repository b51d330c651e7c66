/* Binning before finding, and whether both engines bin alike. */
#include "measure/measure-parts.h"
#include "parts.h"
#include "run/image/bin.h"

typedef struct
{
  ScView *view;
  GtkWidget *page, *plane, *text;
  ScBackground *binner;
  const ScPicture *picture; /* these two are only compared */
  const ScOperators *operators;
} Page;

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t index;
  ScOperators *operators;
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
  ScOperators *operators = job->operators;

  job->preparation.bin_x = job->preparation.bin_y = 1;

  g_autoptr (ScFrame) frame =
      sc_operators_start (operators, &job->error)
          ? sc_read_prepared (job->dataset, job->index, &job->preparation, &job->error)
          : NULL;
  g_autoptr (ScVolume) input =
      frame != NULL ? sc_volume_from_frame (frame, false, &job->error) : NULL;
  g_autoptr (ScVolume) a =
      input != NULL ? sc_bin (operators->of[SC_SIDE_A], input, &binning, NULL, &job->error) : NULL;
  g_autoptr (ScVolume) b =
      a != NULL && operators->count > 1
          ? sc_bin (operators->of[SC_SIDE_B], input, &binning, NULL, &job->error)
          : NULL;

  if (a == NULL || job->error != NULL)
    return;

  const ScDeviation deviation = sc_deviation_of_volumes (a, b != NULL ? b : a, SC_BIN_TOLERANCE);

  job->difference = b != NULL ? sc_volume_difference (a, b, &job->error) : NULL;
  job->tolerance = deviation.tolerance;
  g_string_printf (job->text, _ ("%u × %u pixels become %u × %u"), frame->width, frame->height,
                   a->size[0], a->size[1]);
  sc_append_agreement (job->text, operators, deviation);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_dataset_unref (job->dataset);
  sc_shapes_unref (job->preparation.shapes);
  sc_operators_unref (job->operators);
  g_clear_pointer (&job->difference, sc_volume_unref);
  g_string_free (job->text, TRUE);
  g_clear_error (&job->error);
  g_free (job);
}

static void
answered (Page *self)
{
  const Job *job = sc_background_answer (self->binner);

  sc_plane_view_show (self->plane, job != NULL ? job->difference : NULL,
                      job != NULL ? job->tolerance : 0);
  sc_label_update (self->text, job == NULL
                                   ? _ ("Binning lifts broad weak spots, and summing frames joins "
                                        "thin slices. Both come before finding.")
                               : job->error != NULL ? job->error->message
                                                    : job->text->str);
}

static void
update (Page *self)
{
  ScSource *source = sc_view_source (self->view);

  if (!gtk_widget_get_mapped (self->page) || sc_source_picture (source) == NULL)
    return;

  ScOperators *operators = sc_view_operators (self->view, self->page);
  const bool is_new = self->picture != sc_source_picture (source) || self->operators != operators;
  const bool is_binned = sc_frame_is_binned (sc_source_picture (source)->frame);

  self->picture = sc_source_picture (source);
  self->operators = operators;
  if (is_new && is_binned)
    {
      const Job job = { .dataset = sc_dataset_twin (sc_source_dataset (source)),
                        .preparation = *sc_source_preparation (source),
                        .index = sc_source_index (source),
                        .operators = sc_operators_ref (operators),
                        .text = g_string_new (NULL) };

      sc_shapes_ref (job.preparation.shapes);
      sc_background_submit (self->binner, work, g_memdup2 (&job, sizeof job), job_free);
    }
  else if (is_new)
    sc_background_submit (self->binner, NULL, NULL, NULL);
  sc_operators_unref (operators);
}

GtkWidget *
sc_binning_page_new (ScView *view)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *page = sc_scrolled_page_new ("binning", content);
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ .view = view,
                  .page = page,
                  .plane = sc_plane_view_new (
                      "bin-difference", _ ("Difference of the two sides’ binned frames"), 260),
                  .text = sc_paragraph_new ("bin-text"),
                  .binner = sc_part_background (page, "sc-binner", G_CALLBACK (answered), self) };
  sc_grid_add_row (grid, 0, _ ("Pixels along x"),
                   sc_spin_new (view, "bin-x", _ ("Pixels along x"),
                                _ ("Sum blocks this wide before finding (--bin)")));
  sc_grid_add_row (grid, 1, _ ("Pixels along y"),
                   sc_spin_new (view, "bin-y", _ ("Pixels along y"),
                                _ ("Sum blocks this high before finding (--bin)")));
  sc_grid_add_row (
      grid, 2, _ ("Frames"),
      sc_spin_new (
          view, "combined-frames", _ ("Frames to combine"),
          _ ("Show this many frames as one, and find spots on that (--sum, --mean, --max)")));
  sc_box_append (content, grid, self->text, self->plane, NULL);
  sc_part_watch (page, page, "map", G_CALLBACK (update), self);
  sc_part_watch (page, view, "changed", G_CALLBACK (update), self);
  answered (self);
  return page;
}
