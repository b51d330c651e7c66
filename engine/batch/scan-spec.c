#include "batch/scan-spec.h"

#include "run/engine.h"

#include <sys/stat.h>
#include <zlib.h>

static uint32_t
checksum (uint32_t so_far, const void *bytes, size_t count)
{
  return (uint32_t) crc32_z (so_far, bytes, count);
}

/* Unknown numbers all count alike, whichever NAN stands for them. */
static uint32_t
frame_checksum (const ScFrame *frame)
{
  const ScGeometry *g = &frame->geometry;
  const double numbers[] = { frame->width,        frame->saturation_value,
                             g->wavelength_a,     g->distance_mm,
                             g->pixel_x_mm,       g->pixel_y_mm,
                             g->beam_x_px,        g->beam_y_px,
                             sc_geometry_tilt (g) };
  uint32_t sum = checksum (0, frame->pixels, sc_frame_size (frame) * sizeof *frame->pixels);

  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    sum = checksum (sum, &(float){ isnan (numbers[i]) ? -1 : (float) numbers[i] }, sizeof (float));
  if (frame->sensor.gain != 1 || frame->sensor.pedestal != 0)
    sum = checksum (sum, (float[]){ (float) frame->sensor.gain, (float) frame->sensor.pedestal },
                    2 * sizeof (float));
  return sum;
}

void
sc_scan_spec_count_frames (ScScanSpec *spec, const ScDataset *dataset, uint32_t frames)
{
  spec->dataset_frames = frames;
  spec->names_checksum = 0;
  for (uint32_t start = 0; start < frames; start = sc_dataset_file_of (dataset, start).end)
    {
      g_autofree char *name = g_path_get_basename (sc_dataset_file (dataset, start));

      spec->names_checksum =
          checksum (checksum (spec->names_checksum, name, strlen (name)), &start, sizeof start);
    }
}

bool
sc_scan_spec_take_reference (ScScanSpec *spec, ScDataset *dataset, const ScPreparation *preparation,
                             uint32_t index, GError **error)
{
  g_autoptr (ScFrame) frame = sc_read_finished (dataset, index, preparation, error);

  if (frame == NULL)
    return false;
  spec->reference_frame = index;
  spec->reference_checksum = frame_checksum (frame);
  spec->frame_pixels = sc_stored_width (frame) * sc_stored_height (frame);
  return true;
}

bool
sc_scan_spec_make (ScDataset *dataset, const ScPreparation *preparation, const ScSide *sides,
                   uint32_t n_sides, ScScanSpec *spec, GError **error)
{
  const uint32_t count = sc_dataset_count (dataset);
  g_autofree char *name = g_filename_display_basename (sc_dataset_file (dataset, 0));
  g_autoptr (GError) first_failure = NULL;
  *spec = (ScScanSpec){ .file = g_intern_string (name),
                        .end = count,
                        .step = MAX (preparation->frames, 1),
                        .n_shards = 1 };
  for (uint32_t index = 0; !sc_scan_spec_take_reference (spec, dataset, preparation, index,
                                                         index == 0 ? &first_failure : NULL);
       index = MIN (index + 1 + index / 8, count - 1))
    if (index + 1 == count || g_error_matches (first_failure, SC_ERROR, SC_ERROR_ARGUMENT))
      {
        g_propagate_error (error, g_steal_pointer (&first_failure));
        return false;
      }
  sc_scan_spec_count_frames (spec, dataset, count);
  for (uint32_t id = 0; id < n_sides; id++)
    {
      struct stat status;

      spec->sides[id] = sc_side_full_text (&sides[id]);
      /* A rebuilt plugin is another finder. */
      if (sc_side_file (&sides[id]) != NULL && stat (sc_side_file (&sides[id]), &status) == 0)
        spec->foreign_checksum =
            checksum (spec->foreign_checksum,
                      (int64_t[]){ status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec },
                      3 * sizeof (int64_t));
    }
  return true;
}

uint32_t
sc_scan_spec_share (const ScScanSpec *spec, uint32_t shard)
{
  return spec->begin + (uint32_t) ((uint64_t) (spec->end - spec->begin) * shard / spec->n_shards);
}

const char *
sc_scan_spec_other_data (const ScScanSpec *stored, const ScScanSpec *wanted,
                         const ScDataset *dataset)
{
  ScScanSpec then = *wanted;

  if (dataset != NULL && stored->dataset_frames < wanted->dataset_frames)
    sc_scan_spec_count_frames (&then, dataset, stored->dataset_frames);
  if (stored->dataset_frames != then.dataset_frames
      || stored->names_checksum != then.names_checksum)
    return _ ("it is of other files");
  if (stored->step != wanted->step || stored->reference_frame != wanted->reference_frame
      || stored->reference_checksum != wanted->reference_checksum)
    return _ ("it is of other data, or was made with another mask or geometry");
  return NULL;
}

const char *
sc_scan_spec_conflict (const ScScanSpec *stored, const ScScanSpec *wanted, const ScDataset *dataset)
{
  const char *other_data = sc_scan_spec_other_data (stored, wanted, dataset);

  if (other_data != NULL)
    return other_data;
  if (stored->sides[SC_SIDE_A] != wanted->sides[SC_SIDE_A]
      || stored->sides[SC_SIDE_B] != wanted->sides[SC_SIDE_B] || stored->cell != wanted->cell)
    return _ ("it was made with other sides or settings");
  return stored->foreign_checksum != wanted->foreign_checksum
             ? _ ("a side’s plugin or file has changed since")
             : NULL;
}
