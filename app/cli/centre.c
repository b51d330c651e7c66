#include "analysis/calibrate/centre.h"
#include "cli/operation.h"
#include "core/names.h"

#define MAX_FACTOR 64

typedef struct
{
  char *method, *near, *calibrant, *spacing, *cap, *factor;
} Arguments;

static void
arguments_clear (Arguments *a)
{
  char *const texts[] = { a->method, a->near, a->calibrant, a->spacing, a->cap, a->factor };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static bool
parse_calibrant (const char *name, ScCentreQuery *query, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (const ScCalibrant *calibrant = sc_calibrants; name != NULL && calibrant->name != NULL;
       calibrant++)
    {
      g_ptr_array_add (names, (void *) calibrant->name);
      if (g_ascii_strcasecmp (name, calibrant->name) == 0)
        query->calibrant = calibrant;
    }
  return name == NULL || query->calibrant != NULL
         || sc_parse_choice_option ("calibrant", name, (const char *const *) names->pdata, error)
                >= 0;
}

static bool
parse_query (const Arguments *arguments, ScCentreQuery *query, GError **error)
{
  static const char *const cappings[] = { "auto", "on", "off", NULL };
  const int32_t method =
      sc_parse_choice_option ("method", arguments->method, sc_centre_method_names, error);
  const int32_t capping =
      method >= 0 ? sc_parse_choice_option ("cap", arguments->cap, cappings, error) : -1;
  double near[2] = { NAN, NAN };

  if (capping < 0 || !sc_parse_numbers_option ("near", arguments->near, near, 2, error))
    return false;
  *query = (ScCentreQuery){
    (ScCentreMethod) method, (ScCapping) capping, 0, near[0], near[1], NULL, NAN
  };
  if (method == SC_CENTRE_SYMMETRY
      && (arguments->near != NULL || arguments->calibrant != NULL || arguments->spacing != NULL))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--near, --calibrant and --spacing are for --method ring"));
  return parse_calibrant (arguments->calibrant, query, error)
         && sc_parse_count_option ("factor", arguments->factor, 1, MAX_FACTOR, &query->factor,
                                   error)
         && sc_parse_numbers_option ("spacing", arguments->spacing, &query->spacing_a, 1, error)
         && (!(query->spacing_a <= 0)
             || sc_fail (error, SC_ERROR_ARGUMENT, _ ("--spacing must be above 0")));
}

ScExit
sc_command_centre (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOperation) operation = { 0 };
  g_auto (Arguments) arguments = { 0 };
  ScCentreQuery query;
  ScCentre centres[SC_N_SIDES] = { 0 };
  ScJson json = { .file = stdout };
  const GOptionEntry entries[] = {
    { "method", 0, 0, G_OPTION_ARG_STRING, &arguments.method,
      N_ ("Fit a ring, or match the frame with its half-turn (default: ring)"), "ring|symmetry" },
    { "near", 0, 0, G_OPTION_ARG_STRING, &arguments.near,
      N_ ("A pixel near the ring to fit (default: the clearest ring)"), "X,Y" },
    { "calibrant", 0, 0, G_OPTION_ARG_STRING, &arguments.calibrant,
      N_ ("Also give the distance: CeO2, LaB6, Si, AgBh or ice"), "NAME" },
    { "spacing", 0, 0, G_OPTION_ARG_STRING, &arguments.spacing,
      N_ ("The same, from the ring’s spacing in Å"), "D" },
    { "cap", 0, 0, G_OPTION_ARG_STRING, &arguments.cap,
      N_ ("For symmetry, cap bright pixels (default: for X-rays)"), "auto|on|off" },
    { "factor", 0, 0, G_OPTION_ARG_STRING, &arguments.factor,
      N_ ("Bin by this before correlating (default: to suit the frame)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_operation_start (&operation, context, SC_OPTIONS_FRAME, argv, error)
      || !parse_query (&arguments, &query, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScFrame) frame =
      sc_read_prepared (operation.dataset, operation.begin, &operation.options.preparation, error);

  if (frame == NULL)
    return SC_EXIT_ERROR;
  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (operation.pair, id, error); id++)
    if (!sc_find_centre (operation.pair->runners[id], frame, &query, &centres[id], error))
      sc_error_name_file (error, frame->path);
  if (*error != NULL)
    return SC_EXIT_ERROR;

  const ScDeviation deviation = sc_centre_deviation (centres, &centres[operation.pair->count - 1]);
  g_autofree char *text = sc_centre_text (centres);

  if (operation.options.json)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_centre (&json, centres);
    }
  else
    g_print ("%s\n", text);
  if (!operation.options.json && sc_centre_caveat (centres) != NULL)
    g_print (_ ("Note: %s\n"), sc_centre_caveat (centres));
  return sc_operation_conclude (&operation, &deviation, operation.options.json ? &json : NULL);
}
