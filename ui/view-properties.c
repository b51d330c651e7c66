/* ScView's properties. */
#include "analysis/measure/profile.h"
#include "core/names.h"
#include "view-private.h"

typedef enum
{
  PROP_MODE = 1,
  PROP_COLOUR_MAP,
  PROP_MAP,
  PROP_SIDE,
  PROP_TOOL,
  PROP_COMBINE,
  PROP_FIT,
  PROP_LINKED,
  PROP_RUNS_B,
  PROP_AUTO_CONTRAST,
  PROP_SHOW_CURVES,
  PROP_SHOW_MAGNIFIER,
  PROP_SHOW_KERNEL_SETTINGS,
  PROP_PLAYING,
  PROP_FOLLOWING,
  PROP_GRID_SNAKES,
  PROP_COMBINED_FRAMES,
  PROP_BIN_X,
  PROP_BIN_Y,
  PROP_PLAY_RATE,
  PROP_HIT_SPOTS,
  PROP_GRID_COLUMNS,
  PROP_LINE_WIDTH,
  PROP_FIRST_LAYER, /* "show-" and each layer's name */
} Property;

#define FIRST_SWITCH PROP_LINKED
#define FIRST_COUNT PROP_COMBINED_FRAMES

static const struct
{
  const char *name;
  uint32_t least, most; /* of a count */
} properties[PROP_FIRST_LAYER] = {
  [PROP_MODE] = { .name = "mode" },
  [PROP_COLOUR_MAP] = { .name = "colour-map" },
  [PROP_MAP] = { .name = "map" },
  [PROP_SIDE] = { .name = "side" },
  [PROP_TOOL] = { .name = "tool" },
  [PROP_COMBINE] = { .name = "combine" },
  [PROP_FIT] = { .name = "fit" },
  [PROP_LINKED] = { .name = "linked" },
  [PROP_RUNS_B] = { .name = "runs-b" },
  [PROP_AUTO_CONTRAST] = { .name = "auto-contrast" },
  [PROP_SHOW_CURVES] = { .name = "show-curves" },
  [PROP_SHOW_MAGNIFIER] = { .name = "show-magnifier" },
  [PROP_SHOW_KERNEL_SETTINGS] = { .name = "show-kernel-settings" },
  [PROP_PLAYING] = { .name = "playing" },
  [PROP_FOLLOWING] = { .name = "following" },
  [PROP_GRID_SNAKES] = { .name = "grid-snakes" },
  [PROP_COMBINED_FRAMES] = { "combined-frames", 1, SC_MAX_COMBINED },
  [PROP_BIN_X] = { "bin-x", 1, SC_MAX_SIDE },
  [PROP_BIN_Y] = { "bin-y", 1, SC_MAX_SIDE },
  [PROP_PLAY_RATE] = { "play-rate", 1, 100 },
  [PROP_HIT_SPOTS] = { "hit-spots", 0, UINT32_MAX },
  [PROP_GRID_COLUMNS] = { "grid-columns", 0, SC_MAX_FRAMES },
  [PROP_LINE_WIDTH] = { "line-width", 1, SC_MAX_LINE_WIDTH },
};

static const char *const tool_names[] = { "rectangle", "circle",   "polygon", "band", "line",
                                          "area",      "geometry", "ring",    "pan",  NULL };

static bool *
plain_switch (ScView *self, guint id)
{
  return id == PROP_SHOW_CURVES            ? &self->shows_curves
         : id == PROP_SHOW_MAGNIFIER       ? &self->shows_magnifier
         : id == PROP_SHOW_KERNEL_SETTINGS ? &self->shows_kernel_settings
         : id == PROP_GRID_SNAKES          ? &self->scan_look.grid_snakes
                                           : NULL;
}

static uint32_t *
plain_count (ScView *self, guint id)
{
  return id == PROP_PLAY_RATE      ? &self->play_rate
         : id == PROP_HIT_SPOTS    ? &self->scan_look.hit_spots
         : id == PROP_GRID_COLUMNS ? &self->scan_look.grid_columns
         : id == PROP_LINE_WIDTH   ? &self->look.probe.width
                                   : NULL;
}

static uint32_t *
prepared_count (ScPreparation *preparation, guint id)
{
  return id == PROP_BIN_X   ? &preparation->bin_x
         : id == PROP_BIN_Y ? &preparation->bin_y
                            : &preparation->frames;
}

static void
get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  ScView *self = SC_VIEW (object);
  ScPreparation preparation = *sc_source_preparation (sc_view_source (self));
  const char *const texts[FIRST_SWITCH] = { [PROP_MODE] = sc_mode_names[self->look.mode],
                                            [PROP_COLOUR_MAP] = self->look.colours->name,
                                            [PROP_MAP] = sc_map_names[self->look.map],
                                            [PROP_SIDE] = self->side == SC_SIDE_A ? "a" : "b",
                                            [PROP_TOOL] = tool_names[self->tool],
                                            [PROP_FIT] = sc_fit_method_names[self->fit_method],
                                            [PROP_COMBINE] =
                                                sc_combine_name (preparation.combine) };
  const bool switches[FIRST_COUNT] = { [PROP_LINKED] = self->linked,
                                       [PROP_RUNS_B] = sc_pipeline_runs_b (self->pipeline),
                                       [PROP_AUTO_CONTRAST] = self->look.auto_contrast,
                                       [PROP_PLAYING] = self->play_timer != 0,
                                       [PROP_FOLLOWING] =
                                           sc_source_is_following (sc_view_source (self)) };

  if (id < FIRST_SWITCH)
    g_value_set_string (value, texts[id]);
  else if (id < FIRST_COUNT)
    g_value_set_boolean (value,
                         plain_switch (self, id) != NULL ? *plain_switch (self, id) : switches[id]);
  else if (id < PROP_FIRST_LAYER)
    g_value_set_uint (value, plain_count (self, id) != NULL
                                 ? *plain_count (self, id)
                                 : MAX (*prepared_count (&preparation, id), 1));
  else
    g_value_set_boolean (value, (self->look.layers >> (id - PROP_FIRST_LAYER) & 1) != 0);
}

/* Choosing the tool in hand puts it down. */
static void
set_tool (ScView *self, const char *name)
{
  const int32_t tool = sc_choose_name (name, tool_names, "", NULL);

  self->tool =
      tool < 0 || self->is_for_events || (ScTool) tool == self->tool ? SC_TOOL_PAN : (ScTool) tool;
  sc_view_set_draft (self, (ScShape){ 0 });
  if (self->tool == SC_TOOL_GEOMETRY)
    g_object_set (self, "show-rings", TRUE, NULL);
}

static void
set_text (ScView *self, guint id, const char *text)
{
  ScPreparation preparation = *sc_source_preparation (sc_view_source (self));

  if (id == PROP_MODE)
    sc_look_set_mode (&self->look, text, NULL);
  else if (id == PROP_COLOUR_MAP)
    sc_look_set_colours (&self->look, text, NULL);
  else if (id == PROP_FIT)
    self->fit_method = g_strcmp0 (text, sc_fit_method_names[SC_FIT_RIEMANN]) == 0
                           ? SC_FIT_RIEMANN
                           : SC_FIT_BROKEN_LINE;
  else if (id == PROP_TOOL)
    set_tool (self, text);
  else if (id == PROP_SIDE)
    {
      self->side = g_strcmp0 (text, "b") == 0 ? SC_SIDE_B : SC_SIDE_A;
      sc_view_update_survey (self);
    }
  else if (id == PROP_MAP)
    {
      sc_look_set_map (&self->look, text, NULL);
      sc_view_update_map (self);
      g_object_set (self, "auto-contrast", TRUE, NULL);
    }
  else
    {
      for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
        if (g_strcmp0 (text, sc_combine_name (combine)) == 0)
          preparation.combine = combine;
      sc_source_prepare (sc_view_source (self), &preparation);
    }
}

static void
set_switch (ScView *self, guint id, bool on)
{
  if (id == PROP_LINKED)
    sc_view_set_linked (self, on);
  else if (id == PROP_RUNS_B)
    sc_pipeline_set_roles (self->pipeline, sc_view_setup (self).sides,
                           on ? SC_B_COMPARED : SC_B_OFF);
  else if (id == PROP_PLAYING)
    sc_view_set_playing (self, on);
  else if (id == PROP_FOLLOWING && on)
    sc_source_follow (sc_view_source (self), NULL, NULL);
  else if (id == PROP_FOLLOWING)
    sc_source_stop_following (sc_view_source (self));
  else if (id == PROP_AUTO_CONTRAST)
    {
      self->look.contrast = sc_view_scene (self).contrast;
      self->look.auto_contrast = on;
      self->keeps_contrast = false;
    }
  else
    *plain_switch (self, id) = on;
}

static void
set_property (GObject *object, guint id, const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  ScView *self = SC_VIEW (object);
  ScPreparation preparation = *sc_source_preparation (sc_view_source (self));

  if (id < FIRST_SWITCH)
    set_text (self, id, g_value_get_string (value));
  else if (id < FIRST_COUNT)
    set_switch (self, id, g_value_get_boolean (value));
  else if (id >= PROP_FIRST_LAYER)
    sc_look_set_layer (&self->look, sc_layer_names[id - PROP_FIRST_LAYER],
                       g_value_get_boolean (value), NULL);
  else if (plain_count (self, id) != NULL)
    *plain_count (self, id) = g_value_get_uint (value);
  else
    {
      *prepared_count (&preparation, id) = g_value_get_uint (value);
      sc_source_prepare (sc_view_source (self), &preparation);
    }
  g_signal_emit_by_name (self, "changed");
}

void
sc_view_install_properties (GObjectClass *klass)
{
  klass->get_property = get_property;
  klass->set_property = set_property;
  for (guint id = PROP_MODE; id < PROP_FIRST_LAYER; id++)
    {
      const char *name = properties[id].name;

      g_object_class_install_property (
          klass, id,
          id < FIRST_SWITCH ? g_param_spec_string (name, NULL, NULL, NULL, G_PARAM_READWRITE)
          : id < FIRST_COUNT
              ? g_param_spec_boolean (name, NULL, NULL, FALSE, G_PARAM_READWRITE)
              : g_param_spec_uint (name, NULL, NULL, properties[id].least, properties[id].most,
                                   properties[id].least, G_PARAM_READWRITE));
    }
  for (guint i = 0; i < SC_N_LAYERS; i++)
    {
      g_autofree char *name = g_strconcat ("show-", sc_layer_names[i], NULL);

      g_object_class_install_property (
          klass, PROP_FIRST_LAYER + i,
          g_param_spec_boolean (name, NULL, NULL, FALSE, G_PARAM_READWRITE));
    }
}
