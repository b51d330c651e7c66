#include "io/csv.h"
#include "io/spots/spot-file.h"

enum
{
  X,
  Y,
  INTENSITY,
  PIXELS,
  FRAME,
  FRAMES,
  Z,
  N_COLUMNS
};

bool
sc_spots_from_csv (const char *text, ScSpotFile *file, GError **error)
{
  static const char *const names[] = { "x",      "y", "intensity", "pixels", "frame",
                                       "frames", "z", "d_a",       NULL };
  g_auto (ScCsv) csv = { 0 };
  g_autoptr (GError) failure = NULL;

  if (!sc_csv_open (&csv, text, names, Y + 1))
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("neither a mask image nor a known kind of spot list; a CSV needs a heading "
                       "with x and y"));
  file->format = "CSV";
  file->is_own = csv.columns[N_COLUMNS] >= 0;
  while (sc_csv_next (&csv, &failure))
    {
      double values[N_COLUMNS] = { NAN, NAN, NAN, NAN, NAN, NAN, NAN };

      for (uint32_t column = 0; column < N_COLUMNS; column++)
        if ((column <= Y
             || !g_strv_contains ((const char *[]){ "", "-", NULL }, sc_csv_cell (&csv, column)))
            && !sc_csv_number (&csv, column, false, &values[column], error))
          return false;
      g_array_append_vals (file->spots,
                           &(ScListedSpot){ values[X], values[Y], values[INTENSITY], values[PIXELS],
                                            .entry = values[FRAME] - 1,
                                            .z = values[FRAMES] > 1 ? values[Z] : 0 },
                           1);
    }
  return failure == NULL || sc_fail (error, SC_ERROR_CORRUPT, "%s", failure->message);
}
