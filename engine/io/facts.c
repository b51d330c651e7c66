#include "io/facts.h"

#include "core/number.h"

void
sc_frame_facts (const ScDataset *dataset, uint32_t index, const ScFrame *frame,
                ScFrameTotals totals, ScFact *facts)
{
  const ScGeometry *geometry = &frame->geometry;
  const double tilt = sc_geometry_tilt (geometry);
  const ScFact all[SC_N_FACTS] = {
    { "frames", _ ("Frames"), sc_dataset_count (dataset) },
    { "frame", _ ("Frame"), index + 1 },
    { "width", _ ("Width (px)"), frame->width },
    { "height", _ ("Height (px)"), frame->height },
    { "masked", _ ("Masked pixels"), totals.masked },
    { "saturated", _ ("Saturated pixels"), totals.saturated },
    { "saturation_value", _ ("Saturation value"), frame->saturation_value },
    { "sum", _ ("Sum"), totals.sum },
    { "max", _ ("Maximum"), totals.max },
    { "wavelength_a", _ ("Wavelength (Å)"), geometry->wavelength_a },
    { "distance_mm", _ ("Distance (mm)"), geometry->distance_mm },
    { "pixel_mm", _ ("Pixel size (mm)"), geometry->pixel_x_mm },
    { "pixel_y_mm", _ ("Pixel height (mm)"), geometry->pixel_y_mm },
    { "beam_x_px", _ ("Beam x (px)"), geometry->beam_x_px },
    { "beam_y_px", _ ("Beam y (px)"), geometry->beam_y_px },
    { "tilt_deg", _ ("Detector tilt (°)"), tilt > 0 ? sc_round_to_digits (tilt, 6) : NAN },
  };

  memcpy (facts, all, sizeof all);
}

ScHeader *
sc_frame_summary (const ScDataset *dataset, uint32_t index, const ScFrame *frame,
                  ScFrameTotals totals)
{
  ScHeader *summary = sc_header_new ();
  ScFact facts[SC_N_FACTS];

  sc_frame_facts (dataset, index, frame, totals, facts);
  sc_header_add (summary, _ ("File"), sc_dataset_file (dataset, index));
  sc_header_add (summary, _ ("Format"), sc_dataset_format (dataset));
  for (const ScFact *fact = facts; fact < facts + SC_N_FACTS; fact++)
    {
      const ScNumberText number = sc_format_exact (fact->value);
      const bool is_usual = (g_str_equal (fact->key, "tilt_deg") && isnan (fact->value))
                            || (g_str_equal (fact->key, "pixel_y_mm")
                                && !(fabs (fact->value - frame->geometry.pixel_x_mm) > 0));

      if (!is_usual)
        sc_header_add (summary, fact->label, isnan (fact->value) ? _ ("not stated") : number.text);
    }
  sc_header_add (summary, _ ("Mask from"),
                 frame->header->mask_source != NULL ? frame->header->mask_source
                                                    : _ ("nothing: no pixel is masked"));
  if (frame->header->saturation_source != NULL)
    sc_header_add (summary, _ ("Saturation from"), frame->header->saturation_source);
  return summary;
}

static double
first_stated (const ScFrame *frame, const char *const *keys)
{
  while (keys[1] != NULL && isnan (sc_header_number (frame->header, *keys)))
    keys++;
  return sc_header_number (frame->header, *keys);
}

double
sc_frame_exposure (const ScFrame *frame)
{
  return first_stated (
      frame, (const char *[]){ "Exposure_time", "instrument/detector/count_time", "TIME", NULL });
}

double
sc_frame_angle (const ScFrame *frame)
{
  return first_stated (frame, (const char *[]){ "Start_angle", "OSC_START", NULL });
}
