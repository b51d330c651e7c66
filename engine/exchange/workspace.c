#include "exchange/workspace.h"

#include "batch/scan.h"
#include "exchange/mask-file.h"
#include "io/document.h"
#include "io/paths.h"
#include "run/engine.h"

const char *const sc_view_names[] = { "compare", "inspect", "tune", NULL };

typedef struct
{
  const ScWorkspace *workspace;
  const char *folder;
} Saving;

ScWorkspace *
sc_workspace_new (void)
{
  const ScWorkspace workspace = { .options = sc_open_options_default (),
                                  .look = sc_look_default (),
                                  .scan_look.hit_spots = SC_USUAL_HIT_SPOTS,
                                  .zoom = NAN };

  return g_memdup2 (&workspace, sizeof workspace);
}

void
sc_workspace_free (ScWorkspace *workspace)
{
  g_strfreev (workspace->paths);
  sc_shapes_unref (workspace->preparation.shapes);
  g_free (workspace);
}

bool
sc_is_workspace (const char *path)
{
  return sc_file_kind (path) == SC_FILE_WORKSPACE;
}

const char *
sc_workspace_plugin (const ScWorkspace *workspace)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (sc_side_is_plugin (&workspace->sides[id]))
      return workspace->sides[id].argument;
  return NULL;
}

static void
json_path (ScJson *json, const char *key, const char *folder, const char *path)
{
  g_autofree char *relative = path != NULL ? sc_path_from (folder, path) : NULL;

  sc_json_string (json, key, relative);
}

static void
json_reading (ScJson *json, const ScOpenOptions *options, const char *folder)
{
  const bool has_poni = options->poni.name != NULL;

  sc_json_begin_object (json, "reading");
  for (const ScTextOption *text = sc_text_options; text < sc_text_options + SC_N_TEXT_OPTIONS;
       text++)
    if (text->is_path)
      json_path (json, text->flag, folder, sc_text_option_get (text, options));
    else
      sc_json_string (json, text->flag, sc_text_option_get (text, options));
  json_path (json, "poni", folder, has_poni ? options->poni.path : NULL);
  sc_json_string (json, "poni-rows",
                  !has_poni || options->poni.rows == SC_ROWS_UNSTATED ? NULL
                  : options->poni.rows == SC_ROWS_FROM_FIRST          ? "first"
                                                                      : "last");
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    sc_json_number (json, sc_overrides[i].flag, sc_override_get (&sc_overrides[i], options));
  sc_json_end (json);
}

static void
json_sides (ScJson *json, const ScWorkspace *workspace, const char *folder)
{
  sc_json_begin_object (json, "sides");
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide side = workspace->sides[id];
      g_autofree char *relative =
          sc_side_names_path (&side) ? sc_path_from (folder, side.argument) : NULL;

      side.argument = relative != NULL ? relative : side.argument;
      sc_json_string (json, id == SC_SIDE_A ? "a" : "b", sc_side_full_text (&side));
    }
  if (workspace->baseline.engine != NULL)
    sc_json_string (json, "baseline", sc_side_full_text (&workspace->baseline));
  sc_json_bool (json, "linked", workspace->linked);
  sc_json_end (json);
}

static void
json_view (ScJson *json, const ScWorkspace *workspace)
{
  const ScLook *look = &workspace->look;

  sc_json_begin_object (json, "view");
  sc_json_string (json, "name", sc_view_names[workspace->view]);
  sc_json_string (json, "contrast_scale", sc_scale_names[look->scale]);
  sc_json_string (json, "mode", sc_mode_names[look->mode]);
  sc_json_string (json, "colours", look->colours->name);
  sc_json_string (json, "image", sc_map_names[look->map]);
  sc_json_begin_object (json, "layers");
  for (uint32_t i = 0; i < SC_N_LAYERS; i++)
    sc_json_bool (json, sc_layer_names[i], look->layers >> i & 1);
  sc_json_end (json);
  if (!look->auto_contrast)
    sc_json_numbers (json, "contrast", (double[]){ look->contrast.low, look->contrast.high }, 2);
  if (!isnan (workspace->zoom))
    {
      sc_json_number (json, "zoom", workspace->zoom);
      if (!isnan (workspace->centre.x))
        sc_json_numbers (json, "centre", (double[]){ workspace->centre.x, workspace->centre.y }, 2);
    }
  sc_json_numbers (json, "rings", look->rings.d, look->rings.count);
  if (look->probe.kind != SC_PROBE_NONE)
    sc_json_numbers (json, sc_probe_names[look->probe.kind], look->probe.points, 4);
  sc_json_count (json, "line_width", look->probe.width);
  sc_json_count (json, "hit_spots", workspace->scan_look.hit_spots);
  sc_json_count (json, "grid_columns", workspace->scan_look.grid_columns);
  sc_json_bool (json, "grid_snakes", workspace->scan_look.grid_snakes);
  sc_json_end (json);
}

static void
print_workspace (FILE *file, const void *data)
{
  const Saving *saving = data;
  const ScWorkspace *workspace = saving->workspace;
  ScJson json = { .file = file };

  sc_document_begin (&json, SC_WORKSPACE_FORMAT, SC_WORKSPACE_VERSION);
  sc_json_begin_array (&json, "files");
  for (char **path = workspace->paths; *path != NULL; path++)
    json_path (&json, NULL, saving->folder, *path);
  sc_json_end (&json);
  sc_json_count (&json, "frame", workspace->index + 1);
  sc_json_string (&json, "combine", sc_combine_name (workspace->preparation.combine));
  sc_json_count (&json, "combined_frames", MAX (workspace->preparation.frames, 1));
  sc_json_count (&json, "bin_x", MAX (workspace->preparation.bin_x, 1));
  sc_json_count (&json, "bin_y", MAX (workspace->preparation.bin_y, 1));
  sc_json_bool (&json, "follow", workspace->follows);
  json_path (&json, "scan", saving->folder, workspace->scan);
  json_reading (&json, &workspace->options, saving->folder);
  json_sides (&json, workspace, saving->folder);
  json_view (&json, workspace);
  sc_json_begin_object (&json, "mask");
  sc_json_mask (&json, workspace->preparation.shapes);
  sc_json_end (&json);
  sc_json_end (&json);
}

bool
sc_workspace_save (const ScWorkspace *workspace, const char *path, GError **error)
{
  g_autofree char *folder = sc_folder_of (path);

  for (char **file = workspace->paths; *file != NULL; file++)
    {
      g_autofree char *relative = sc_path_from (folder, *file);

      if (!g_utf8_validate (relative, -1, NULL))
        return sc_fail (error, SC_ERROR_UNSUPPORTED,
                        _ ("%s: JSON cannot hold the name %s, which is not UTF-8"), path, relative);
    }

  g_autoptr (GBytes) content = sc_capture (print_workspace, &(Saving){ workspace, folder });

  return sc_save (path, SC_FILE_WORKSPACE, content, error);
}
