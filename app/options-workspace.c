#include "exchange/presets.h"
#include "options.h"

bool
sc_options_name_workspace (const ScOptions *options)
{
  return options->files != NULL && options->files[1] == NULL && sc_is_workspace (options->files[0]);
}

static void
override_reading (ScOpenOptions *options, const ScOpenOptions *given)
{
  for (const ScTextOption *text = sc_text_options; text < sc_text_options + SC_N_TEXT_OPTIONS;
       text++)
    if (sc_text_option_get (text, given) != NULL)
      sc_text_option_parse (text, sc_text_option_get (text, given), options, NULL);
  options->poni = given->poni.name != NULL ? given->poni : options->poni;
  for (const ScOverride *override = sc_overrides; override < sc_overrides + SC_N_OVERRIDES;
       override++)
    if (!isnan (sc_override_get (override, given)))
      G_STRUCT_MEMBER (double, options, (glong) override->offset) =
          sc_override_get (override, given);
}

/* A side that is named starts from the stored side's settings, and --set changes both. */
static bool
override_sides (ScWorkspace *workspace, const ScOptions *options, GError **error)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide *side = &workspace->sides[id];
      const ScPreset stored = sc_preset_from_side ("", side);
      const bool keeps_settings =
          options->algorithm == NULL || g_str_equal (options->algorithm, side->algorithm->name);
      g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
      g_autofree char *own = sc_side_to_text_against (side, side);
      const char *text = options->sides[id] != NULL ? options->sides[id] : own;

      if (keeps_settings && strstr (text, ",algorithm=") == NULL)
        sc_preset_add_assignments (&stored, builder);
      if (options->assignments != NULL)
        g_strv_builder_addv (builder, (const char **) options->assignments);

      g_auto (GStrv) assignments = g_strv_builder_end (builder);

      if (!sc_sides_parse (
              &text, 1,
              (ScSideDefaults){ keeps_settings ? stored.algorithm->name : options->algorithm,
                                (const char *const *) assignments, options->from_starters },
              side, error))
        return false;
    }
  return true;
}

ScWorkspace *
sc_options_workspace (const ScOptions *options, GError **error)
{
  const bool is_stored = sc_options_name_workspace (options);
  g_autoptr (ScWorkspace) workspace =
      is_stored ? sc_workspace_load (options->files[0], error) : sc_workspace_new ();

  if (workspace == NULL
      || !(is_stored ? override_sides (workspace, options, error)
                     : sc_options_sides (options, workspace->sides, error)))
    return NULL;
  if (!is_stored)
    workspace->paths = g_strdupv (options->files);
  workspace->linked =
      (workspace->linked || !is_stored)
      && sc_sides_ask_alike (&workspace->sides[SC_SIDE_A], &workspace->sides[SC_SIDE_B]);
  override_reading (&workspace->options, &options->open);
  if (options->frame_given)
    workspace->index = options->frame_index;
  if (options->preparation.frames > 0)
    {
      workspace->preparation.combine = options->preparation.combine;
      workspace->preparation.frames = options->preparation.frames;
    }
  if (options->preparation.bin_x > 0)
    {
      workspace->preparation.bin_x = options->preparation.bin_x;
      workspace->preparation.bin_y = options->preparation.bin_y;
    }
  if (options->mask_file != NULL)
    {
      sc_shapes_unref (workspace->preparation.shapes);
      workspace->preparation.shapes = sc_shapes_ref (options->preparation.shapes);
    }
  return g_steal_pointer (&workspace);
}
