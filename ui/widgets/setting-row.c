#include "core/number.h"
#include "widgets/parts.h"
#include "widgets/settings.h"

#include <locale.h>

#define MAX_STOPS 256

/* The slider moves between round values, its stops. An unset setting is the first of them. */
typedef struct
{
  ScModels *models;
  ScSideId side;
  const ScSettingSpec *spec;
  GtkWidget *row, *label, *slider, *curve, *entry, *reset, *complaint;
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
show_title (const Row *self, const ScSide *side, const ScPicture *picture)
{
  const ScSettingSpec *spec = self->spec;
  const ScSettings resolved = sc_side_resolve (side, picture != NULL ? picture->frame : NULL);
  g_autoptr (GString) title = g_string_new (_ (spec->label));

  if (spec->unit != NULL)
    g_string_append_printf (title, " (%s)", _ (spec->unit));
  if (isnan (self->shown) && !isnan (sc_settings_get (&resolved, spec->name)))
    g_string_append_printf (title, " · %s = %s", spec->unset_word,
                            sc_format_figure (sc_settings_get (&resolved, spec->name)).text);
  sc_label_update (self->label, title->str);
}

/* Returns whether there is a baseline with this setting. */
static bool
get_baseline (const Row *self, double *value)
{
  const ScSide *baseline = sc_setup_baseline (self->models->setup);

  *value = baseline != NULL ? sc_settings_get (&baseline->settings, self->spec->name) : NAN;
  return baseline != NULL && sc_settings_spec (&baseline->settings, self->spec->name) != NULL;
}

/* The reset button keeps its place, so that the slider keeps its length. */
static void
show_baseline (const Row *self)
{
  double value = NAN;
  const bool has_moved = get_baseline (self, &value) && !sc_same_value (value, self->shown);

  gtk_widget_set_visible (self->reset, sc_setup_view (self->models->setup) == SC_VIEW_TUNE);
  gtk_widget_set_sensitive (self->reset, has_moved);
  gtk_widget_set_opacity (self->reset, has_moved);
  if (self->curve != NULL)
    sc_curve_box_set_tick (self->curve,
                           has_moved ? nearest_stop (self, value) / (self->n_stops - 1.0) : NAN);
}

static void
update (Row *self)
{
  const ScSide *side = sc_setup_side (self->models->setup, self->side);
  const double value = sc_settings_get (&side->settings, self->spec->name);
  const ScPicture *picture = sc_source_picture (self->models->source);
  ScSurface surface;

  if (sc_settings_spec (&side->settings, self->spec->name) == NULL)
    return;
  if (self->entry == NULL)
    gtk_check_button_set_active (GTK_CHECK_BUTTON (self->row), value != 0);
  else if (!sc_same_value (value, self->shown))
    show_value (self, value);
  if (self->entry != NULL)
    {
      show_title (self, side, picture);
      show_baseline (self);
    }
  if (self->spec->group == SC_GROUP_FLOATS)
    gtk_widget_set_visible (self->row, value != self->spec->initial
                                           || (picture != NULL && picture->float_keys));
  if (self->spec->group == SC_GROUP_RESOLUTION)
    gtk_widget_set_sensitive (self->row,
                              !sc_same_value (value, self->spec->initial) || picture == NULL
                                  || sc_geometry_surface (&picture->frame->geometry, &surface));
}

static void
apply (Row *self, double value)
{
  ScSide side = *sc_setup_side (self->models->setup, self->side);
  const int32_t index = sc_settings_find (&side.settings, self->spec->name);

  if (self->entry != NULL)
    show_value (self, value);
  if (index < 0 || sc_same_value (side.settings.values[index], value))
    return;
  side.settings.values[index] = value;
  sc_setup_set_side (self->models->setup, self->side, &side);
}

/* A refused text would look as if it were in force. */
static void
forget_refusal (Row *self)
{
  if (gtk_widget_get_visible (self->complaint))
    show_value (self, self->shown);
}

static void
reset (Row *self)
{
  double value = NAN;

  if (get_baseline (self, &value))
    apply (self, value);
}

static gboolean
note_press (Row *self, GdkEvent *event)
{
  const GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
    sc_setup_hold (self->models->setup, true);
  else if (type == GDK_BUTTON_RELEASE || type == GDK_TOUCH_END || type == GDK_TOUCH_CANCEL)
    sc_setup_hold (self->models->setup, false);
  return GDK_EVENT_PROPAGATE;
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
      && sc_settings_spec (&sc_setup_side (self->models->setup, self->side)->settings,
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
  if (control != self->reset)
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
  if (self->spec->group < SC_GROUP_KERNEL)
    self->curve = sc_curve_box_new (self->models, self->side, self->spec, self->slider, self->stops,
                                    self->n_stops);
  gtk_grid_attach (GTK_GRID (self->row), self->curve != NULL ? self->curve : self->slider, 0, 1, 1,
                   1);
  sc_ignore_wheel (self->slider);
  gtk_event_controller_set_propagation_phase (
      sc_part_control (self->slider, gtk_event_controller_legacy_new (), "event",
                       G_CALLBACK (note_press), self),
      GTK_PHASE_CAPTURE);
  sc_part_watch (self->row, self->slider, "value-changed", G_CALLBACK (slid), self);
}

static void
fill_number_row (Row *self)
{
  const ScSettingSpec *spec = self->spec;
  const bool slides = spec->slider_min != spec->slider_max;
  GtkWidget *label = sc_label_new ("", "caption");

  self->label = label;
  self->reset = sc_icon_button_new ("edit-undo-symbolic", NULL, _ ("Back to the baseline’s value"));
  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
  gtk_widget_add_css_class (self->reset, "small");
  sc_part_watch (self->row, self->reset, "clicked", G_CALLBACK (reset), self);

  /* Ctrl+Z is for the settings as a whole. */
  self->entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", slides ? 5 : 8, "max-width-chars", 5, "xalign",
                    1.0, "valign", GTK_ALIGN_CENTER, "enable-undo", FALSE, NULL);
  self->complaint =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "xalign", 0.0, "max-width-chars", 1,
                    "css-classes", (const char *[]){ "error", "caption", NULL }, NULL);
  name_control (self, self->reset, "reset");
  name_control (self, self->entry, "entry");
  gtk_widget_set_hexpand (label, TRUE);
  gtk_grid_attach (GTK_GRID (self->row), label, 0, 0, 1, slides ? 1 : 2);
  if (slides)
    add_slider (self);
  gtk_grid_attach (GTK_GRID (self->row), self->entry, 1, 0, 1, 2);
  gtk_grid_attach (GTK_GRID (self->row), self->reset, 2, 0, 1, 2);
  gtk_grid_attach (GTK_GRID (self->row), self->complaint, 0, 2, 3, 1);
  sc_entry_on_commit (self->entry, G_CALLBACK (typed), self);
  sc_part_watch (self->row, self->models->setup, "changed", G_CALLBACK (forget_refusal), self);
}

GtkWidget *
sc_setting_row_new (ScModels *models, ScSideId side, const ScSettingSpec *spec)
{
  GtkWidget *row = spec->kind == SC_SETTING_SWITCH
                       ? gtk_check_button_new_with_label (_ (spec->label))
                       : gtk_grid_new ();
  Row *self = sc_part_state (row, sizeof *self);
  g_autofree char *tooltip = g_strdup_printf (
      spec->group == SC_GROUP_RESOLUTION ? _ ("%s; needs the frame’s geometry (--set %s=…)")
                                         : _ ("%s (--set %s=…)"),
      _ (spec->help), spec->name);

  *self = (Row){ .models = models, .side = side, .spec = spec, .row = row, .shown = -INFINITY };
  if (spec->kind == SC_SETTING_SWITCH)
    {
      name_control (self, row, "switch");
      sc_part_watch (row, row, "toggled", G_CALLBACK (toggled), self);
    }
  else
    fill_number_row (self);
  gtk_widget_add_css_class (row, "setting");
  gtk_widget_set_tooltip_text (row, tooltip);
  sc_part_watch (row, models, "changed", G_CALLBACK (update), self);
  update (self);
  return row;
}
