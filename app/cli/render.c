#include "cli/command.h"
#include "core/number.h"
#include "io/document.h"
#include "render/image-export.h"
#include "run/engine.h"

#define USUAL_SIDE 1000

typedef struct
{
  char *output, *format, *size, *scale, *zoom, *centre, *contrast, *colours, *mode, *image,
      *contrast_scale;
  gboolean lacks_caption, lacks_legend, has_scale_bar, crops;
  GStrv shown, hidden;
} Arguments;

static void
arguments_clear (Arguments *a)
{
  char *const texts[] = { a->output,   a->format,  a->size, a->scale, a->zoom,          a->centre,
                          a->contrast, a->colours, a->mode, a->image, a->contrast_scale };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_strfreev (a->shown);
  g_strfreev (a->hidden);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

/* A NULL @text leaves the values. */
static bool
parse_numbers (const char *flag, const char *text, double *values, uint32_t count, double least,
               double most, GError **error)
{
  g_autofree char *spaced = text != NULL ? g_strdelimit (g_strdup (text), "x:", ' ') : NULL;
  bool sound = text == NULL || sc_parse_numbers (spaced, values, count) == count;

  for (uint32_t i = 0; text != NULL && sound && i < count; i++)
    sound = values[i] >= least && values[i] <= most;
  return sound
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     ngettext ("--%s cannot be “%s”: it takes %u number from %g to %g",
                               "--%s cannot be “%s”: it takes %u numbers from %g to %g", count),
                     flag, text, count, least, most);
}

static bool
set_layers (ScLook *look, char *const *lists, bool on, GError **error)
{
  for (; lists != NULL && *lists != NULL; lists++)
    {
      g_auto (GStrv) names = g_strsplit (*lists, ",", -1);

      for (char **name = names; *name != NULL; name++)
        if (!sc_look_set_layer (look, *name, on, error))
          return false;
    }
  return true;
}

static bool
change_look (ScLook *look, const Arguments *a, GError **error)
{
  double contrast[2] = { 0, 0 };

  return (a->mode == NULL || sc_look_set_mode (look, a->mode, error))
         && (a->colours == NULL || sc_look_set_colours (look, a->colours, error))
         && (a->image == NULL || sc_look_set_map (look, a->image, error))
         && (a->contrast_scale == NULL || sc_look_set_scale (look, a->contrast_scale, error))
         && set_layers (look, a->shown, true, error) && set_layers (look, a->hidden, false, error)
         && parse_numbers ("contrast", a->contrast, contrast, 2, -FLT_MAX, FLT_MAX, error)
         && (a->contrast == NULL
             || sc_look_set_contrast (look, (ScContrast){ contrast[0], contrast[1] }, error));
}

static bool
choose_view (ScImageExport *figure, const ScWorkspace *workspace, const Arguments *a,
             GError **error)
{
  const ScFrame *frame = figure->scene.picture->frame;
  const double longer = MAX (frame->width, frame->height);
  double size[] = { fmax (USUAL_SIDE * frame->width / longer, USUAL_SIDE / 3.0),
                    fmax (USUAL_SIDE * frame->height / longer, USUAL_SIDE / 3.0) };
  uint32_t scale = (uint32_t) figure->scale;

  if (!parse_numbers ("size", a->size, size, 2, SC_MIN_EXPORT_SIDE, SC_MAX_EXPORT_SIDE, error))
    return false;

  const uint32_t most_scale = (uint32_t) fmin (SC_MAX_EXPORT_SIDE / fmax (size[0], size[1]), 8);

  scale = MIN (scale, most_scale);
  figure->view = (ScViewport){ .width = (int32_t) size[0], .height = (int32_t) size[1] };
  const ScArrangement *arrangement =
      sc_frame_arrangement (frame, workspace->look.layers & SC_LAYER_AS_STORED);

  sc_viewport_fit (&figure->view, arrangement != NULL ? arrangement->width : frame->width,
                   arrangement != NULL ? arrangement->height : frame->height);
  if (!isnan (workspace->zoom))
    figure->view.zoom = workspace->zoom;
  if (!isnan (workspace->zoom + workspace->centre.x))
    figure->view.centre = workspace->centre;

  double centre[2];

  if (!sc_parse_count_option ("scale", a->scale, 1, most_scale, &scale, error)
      || !parse_numbers ("zoom", a->zoom, &figure->view.zoom, 1, 0.001, SC_MAX_ZOOM, error)
      || !parse_numbers ("centre", a->centre, centre, 2, -1.0 * SC_MAX_SIDE, 2.0 * SC_MAX_SIDE,
                         error))
    return false;
  if (a->centre != NULL)
    figure->view.centre = sc_to_picture (arrangement, sc_from_stored (frame, centre[0], centre[1]));
  figure->scale = (int32_t) scale;
  return true;
}

static GBytes *
draw (const ScWorkspace *workspace, const ScComparison *comparison, const Arguments *arguments,
      const ScFrame *beneath, ScImageFormat format, GError **error)
{
  const ScLook *look = &workspace->look;
  ScResult *const *results = comparison->results;
  g_autofree char *map_title = NULL;
  g_autoptr (ScPicture) picture = sc_picture_new_over (results[SC_SIDE_A]->frame, beneath, error);
  g_autoptr (ScFrame) map_frame =
      picture != NULL && look->map != SC_MAP_COUNTS
          ? sc_map_new (results[results[SC_SIDE_B]->strong != NULL], look->map, &map_title, error)
          : NULL;
  g_autoptr (ScPicture) map = map_frame != NULL ? sc_picture_new (map_frame, error) : NULL;

  if (picture == NULL || *error != NULL)
    return NULL;

  g_autoptr (ScSurvey) survey = sc_survey_new (results[workspace->linked ? SC_SIDE_A : SC_SIDE_B]);
  ScImageExport figure = { .scene = sc_scene_from_look (look, picture, map),
                           .is_split = look->mode == SC_MODE_SPLIT,
                           .scale = format == SC_IMAGE_PNG ? 1 : 2,
                           .lacks_caption = arguments->lacks_caption,
                           .lacks_legend = arguments->lacks_legend,
                           .has_scale_bar = arguments->has_scale_bar };

  figure.scene.map_title = map_title;
  figure.scene.results[SC_SIDE_A] = results[SC_SIDE_A];
  figure.scene.results[SC_SIDE_B] = results[SC_SIDE_B];
  figure.scene.comparison = comparison;
  figure.scene.shapes = workspace->preparation.shapes;
  sc_scene_add_survey (&figure.scene, survey);
  if (!choose_view (&figure, workspace, arguments, error))
    return NULL;
  if (arguments->crops)
    sc_image_export_crop (&figure);
  return sc_image_export_make (&figure, format, error);
}

static ScComparison *
compare_stored (const ScWorkspace *workspace, const ScOptions *options, ScSubject *subject,
                GError **error)
{
  const ScOptions stored = { .files = workspace->paths,
                             .frame_index = workspace->index,
                             .open = workspace->options,
                             .preparation = workspace->preparation };

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (sc_side_is_plugin (&workspace->sides[id]) && options->sides[id] == NULL)
      {
        sc_fail (error, SC_ERROR_ARGUMENT,
                 _ ("%s: a file never starts a plugin; to run it, add --%s %s:%s"),
                 options->files[0], id == SC_SIDE_A ? "a" : "b", workspace->sides[id].engine->name,
                 workspace->sides[id].argument);
        return NULL;
      }
  return sc_subject_load (subject, &stored, error)
             ? sc_subject_compare_sides (subject, workspace->sides, error)
             : NULL;
}

static bool
parse (GOptionContext *context, char **argv, ScOptions *options, Arguments *a, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &a->output, N_ ("The picture: .png, .svg or .pdf"),
      "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &a->format,
      N_ ("png, svg or pdf, whatever the file’s name"), "NAME" },
    { "size", 0, 0, G_OPTION_ARG_STRING, &a->size,
      N_ ("Of the image, without title, gutter and legend"), "WxH" },
    { "scale", 0, 0, G_OPTION_ARG_STRING, &a->scale,
      N_ ("Bitmap pixels to each of those (default: 1 for PNG, else 2)"), "N" },
    { "zoom", 0, 0, G_OPTION_ARG_STRING, &a->zoom,
      N_ ("The size of a detector pixel (default: the frame fits)"), "N" },
    { "centre", 0, 0, G_OPTION_ARG_STRING, &a->centre, N_ ("The pixel in the middle"), "X,Y" },
    { "contrast", 0, 0, G_OPTION_ARG_STRING, &a->contrast,
      N_ ("The values at the two ends of the colour map"), "LOW,HIGH" },
    { "contrast-scale", 0, 0, G_OPTION_ARG_STRING, &a->contrast_scale, N_ ("linear, sqrt or log"),
      "NAME" },
    { "crop", 0, 0, G_OPTION_ARG_NONE, &a->crops, N_ ("Leave out what lies beside the frame"),
      NULL },
    { "scale-bar", 0, 0, G_OPTION_ARG_NONE, &a->has_scale_bar, N_ ("Add a scale bar"), NULL },
    { "no-caption", 0, 0, G_OPTION_ARG_NONE, &a->lacks_caption, N_ ("Leave out the caption"),
      NULL },
    { "no-legend", 0, 0, G_OPTION_ARG_NONE, &a->lacks_legend, N_ ("Leave out the legend"), NULL },
    { "colours", 0, 0, G_OPTION_ARG_STRING, &a->colours, N_ ("film, grey, heat or ocean"), "NAME" },
    { "mode", 0, 0, G_OPTION_ARG_STRING, &a->mode, N_ ("overlay or split"), "NAME" },
    { "image", 0, 0, G_OPTION_ARG_STRING, &a->image,
      N_ ("Instead of counts: first-pass, second-pass, mean, deviation, snr, dispersion, threshold "
          "or response"),
      "NAME" },
    { "show", 0, 0, G_OPTION_ARG_STRING_ARRAY, &a->shown, N_ ("Add layers: rejected, all-ice"),
      "LAYER,..." },
    { "hide", 0, 0, G_OPTION_ARG_STRING_ARRAY, &a->hidden,
      N_ ("Leave out layers: agreeing, differences, pixels, values, waves, ice, rings, mask"),
      "LAYER,..." },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return sc_options_parse (options, context, SC_OPTIONS_OF_COMPARE, argv, error)
         && (a->output != NULL
             || sc_fail (error, SC_ERROR_ARGUMENT, _ ("name the picture with -o")));
}

ScExit
sc_command_render (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_auto (Arguments) arguments = { 0 };
  ScImageFormat format = SC_IMAGE_PNG;
  ScJson json = { .file = stdout };

  if (!parse (context, argv, &options, &arguments, error)
      || !sc_image_format (arguments.format, arguments.output, &format, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScWorkspace) workspace = sc_options_workspace (&options, error);

  if (workspace == NULL || !change_look (&workspace->look, &arguments, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScComparison) comparison = sc_options_name_workspace (&options)
                                            ? compare_stored (workspace, &options, &subject, error)
                                            : sc_subject_compare (&subject, &options, error);
  ScPreparation bare = workspace->preparation;

  bare.shapes = NULL;

  g_autoptr (ScFrame) beneath = comparison != NULL && workspace->preparation.shapes != NULL
                                    ? sc_read_prepared (subject.dataset, subject.index, &bare, NULL)
                                    : NULL;
  g_autoptr (GBytes) content =
      comparison != NULL ? draw (workspace, comparison, &arguments, beneath, format, error) : NULL;

  if (content == NULL || !sc_save (arguments.output, SC_FILE_PICTURE, content, error))
    return SC_EXIT_ERROR;
  if (options.json)
    {
      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "output", arguments.output);
      sc_json_bool (&json, "agree", comparison->agree);
      sc_json_end (&json);
    }
  return SC_EXIT_DONE;
}
