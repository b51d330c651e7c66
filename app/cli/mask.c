#include "analysis/prepare/hot-pixels.h"
#include "cli/command.h"
#include "core/number.h"
#include "exchange/mask-file.h"

#define N_DRAWN_KINDS SC_SHAPE_PIXELS

typedef struct
{
  GStrv shapes[N_DRAWN_KINDS];
  char *output, *format;
  gboolean finds_hot_pixels;
} Arguments;

static void
arguments_clear (Arguments *arguments)
{
  for (size_t kind = 0; kind < N_DRAWN_KINDS; kind++)
    g_strfreev (arguments->shapes[kind]);
  g_free (arguments->output);
  g_free (arguments->format);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static bool
replace (ScShapes **shapes, ScShapes *longer)
{
  sc_shapes_unref (*shapes);
  *shapes = longer;
  return longer != NULL;
}

static bool
add_shapes (ScShapes **shapes, const Arguments *arguments, const ScSubject *subject,
            ScHotPixels *hot, GError **error)
{
  for (ScShapeKind kind = 0; kind < N_DRAWN_KINDS; kind++)
    for (char **text = arguments->shapes[kind]; text != NULL && *text != NULL; text++)
      if (!replace (shapes, sc_shapes_add_text (*shapes, kind, *text, subject->frame, error)))
        {
          g_prefix_error (error, "--%s %s: ", sc_shape_name (kind), *text);
          return false;
        }
  if (!sc_shapes_check_fit (*shapes, subject->frame, error))
    {
      sc_error_name_file (error, sc_subject_file (subject));
      return false;
    }
  if (!arguments->finds_hot_pixels)
    return true;
  if (!sc_find_hot_pixels (subject->dataset, sc_dataset_count (subject->dataset), *shapes, NULL,
                           hot, error))
    return false;

  g_autoptr (ScMask) pixels = g_steal_pointer (&hot->pixels);

  return hot->count == 0 || replace (shapes, sc_shapes_add_pixels (*shapes, pixels, error));
}

static void
report (const ScShapes *shapes, const ScFrame *frame, const ScHotPixels *hot, bool as_json)
{
  g_autoptr (ScMask) cover = shapes != NULL ? sc_shapes_cover (shapes, frame, NULL) : NULL;
  const uint32_t covered = cover != NULL ? sc_mask_count_rows (cover, 0, cover->height) : 0;
  g_autofree char *hot_text = sc_hot_pixels_text (hot);
  ScJson json = { .file = stdout };

  if (as_json)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_count (&json, "covered_pixels", covered);
      sc_json_number (&json, "hot_pixels", hot->frames > 0 ? (double) hot->count : NAN);
      sc_json_mask (&json, shapes);
      sc_json_end (&json);
      return;
    }
  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    {
      g_autofree char *text = sc_shape_describe (sc_shapes_get (shapes, i));

      g_print ("%s\n", text);
    }
  if (hot->frames > 0)
    g_print ("%s\n", hot_text);
  g_print (_ ("Pixels covered: %s\n"), sc_format_count (covered).text);
}

ScExit
sc_command_mask (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_auto (Arguments) arguments = { 0 };
  ScHotPixels hot = { 0 };
  const GOptionEntry entries[] = {
    { "rectangle", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments.shapes[SC_SHAPE_RECTANGLE],
      N_ ("Add the pixels from one corner to the other; each shape may be repeated"), "X,Y,X,Y" },
    { "circle", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments.shapes[SC_SHAPE_CIRCLE],
      N_ ("Add a circle"), "X,Y,RADIUS" },
    { "polygon", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments.shapes[SC_SHAPE_POLYGON],
      N_ ("Add a polygon"), "X,Y,X,Y,X,Y..." },
    { "band", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments.shapes[SC_SHAPE_BAND],
      N_ ("Add the band between two resolutions in Å; 99999 is the beam"), "D,D" },
    { "hot-pixels", 0, 0, G_OPTION_ARG_NONE, &arguments.finds_hot_pixels,
      N_ ("Add pixels that stand out in frame after frame"), NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.output,
      N_ ("Save the mask: .json, .phil for DIALS, .inp for XDS, or an image as .h5 or .tif"),
      "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &arguments.format,
      N_ ("json, dials or xds, whatever the file’s name"), "NAME" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_FILES | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;

  const ScMaskFormat *format = sc_mask_format_lookup (arguments.format, arguments.output, error);
  g_autoptr (ScShapes) shapes = sc_shapes_ref (options.preparation.shapes);

  if (format == NULL || !sc_subject_load (&subject, &options, error)
      || !add_shapes (&shapes, &arguments, &subject, &hot, error)
      || (arguments.output != NULL
          && !sc_mask_save (format, shapes, subject.frame, arguments.output, error)))
    return SC_EXIT_ERROR;
  if (arguments.format != NULL && format->print != NULL && arguments.output == NULL
      && !options.json)
    format->print (stdout, &(ScMaskExport){ shapes, subject.frame });
  else
    report (shapes, subject.frame, &hot, options.json);
  return SC_EXIT_DONE;
}
