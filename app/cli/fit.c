#include "cli/events.h"
#include "cli/operation.h"
#include "core/number.h"
#include "core/parallel.h"
#include "run/track/fitting.h"
#include "run/track/seed-file.h"

/* Both sides fit the same tracks: an event's are side A's seeds, in each side's field. */
typedef struct
{
  ScFitMethod method;
  ScSide sides[SC_N_SIDES];
  uint32_t n_sides;
  ScSeeding *seeding;           /* or NULL */
  GArray *tracks, *tracks_of_b; /* the second is NULL if it would be the same */
  ScFits fits[SC_N_SIDES];
  double largest[SC_N_TRACK_PARAMETERS];
  uint32_t beyond[SC_N_TRACK_PARAMETERS], differing;
} Fitting;

static void
fitting_clear (Fitting *self)
{
  g_clear_pointer (&self->seeding, sc_seeding_unref);
  g_clear_pointer (&self->tracks, g_array_unref);
  g_clear_pointer (&self->tracks_of_b, g_array_unref);
  sc_fits_clear (&self->fits[SC_SIDE_A]);
  sc_fits_clear (&self->fits[SC_SIDE_B]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fitting, fitting_clear)

static bool
seed (Fitting *self, const ScEvent *event, GError **error)
{
  ScSide placer = self->sides[self->n_sides - 1];

  /* B only places the points. */
  placer.engine = &sc_cpu_engine;
  placer.argument = NULL;
  sc_side_set (&placer, "max_cells", 0);

  g_autoptr (ScSeeding) placed = sc_seed_event (event, &placer, error);

  self->seeding = placed != NULL ? sc_seed_event (event, self->sides, error) : NULL;
  if (self->seeding == NULL)
    return false;
  self->tracks = sc_seeding_tracks (self->seeding, self->seeding);
  self->tracks_of_b =
      self->n_sides == SC_N_SIDES ? sc_seeding_tracks (self->seeding, placed) : NULL;
  return true;
}

static bool
load (Fitting *self, const ScOptions *options, GError **error)
{
  const char *const texts[] = { options->sides[SC_SIDE_A] != NULL ? options->sides[SC_SIDE_A]
                                                                  : sc_default_engine (SC_SIDE_A),
                                options->sides[SC_SIDE_B] };

  self->n_sides = texts[SC_SIDE_B] != NULL ? SC_N_SIDES : 1;
  if (options->files == NULL || options->files[1] != NULL)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("name one event, or one JSON list of tracks"));
  if (options->names_event)
    {
      g_autoptr (ScEvent) event =
          sc_load_event_with_sides (options, texts, self->n_sides, self->sides, error);

      if (event == NULL || !seed (self, event, error))
        return false;
    }
  else if (sc_sides_parse (texts, self->n_sides,
                           (ScSideDefaults){ .algorithm = sc_triplets_algorithm.name }, self->sides,
                           error))
    self->tracks = sc_tracks_load (options->files[0], error);
  for (uint32_t id = self->seeding != NULL; self->tracks != NULL && id < self->n_sides; id++)
    if (self->sides[id].engine->is_foreign)
      return sc_fail (error, SC_ERROR_ARGUMENT,
                      _ ("the engine %s has no fits: use cpu, cuda, emulated or reference"),
                      self->sides[id].engine->name);
  return self->tracks != NULL;
}

static bool
run (Fitting *self, GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);

  for (uint32_t id = 0; id < self->n_sides; id++)
    if (!sc_fit_tracks (runner, &self->sides[id],
                        id == SC_SIDE_B && self->tracks_of_b != NULL ? self->tracks_of_b
                                                                     : self->tracks,
                        self->method, &self->fits[id], error))
      return false;
  for (uint32_t track = 0; self->n_sides == SC_N_SIDES && track < self->tracks->len; track++)
    {
      bool differs = false;

      for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
        {
          const double difference = sc_fit_difference (&self->fits[SC_SIDE_A].fits[track],
                                                       &self->fits[SC_SIDE_B].fits[track], i);

          self->largest[i] = fmax (self->largest[i], difference);
          self->beyond[i] += difference > SC_FIT_TOLERANCE;
          differs |= difference > SC_FIT_TOLERANCE;
        }
      self->differing += differs;
    }
  return true;
}

static char *
label_of (const ScSide *side)
{
  return sc_side_label (side->engine->is_foreign
                            ? &(ScSide){ &sc_cpu_engine, NULL, side->algorithm, side->settings }
                            : side);
}

static void
json_comparison (const Fitting *self, ScJson *json)
{
  sc_json_bool (json, "agree", self->differing == 0);
  sc_json_count (json, "differing_tracks", self->differing);
  sc_json_number (json, "tolerance", SC_FIT_TOLERANCE);
  sc_json_begin_object (json, "parameters");
  for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
    {
      sc_json_begin_object (json, sc_track_parameter_names[i]);
      sc_json_number (json, "largest_difference", self->largest[i]);
      sc_json_count (json, "beyond_tolerance", self->beyond[i]);
      sc_json_end (json);
    }
  sc_json_end (json);
}

static void
print_json (const Fitting *self)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "method", sc_fit_method_names[self->method]);
  for (uint32_t id = 0; id < self->n_sides; id++)
    {
      g_autofree char *label = label_of (&self->sides[id]);

      sc_json_begin_object (&json, id == SC_SIDE_A ? "a" : "b");
      sc_json_string (&json, "label", label);
      sc_json_count (&json, "failed", self->fits[id].failed);
      sc_json_number (&json, "time_ms", self->fits[id].ms);
      sc_json_end (&json);
    }
  if (self->n_sides == SC_N_SIDES)
    json_comparison (self, &json);
  else
    sc_json_string (&json, "agree", NULL);
  sc_json_begin_array (&json, "tracks");
  for (uint32_t track = 0; track < self->tracks->len; track++)
    {
      sc_json_begin_object (&json, NULL);
      if (self->seeding != NULL)
        sc_json_seed (&json, self->seeding, &self->seeding->seeds[track]);
      sc_json_fit (&json, &self->fits[SC_SIDE_A].fits[track]);
      if (self->n_sides == SC_N_SIDES)
        {
          sc_json_begin_object (&json, "b");
          sc_json_fit (&json, &self->fits[SC_SIDE_B].fits[track]);
          sc_json_end (&json);
        }
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_tracks (const ScFits *fits)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrrrrr");

  sc_table_add_all (table, _ ("Track"), _ ("Charge"), "φ", "tip (cm)", "pT (GeV)", "cot θ",
                    "zip (cm)", "χ²", NULL);
  for (uint32_t track = 0; track < fits->count; track++)
    {
      const ScFit *fit = &fits->fits[track];

      sc_table_addf (table, "%u", track + 1);
      sc_table_add (table, sc_fit_failed (fit) ? _ ("failed") : fit->charge > 0 ? "+1" : "-1");
      for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
        sc_table_addf (table, sc_fit_failed (fit) ? "-" : "%.5f", sc_fit_parameter (fit, i));
      sc_table_addf (table, sc_fit_failed (fit) ? "-" : "%.2f", fit->circle_chi2 + fit->line_chi2);
    }
  sc_print_table (table);
}

static void
print_text (const Fitting *self)
{
  g_autoptr (ScTable) table = sc_table_new ("lrr");

  sc_table_add_all (table, _ ("Parameter"), _ ("Largest relative difference"),
                    _ ("Beyond tolerance"), NULL);
  for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
    {
      sc_table_add (table, sc_track_parameter_names[i]);
      sc_table_addf (table, "%.2g", self->largest[i]);
      sc_table_add (table, sc_format_count (self->beyond[i]).text);
    }
  if (self->n_sides == SC_N_SIDES)
    sc_print_table (table);
  else
    print_tracks (self->fits);
  for (uint32_t id = 0; id < self->n_sides; id++)
    {
      g_autofree char *label = label_of (&self->sides[id]);

      g_print (_ ("%s: %s tracks in %s ms, %s failed\n"), label,
               sc_format_count (self->tracks->len).text, sc_format_rounded (self->fits[id].ms).text,
               sc_format_count (self->fits[id].failed).text);
    }
  if (self->n_sides == SC_N_SIDES)
    g_print (_ ("Tracks on which A and B differ by more than %g: %s\n"), SC_FIT_TOLERANCE,
             sc_format_count (self->differing).text);
}

ScExit
sc_command_fit (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (Fitting) fitting = { 0 };
  g_autofree char *method = NULL;
  const GOptionEntry entries[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.files, NULL, NULL },
    { "method", 0, 0, G_OPTION_ARG_STRING, &method, N_ ("The fit (default: riemann)"),
      "riemann|broken-line" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_ENGINE | SC_OPTIONS_SECOND_SIDE | SC_OPTIONS_SETTINGS
                             | SC_OPTIONS_JSON,
                         argv, error))
    return SC_EXIT_ERROR;

  const int32_t chosen = sc_parse_choice_option ("method", method, sc_fit_method_names, error);

  fitting.method = (ScFitMethod) MAX (chosen, 0);
  if (chosen < 0 || !load (&fitting, &options, error) || !run (&fitting, error))
    return SC_EXIT_ERROR;
  (options.json ? print_json : print_text) (&fitting);
  return fitting.differing > 0 ? SC_EXIT_DIFFER : SC_EXIT_DONE;
}
