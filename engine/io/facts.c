#include "io/facts.h"

#include "core/number.h"

void
sc_frame_facts (const ScDataset *dataset, uint32_t index, const ScFrame *frame,
                ScFrameTotals totals, ScFact *facts)
{
  const bool is_apart = sc_frame_is_apart (frame);
  ScGeometry stored = frame->geometry;
  const ScGeometry *geometry = &stored;

  if (is_apart)
    sc_geometry_set_layout (&stored, SC_AS_STORED);
  const double tilt = sc_geometry_tilt (geometry);
  const ScFact all[SC_N_FACTS] = {
    { "frames", _ ("Frames"), sc_dataset_count (dataset) },
    { "frame", _ ("Frame"), index + 1 },
    { "width", _ ("Width (px)"), is_apart ? sc_stored_width (frame) : frame->width },
    { "height", _ ("Height (px)"), is_apart ? sc_stored_height (frame) : frame->height },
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
    { "panels", _ ("Panels"), sc_geometry_panels (geometry) },
    { "gain", _ ("Detector gain"), frame->sensor.gain },
    { "pedestal", _ ("Pedestal"), frame->sensor.pedestal },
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
      const bool is_usual =
          (g_str_equal (fact->key, "tilt_deg") && isnan (fact->value))
          || ((g_str_equal (fact->key, "panels") || g_str_equal (fact->key, "gain"))
              && fact->value == 1)
          || (g_str_equal (fact->key, "pedestal") && fact->value == 0)
          || (g_str_equal (fact->key, "pixel_y_mm")
              && !(fabs (fact->value - frame->geometry.pixel_x_mm) > 0));

      if (!is_usual)
        sc_header_add (summary, fact->label, isnan (fact->value) ? _ ("not stated") : number.text);
    }
  if (sc_rotation_turns (frame->geometry.rotation))
    {
      const ScRotation rotation = frame->geometry.rotation;
      const ScVector axis = sc_from_dials (rotation.axis);
      g_autofree char *text =
          g_strdup_printf (_ ("%g° from %g°, about (%.3g, %.3g, %.3g)"), rotation.width_deg,
                           rotation.start_deg, axis.x, axis.y, axis.z);

      sc_header_add (summary, _ ("Rotation"), text);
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
