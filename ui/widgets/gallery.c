/* Cut-outs of many spots, to judge them at a glance. Only differing pixels are outlined: anything
 * else would hide what is to be judged. */
#include "compare/verdict.h"
#include "core/number.h"
#include "widgets/parts.h"
#include "widgets/spots.h"

#define SIDE 78
#define ZOOM 6
#define PER_PAGE 48

typedef enum
{
  ADDED,
  LOST,
  DIFFERING,
  WEAKEST,
  REJECTED,
  N_CHOICES,
} Choice;

typedef struct
{
  ScPoint at;
  double rank; /* the lowest comes first */
  uint32_t pixels;
  uint32_t index; /* of a difference */
  double intensity;
  const char *word; /* or NULL for its intensity */
} Item;

typedef struct Gallery Gallery;

typedef struct
{
  Gallery *gallery;
  GtkWidget *child, *area, *caption;
} Cell;

struct Gallery
{
  ScModels *models;
  Choice choice;
  bool is_for_trials;
  GtkWidget *page, *buttons[N_CHOICES], *flow, *position, *back, *forward;
  GArray *items;
  uint32_t first;
  bool sides_differ;
  Cell cells[PER_PAGE];
};

static const Item *
item_of (const Gallery *self, ptrdiff_t cell)
{
  const uint32_t index = self->first + (uint32_t) cell;

  return index < self->items->len ? &g_array_index (self->items, Item, index) : NULL;
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Cell *cell = data;
  const Gallery *self = cell->gallery;
  const Item *item = item_of (self, cell - self->cells);
  ScScene scene = sc_bare_scene (self->models);

  if (item == NULL || scene.picture == NULL)
    return;
  if (self->choice == DIFFERING && sc_pipeline_comparison (self->models->pipeline) != NULL)
    {
      scene.comparison = sc_pipeline_comparison (self->models->pipeline);
      scene.results[SC_SIDE_A] = scene.comparison->results[SC_SIDE_A];
      scene.results[SC_SIDE_B] = scene.comparison->results[SC_SIDE_B];
      scene.layers = SC_LAYER_PIXELS;
    }
  sc_draw_cut_out (area, cr, &scene,
                   &(ScViewport){ fmin (ZOOM, SIDE / (1.4 * sqrt (item->pixels))),
                                  { round (item->at.x), round (item->at.y) },
                                  width,
                                  .height = height });
}

static int
by_rank (const void *left, const void *right)
{
  return (((const Item *) left)->rank > ((const Item *) right)->rank)
         - (((const Item *) left)->rank < ((const Item *) right)->rank);
}

static void
add_item (Gallery *self, Item item)
{
  g_array_append_val (self->items, item);
}

/* Spots that one side lacks come before those that only changed, and the strongest first. */
static void
list_differences (Gallery *self, const ScComparison *comparison)
{
  for (uint32_t i = 0; i < comparison->n_differences; i++)
    {
      const ScDifference *d = &comparison->differences[i];
      const double group = d->kind == SC_MATCH_PIXELS ? 2 : d->kind == SC_MATCH_CHANGED;

      if (comparison->is_tuning && d->kind == SC_MATCH_PIXELS)
        continue;

      add_item (self, (Item){ { d->x, d->y },
                              group + 1 / (2 + fmax (fmax (d->intensity[0], d->intensity[1]), 0)),
                              MAX (d->pixels[0], d->pixels[1]),
                              i,
                              NAN,
                              sc_match_label (d->kind) });
    }
}

static void
add_spot (Gallery *self, const ScSpot *spot, const char *word)
{
  add_item (self, (Item){ { spot->x, spot->y },
                          self->choice == WEAKEST ? spot->intensity : -spot->intensity,
                          spot->pixels,
                          0,
                          spot->intensity,
                          word });
}

/* @trial is the survey of B. */
static void
list_changes (Gallery *self, const ScComparison *comparison, const ScSurvey *trial)
{
  const ScSideId id = self->choice == ADDED ? SC_SIDE_B : SC_SIDE_A;
  const ScResult *result = comparison->results[id];

  for (uint32_t i = 0; i < result->list.n_spots; i++)
    if (comparison->matches[id][i] == (self->choice == ADDED ? SC_MATCH_ONLY_B : SC_MATCH_ONLY_A))
      add_spot (self, &result->list.spots[i],
                self->choice == LOST
                    ? sc_funnel_why_lost (trial->funnel, &result->list.spots[i], result->strong)
                    : NULL);
}

static void
list_spots (Gallery *self, const ScSurvey *survey)
{
  const ScFunnel *funnel = survey->funnel;

  for (uint32_t i = 0; self->choice == WEAKEST && i < survey->result->list.n_spots; i++)
    add_spot (self, &survey->result->list.spots[i], NULL);
  for (uint32_t i = 0; self->choice == REJECTED && funnel != NULL && i < funnel->n_rejected; i++)
    add_spot (self, &funnel->components.spots[funnel->rejected[i]],
              sc_fate_label (funnel->fates[funnel->rejected[i]]));
}

static void
show_page (Gallery *self)
{
  const uint32_t last = MIN (self->first + PER_PAGE, self->items->len);
  g_autofree char *position = last == 0 ? g_strdup (_ ("None"))
                                        : g_strdup_printf (_ ("%u–%u of %s"), self->first + 1, last,
                                                           sc_format_count (self->items->len).text);

  for (Cell *cell = self->cells; cell < self->cells + PER_PAGE; cell++)
    {
      const Item *item = item_of (self, cell - self->cells);

      gtk_widget_set_visible (cell->child, item != NULL);
      if (item == NULL)
        continue;

      g_autofree char *figures = g_strdup_printf (
          _ ("%s in %u px"),
          isnan (item->intensity) ? "–" : sc_format_count (round (item->intensity)).text,
          item->pixels);
      g_autofree char *tooltip =
          g_strdup_printf (_ ("%s, at %.0f, %.0f"), item->word != NULL ? item->word : figures,
                           item->at.x, item->at.y);
      gtk_inscription_set_text (GTK_INSCRIPTION (cell->caption),
                                item->word != NULL ? item->word : figures);
      sc_describe (cell->child, tooltip, tooltip);
    }
  sc_label_update (self->position, position);
  gtk_widget_set_sensitive (self->back, self->first > 0);
  gtk_widget_set_sensitive (self->forward, last < self->items->len);
}

/* When the sides begin or cease to differ, it turns to what there is to see. */
static void
follow_comparison (Gallery *self, const ScComparison *comparison)
{
  const bool differ = comparison != NULL && comparison->n_differences > 0;
  Choice choice = DIFFERING;

  if (differ && self->is_for_trials)
    choice =
        comparison->counts[SC_MATCH_ONLY_A] > comparison->counts[SC_MATCH_ONLY_B] ? LOST : ADDED;
  if (self->sides_differ == differ)
    return;
  self->sides_differ = differ;
  if (self->choice != REJECTED)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->buttons[differ ? choice : WEAKEST]),
                                  TRUE);
}

/* It waits for the survey, which comes once the sliders are still. */
static void
update (Gallery *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->models->pipeline);
  const ScSurvey *survey = sc_findings_survey (self->models->findings);
  const bool is_ready =
      sc_findings_survey_is_current (self->models->findings)
      && (comparison != NULL
              ? comparison->results[sc_setup_shown_id (self->models->setup)] == survey->result
              : !sc_pipeline_side_is_busy (self->models->pipeline, SC_SIDE_B));

  if (!gtk_widget_get_mapped (self->page))
    return;
  gtk_widget_set_sensitive (self->flow, is_ready);
  if (!is_ready && survey != NULL)
    return;
  follow_comparison (self, comparison);

  const bool has_new_survey =
      sc_is_news (self->flow, "sc-survey", survey, (GDestroyNotify) sc_survey_unref);

  if (sc_is_news (self->flow, "sc-comparison", comparison, (GDestroyNotify) sc_comparison_unref)
      || has_new_survey)
    {
      g_array_set_size (self->items, 0);
      if (survey != NULL && self->choice > DIFFERING)
        list_spots (self, survey);
      else if (survey != NULL && comparison != NULL && self->choice == DIFFERING)
        list_differences (self, comparison);
      else if (survey != NULL && comparison != NULL)
        list_changes (self, comparison, survey);
      g_array_sort (self->items, by_rank);
      self->first = 0;
      show_page (self);
    }
  for (size_t i = 0; i < PER_PAGE; i++)
    gtk_widget_queue_draw (self->cells[i].area);
}

static void
chosen (Gallery *self)
{
  for (Choice choice = 0; choice < N_CHOICES; choice++)
    if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->buttons[choice])))
      self->choice = choice;
  sc_is_news (self->flow, "sc-survey", NULL, NULL);
  update (self);
}

static GtkWidget *
choices_new (Gallery *self)
{
  static const char *const texts[N_CHOICES][3] = {
    { "added", N_ ("Added"), N_ ("The spots that only the trial finds, the strongest first") },
    { "lost", N_ ("Lost"), N_ ("The spots that only the baseline finds, each with the reason") },
    { "differing", N_ ("Differing"), N_ ("Where the sides differ") },
    { "weakest", N_ ("Weakest"), N_ ("The weakest spots that were kept") },
    { "strongest-rejected", N_ ("Rejected"), N_ ("The strongest that a filter removed") },
  };
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, "css-classes",
                                 (const char *[]){ "linked", "tools", NULL }, NULL);

  for (Choice choice = 0; choice < N_CHOICES; choice++)
    {
      self->buttons[choice] =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "name", texts[choice][0], "label",
                        _ (texts[choice][1]), "tooltip-text", _ (texts[choice][2]), "hexpand", TRUE,
                        "group", self->buttons[0], "active", choice == self->choice, "visible",
                        choice > DIFFERING || (choice < DIFFERING) == self->is_for_trials, NULL);
      gtk_box_append (GTK_BOX (box), self->buttons[choice]);
    }
  for (Choice choice = 0; choice < N_CHOICES; choice++)
    sc_part_watch (self->page, self->buttons[choice], "toggled", G_CALLBACK (chosen), self);
  return box;
}

static void
turn (Gallery *self, GtkWidget *button)
{
  self->first = button == self->back ? self->first - PER_PAGE : self->first + PER_PAGE;
  gtk_flow_box_unselect_all (GTK_FLOW_BOX (self->flow));
  show_page (self);
  update (self);
}

static void
activated (Gallery *self, GtkFlowBoxChild *child)
{
  const Item *item = item_of (self, gtk_flow_box_child_get_index (child));

  if (self->choice == DIFFERING)
    sc_selection_select_difference (self->models->selection, item->index);
  else
    sc_selection_reveal (self->models->selection, item->at);
}

static void
add_cell (Gallery *self, Cell *cell)
{
  cell->gallery = self;
  cell->area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SIDE, "content-height", SIDE, "halign",
                    GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  cell->caption = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", 0.5, "text-overflow",
                                GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);
  cell->child = g_object_new (
      GTK_TYPE_FLOW_BOX_CHILD, "visible", FALSE, "child",
      sc_box_new (GTK_ORIENTATION_VERTICAL, 0, cell->area, cell->caption, NULL), NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (cell->area), draw, cell, NULL);
  gtk_flow_box_append (GTK_FLOW_BOX (self->flow), cell->child);
}

GtkWidget *
sc_gallery_new (ScModels *models, bool is_for_trials)
{
  GtkWidget *position = g_object_new (GTK_TYPE_LABEL, "name", "gallery-position", "hexpand", TRUE,
                                      "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  GtkWidget *back = sc_icon_button_new ("go-previous-symbolic", NULL, _ ("Earlier cut-outs"));
  GtkWidget *forward = sc_icon_button_new ("go-next-symbolic", NULL, _ ("More cut-outs"));
  GtkWidget *top = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, position, back, forward, NULL);
  GtkWidget *flow = g_object_new (GTK_TYPE_FLOW_BOX, "name", "gallery", "homogeneous", TRUE,
                                  "valign", GTK_ALIGN_START, "max-children-per-line", 16, NULL);
  GtkWidget *page =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 4,
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", flow, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "vexpand", TRUE, NULL),
                  top, NULL);
  Gallery *self = sc_part_state (page, sizeof *self);

  *self = (Gallery){ .models = models,
                     .page = page,
                     .choice = WEAKEST,
                     .is_for_trials = is_for_trials,
                     .flow = flow,
                     .position = position,
                     .back = back,
                     .forward = forward,
                     .items = g_array_new (FALSE, FALSE, sizeof (Item)) };
  g_object_set_data_full (G_OBJECT (page), "items", self->items, (GDestroyNotify) g_array_unref);
  for (size_t i = 0; i < PER_PAGE; i++)
    add_cell (self, &self->cells[i]);
  gtk_box_prepend (GTK_BOX (page), choices_new (self));
  gtk_widget_add_css_class (page, "padded");
  gtk_widget_add_css_class (position, "caption");
  gtk_widget_add_css_class (back, "small");
  gtk_widget_add_css_class (forward, "small");
  gtk_widget_add_css_class (flow, "gallery");
  show_page (self);
  sc_part_watch (page, back, "clicked", G_CALLBACK (turn), self);
  sc_part_watch (page, forward, "clicked", G_CALLBACK (turn), self);
  sc_part_watch (page, flow, "child-activated", G_CALLBACK (activated), self);
  sc_part_watch (page, page, "map", G_CALLBACK (chosen), self);
  sc_part_watch (page, models, "changed", G_CALLBACK (update), self);
  return page;
}
