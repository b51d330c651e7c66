/* The frames as a volume, seen from any side. */
#include "analysis/prepare/stack.h"
#include "inspect/operations.h"
#include "run/image/project.h"
#include "widgets/parts.h"

/* Few enough to turn smoothly on a CPU. */
#define MOST_VOXELS 3000000
#define USUAL_FRAMES 200
#define PSF_SIDE 64
#define DEGREES_A_PIXEL 0.4
#define KEY_DEGREES 5

typedef enum
{
  SHOW_A,
  SHOW_B,
  SHOW_DIFFERENCE,
} Shown;

typedef struct
{
  ScStack stack;
  ScVolume *volume;
  char *notice;
  GError *error;
} Load;

typedef struct
{
  ScVolume *volume;
  ScRunnerPair *pair;
  ScProjection projection;
  ScProjected what;
  Shown shown;
  bool is_quick; /* side A alone */
  ScVolume *image;
  double tolerance;
  GString *text;
  GError *error;
} Job;

typedef struct
{
  ScShell *parent;
  GtkWidget *window, *plane, *text, *notice, *first, *last, *what, *shown, *linear, *angles[3];
  ScWorker *loader, *projector;
  ScProjection projection;
  ScPoint dragged;
  bool is_dragging, is_busy, is_behind, is_updating;
} Sheet;

static void
load_work (void *data, GCancellable *cancellable)
{
  Load *load = data;

  load->volume = sc_stack_read_to_fit (&load->stack, MOST_VOXELS, 0, cancellable, &load->error);
  load->notice = sc_stack_notice (&load->stack);
}

static void
load_free (void *data)
{
  Load *load = data;

  sc_dataset_unref (load->stack.dataset);
  sc_shapes_unref (load->stack.preparation.shapes);
  g_clear_pointer (&load->volume, sc_volume_unref);
  g_clear_error (&load->error);
  g_free (load->notice);
  g_free (load);
}

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  ScRunnerPair *pair = job->pair;
  ScVolume *images[SC_N_SIDES] = { NULL, NULL };
  g_autoptr (ScVolume) volume = job->what == SC_PROJECT_PSF
                                    ? sc_cube_of_ones (PSF_SIDE, &job->error)
                                    : sc_volume_ref (job->volume);

  if (volume == NULL)
    return;
  /* Room for the volume at every angle, so that the picture keeps its scale. */
  job->projection.width = job->projection.height =
      (uint32_t) hypot (hypot (volume->size[0], volume->size[1]), volume->size[2]) + 2;

  for (ScSideId id = SC_SIDE_A;
       (id == SC_SIDE_A || !job->is_quick) && sc_runner_pair_turn (pair, id, &job->error); id++)
    images[id] = sc_project (pair->runners[id], volume, &job->projection, job->what, &job->error);

  g_autoptr (ScVolume) a = images[SC_SIDE_A];
  g_autoptr (ScVolume) b = images[SC_SIDE_B];

  if (job->error != NULL)
    return;

  const ScDeviation deviation =
      sc_deviation_of_volumes (a, b != NULL ? b : a, SC_PROJECTION_TOLERANCE);

  job->tolerance = b != NULL && job->shown == SHOW_DIFFERENCE ? deviation.tolerance : NAN;
  job->image = !isnan (job->tolerance) ? sc_volume_difference (a, b, &job->error)
                                       : sc_volume_ref (b != NULL && job->shown == SHOW_B ? b : a);
  g_string_printf (job->text, _ ("%u × %u × %u voxels"), volume->size[0], volume->size[1],
                   volume->size[2]);
  sc_append_agreement (job->text, pair, deviation);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_volume_unref (job->volume);
  sc_runner_pair_unref (job->pair);
  g_clear_pointer (&job->image, sc_volume_unref);
  g_string_free (job->text, TRUE);
  g_clear_error (&job->error);
  g_free (job);
}

/* A new request would drop the running one's picture, so it waits for that. */
static void
project (Sheet *self)
{
  const Load *load = sc_worker_answer (self->loader);

  self->is_behind = self->is_busy;
  if (self->is_busy || load == NULL || load->volume == NULL)
    return;
  self->projection.is_linear = gtk_check_button_get_active (GTK_CHECK_BUTTON (self->linear));

  const Job job = { .volume = sc_volume_ref (load->volume),
                    .pair = sc_models_runners (sc_shell_models (self->parent), self->window),
                    .projection = self->projection,
                    .what = (ScProjected) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->what)),
                    .shown = (Shown) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->shown)),
                    .is_quick = self->is_dragging,
                    .text = g_string_new (NULL) };

  self->is_busy = true;
  sc_worker_submit (self->projector, (ScJobClass){ work, .free = job_free },
                    g_memdup2 (&job, sizeof job));
}

static void
projected (Sheet *self)
{
  const Job *job = sc_worker_answer (self->projector);

  if (job == NULL)
    return;
  sc_plane_view_show (self->plane, job->image, job->tolerance);
  if (!job->is_quick || job->error != NULL)
    sc_label_update (self->text, job->error != NULL ? job->error->message : job->text->str);
  gtk_widget_set_opacity (self->text, job->is_quick ? 0.5 : 1);
  self->is_busy = false;
  if (self->is_behind)
    project (self);
}

static void
loaded (Sheet *self)
{
  const Load *load = sc_worker_answer (self->loader);
  g_autofree char *notice =
      load != NULL && load->notice != NULL ? g_strdup_printf (
          _ ("%s. For full detail, zoom in on the frame and reload."), load->notice)
                                           : NULL;

  sc_label_update (self->notice, notice != NULL ? notice : "");
  gtk_widget_set_visible (self->notice, notice != NULL);
  if (load != NULL && load->error != NULL)
    sc_label_update (self->text, load->error->message);
  project (self);
}

static void
reload (Sheet *self)
{
  ScSource *source = sc_shell_models (self->parent)->source;
  if (sc_source_picture (source) == NULL)
    return;

  const ScFrame *frame = sc_source_picture (source)->frame;
  const ScViewport viewport = sc_canvas_viewport (sc_shell_canvas (self->parent));
  const uint32_t first =
      (uint32_t) gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->first));
  const uint32_t last = (uint32_t) gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->last));
  const Load load = { .stack = { sc_dataset_twin (sc_source_dataset (source)),
                                 *sc_source_preparation (source),
                                 MIN (first, last) - 1,
                                 MAX (first, last),
                                 sc_viewport_visible (&viewport, frame->width, frame->height),
                                 { 1, 1, 1 } } };

  sc_shapes_ref (load.stack.preparation.shapes);
  sc_worker_submit (self->loader, (ScJobClass){ load_work, .free = load_free },
                    g_memdup2 (&load, sizeof load));
  sc_label_update (self->text, _ ("Reading the frames…"));
}

static void
show_angles (Sheet *self)
{
  self->is_updating = true;
  for (size_t i = 0; i < 3; i++)
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->angles[i]), self->projection.angles[i]);
  self->is_updating = false;
  project (self);
}

static void
angle_typed (Sheet *self)
{
  if (self->is_updating)
    return;
  for (size_t i = 0; i < 3; i++)
    self->projection.angles[i] = gtk_spin_button_get_value (GTK_SPIN_BUTTON (self->angles[i]));
  project (self);
}

static void
look (Sheet *self, GtkWidget *button)
{
  memcpy (self->projection.angles,
          (double[]){ 0, g_str_equal (gtk_widget_get_name (button), "from-side") ? 90 : 0, 0 },
          sizeof self->projection.angles);
  show_angles (self);
}

static void
dragged (Sheet *self, double x, double y)
{
  sc_projection_turn (&self->projection, DEGREES_A_PIXEL * (x - self->dragged.x),
                      DEGREES_A_PIXEL * (self->dragged.y - y));
  self->dragged = (ScPoint){ x, y };
  self->is_dragging = true;
  show_angles (self);
}

static void
dropped (Sheet *self)
{
  self->dragged = (ScPoint){ 0, 0 };
  self->is_dragging = false;
  project (self);
}

static GtkWidget *
frame_spin_new (const char *name, const char *label, uint32_t count, uint32_t value)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (1, count, 1);

  g_object_set (spin, "name", name, "value", (double) value, NULL);
  sc_describe (spin, label, _ ("The range of frames (--frames)"));
  return spin;
}

static GtkWidget *
controls_new (Sheet *self)
{
  static const char *const angle_names[][2] = { { "phi", "φ" }, { "theta", "θ" }, { "psi", "ψ" } };
  ScSource *source = sc_shell_models (self->parent)->source;
  const uint32_t count = sc_source_count (source);
  const uint32_t first = g_str_equal (sc_dataset_format (sc_source_dataset (source)), "mrc")
                             ? 0
                             : MIN (sc_source_index (source), count - MIN (count, USUAL_FRAMES));
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);

  self->first = frame_spin_new ("first-frame", _ ("First frame"), count, first + 1);
  self->last = frame_spin_new ("last-frame", _ ("Last frame"), count,
                               g_str_equal (sc_dataset_format (sc_source_dataset (source)), "mrc")
                                   ? count
                                   : MIN (first + USUAL_FRAMES, count));
  self->what = sc_choice_new (
      "projected", _ ("Output"), _ ("What each ray gives (--average, --weight, --psf)"),
      (const char *[]){ _ ("Sum"), _ ("Mean"), _ ("Weight"), _ ("PSF"), NULL });
  self->shown = sc_choice_new ("projection-side", _ ("Side"),
                               _ ("Whose picture is shown (--a, --b, --difference)"),
                               (const char *[]){ "A", "B", "B − A", NULL });
  self->linear = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Linear, not cubic"),
                               "tooltip-text", _ ("Faster and blurrier (--interpolation)"), NULL);
  sc_grid_add_row (grid, 0, _ ("First frame"), self->first);
  sc_grid_add_row (grid, 1, _ ("Last frame"), self->last);
  gtk_grid_attach (
      GTK_GRID (grid),
      sc_button_new ("reload-stack", _ ("Reload What Is in View"),
                     _ ("Read those frames, cropped to what the main window shows (--crop)"),
                     G_CALLBACK (reload), self),
      0, 2, 2, 1);
  gtk_grid_attach (
      GTK_GRID (grid),
      sc_tools_new (
          sc_button_new ("from-front", _ ("From the Front"),
                         _ ("The sum of the frames (--angles 0,0,0)"), G_CALLBACK (look), self),
          sc_button_new ("from-side", _ ("From the Side"),
                         _ ("Time runs across, showing how long each spot lasts (--angles 0,90,0)"),
                         G_CALLBACK (look), self),
          NULL),
      0, 3, 2, 1);
  for (int32_t i = 0; i < 3; i++)
    {
      self->angles[i] = gtk_spin_button_new_with_range (-360, 360, KEY_DEGREES);
      g_object_set (self->angles[i], "name", angle_names[i][0], "digits", 1, "value", 0.0, NULL);
      sc_describe (self->angles[i], angle_names[i][1],
                   _ ("An Euler angle in degrees; or drag the picture (--angles)"));
      sc_grid_add_row (grid, 4 + i, angle_names[i][1], self->angles[i]);
      sc_part_watch (self->window, self->angles[i], "value-changed", G_CALLBACK (angle_typed),
                     self);
    }
  sc_grid_add_row (grid, 7, _ ("Output"), self->what);
  sc_grid_add_row (grid, 8, _ ("Side"), self->shown);
  gtk_grid_attach (GTK_GRID (grid), self->linear, 0, 9, 2, 1);
  sc_part_watch (self->window, self->what, "notify::selected", G_CALLBACK (project), self);
  sc_part_watch (self->window, self->shown, "notify::selected", G_CALLBACK (project), self);
  sc_part_watch (self->window, self->linear, "toggled", G_CALLBACK (project), self);
  return sc_box_new (GTK_ORIENTATION_VERTICAL, 8, grid, self->notice, self->text, NULL);
}

static void
close_for_event (Sheet *self)
{
  if (sc_models_scene (sc_shell_models (self->parent)).picture == NULL)
    gtk_window_destroy (GTK_WINDOW (self->window));
}

void
sc_show_projection (ScShell *window)
{
  if (sc_models_scene (sc_shell_models (window)).picture == NULL)
    return;

  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 14);
  GtkWidget *sheet = sc_sheet_new (GTK_WINDOW (window), _ ("Projection of the Stack"), content);
  Sheet *self = sc_part_state (sheet, sizeof *self);

  *self =
      (Sheet){ .parent = window,
               .window = sheet,
               .plane = sc_plane_view_new ("projection", _ ("Projection of the Stack"), 560),
               .text = sc_paragraph_new ("projection-text"),
               .notice = sc_paragraph_new ("projection-notice"),
               .loader = sc_part_worker (sheet, "sc-loader", G_CALLBACK (loaded), self),
               .projector = sc_part_worker (sheet, "sc-projector", G_CALLBACK (projected), self) };
  g_object_set (sheet, "modal", FALSE, "default-width", 960, NULL);
  g_object_set (self->notice, "visible", FALSE, "css-classes",
                (const char *[]){ "untried", "caption", NULL }, NULL);
  gtk_widget_add_css_class (self->text, "caption");
  gtk_widget_set_hexpand (self->plane, TRUE);
  gtk_widget_set_cursor_from_name (self->plane, "grab");
  sc_box_append (content, self->plane, controls_new (self), NULL);
  gtk_widget_set_hexpand (gtk_widget_get_last_child (content), FALSE);
  g_signal_connect_swapped (sc_part_control (self->plane, gtk_gesture_drag_new (), "drag-update",
                                             G_CALLBACK (dragged), self),
                            "drag-end", G_CALLBACK (dropped), self);
  sc_part_watch (sheet, sc_shell_models (window)->source, "changed", G_CALLBACK (close_for_event),
                 self);
  reload (self);
  gtk_window_present (GTK_WINDOW (sheet));
}
