#include "model/display.h"
#include "analysis/measure/profile.h"

struct _ScDisplay
{
  ScModel parent;
  ScSource *source;
  ScLook look;
  uint32_t colour_map; /* the index of the look's */
  ScContrast shown_contrast;
  ScPageKind page;
  ScFitMethod fit_method;
  bool shows_curves, shows_magnifier, keeps_contrast;
  uint32_t edits;
  ScGeometry preview;
  bool has_preview, preview_is_committed;
  GArray *sent_marks;
  uint64_t marked_frame; /* the document and index that they are for; 0 until it has loaded */
};

G_DEFINE_FINAL_TYPE (ScDisplay, sc_display, SC_TYPE_MODEL)

static void
edited (ScDisplay *self)
{
  self->edits++;
  sc_model_changed (self);
}

const ScLook *
sc_display_look (ScDisplay *self)
{
  return &self->look;
}

void
sc_display_set_look (ScDisplay *self, const ScLook *look)
{
  self->look = *look;
  self->shown_contrast = look->contrast;
  self->colour_map = (uint32_t) (look->colours - sc_colour_maps);
  edited (self);
}

ScPageKind
sc_display_page (ScDisplay *self)
{
  return self->page;
}

ScFitMethod
sc_display_fit_method (ScDisplay *self)
{
  return self->fit_method;
}

bool
sc_display_shows_curves (ScDisplay *self)
{
  return self->shows_curves;
}

ScScene
sc_display_scene (ScDisplay *self, const ScPicture *map)
{
  ScScene scene = sc_scene_from_look (&self->look, sc_source_picture (self->source), map);

  self->shown_contrast = scene.contrast;
  scene.geometry = self->has_preview ? &self->preview : scene.geometry;
  scene.sent_marks = self->sent_marks;
  scene.edits = self->edits;
  return scene;
}

void
sc_display_set_contrast (ScDisplay *self, ScContrast contrast)
{
  if (sc_look_set_contrast (&self->look, contrast, NULL))
    sc_model_changed (self);
}

void
sc_display_keep_contrast (ScDisplay *self)
{
  self->keeps_contrast = true;
}

void
sc_display_set_probe (ScDisplay *self, ScProbe probe)
{
  self->look.probe = probe;
  edited (self);
}

void
sc_display_set_rings (ScDisplay *self, ScRings rings)
{
  self->look.rings = rings;
  edited (self);
}

void
sc_display_preview_geometry (ScDisplay *self, const ScGeometry *geometry)
{
  self->has_preview = geometry != NULL;
  self->preview_is_committed = false;
  if (geometry != NULL)
    self->preview = *geometry;
  edited (self);
}

void
sc_display_commit_geometry (ScDisplay *self)
{
  const ScFrame *frame = sc_source_picture (self->source)->frame;
  const ScGeometry *was = &frame->geometry;
  ScOpenOptions options = *sc_source_options (self->source);

  if (!self->has_preview)
    return;
  if (!sc_same_value (was->distance_mm, self->preview.distance_mm))
    options.distance_mm = self->preview.distance_mm;
  if (!sc_same_value (was->beam_x_px, self->preview.beam_x_px)
      || !sc_same_value (was->beam_y_px, self->preview.beam_y_px))
    {
      options.beam_x_px = self->preview.beam_x_px * frame->bin_x;
      options.beam_y_px = self->preview.beam_y_px * frame->bin_y;
    }
  sc_source_reopen (self->source, &options);
  self->preview_is_committed = true;
}

void
sc_display_set_sent_marks (ScDisplay *self, GArray *marks)
{
  g_clear_pointer (&self->sent_marks, g_array_unref);
  self->sent_marks = marks != NULL && marks->len > 0 ? g_array_ref (marks) : NULL;
  self->marked_frame = 0;
  sc_display_follow_source (self);
  edited (self);
}

void
sc_display_follow_source (ScDisplay *self)
{
  const uint64_t frame =
      (uint64_t) sc_source_document (self->source) << 32 | sc_source_index (self->source);

  if (sc_source_is_loading (self->source))
    return;
  if (self->has_preview && self->preview_is_committed)
    {
      self->has_preview = false;
      self->edits++;
    }
  if (self->sent_marks != NULL && self->marked_frame != 0 && self->marked_frame != frame)
    {
      g_clear_pointer (&self->sent_marks, g_array_unref);
      self->edits++;
    }
  self->marked_frame = frame;
}

void
sc_display_suit_document (ScDisplay *self)
{
  self->look.auto_contrast |= !self->keeps_contrast;
  sc_model_changed (self);
}

static void
choose_colours (void *model, G_GNUC_UNUSED uint32_t before)
{
  SC_DISPLAY (model)->look.colours = &sc_colour_maps[SC_DISPLAY (model)->colour_map];
}

static void
choose_map (void *model, G_GNUC_UNUSED uint32_t before)
{
  SC_DISPLAY (model)->look.auto_contrast = true;
}

/* Switching it off keeps the limits that are in sight. */
static void
automate_contrast (void *model, G_GNUC_UNUSED uint32_t before)
{
  SC_DISPLAY (model)->look.contrast = SC_DISPLAY (model)->shown_contrast;
  SC_DISPLAY (model)->keeps_contrast = false;
}

static void
widen_line (void *model, G_GNUC_UNUSED uint32_t before)
{
  SC_DISPLAY (model)->edits++;
}

static void
sc_display_finalize (GObject *object)
{
  g_clear_pointer (&SC_DISPLAY (object)->sent_marks, g_array_unref);
  g_object_unref (SC_DISPLAY (object)->source);
  G_OBJECT_CLASS (sc_display_parent_class)->finalize (object);
}

static void
sc_display_class_init (ScDisplayClass *klass)
{
  static const char *const page_names[] = { "view",   "spots", "scan",    "mask", "measure",
                                            "centre", "drift", "binning", NULL };
  static const char *colour_names[8];

  /* First comes a switch for each layer. */
  static ScProperty properties[] = {
    [SC_N_LAYERS] = { "mode", offsetof (ScDisplay, look.mode), .choices = sc_mode_names },
    { "colour-map", offsetof (ScDisplay, colour_map), choose_colours, .choices = colour_names },
    { "contrast-scale", offsetof (ScDisplay, look.scale), .choices = sc_scale_names },
    { "auto-contrast", offsetof (ScDisplay, look.auto_contrast), .react = automate_contrast },
    { "map", offsetof (ScDisplay, look.map), choose_map, .choices = sc_map_names },
    { "line-width", offsetof (ScDisplay, look.probe.width), widen_line, .least = 1,
      .most = SC_MAX_LINE_WIDTH },
    { "page", offsetof (ScDisplay, page), .choices = page_names },
    { "fit", offsetof (ScDisplay, fit_method), .choices = sc_fit_method_names },
    { "show-curves", .offset = offsetof (ScDisplay, shows_curves) },
    { "show-magnifier", .offset = offsetof (ScDisplay, shows_magnifier) },
  };

  g_assert (sc_n_colour_maps < G_N_ELEMENTS (colour_names));
  for (uint32_t i = 0; i < sc_n_colour_maps; i++)
    colour_names[i] = sc_colour_maps[i].name;
  for (uint32_t i = 0; i < SC_N_LAYERS; i++)
    properties[i] = (ScProperty){ g_strconcat ("show-", sc_layer_names[i], NULL),
                                  offsetof (ScDisplay, look.layers), .bit = 1U << i };
  G_OBJECT_CLASS (klass)->finalize = sc_display_finalize;
  sc_model_class_declare (klass, properties, G_N_ELEMENTS (properties));
}

static void
sc_display_init (ScDisplay *self)
{
  self->look = sc_look_default ();
  self->shows_curves = true;
}

ScDisplay *
sc_display_new (ScSource *source)
{
  ScDisplay *self = g_object_new (SC_TYPE_DISPLAY, NULL);

  self->source = g_object_ref (source);
  return self;
}
