#include "exchange/command-line.h"

#include "core/number.h"
#include "io/demo/demo.h"
#include "run/engine.h"

static void
add (GString *line, const char *flag, const char *word)
{
  if (word == NULL)
    return;

  const bool is_plain =
      *word != '\0'
      && word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/")] == '\0';
  g_autofree char *quoted = is_plain ? g_strdup (word) : g_shell_quote (word);
  g_string_append_printf (line, flag != NULL ? " --%s %s" : "%s %s", flag != NULL ? flag : "",
                          quoted);
}

static void
add_path (GString *line, const char *flag, const char *path)
{
  g_autofree char *whole = path == NULL || g_str_has_prefix (path, SC_DEMO_PREFIX)
                               ? g_strdup (path)
                               : g_canonicalize_filename (path, NULL);

  add (line, flag, whole);
}

static void
add_reading (GString *line, const ScOpenOptions *options)
{
  for (const ScTextOption *text = sc_text_options; text < sc_text_options + SC_N_TEXT_OPTIONS;
       text++)
    (text->is_path ? add_path : add) (line, text->flag, sc_text_option_get (text, options));
  add_path (line, "poni", options->poni.name != NULL ? options->poni.path : NULL);
  if (options->poni.name != NULL && options->poni.rows != SC_ROWS_UNSTATED)
    add (line, "poni-rows", options->poni.rows == SC_ROWS_FROM_FIRST ? "first" : "last");
  for (const ScOverride *override = sc_overrides; override < sc_overrides + SC_N_OVERRIDES;
       override++)
    if (!isnan (sc_override_get (override, options)))
      add (line, override->flag, sc_format_exact (sc_override_get (override, options)).text);
}

/* Combined frames may span files, so those are all named. */
static void
add_frames (GString *line, const ScFrame *frame, const ScCommandExtras *extras)
{
  const bool spans =
      frame->combined > 0
      && sc_dataset_file_of (extras->dataset, frame->index).end < frame->index + frame->combined;

  add_path (line, NULL, frame->path);
  for (uint32_t i = spans ? sc_dataset_file_of (extras->dataset, frame->index).end : UINT32_MAX;
       i < frame->index + frame->combined; i = sc_dataset_file_of (extras->dataset, i).end)
    add_path (line, NULL, sc_dataset_file (extras->dataset, i));
  if (frame->index_in_file > 0)
    add (line, "frame", sc_format_exact (frame->index_in_file + 1).text);
  g_autofree char *factors = g_strdup_printf ("%ux%u", frame->bin_x, frame->bin_y);

  if (sc_frame_is_binned (frame))
    add (line, "bin", factors);
  if (frame->combined > 0)
    add (line, sc_combine_name (extras->combine), sc_format_exact (frame->combined).text);
}

char *
sc_command_line (const ScFrame *frame, const ScOpenOptions *options, const ScCommandExtras *extras,
                 const ScSide *sides, uint32_t count)
{
  GString *line = g_string_new (count == 1 ? "spotcheck-cli find" : "spotcheck-cli compare");
  const ScSettings *shared = &sides[0].settings;

  add_frames (line, frame, extras);
  add_path (line, "mask", extras->mask_file);
  add_reading (line, options);
  add (line, "algorithm", sides[0].algorithm->name);
  for (uint32_t i = 0; i < shared->table->count; i++)
    {
      const ScSettingSpec *spec = &shared->table->specs[i];
      g_autofree char *value = sc_setting_format (spec, shared->values[i]);
      g_autofree char *assignment = g_strjoin ("=", spec->name, value, NULL);

      if (spec->group < SC_GROUP_KERNEL && !sc_same_value (shared->values[i], spec->initial))
        add (line, "set", assignment);
    }
  for (uint32_t id = 0; id < count; id++)
    {
      ScSide side = sides[id];
      g_autofree char *path =
          sc_side_names_path (&side) ? g_canonicalize_filename (side.argument, NULL) : NULL;

      side.argument = path != NULL ? path : side.argument;

      g_autofree char *text = sc_side_to_text_against (&side, &sides[0]);
      add (line, count == 1 ? "engine" : id == SC_SIDE_A ? "a" : "b", text);
    }
  return g_string_free (line, FALSE);
}
