#include "compare/case.h"

#include "io/hdf5/writer.h"
#include "io/output.h"
#include "run/runner.h"

#define GROUP "spotcheck/"

static bool
put (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims, const void *data)
{
  g_autofree char *full = g_strconcat ("/entry/", path, NULL);

  return sc_h5_put (file, full, type, rank, dims, data);
}

/* Takes @text. */
static bool
put_text (hid_t file, const char *path, char *text)
{
  g_autofree char *owned = text;
  g_autofree char *full = g_strconcat ("/entry/", path, NULL);

  return sc_h5_put_text (file, full, owned);
}

/* Every setting that decides the mask, so that a later change of default leaves the case as it is.
 */
static char *
shared_settings (const ScSide *side)
{
  GString *text = g_string_new (NULL);

  for (uint32_t i = 0; i < side->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &side->settings.table->specs[i];
      g_autofree char *value = sc_setting_format (spec, side->settings.values[i]);

      if (spec->group < SC_GROUP_KERNEL)
        g_string_append_printf (text, "%s%s=%s", text->len > 0 ? "," : "", spec->name, value);
    }
  return g_string_free (text, FALSE);
}

static bool
put_case (hid_t file, const ScCase *shrunk, const ScMask *right)
{
  const ScResult *a = shrunk->comparison->results[SC_SIDE_A];
  const ScSide *b = &shrunk->comparison->results[SC_SIDE_B]->side;
  const ScFrame *frame = a->frame;
  const hsize_t dims[] = { frame->height, frame->width };
  g_autofree uint8_t *bytes = g_malloc (sc_frame_size (frame));

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    bytes[i] = sc_mask_get (right, (uint32_t) (i % frame->width), (uint32_t) (i / frame->width));
  return sc_h5_put_number (file, "/entry/" GROUP "version", SC_CASE_VERSION)
         && sc_h5_put_number (file, "/entry/" GROUP "x", shrunk->x)
         && sc_h5_put_number (file, "/entry/" GROUP "y", shrunk->y)
         && sc_h5_put_number (file, "/entry/instrument/detector/saturation_value",
                              frame->saturation_value)
         && sc_h5_put_number (file, "/entry/data/data_scale_factor",
                              frame->sensor.gain != 1 ? 1 / frame->sensor.gain : NAN)
         && sc_h5_put_number (file, "/entry/data/data_offset",
                              frame->sensor.pedestal != 0 ? -frame->sensor.pedestal : NAN)
         && sc_h5_put_geometry (file, &frame->geometry)
         && put (file, "data/data", H5T_NATIVE_INT32, 2, dims, frame->pixels)
         && put (file, GROUP "expected_mask", H5T_NATIVE_UINT8, 2, dims, bytes)
         && put_text (file, GROUP "algorithm", g_strdup (a->side.algorithm->name))
         && put_text (file, GROUP "settings", shared_settings (&a->side))
         && put_text (file, GROUP "side_a", sc_side_to_text_against (&a->side, &a->side))
         && put_text (file, GROUP "side_b", sc_side_to_text_against (b, &a->side));
}

static GBytes *
make_image (const ScCase *shrunk, const ScMask *right, GError **error)
{
  SC_H5_LOCKED;
  g_auto (ScHid) file = sc_h5_create ();

  return sc_h5_finish (file, put_case (file, shrunk, right), error);
}

bool
sc_case_save (const ScCase *shrunk, const char *path, GError **error)
{
  const ScResult *a = shrunk->comparison->results[SC_SIDE_A];
  g_autoptr (ScResult) right = sc_find_reference (a, error);
  g_autoptr (GBytes) image = right != NULL ? make_image (shrunk, right->strong, error) : NULL;

  return image != NULL && sc_save (path, SC_FILE_CASE, image, error);
}

bool
sc_frame_is_case (const ScFrame *frame)
{
  return sc_header_find (frame->header, GROUP "version") != NULL;
}

static bool
is_builtin (const char *text)
{
  g_autofree char *name = g_strndup (text, strcspn (text, ":,"));
  const ScEngine *engine = sc_engine_lookup (name, NULL);

  return engine != NULL && !engine->is_foreign;
}

static const char *
stored_side (const ScFrame *frame, ScSideId id)
{
  return sc_frame_is_case (frame)
             ? sc_header_find (frame->header, id == SC_SIDE_A ? GROUP "side_a" : GROUP "side_b")
             : NULL;
}

const char *
sc_case_plugin (const ScFrame *frame, ScSideId id)
{
  const char *side = stored_side (frame, id);

  return side != NULL && (g_str_has_prefix (side, "plugin:") || g_str_has_prefix (side, "python:"))
             ? side
             : NULL;
}

/* With other waves, a case could miss the seam or the loop that it was cut for. */
static void
inherit_waves (ScSide *side, const char *stored)
{
  const char *field = stored != NULL ? g_strrstr (stored, ",waves=") : NULL;
  const uint64_t waves = field != NULL ? g_ascii_strtoull (strchr (field, '=') + 1, NULL, 10) : 0;

  if (waves > 0 && waves <= SC_MAX_WAVES && !side->engine->is_recorded && sc_side_has_waves (side)
      && isnan (sc_settings_get (&side->settings, "waves")))
    sc_side_set (side, "waves", (double) waves);
}

bool
sc_sides_for_frame (const ScFrame *frame, const char *const *texts, uint32_t count,
                    ScSideDefaults defaults, ScSide *sides, GError **error)
{
  const bool is_case = sc_frame_is_case (frame);
  const char *stored = is_case ? sc_header_find (frame->header, GROUP "settings") : NULL;
  g_auto (GStrv) settings = g_strsplit (stored != NULL ? stored : "", ",", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const char *chosen[SC_N_SIDES];

  if (is_case && sc_header_number (frame->header, GROUP "version") != SC_CASE_VERSION)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("%s: the case is from a later version of Spotcheck"), frame->path);
  for (ScSideId id = SC_SIDE_A; id < count; id++)
    {
      const char *side = stored_side (frame, id);

      if (texts[id] == NULL && side != NULL && !is_builtin (side))
        return sc_fail (error, SC_ERROR_ARGUMENT,
                        _ ("%s: a plugin named in a file is not started unasked; if you trust it, "
                           "give --%c %s"),
                        frame->path, id == SC_SIDE_A ? 'a' : 'b', side);
      chosen[id] = texts[id] != NULL ? texts[id] : side != NULL ? side : sc_default_engine (id);
    }
  g_strv_builder_addv (builder, (const char **) settings);
  if (defaults.assignments != NULL)
    g_strv_builder_addv (builder, (const char **) defaults.assignments);
  if (is_case && defaults.algorithm == NULL)
    defaults.algorithm = sc_header_find (frame->header, GROUP "algorithm");

  g_auto (GStrv) assignments = g_strv_builder_end (builder);
  defaults.assignments = (const char *const *) assignments;
  if (!sc_sides_parse (chosen, count, defaults, sides, error))
    return false;
  for (ScSideId id = SC_SIDE_A; id < count; id++)
    inherit_waves (&sides[id], stored_side (frame, id));
  return true;
}
