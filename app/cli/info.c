#include "cli/command.h"
#include "cli/table.h"
#include "core/number.h"

typedef struct
{
  const char *key, *label;
  double value;
} Fact;

ScExit
sc_command_info (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };

  if (!sc_options_parse (&options, context, SC_OPTIONS_FRAME | SC_OPTIONS_JSON, argv, error)
      || !sc_subject_load (&subject, &options, error))
    return SC_EXIT_ERROR;

  const ScFrame *frame = subject.frame;
  const ScFrameTotals totals = sc_frame_totals (frame);
  const Fact facts[] = {
    { "frames", _("Frames"), sc_dataset_count (subject.dataset) },
      { "frame", _("Frame"), options.frame_index + 1 },
        { "width", _("Width (px)"), frame->width },
          { "height", _("Height (px)"), frame->height },
            { "masked", _("Masked pixels"), totals.masked },
              { "saturated", _("Saturated pixels"), totals.saturated },
                { "saturation_value", _("Saturation value"), frame->saturation_value },
                  { "sum", _("Sum"), totals.sum },
                    { "max", _("Maximum"), totals.max },
                      { "wavelength_a", _("Wavelength (Å)"), frame->geometry.wavelength_a },
                        { "distance_mm", _("Distance (mm)"), frame->geometry.distance_mm },
                          { "pixel_mm", _("Pixel size (mm)"), frame->geometry.pixel_x_mm },
                            { "beam_x_px", _("Beam x (px)"), frame->geometry.beam_x_px },
                              { "beam_y_px", _("Beam y (px)"), frame->geometry.beam_y_px },
                            };

  if (options.json)
    {
      ScJson json = { .file = stdout };

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "format", sc_dataset_format (subject.dataset));
      for (size_t i = 0; i < G_N_ELEMENTS (facts); i++)
        sc_json_number (&json, facts[i].key, facts[i].value);
      sc_json_end (&json);
      return SC_EXIT_DONE;
    }

  g_autoptr (ScTable) table = sc_table_new ("ll");
  sc_table_add_all (table, _("File"), sc_dataset_name (subject.dataset),
                              _("Format"), sc_dataset_format (subject.dataset), NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      const ScNumberText number = sc_format_exact (facts[i].value);

      sc_table_add_all (table, facts[i].label,
                        isnan (facts[i].value) ? _("not stated") : number.text, NULL);
    }
  sc_table_print (table);
  return SC_EXIT_DONE;
}
