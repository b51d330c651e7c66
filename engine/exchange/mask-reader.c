/* Reading back the shapes that were exported for DIALS or XDS. */
#include "core/number.h"
#include "exchange/mask-file.h"
#include "exchange/phil-syntax.h"
#include "io/input.h"

#define MAX_FILE_BYTES (64 << 20)

/* A keyword, and what brings each of its numbers to ours, which have x and y in turn. */
typedef struct
{
  const char *keyword;
  ScShapeKind kind;
  uint32_t count; /* 0 for any */
  double shifts[4];
} Keyword;

static const Keyword keywords[] = {
  { "spotfinder.filter.untrusted.rectangle", SC_SHAPE_RECTANGLE, 4, { 0, -1, 0, -1 } },
  { "spotfinder.filter.untrusted.circle", SC_SHAPE_CIRCLE, 3, { 0 } },
  { "spotfinder.filter.untrusted.polygon", SC_SHAPE_POLYGON, 0, { -0.5, -0.5, -0.5, -0.5 } },
  { "spotfinder.filter.resolution_range", SC_SHAPE_BAND, 2, { 0 } },
  { "UNTRUSTED_RECTANGLE", SC_SHAPE_RECTANGLE, 4, { 0, -2, 0, -2 } },
  { "UNTRUSTED_ELLIPSE", SC_SHAPE_CIRCLE, 4, { -1, -1, -1, -1 } },
  { "UNTRUSTED_QUADRILATERAL", SC_SHAPE_POLYGON, 8, { -1, -1, -1, -1 } },
  { "EXCLUDE_RESOLUTION_RANGE", SC_SHAPE_BAND, 2, { 0 } },
};

static void
shape_clear (void *shape)
{
  g_free ((double *) ((ScShape *) shape)->numbers);
}

/* XDS masks what lies strictly inside its corners, which are pixels' centres. */
static void
draw_in_corners (double *n)
{
  const double middle[] = { (n[0] + n[2] + n[4] + n[6]) / 4, (n[1] + n[3] + n[5] + n[7]) / 4 };

  for (uint32_t i = 0; i < 8; i++)
    n[i] += copysign (1e-3, middle[i % 2] - n[i]);
}

static bool
take_shape (const ScPhilItem *item, void *shapes, GError **error)
{
  const Keyword *key = keywords;
  double n[2 * SC_MAX_CORNERS + 2];

  while (!g_str_equal (key->keyword, item->name))
    if (++key == keywords + G_N_ELEMENTS (keywords))
      return true;

  uint32_t count = sc_parse_numbers (item->value, n, G_N_ELEMENTS (n));

  if (count < 2 || (key->count > 0 && count != key->count))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("%s cannot be “%.40s”"), item->name, item->value);
  for (uint32_t i = 0; i < count; i++)
    n[i] =
        key->kind == SC_SHAPE_BAND ? fmin (n[i], SC_UP_TO_THE_BEAM_A) : n[i] + key->shifts[i % 4];
  if (key->kind == SC_SHAPE_RECTANGLE)
    memcpy (n, (double[]){ n[0], n[2], n[1], n[3] }, 4 * sizeof *n);
  else if (key->kind == SC_SHAPE_CIRCLE && count == 4)
    memcpy (n,
            (double[]){ (n[0] + n[1]) / 2, (n[2] + n[3]) / 2, fmax (n[1] - n[0], n[3] - n[2]) / 2 },
            --count * sizeof *n);
  else if (key->count == 8)
    draw_in_corners (n);
  else if (key->count == 0 && n[0] == n[count - 2] && n[1] == n[count - 1])
    count -= 2;
  g_array_append_vals (shapes, &(ScShape){ key->kind, g_memdup2 (n, count * sizeof *n), count }, 1);
  return true;
}

static bool
parse_xds (const char *text, GArray *shapes, GError **error)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      char *value = strchr (g_strdelimit (*line, "!", '\0'), '=');

      if (value == NULL)
        continue;
      *value = '\0';
      if (!take_shape (&(ScPhilItem){ g_strstrip (*line), .value = value + 1 }, shapes, error))
        return false;
    }
  return true;
}

const char *
sc_exported_mask_in (const char *text)
{
  const char *heading = strstr (text, SC_MASK_HEADING);

  return heading != NULL && strstr (heading, "\n    panel = ") == NULL ? heading : NULL;
}

bool
sc_has_exported_mask (const char *path)
{
  g_autofree char *text =
      sc_file_kind (path) == SC_FILE_PHIL ? sc_load_text (path, MAX_FILE_BYTES, NULL) : NULL;

  return text != NULL && sc_exported_mask_in (text) != NULL;
}

bool
sc_load_exported_mask (const char *path, bool is_phil, ScShapes **shapes, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_FILE_BYTES, error);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (ScShape));

  g_array_set_clear_func (found, shape_clear);
  if (text == NULL)
    return false;

  const char *heading = sc_exported_mask_in (text);
  const char *size = heading != NULL ? strstr (heading, SC_MASK_SIZE) : NULL;
  char *rest = NULL;
  const uint64_t width =
      size != NULL ? g_ascii_strtoull (size + strlen (SC_MASK_SIZE), &rest, 10) : 0;
  const uint64_t height = width > 0 ? g_ascii_strtoull (rest + strspn (rest, " x"), NULL, 10) : 0;

  if (heading == NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("of masks for DIALS and XDS, only Spotcheck’s own exports can be loaded"));
  if (!(is_phil ? sc_phil_parse (
            strstr (text, SC_DIALS_MASK_START) != NULL ? strstr (text, SC_DIALS_MASK_START) : text,
            take_shape, found, error)
                : parse_xds (heading, found, error)))
    return false;
  if (found->len == 0)
    return true;
  if (height == 0)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("it lacks the frames’ size: below its heading, add a comment such as "
                       "“%s2463 x 2527 pixels”"),
                    SC_MASK_SIZE);
  if (sc_frame_check_size (width, height, error))
    *shapes = sc_shapes_add_all (NULL, (const ScShape *) found->data, found->len, (uint32_t) width,
                                 (uint32_t) height, error);
  return *shapes != NULL;
}
