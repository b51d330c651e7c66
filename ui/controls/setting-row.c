#include "controls/controls.h"
#include "core/number.h"
#include "parts.h"

#include <locale.h>

#define MAX_STOPS 256

/* The slider moves between round values, its stops. An unset setting is the first of them. */
typedef struct
{
  ScView *view;
  ScSideId side;
  const ScSettingSpec *spec;
  GtkWidget *row, *slider, *entry, *complaint;
  double stops[MAX_STOPS];
  uint32_t n_stops;
  double shown;
  bool updating;
} Row;

static void
make_stops (Row *self)
{
  const ScSettingSpec *spec = self->spec;
  const uint32_t steps = spec->slider_logarithmic ? 90 : 240;
  const double shift = spec->slider_min == 0 ? 1 : 0;
  const double unit = pow (10, MIN (spec->decimals, 4));

  if (spec->unset_word != NULL)
    self->stops[self->n_stops++] = NAN;
  for (uint32_t i = 0; i <= steps; i++)
    {
      const double t = (double) i / steps;
      const double exact =
          spec->slider_logarithmic ? sc_round_to_digits (
              (spec->slider_min + shift)
                      * pow ((spec->slider_max + shift) / (spec->slider_min + shift), t)
                  - shift,
              spec->decimals > 0 && spec->slider_max < 1000 ? 3 : 2)
                                   : spec->slider_min + (spec->slider_max - spec->slider_min) * t;
      const double stop = round (exact * unit) / unit;

      if (self->n_stops == 0 || stop != self->stops[self->n_stops - 1])
        self->stops[self->n_stops++] = stop;
    }
}

static uint32_t
nearest_stop (const Row *self, double value)
{
  uint32_t best = self->n_stops - 1;

  if (isnan (value))
    return 0;
  for (uint32_t i = 0; i < self->n_stops; i++)
    if (fabs (self->stops[i] - value) < fabs (self->stops[best] - value))
      best = i;
  return best;
}

static void
show_value (Row *self, double value)
{
  g_autofree char *text = sc_setting_format (self->spec, value);

  self->updating = true;
  self->shown = value;
  if (self->slider != NULL)
    {
      gtk_range_set_value (GTK_RANGE (self->slider), nearest_stop (self, value));
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->slider),
                                      GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, text, -1);
    }
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
  gtk_widget_remove_css_class (self->entry, "error");
  gtk_widget_set_visible (self->complaint, FALSE);
  self->updating = false;
}

static void
update (Row *self)
{
  const double value = sc_settings_get (
      &sc_pipeline_side (sc_view_pipeline (self->view), self->side)->settings, self->spec->name);
  const ScPicture *picture = sc_source_picture (sc_view_source (self->view));
  ScPanel panel;

  if (sc_settings_spec (&sc_pipeline_side (sc_view_pipeline (self->view), self->side)->settings,
                        self->spec->name)
      == NULL)
    return;
  if (self->entry == NULL)
    gtk_check_button_set_active (GTK_CHECK_BUTTON (self->row), value != 0);
  else if (!sc_same_value (value, self->shown))
    show_value (self, value);
  if (self->spec->group == SC_GROUP_FLOATS)
    gtk_widget_set_visible (self->row, value != self->spec->initial
                                           || (picture != NULL && picture->float_keys));
  if (self->spec->group == SC_GROUP_RESOLUTION)
    gtk_widget_set_sensitive (self->row,
                              !sc_same_value (value, self->spec->initial) || picture == NULL
                                  || sc_geometry_panel (&picture->frame->geometry, &panel));
}

static void
apply (Row *self, double value)
{
  ScSide side = *sc_pipeline_side (sc_view_pipeline (self->view), self->side);
  const int32_t index = sc_settings_find (&side.settings, self->spec->name);

  if (self->entry != NULL)
    show_value (self, value);
  if (index < 0 || sc_same_value (side.settings.values[index], value))
    return;
  side.settings.values[index] = value;
  sc_view_set_side (self->view, self->side, &side);
}

/* A refused text would look as if it were in force. */
static void
forget_refusal (Row *self)
{
  if (gtk_widget_get_visible (self->complaint))
    show_value (self, self->shown);
}

static void
toggled (Row *self)
{
  apply (self, gtk_check_button_get_active (GTK_CHECK_BUTTON (self->row)));
}

static void
slid (Row *self)
{
  if (!self->updating)
    apply (self, self->stops[lround (gtk_range_get_value (GTK_RANGE (self->slider)))]);
}

static void
typed (Row *self)
{
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  g_autoptr (GError) error = NULL;
  double value = 0;

  /* It also loses the focus when another algorithm's rows replace it. */
  if (self->spec->group < SC_GROUP_KERNEL
      && sc_settings_spec (&sc_pipeline_side (sc_view_pipeline (self->view), self->side)->settings,
                           self->spec->name)
             != self->spec)
    return;
  if (g_str_equal (localeconv ()->decimal_point, ","))
    g_strdelimit (text, ",", '.');
  if (sc_setting_parse (self->spec,
                        *text == '\0' && self->spec->unset_word != NULL ? self->spec->unset_word
                                                                        : text,
                        &value, &error))
    {
      apply (self, value);
      return;
    }
  gtk_widget_add_css_class (self->entry, "error");
  sc_label_update (self->complaint, error->message);
  gtk_widget_set_visible (self->complaint, TRUE);
}

static void
name_control (const Row *self, GtkWidget *control, const char *kind)
{
  g_autofree char *name =
      g_strdup_printf ("%c-%s-%s", self->side == SC_SIDE_A ? 'a' : 'b', self->spec->name, kind);

  gtk_widget_set_name (control, name);
  sc_describe (control, _ (self->spec->label), NULL);
}

static void
add_slider (Row *self)
{
  make_stops (self);
  self->slider = gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, 0, self->n_stops - 1, 1);
  gtk_range_set_round_digits (GTK_RANGE (self->slider), 0);
  gtk_widget_set_hexpand (self->slider, TRUE);
  name_control (self, self->slider, "slider");
  gtk_grid_attach (GTK_GRID (self->row),
                   self->spec->group < SC_GROUP_KERNEL ? sc_curve_box_new (
                       self->view, self->side, self->spec, self->slider, self->stops, self->n_stops)
                                                       : self->slider,
                   0, 1, 1, 1);
  sc_part_watch (self->row, self->slider, "value-changed", G_CALLBACK (slid), self);
}

static void
fill_number_row (Row *self)
{
  const ScSettingSpec *spec = self->spec;
  const bool slides = spec->slider_min != spec->slider_max;
  g_autofree char *title = spec->unit != NULL
                               ? g_strdup_printf ("%s (%s)", _ (spec->label), _ (spec->unit))
                               : g_strdup (_ (spec->label));
  GtkWidget *label = sc_label_new (title, "caption");

  /* Ctrl+Z is for the settings as a whole. */
  self->entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", slides ? 5 : 8, "max-width-chars", 5, "xalign",
                    1.0, "valign", GTK_ALIGN_CENTER, "enable-undo", FALSE, NULL);
  self->complaint =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "xalign", 0.0, "max-width-chars", 1,
                    "css-classes", (const char *[]){ "error", "caption", NULL }, NULL);
  name_control (self, self->entry, "entry");
  gtk_widget_set_hexpand (label, TRUE);
  gtk_grid_attach (GTK_GRID (self->row), label, 0, 0, 1, slides ? 1 : 2);
  if (slides)
    add_slider (self);
  gtk_grid_attach (GTK_GRID (self->row), self->entry, 1, 0, 1, 2);
  gtk_grid_attach (GTK_GRID (self->row), self->complaint, 0, 2, 2, 1);
  sc_entry_on_commit (self->entry, G_CALLBACK (typed), self);
  sc_part_watch (self->row, sc_view_pipeline (self->view), "sides-changed",
                 G_CALLBACK (forget_refusal), self);
}

GtkWidget *
sc_setting_row_new (ScView *view, ScSideId side, const ScSettingSpec *spec)
{
  GtkWidget *row = spec->kind == SC_SETTING_SWITCH
                       ? gtk_check_button_new_with_label (_ (spec->label))
                       : gtk_grid_new ();
  Row *self = sc_part_state (row, sizeof *self);
  g_autofree char *tooltip = g_strdup_printf (
      spec->group == SC_GROUP_RESOLUTION ? _ ("%s; needs the frame’s geometry (--set %s=…)")
                                         : _ ("%s (--set %s=…)"),
      _ (spec->help), spec->name);

  *self = (Row){ .view = view, .side = side, .spec = spec, .row = row, .shown = -INFINITY };
  if (spec->kind == SC_SETTING_SWITCH)
    {
      name_control (self, row, "switch");
      sc_part_watch (row, row, "toggled", G_CALLBACK (toggled), self);
    }
  else
    fill_number_row (self);
  gtk_widget_add_css_class (row, "setting");
  gtk_widget_set_tooltip_text (row, tooltip);
  sc_part_watch (row, view, "changed", G_CALLBACK (update), self);
  update (self);
  return row;
}
