/* Why this pixel? Its window, and each pass's figures. */
#include "analysis/explain/explain.h"
#include "pipeline/worker.h"
#include "widgets/parts.h"
#include "widgets/spots.h"

#define SIDE 186
#define SNAP_REACH 15

typedef struct
{
  ScModels *models;
  GtkWidget *page, *picture, *figure, *text;
  ScWorker *explainer;
  ScPoint asked_at;
} Page;

typedef struct
{
  ScResult *results[SC_N_SIDES]; /* B's may be NULL */
  uint32_t x, y;
  ScExplanation *explanations[SC_N_SIDES];
  char *text;
  GError *error;
} Job;

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;

  for (size_t id = 0; id < SC_N_SIDES && job->results[id] != NULL && job->error == NULL; id++)
    job->explanations[id] = sc_explain (job->results[id], job->x, job->y, &job->error);
  if (job->error != NULL)
    return;

  GString *text = g_string_new (NULL);

  sc_explanation_append_heading (job->explanations[SC_SIDE_A], text);
  sc_explanations_append ((const ScExplanation *const *) job->explanations, text);
  job->text = g_string_free (text, FALSE);
}

static void
job_free (void *data)
{
  Job *job = data;

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      g_clear_pointer (&job->results[id], sc_result_unref);
      g_clear_pointer (&job->explanations[id], sc_explanation_free);
    }
  g_clear_error (&job->error);
  g_free (job->text);
  g_free (job);
}

static void
draw_window (GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width, G_GNUC_UNUSED int height,
             void *data)
{
  const Page *self = data;
  const Job *answer = sc_worker_answer (self->explainer);
  const ScScene scene = sc_bare_scene (self->models);

  if (answer == NULL || answer->error != NULL || scene.picture == NULL)
    return;

  const ScExplanation *why =
      answer->explanations[answer->results[SC_SIDE_B] != NULL ? SC_SIDE_B : SC_SIDE_A];
  const int32_t cells = 2 * (int32_t) why->reach + 1;
  const int32_t size = SIDE / cells;
  const ScViewport view = { size, { answer->x, answer->y }, size * cells, .height = size * cells };
  sc_draw_cut_out (area, cr, &scene, &view);

  for (int32_t row = 0; row < cells; row++)
    for (int32_t column = 0; column < cells; column++)
      {
        const char cell = why->cells[row][column];

        if (cell == SC_CELL_OUTSIDE)
          {
            sc_set_colour (cr, SC_BACKDROP, 0.5);
            cairo_rectangle (cr, column * size, row * size, size, size);
            cairo_fill (cr);
          }
        if (cell == SC_CELL_COUNTED || cell == SC_CELL_OUTSIDE)
          continue;
        cairo_move_to (cr, column * size + 1, row * size + size - 1);
        cairo_rel_line_to (cr, size - 2, 2 - size);
        if (cell == SC_CELL_CENTRE)
          cairo_rectangle (cr, column * size, row * size, size, size);
        sc_set_colour (cr,
                       cell == SC_CELL_CENTRE       ? SC_WRITE_ROW_COLOUR
                       : cell == SC_CELL_FIRST_PASS ? 0x00c08b
                                                    : SC_BACKDROP,
                       1);
        cairo_stroke (cr);
      }
}

static void
show_answer (Page *self)
{
  const Job *answer = sc_worker_answer (self->explainer);

  sc_label_update (self->text,
                   answer != NULL ? (answer->error != NULL ? answer->error->message : answer->text)
                   : isnan (self->asked_at.x)
                       ? _ ("Click the image, or press N, to see why a pixel is strong or not.")
                       : "…");
  gtk_widget_set_visible (self->figure, !isnan (self->asked_at.x));
  gtk_widget_queue_draw (self->picture);
}

/* A difference's middle is usually a pixel that both sides agree on. */
static ScPoint
nearest_differing (const ScMask *differing, ScPoint at)
{
  ScPoint best = at;
  int32_t least = INT32_MAX;

  for (int32_t dy = -SNAP_REACH; dy <= SNAP_REACH; dy++)
    for (int32_t dx = -SNAP_REACH; dx <= SNAP_REACH; dx++)
      {
        const uint32_t x = (uint32_t) ((int32_t) at.x + dx);
        const uint32_t y = (uint32_t) ((int32_t) at.y + dy);

        if (x >= differing->width || y >= differing->height || !sc_mask_get (differing, x, y)
            || dx * dx + dy * dy >= least)
          continue;
        least = dx * dx + dy * dy;
        best = (ScPoint){ x, y };
      }
  return best;
}

static void
update (Page *self)
{
  const ScScene scene = sc_models_scene (self->models);
  ScPipeline *pipeline = self->models->pipeline;
  const bool is_wanted =
      gtk_widget_get_mapped (self->page) && scene.selected.x > -0.5 && scene.selected.y > -0.5;
  const bool is_alone =
      !sc_pipeline_runs_b (pipeline) || sc_pipeline_failure (pipeline, SC_SIDE_B) != NULL;
  const ScComparison *comparison = is_wanted ? scene.comparison : NULL;
  const ScResult *a =
      is_wanted && (is_alone || comparison != NULL) ? scene.results[SC_SIDE_A] : NULL;
  const ScResult *b = comparison != NULL ? scene.results[SC_SIDE_B] : NULL;
  const Job *last = sc_worker_newest (self->explainer);
  ScPoint at = { round (scene.selected.x), round (scene.selected.y) };

  if (comparison != NULL && comparison->differing != NULL
      && sc_selection_difference (self->models->selection) != SC_NO_DIFFERENCE)
    at = nearest_differing (comparison->differing, at);
  if (last != NULL && last->results[SC_SIDE_A] == a && last->results[SC_SIDE_B] == b
      && at.x == last->x && at.y == last->y)
    return;
  self->asked_at = at;
  if (a != NULL)
    sc_worker_submit (
        self->explainer, (ScJobClass){ work, .free = job_free },
        g_memdup2 (&(Job){ { sc_result_ref (a), b != NULL ? sc_result_ref (b) : NULL },
                           (uint32_t) at.x,
                           .y = (uint32_t) at.y },
                   sizeof (Job)));
  else
    sc_worker_cancel (self->explainer);
  show_answer (self);
}

GtkWidget *
sc_pixel_story_new (ScModels *models)
{
  GtkWidget *picture =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SIDE, "content-height", SIDE, "halign",
                    GTK_ALIGN_START, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkWidget *figure = sc_box_new (
      GTK_ORIENTATION_VERTICAL, 2, picture,
      sc_label_new (_ ("Struck out: not counted (green: after an earlier pass)"), "dim-label"),
      NULL);
  GtkWidget *text =
      g_object_new (GTK_TYPE_LABEL, "name", "explanation", "xalign", 0.0, "selectable", TRUE,
                    "wrap", TRUE, "css-classes", (const char *[]){ "monospace", NULL }, NULL);
  GtkWidget *content = sc_box_new (GTK_ORIENTATION_VERTICAL, 8, text, figure, NULL);
  GtkWidget *page = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", content, "hscrollbar-policy",
                                  GTK_POLICY_NEVER, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self =
      (Page){ models,      page, picture,
              figure,      text, sc_part_worker (page, "explainer", G_CALLBACK (show_answer), self),
              { NAN, NAN } };
  gtk_widget_add_css_class (content, "report");
  sc_describe (picture, _ ("The pixel’s window"),
               _ ("The pixels that it is tested against (spotcheck-cli explain)"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (picture), draw_window, self, NULL);
  sc_part_watch (page, page, "map", G_CALLBACK (update), self);
  sc_part_watch (page, models, "changed", G_CALLBACK (update), self);
  show_answer (self);
  return page;
}
