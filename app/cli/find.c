#include "cli/events.h"
#include "cli/series.h"
#include "compare/verdict.h"
#include "core/number.h"
#include "core/table.h"
#include "exchange/mask-file.h"
#include "io/paths.h"
#include "run/engine.h"

static void
print_table (const ScReflections *spots)
{
  const ScResult *result = spots->first;
  g_autoptr (ScTable) table = sc_table_new (spots->is_series ? "rrrrrrrr" : "rrrrrr");

  sc_table_add_all (table, "x", "y", _ ("Intensity"), _ ("Pixels"), _ ("Maximum"), _ ("d (Å)"),
                    spots->is_series ? "z" : NULL, _ ("Frames"), NULL);
  for (uint32_t i = 0; i < spots->rows->len; i++)
    {
      const ScReflection *row = sc_reflection_at (spots, i);
      const ScSpot *spot = &row->spot;

      sc_table_addf (table, "%.2f", spot->x);
      sc_table_addf (table, "%.2f", spot->y);
      sc_table_addf (table,
                     isnan (spot->intensity)                ? "-"
                     : result->side.algorithm->gives_scores ? "%.4f"
                                                            : "%.0f",
                     spot->intensity);
      sc_table_addf (table, spot->pixels > 0 ? "%u" : "-", spot->pixels);
      sc_table_addf (table, result->strong != NULL ? "%d" : "-", spot->max);
      sc_table_addf (table, isnan (spot->d_a) ? "-" : "%.2f", spot->d_a);
      if (!spots->is_series)
        continue;
      sc_table_addf (table, "%.2f", row->z);
      sc_table_addf (table, "%d", row->end_layer - row->first_layer);
    }
  if (spots->rows->len > 0)
    sc_print_table (table);
}

static ScReflections *
find (ScSubject *subject, const ScOptions *options, const char *range, bool keeps_pixels,
      GError **error)
{
  if (range != NULL)
    return sc_subject_run_series (subject, options, range, keeps_pixels, error);

  g_autoptr (ScResult) result = sc_subject_run (subject, options, error);
  return result != NULL ? sc_reflections_of (result, keeps_pixels) : NULL;
}

static bool
asks_for_mask (const char *output, const char *format_name)
{
  if (format_name != NULL)
    return g_str_equal (format_name, "mask");
  return output != NULL
         && sc_path_ending (output, (const char *[]){ ".npy", ".tif", ".tiff", NULL }) != NULL;
}

static bool
save_mask (const ScReflections *spots, const char *output, GError **error)
{
  if (output == NULL || spots->is_series || spots->first->strong == NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("a mask needs -o, one frame, and a side that has pixels"));
  return sc_mask_save_pixels (spots->first->strong, spots->first->frame, output, error);
}

ScExit
sc_command_find (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *output = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *range = NULL;
  const GOptionEntry entries[] = {
    SC_FRAMES_OPTION (&range),
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Save the spots: .csv, .json, SPOT.XDS, .refl or .cxi; or the mask: .npy or .tif"),
      "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name,
      N_ ("csv, json, xds, refl or cxi, whatever the file’s name; or mask"), "NAME" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND, argv, error))
    return SC_EXIT_ERROR;

  if (options.names_event)
    return sc_find_seeds (&options, output, format_name, error);

  const bool is_mask = asks_for_mask (output, format_name);
  const ScSpotFormat *format = !is_mask && (output != NULL || format_name != NULL)
                                   ? sc_spot_format_lookup (format_name, output, error)
                                   : NULL;
  g_autoptr (ScReflections) spots =
      *error == NULL
          ? find (&subject, &options, range, format != NULL && format->needs_pixels, error)
          : NULL;
  if (spots == NULL || (is_mask && !save_mask (spots, output, error))
      || (format != NULL && output != NULL && !sc_spots_save (format, spots, output, error)))
    return SC_EXIT_ERROR;
  if (options.json || (format != NULL && output == NULL))
    return sc_print_bytes (
        (options.json ? sc_spot_format_lookup ("json", NULL, NULL) : format)->make (spots, error));

  g_autofree char *outcome =
      spots->is_series ? sc_reflections_text (spots) : sc_outcome_text (spots->first);
  if (output == NULL)
    print_table (spots);
  g_print ("%s: %s\n", spots->first->label, outcome);
  if (spots->first->strong != NULL)
    g_print (_ ("Strong pixels: %s\n"), sc_format_count ((double) spots->strong_pixels).text);
  if (range == NULL && !options.frame_given && sc_dataset_count (subject.dataset) > 1)
    g_print (_ ("Note: %s\n"),
             _ ("These are the first frame’s spots; --frames all takes every frame"));
  sc_subject_print_warnings (&subject);
  return SC_EXIT_DONE;
}
