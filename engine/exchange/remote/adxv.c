#include "exchange/remote/adxv.h"

#include "analysis/prepare/preparation.h"
#include "core/number.h"

#define USUAL_RADIUS 7
#define MAX_RADIUS 500
#define SPACE " \t"

typedef enum
{
  TAKES_NOTHING,
  TAKES_TEXT,
  TAKES_ANY,
  TAKES_COUNT,
  TAKES_NUMBER,
} Argument;

static const struct
{
  const char *name;
  ScAdxvVerb verb;
  Argument argument;
  double least, most;
} verbs[] = {
  { "load_image", SC_ADXV_LOAD_IMAGE, TAKES_TEXT, 0, 0 },
  { "slab", SC_ADXV_SLAB, TAKES_COUNT, 0, SC_MAX_FRAMES },
  { "slabs", SC_ADXV_SLABS, TAKES_COUNT, 0, SC_MAX_COMBINED },
  { "set_slab", SC_ADXV_SET_SLAB, TAKES_COUNT, 0, SC_MAX_FRAMES },
  { "set_slabs", SC_ADXV_SET_SLABS, TAKES_COUNT, 0, SC_MAX_COMBINED },
  { "stride", SC_ADXV_STEPPING, TAKES_COUNT, -1.0 * SC_MAX_FRAMES, SC_MAX_FRAMES },
  { "increment_slabs", SC_ADXV_STEPPING, TAKES_NOTHING, 0, 0 },
  { "increment_files", SC_ADXV_STEPPING, TAKES_NOTHING, 0, 0 },
  { "contrast_min", SC_ADXV_CONTRAST_MIN, TAKES_NUMBER, -1e30, 1e30 },
  { "contrast_max", SC_ADXV_CONTRAST_MAX, TAKES_NUMBER, -1e30, 1e30 },
  { "raise_window", SC_ADXV_RAISE_WINDOW, TAKES_ANY, 0, 0 },
  { "save_image", SC_ADXV_SAVE_IMAGE, TAKES_ANY, 0, 0 },
  { "exit", SC_ADXV_EXIT, TAKES_NOTHING, 0, 0 },
};

static uint32_t
colour_named (const char *name)
{
  static const struct
  {
    const char *name;
    uint32_t colour;
  } colours[] = { { "green", 0x00b000 },  { "blue", 0x2060ff },  { "yellow", 0xe0c000 },
                  { "orange", 0xff8c00 }, { "cyan", 0x00b8d0 },  { "magenta", 0xe000e0 },
                  { "purple", 0xa020f0 }, { "pink", 0xff80b0 },  { "brown", 0xa52a2a },
                  { "white", 0xffffff },  { "black", 0x000000 }, { "gray", 0x808080 },
                  { "grey", 0x808080 } };
  uint64_t value = SC_SENT_COLOUR;

  for (size_t i = 0; i < G_N_ELEMENTS (colours); i++)
    if (strcasestr (name, colours[i].name) != NULL)
      return colours[i].colour;
  if (name[0] == '#' && strlen (name) == 7)
    g_ascii_string_to_unsigned (name + 1, 16, 0, 0xffffff, &value, NULL);
  return (uint32_t) value;
}

/* "T color NAME radius R", where either pair may be missing. */
static bool
define_type (ScAdxvStyles *styles, char *words)
{
  char *rest = NULL;
  const char *first = strtok_r (words, SPACE, &rest);
  uint64_t type = 0;
  uint32_t colour = SC_SENT_COLOUR;
  double radius = 0;

  if (first == NULL || !g_ascii_string_to_unsigned (first, 10, 0, UINT32_MAX, &type, NULL))
    return false;
  for (const char *key = strtok_r (NULL, SPACE, &rest); key != NULL;
       key = strtok_r (NULL, SPACE, &rest))
    {
      const char *value = strtok_r (NULL, SPACE, &rest);

      if (value == NULL || (g_str_equal (key, "radius") && !sc_parse_number (value, &radius)))
        return false;
      if (g_str_equal (key, "color"))
        colour = colour_named (value);
    }
  styles->types[type % SC_ADXV_TYPES].is_defined = true;
  styles->types[type % SC_ADXV_TYPES].colour = colour;
  styles->types[type % SC_ADXV_TYPES].radius = CLAMP (radius, 0, MAX_RADIUS);
  return true;
}

/* Positions count from the first pixel's corner. */
static bool
add_spot (ScAdxvParser *parser, const char *line)
{
  const ScAdxvStyles *styles = parser->styles;
  double n[3] = { 0, 0, 0 };

  if (sc_parse_numbers (line, n, 3) < 2 || fabs (n[0]) > 1e6 || fabs (n[1]) > 1e6 || n[2] < 0
      || n[2] > UINT32_MAX)
    return false;

  const uint32_t type = (uint32_t) n[2] % SC_ADXV_TYPES;
  const double radius = styles->types[type].radius > 0 ? styles->types[type].radius
                        : styles->box_radius > 0       ? styles->box_radius
                                                       : USUAL_RADIUS;

  g_array_append_vals (
      parser->marks,
      &(ScSentMark){ { n[0] - 0.5, n[1] - 0.5 },
                     radius,
                     styles->types[type].is_defined ? styles->types[type].colour : SC_SENT_COLOUR },
      1);
  parser->spots_to_come--;
  return true;
}

static bool
parse_drawing (ScAdxvParser *parser, const char *name, char *rest)
{
  double n[2] = { 0, 0 };
  const uint32_t count = sc_parse_numbers (rest, n, 2);

  if (g_str_equal (name, "define_type"))
    return define_type (parser->styles, rest);
  if (g_str_equal (name, "box") && count > 0)
    {
      parser->styles->box_radius = fmin (fmax (n[0], n[1]) / 2, MAX_RADIUS);
      return true;
    }
  if (!g_str_equal (name, "load_spots") || count != 1 || n[0] < 0 || n[0] > SC_ADXV_MAX_SPOTS)
    return false;
  g_clear_pointer (&parser->marks, g_array_unref);
  parser->marks = g_array_new (FALSE, FALSE, sizeof (ScSentMark));
  parser->spots_to_come = (uint32_t) n[0];
  return true;
}

static bool
parse_verb (size_t index, const char *rest, ScAdxvCommand *command)
{
  const Argument argument = verbs[index].argument;

  *command = (ScAdxvCommand){ .verb = verbs[index].verb, .text = rest };
  if (argument < TAKES_COUNT)
    return argument == TAKES_ANY || (*rest != '\0') == (argument == TAKES_TEXT);
  return sc_parse_number (rest, &command->number) && command->number >= verbs[index].least
         && command->number <= verbs[index].most
         && (argument == TAKES_NUMBER || command->number == floor (command->number));
}

static bool
parse (ScAdxvParser *parser, char *line, ScAdxvCommand *command)
{
  const bool was_listing = parser->spots_to_come > 0;

  if (g_str_equal (line, "end_of_pack"))
    parser->spots_to_come = 0;
  else if (was_listing && !add_spot (parser, line))
    return false;
  else if (!was_listing)
    {
      char *rest = line + strcspn (line, SPACE);

      if (*rest != '\0')
        *rest++ = '\0';
      rest += strspn (rest, SPACE);
      for (size_t i = 0; i < G_N_ELEMENTS (verbs); i++)
        if (g_str_equal (line, verbs[i].name))
          return parse_verb (i, rest, command);
      if (!parse_drawing (parser, line, rest))
        return false;
    }
  if (parser->spots_to_come == 0 && (was_listing || g_str_equal (line, "load_spots")))
    *command = (ScAdxvCommand){ .verb = SC_ADXV_SPOTS, .marks = parser->marks };
  return true;
}

bool
sc_adxv_parse (ScAdxvParser *parser, char *line, ScAdxvCommand *command, GError **error)
{
  g_autofree char *start = g_strndup (g_strstrip (line), 60);

  *command = (ScAdxvCommand){ .verb = SC_ADXV_NOTHING };
  return *line == '\0' || parse (parser, line, command)
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("“%s” is not a command of adxv"), start);
}

void
sc_adxv_parser_clear (ScAdxvParser *parser)
{
  g_clear_pointer (&parser->marks, g_array_unref);
}
