/* Cut-outs of the differing, the weakest or the rejected spots, to judge many at a glance. */
#include "compare/verdict.h"
#include "core/number.h"
#include "parts.h"
#include "survey/survey-pages.h"

#define SIDE 84
#define ZOOM 6
#define PER_PAGE 48

typedef enum
{
  DIFFERING,
  WEAKEST,
  REJECTED,
} Choice;

typedef struct
{
  ScPoint at;
  double rank; /* the lowest comes first */
  uint32_t pixels;
  uint32_t index;   /* of a difference */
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
  ScView *view;
  GtkWidget *page, *chooser, *flow, *position, *back, *forward;
  GArray *items;
  uint32_t first;
  bool sides_differ;
  Cell cells[PER_PAGE];
};

static Choice
choice_of (const Gallery *self)
{
  return (Choice) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser));
}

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
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (area));
  const ScScene whole = sc_view_scene (self->view);

  if (item == NULL || whole.picture == NULL)
    return;

  const ScViewport view = { fmin (ZOOM, SIDE / (1.4 * sqrt (item->pixels))),
                            { round (item->at.x), round (item->at.y) },
                            width,
                            height };
  const ScScene scene = {
    .picture = whole.picture,
    .results = { whole.results[SC_SIDE_A], whole.results[SC_SIDE_B] },
    .comparison = choice_of (self) == DIFFERING ? whole.comparison : NULL,
    .colours = whole.colours,
    .contrast = whole.map == NULL ? whole.contrast : sc_picture_auto_contrast (whole.picture),
    .layers = SC_LAYER_PIXELS,
    .shown = choice_of (self) == DIFFERING ? SC_SHOW_BOTH : (ScShown) sc_view_side_id (self->view),
    .selected = { NAN, NAN }
  };
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale);
  sc_scene_paint (&scene, &view, scale, surface, 0);
  cairo_surface_set_device_scale (surface, scale, scale);
  cairo_set_source_surface (cr, surface, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (surface);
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
                              sc_match_label (d->kind) });
    }
}

static void
list_spots (Gallery *self, const ScSurvey *survey)
{
  const ScSpotList *list = &survey->result->list;
  const ScFunnel *funnel = survey->funnel;

  for (uint32_t i = 0; choice_of (self) == WEAKEST && i < list->n_spots; i++)
    add_item (self, (Item){ { list->spots[i].x, list->spots[i].y },
                            list->spots[i].intensity,
                            list->spots[i].pixels,
                            0,
                            NULL });
  for (uint32_t i = 0; choice_of (self) == REJECTED && funnel != NULL && i < funnel->n_rejected;
       i++)
    {
      const ScSpot *spot = &funnel->components.spots[funnel->rejected[i]];

      add_item (self, (Item){ { spot->x, spot->y },
                              -spot->intensity,
                              spot->pixels,
                              0,
                              sc_fate_label (funnel->fates[funnel->rejected[i]]) });
    }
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
          _ ("%s in %u px"), isnan (item->rank) ? "–" : sc_format_count (round (item->rank)).text,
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

/* It waits for the survey, which comes once the sliders are still. */
static void
update (Gallery *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (sc_view_pipeline (self->view));

  if (!gtk_widget_get_mapped (self->page))
    return;
  if (comparison != NULL && self->sides_differ != (comparison->n_differences > 0))
    {
      self->sides_differ = !self->sides_differ;
      if (choice_of (self) != REJECTED)
        gtk_drop_down_set_selected (GTK_DROP_DOWN (self->chooser),
                                    self->sides_differ ? DIFFERING : WEAKEST);
    }

  const void *source = !sc_view_survey_is_current (self->view) ? NULL
                       : choice_of (self) == DIFFERING         ? (const void *) comparison
                                                               : sc_view_survey (self->view);
  gtk_widget_set_sensitive (self->flow, source != NULL);
  if (sc_is_news (self->flow, "sc-listed", source,
                  choice_of (self) == DIFFERING ? (GDestroyNotify) sc_comparison_unref
                                                : (GDestroyNotify) sc_survey_unref)
      && source != NULL)
    {
      g_array_set_size (self->items, 0);
      if (choice_of (self) == DIFFERING)
        list_differences (self, source);
      else
        list_spots (self, source);
      g_array_sort (self->items, by_rank);
      self->first = 0;
      show_page (self);
    }
  if (sc_pipeline_failure (sc_view_pipeline (self->view), sc_view_side_id (self->view)) != NULL)
    {
      g_array_set_size (self->items, 0);
      self->first = 0;
      show_page (self);
    }
  for (size_t i = 0; source != NULL && i < PER_PAGE; i++)
    gtk_widget_queue_draw (self->cells[i].area);
}

static void
chosen (Gallery *self)
{
  sc_is_news (self->flow, "sc-listed", NULL, NULL);
  update (self);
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

  if (choice_of (self) == DIFFERING)
    sc_view_select_difference (self->view, item->index);
  else
    sc_view_reveal (self->view, item->at);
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
sc_gallery_page_new (ScView *view)
{
  GtkWidget *chooser = gtk_drop_down_new_from_strings (
      (const char *[]){ _ ("Differing"), _ ("Weakest"), _ ("Strongest rejected"), NULL });
  GtkWidget *position = g_object_new (GTK_TYPE_LABEL, "name", "gallery-position", "hexpand", TRUE,
                                      "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  GtkWidget *back = sc_icon_button_new ("go-previous-symbolic", NULL, _ ("Earlier cut-outs"));
  GtkWidget *forward = sc_icon_button_new ("go-next-symbolic", NULL, _ ("More cut-outs"));
  GtkWidget *top =
      sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, chooser, position, back, forward, NULL);
  GtkWidget *flow = g_object_new (GTK_TYPE_FLOW_BOX, "name", "gallery", "homogeneous", TRUE,
                                  "valign", GTK_ALIGN_START, "max-children-per-line", 16, NULL);
  GtkWidget *page =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 4, top,
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", flow, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "vexpand", TRUE, NULL),
                  NULL);
  Gallery *self = sc_part_state (page, sizeof *self);

  *self = (Gallery){ .view = view,
                     .page = page,
                     .chooser = chooser,
                     .flow = flow,
                     .position = position,
                     .back = back,
                     .forward = forward,
                     .items = g_array_new (FALSE, FALSE, sizeof (Item)) };
  g_object_set_data_full (G_OBJECT (page), "items", self->items, (GDestroyNotify) g_array_unref);
  for (size_t i = 0; i < PER_PAGE; i++)
    add_cell (self, &self->cells[i]);
  g_object_set (chooser, "name", "gallery-choice", "selected", WEAKEST, NULL);
  sc_describe (chooser, _ ("Which spots"), _ ("Which spots to cut out; click one to go there"));
  gtk_widget_add_css_class (top, "pages");
  gtk_widget_add_css_class (flow, "gallery");
  show_page (self);
  sc_part_watch (page, chooser, "notify::selected", G_CALLBACK (chosen), self);
  sc_part_watch (page, back, "clicked", G_CALLBACK (turn), self);
  sc_part_watch (page, forward, "clicked", G_CALLBACK (turn), self);
  sc_part_watch (page, flow, "child-activated", G_CALLBACK (activated), self);
  sc_part_watch (page, page, "map", G_CALLBACK (chosen), self);
  sc_part_watch (page, view, "changed", G_CALLBACK (update), self);
  return page;
}
