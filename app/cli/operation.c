#include "cli/operation.h"

#include "batch/shards.h"
#include "core/names.h"
#include "core/number.h"
#include "core/parallel.h"
#include "exchange/volume-file.h"
#include "io/output.h"
#include "run/engine.h"

bool
sc_parse_numbers_option (const char *flag, const char *text, double *values, uint32_t count,
                         GError **error)
{
  return text == NULL || sc_parse_numbers (text, values, count) == count
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     ngettext ("--%s cannot be “%s”: it takes %u number",
                               "--%s cannot be “%s”: it takes %u numbers between commas", count),
                     flag, text, count);
}

int32_t
sc_parse_choice_option (const char *flag, const char *text, const char *const *names,
                        GError **error)
{
  g_autofree char *what = g_strconcat ("--", flag, NULL);

  return text != NULL ? sc_choose_name (text, names, what, error) : 0;
}

void
sc_operation_take_frames (ScOperation *self, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { "frames", 0, 0, G_OPTION_ARG_STRING, &self->frames, N_ ("Only these frames, counted from 1"),
      "FIRST:LAST" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

void
sc_operation_take_outputs (ScOperation *self, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
      N_ ("Save the result: .h5, .mrc or .tif"), "FILE" },
    { "difference", 0, 0, G_OPTION_ARG_FILENAME, &self->difference, N_ ("Save B − A likewise"),
      "FILE" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

bool
sc_operation_add_output (ScOperation *self, const char *path, GError **error)
{
  if (path != NULL && !g_hash_table_add (self->outputs, g_canonicalize_filename (path, NULL)))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s: two outputs have this name"), path);
  return path == NULL || sc_volume_check_name (path, error);
}

bool
sc_operation_start (ScOperation *self, GOptionContext *context, uint32_t sets, char **argv,
                    GError **error)
{
  ScOptions *options = &self->options;
  if (!sc_options_parse (options, context,
                         sets | SC_OPTIONS_SECOND_SIDE | SC_OPTIONS_ENGINE | SC_OPTIONS_JSON, argv,
                         error))
    return false;
  const uint32_t count =
      options->sides[SC_SIDE_B] != NULL || self->difference != NULL ? SC_N_SIDES : 1;
  ScSide sides[SC_N_SIDES];

  for (ScSideId id = SC_SIDE_A; id < count; id++)
    if (!sc_side_parse (options->sides[id] != NULL ? options->sides[id] : sc_default_engine (id),
                        &sides[id], error)
        || !sc_check_image_engine (sides[id].engine, error))
      return false;
  self->pair = sc_runner_pair_new (sides, count, SC_ALL_THREADS);
  self->outputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->dataset = sc_options_open (options, error);
  if (self->dataset == NULL)
    return false;
  self->begin = options->frame_index;
  self->end = options->frame_given ? self->begin + 1 : sc_dataset_count (self->dataset);
  return (self->frames == NULL
          || sc_parse_frame_range (self->frames, sc_dataset_count (self->dataset), &self->begin,
                                   &self->end, error))
         && sc_operation_add_output (self, self->output, error)
         && sc_operation_add_output (self, self->difference, error);
}

ScStack
sc_operation_stack (const ScOperation *self)
{
  return (ScStack){ .dataset = self->dataset,
                    .preparation = self->options.preparation,
                    .begin = self->begin,
                    .end = self->end };
}

ScExit
sc_operation_conclude (ScOperation *self, const ScDeviation *deviation, ScJson *json)
{
  const bool compares = self->pair->count == SC_N_SIDES;
  g_autofree char *verdict = compares ? sc_deviation_text (deviation) : NULL;

  for (ScSideId id = SC_SIDE_A; id < self->pair->count; id++)
    {
      g_autofree char *label = sc_runner_label (self->pair->runners[id]);
      const double ms = sc_runner_take_ms (self->pair->runners[id]);

      if (json == NULL)
        {
          g_print (_ ("Side %c: %s, %s ms\n"), id == SC_SIDE_A ? 'A' : 'B', label,
                   sc_format_rounded (ms).text);
          continue;
        }
      sc_json_begin_object (json, id == SC_SIDE_A ? "a" : "b");
      sc_json_string (json, "label", label);
      sc_json_number (json, "time_ms", ms);
      sc_json_end (json);
    }
  if (json != NULL)
    {
      sc_json_deviation (json, compares ? deviation : NULL);
      sc_json_end (json);
    }
  else if (compares)
    g_print ("%s\n", verdict);
  return compares && !sc_deviation_is_within (deviation) ? SC_EXIT_DIFFER : SC_EXIT_DONE;
}

static void
describe (const ScVolume *image, const char *notice, ScJson *json)
{
  size_t invalid = 0;
  double sum = 0;
  double max = NAN;

  for (size_t i = 0; i < sc_volume_count (image); i++)
    {
      const double value = sc_volume_get (image, i);

      invalid += isnan (value) != 0;
      sum += isfinite (value) ? value : 0;
      max = isfinite (value) && !(value <= max) ? value : max;
    }
  if (json == NULL)
    {
      if (notice != NULL)
        g_print (_ ("Note: %s\n"), notice);
      g_print (_ ("%u × %u × %u, sum %s, maximum %s, invalid %s\n"), image->size[0], image->size[1],
               image->size[2], sc_format_figure (sum).text, sc_format_figure (max).text,
               sc_format_count ((double) invalid).text);
      return;
    }
  sc_json_begin_object (json, NULL);
  sc_json_count (json, "width", image->size[0]);
  sc_json_count (json, "height", image->size[1]);
  sc_json_count (json, "depth", image->size[2]);
  sc_json_number (json, "sum", sum);
  sc_json_number (json, "max", max);
  sc_json_count (json, "invalid", invalid);
  sc_json_string (json, "notice", notice);
}

ScExit
sc_operation_finish (ScOperation *self, double share, const char *notice, GError **error)
{
  const ScVolume *a = self->images[SC_SIDE_A];
  const ScVolume *b = self->images[SC_SIDE_B];
  ScJson json = { .file = stdout };

  if (*error != NULL
      || (self->output != NULL
          && !sc_volume_save (a, self->like != NULL ? &self->like->geometry : NULL, self->output,
                              error)))
    return SC_EXIT_ERROR;

  const ScDeviation deviation =
      b != NULL ? sc_deviation_of_volumes (a, b, share) : (ScDeviation){ 0 };
  g_autoptr (ScVolume) difference =
      self->difference != NULL ? sc_volume_difference (a, b, error) : NULL;

  if (*error != NULL
      || (difference != NULL && !sc_volume_save (difference, NULL, self->difference, error)))
    return SC_EXIT_ERROR;
  describe (a, notice, self->options.json ? &json : NULL);
  return sc_operation_conclude (self, &deviation, self->options.json ? &json : NULL);
}

void
sc_operation_clear (ScOperation *self)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    g_clear_pointer (&self->images[id], sc_volume_unref);
  g_clear_pointer (&self->pair, sc_runner_pair_unref);
  g_clear_pointer (&self->dataset, sc_dataset_unref);
  g_clear_pointer (&self->like, sc_frame_unref);
  g_clear_pointer (&self->outputs, g_hash_table_unref);
  g_free (self->frames);
  g_free (self->output);
  g_free (self->difference);
  sc_options_clear (&self->options);
}
