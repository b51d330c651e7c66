/* Only "files" must be there. Whatever else is there must be sound. */
#include "analysis/measure/profile.h"
#include "core/names.h"
#include "core/number.h"
#include "exchange/mask-file.h"
#include "exchange/workspace.h"
#include "io/document.h"
#include "io/paths.h"
#include "run/engine.h"

static bool
fail_key (const char *key, GError **error)
{
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” has a value that it cannot take"), key);
}

static bool
read_count (JsonObject *object, const char *key, uint32_t least, uint32_t most, uint32_t *value,
            GError **error)
{
  return !sc_json_has (object, key) || sc_json_read_count (object, key, least, most, value, error);
}

static bool
read_switch (JsonObject *object, const char *key, bool *value, GError **error)
{
  if (!sc_json_has (object, key))
    return true;
  if (json_node_get_value_type (json_object_get_member (object, key)) != G_TYPE_BOOLEAN)
    return fail_key (key, error);
  *value = json_object_get_boolean_member (object, key);
  return true;
}

/* Interned. */
static bool
read_text (JsonObject *object, const char *key, const char **text, GError **error)
{
  *text = g_intern_string (sc_json_text (object, key));
  return *text != NULL || !sc_json_has (object, key) || fail_key (key, error);
}

static bool
read_section (JsonObject *object, const char *key, JsonObject **section, GError **error)
{
  *section = sc_json_object (object, key);
  return *section != NULL || !sc_json_has (object, key) || fail_key (key, error);
}

static bool
read_files (JsonObject *root, const char *folder, ScWorkspace *workspace, GError **error)
{
  JsonArray *files = sc_json_array (root, "files");
  const guint count = files != NULL ? json_array_get_length (files) : 0;
  const char *const combines[] = { sc_combine_name (SC_COMBINE_SUM),
                                   sc_combine_name (SC_COMBINE_MEAN),
                                   sc_combine_name (SC_COMBINE_MAX), NULL };
  const int32_t combine = sc_json_has (root, "combine")
                              ? sc_choose_name (sc_json_text (root, "combine"), combines,
                                                _ ("way to combine frames"), error)
                              : 0;
  uint32_t frame = 1;

  if (combine < 0 || !read_count (root, "frame", 1, SC_MAX_FRAMES, &frame, error)
      || !read_count (root, "bin_x", 1, SC_MAX_SIDE, &workspace->preparation.bin_x, error)
      || !read_count (root, "bin_y", 1, SC_MAX_SIDE, &workspace->preparation.bin_y, error)
      || !read_count (root, "combined_frames", 1, SC_MAX_COMBINED, &workspace->preparation.frames,
                      error))
    return false;
  if (!read_switch (root, "follow", &workspace->follows, error)
      || !read_text (root, "scan", &workspace->scan, error))
    return false;

  g_autofree char *scan =
      workspace->scan != NULL ? sc_path_resolve (folder, workspace->scan) : NULL;

  workspace->scan = g_intern_string (scan);
  workspace->index = frame - 1;
  workspace->preparation.combine = (ScCombine) combine;
  workspace->paths = g_new0 (char *, count + 1);
  for (guint i = 0; i < count; i++)
    {
      JsonNode *node = json_array_get_element (files, i);

      if (json_node_get_value_type (node) != G_TYPE_STRING)
        return fail_key ("files", error);
      workspace->paths[i] = sc_path_resolve (folder, json_node_get_string (node));
    }
  return count > 0 || fail_key ("files", error);
}

static bool
read_reading (JsonObject *reading, const char *folder, ScOpenOptions *options, GError **error)
{
  const char *poni = NULL;
  const char *rows = NULL;

  for (const ScTextOption *option = sc_text_options; option < sc_text_options + SC_N_TEXT_OPTIONS;
       option++)
    {
      const char *text = NULL;

      if (!read_text (reading, option->flag, &text, error))
        return false;

      g_autofree char *whole =
          text != NULL && option->is_path ? sc_path_resolve (folder, text) : g_strdup (text);
      if (!sc_text_option_parse (option, whole, options, error))
        return false;
    }
  if (!read_text (reading, "poni", &poni, error) || !read_text (reading, "poni-rows", &rows, error))
    return false;
  for (const ScOverride *override = sc_overrides; override < sc_overrides + SC_N_OVERRIDES;
       override++)
    {
      const double value = sc_json_member (reading, override->flag);

      if (sc_json_has (reading, override->flag)
          && (!isfinite (value)
              || !sc_override_parse (override, sc_format_exact (value).text, options, NULL)))
        return fail_key (override->flag, error);
    }

  g_autofree char *path = poni != NULL ? sc_path_resolve (folder, poni) : NULL;

  if (path != NULL && !sc_poni_load (path, &options->poni, error))
    return false;
  if (rows != NULL)
    options->poni.rows = g_str_equal (rows, "first") ? SC_ROWS_FROM_FIRST : SC_ROWS_FROM_LAST;
  return rows == NULL || g_str_equal (rows, "first") || g_str_equal (rows, "last")
         || fail_key ("poni-rows", error);
}

static bool
read_sides (JsonObject *sides, const char *folder, ScWorkspace *workspace, GError **error)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide *side = &workspace->sides[id];
      const char *text = NULL;

      if (!read_text (sides, id == SC_SIDE_A ? "a" : "b", &text, error)
          || !sc_side_parse (text != NULL ? text : sc_default_engine (id), side, error))
        return false;

      g_autofree char *path =
          sc_side_names_path (side) ? sc_path_resolve (folder, side->argument) : NULL;

      side->argument = path != NULL ? g_intern_string (path) : side->argument;
    }
  const char *baseline = NULL;

  if (!read_text (sides, "baseline", &baseline, error)
      || (baseline != NULL && !sc_side_parse (baseline, &workspace->baseline, error)))
    return false;
  workspace->linked = true;
  if (!read_switch (sides, "linked", &workspace->linked, error))
    return false;
  workspace->linked =
      workspace->linked
      && sc_sides_ask_alike (&workspace->sides[SC_SIDE_A], &workspace->sides[SC_SIDE_B]);
  return true;
}

static bool
read_points (JsonObject *view, const char *key, double *points, uint32_t count, GError **error)
{
  bool sound = sc_json_read_numbers (view, key, points, count);

  for (uint32_t i = 0; sound && i < count; i++)
    sound = fabs (points[i]) <= 1e6;
  return sound || fail_key (key, error);
}

static bool
read_marks (JsonObject *view, ScLook *look, GError **error)
{
  uint32_t count = 0;
  G_GNUC_UNUSED g_autofree double *rings = sc_json_number_list (view, "rings", &count);

  look->rings.count = MIN (count, SC_MAX_RINGS);
  if (sc_json_has (view, "rings")
      && !read_points (view, "rings", look->rings.d, look->rings.count, error))
    return false;
  for (uint32_t i = 0; i < look->rings.count; i++)
    if (look->rings.d[i] <= 0)
      return fail_key ("rings", error);
  for (ScProbeKind kind = SC_PROBE_LINE; kind <= SC_PROBE_RECTANGLE; kind++)
    if (sc_json_has (view, sc_probe_names[kind]))
      look->probe.kind = kind;
  return (look->probe.kind == SC_PROBE_NONE
          || read_points (view, sc_probe_names[look->probe.kind], look->probe.points, 4, error))
         && read_count (view, "line_width", 1, SC_MAX_LINE_WIDTH, &look->probe.width, error);
}

static bool
read_look (JsonObject *view, ScLook *look, GError **error)
{
  JsonObject *layers = NULL;
  double contrast[2] = { 0, 0 };

  if ((sc_json_has (view, "mode") && !sc_look_set_mode (look, sc_json_text (view, "mode"), error))
      || (sc_json_has (view, "colours")
          && !sc_look_set_colours (look, sc_json_text (view, "colours"), error))
      || (sc_json_has (view, "image")
          && !sc_look_set_map (look, sc_json_text (view, "image"), error))
      || (sc_json_has (view, "contrast_scale")
          && !sc_look_set_scale (look, sc_json_text (view, "contrast_scale"), error))
      || !read_section (view, "layers", &layers, error))
    return false;
  for (uint32_t i = 0; i < SC_N_LAYERS; i++)
    {
      bool on = look->layers >> i & 1;

      if (!read_switch (layers, sc_layer_names[i], &on, error))
        return false;
      sc_look_set_layer (look, sc_layer_names[i], on, NULL);
    }
  if (sc_json_has (view, "contrast")
      && (!sc_json_read_numbers (view, "contrast", contrast, 2)
          || !sc_look_set_contrast (look, (ScContrast){ contrast[0], contrast[1] }, NULL)))
    return fail_key ("contrast", error);
  return read_marks (view, look, error);
}

static bool
read_view (JsonObject *view, ScWorkspace *workspace, GError **error)
{
  ScScanLook *scan = &workspace->scan_look;
  double centre[2] = { NAN, NAN };

  const int32_t kind =
      sc_json_has (view, "name")
          ? sc_choose_name (sc_json_text (view, "name"), sc_view_names, _ ("view"), error)
          : SC_VIEW_COMPARE;

  if (kind < 0)
    return false;
  workspace->view = (ScViewKind) kind;
  workspace->zoom = sc_json_member (view, "zoom");
  if (sc_json_has (view, "zoom")
      && !(workspace->zoom >= SC_MIN_ZOOM && workspace->zoom <= SC_MAX_ZOOM))
    return fail_key ("zoom", error);
  if (sc_json_has (view, "centre") && !read_points (view, "centre", centre, 2, error))
    return false;
  workspace->centre = (ScPoint){ centre[0], centre[1] };
  return read_look (view, &workspace->look, error)
         && read_count (view, "hit_spots", 0, UINT32_MAX, &scan->hit_spots, error)
         && read_count (view, "grid_columns", 0, SC_MAX_FRAMES, &scan->grid_columns, error)
         && read_switch (view, "grid_snakes", &scan->grid_snakes, error);
}

ScWorkspace *
sc_workspace_load (const char *path, GError **error)
{
  g_autoptr (JsonObject) root =
      sc_document_load (path, SC_WORKSPACE_FORMAT, SC_WORKSPACE_VERSION, error);
  g_autoptr (ScWorkspace) workspace = sc_workspace_new ();
  g_autofree char *folder = sc_folder_of (path);
  JsonObject *section = NULL;

  if (root != NULL && read_files (root, folder, workspace, error)
      && read_section (root, "reading", &section, error)
      && read_reading (section, folder, &workspace->options, error)
      && read_section (root, "sides", &section, error)
      && read_sides (section, folder, workspace, error)
      && read_section (root, "view", &section, error) && read_view (section, workspace, error)
      && read_section (root, "mask", &section, error)
      && (section == NULL || sc_mask_from_json (section, &workspace->preparation.shapes, error)))
    return g_steal_pointer (&workspace);
  sc_error_name_file (error, path);
  return NULL;
}
