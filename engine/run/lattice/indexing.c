#include "run/lattice/indexing.h"

#include "algorithms/lattice/cell.h"
#include "core/system.h"

#define LEAST_FURTHER_SPOTS 20U
#define BEAM_TOLERANCE_PX 1.5
#define WARMING_BIT 1U

typedef struct
{
  double intensity;
  ScPlace place;
} Ranked;

static int
compare_strengths (const void *a, const void *b)
{
  const Ranked *p = a, *q = b;

  return (p->intensity < q->intensity) - (p->intensity > q->intensity);
}

static void
sort_by_strength (ScPlace *places, const ScSpotList *list)
{
  g_autofree Ranked *ranked = g_new (Ranked, list->n_spots);

  if (places == NULL)
    return;
  for (uint32_t i = 0; i < list->n_spots; i++)
    ranked[i] =
        (Ranked){ isfinite (list->spots[i].intensity) ? list->spots[i].intensity : 0, places[i] };
  qsort (ranked, list->n_spots, sizeof *ranked, compare_strengths);
  for (uint32_t i = 0; i < list->n_spots; i++)
    places[i] = ranked[i].place;
}

static bool
is_other_cell (ScMatrix found, ScMatrix given)
{
  for (size_t i = 0; i < 3; i++)
    if (fabs (sc_length3 (found.m[i]) / sc_length3 (given.m[i]) - 1) > 0.05)
      return true;
  return fabs (sc_determinant (found) / sc_determinant (given) - 1) > 0.15;
}

/* A wrong cell can fit a part of the true lattice, so the free search runs too. */
static bool
find_crystal (ScRunner *runner, const ScPlace *places, uint32_t count, double wavelength,
              const ScIndexOptions *options, ScCrystal *crystal, GError **error)
{
  ScCrystal known;

  if (!sc_attempt_lattice (runner, places, count, wavelength, NULL, crystal, error))
    return false;
  if (!options->has_cell)
    return true;
  if (!sc_attempt_lattice (runner, places, count, wavelength, &options->cell, &known, error))
    return false;
  if (crystal->is_indexed && (!known.is_indexed || crystal->score > 1.1 * known.score))
    crystal->is_other_cell = is_other_cell (crystal->lattice.basis, options->cell);
  else
    *crystal = known;
  return true;
}

/* The spots just outside a lattice's gate fit it again, or a part of it. */
static bool
repeats_crystal (const ScIndexing *indexing, ScMatrix basis)
{
  for (uint32_t i = 0; i < indexing->n_crystals; i++)
    if (sc_cell_multiple (basis, indexing->crystals[i].lattice.basis) != 0
        || sc_cell_multiple (indexing->crystals[i].lattice.basis, basis) != 0)
      return true;
  return false;
}

static uint32_t
remove_inside (const ScLattice *lattice, ScPlace *places, uint32_t count)
{
  g_autofree ScSpotStanding *standings = sc_lattice_standings (lattice, places, count);
  g_autofree bool *is_inside = g_new0 (bool, count);
  uint32_t left = 0;

  for (uint32_t i = 0; i < count; i++)
    is_inside[standings[i].spot] = standings[i].is_inside;
  for (uint32_t i = 0; i < count; i++)
    if (!is_inside[i])
      places[left++] = places[i];
  return left;
}

static bool
index_list (ScRunner *runner, const ScResult *result, const ScIndexOptions *options,
            ScIndexing *indexing, GError **error)
{
  const double start = sc_now_ms ();
  const ScGeometry *geometry = &result->frame->geometry;
  g_autofree ScPlace *places = sc_spot_places (geometry, &result->list);
  uint32_t count = result->list.n_spots;

  *indexing = (ScIndexing){ .crystals[0].count.spots = count };
  if (places == NULL)
    indexing->reason =
        _ ("the frame’s geometry lacks a wavelength, distance, pixel size or beam centre");
  else if (count < SC_LEAST_INDEXED_SPOTS)
    indexing->reason = _ ("there are too few spots");
  if (indexing->reason != NULL)
    return true;
  sort_by_strength (places, &result->list);
  do
    {
      ScCrystal *crystal = &indexing->crystals[indexing->n_crystals];

      if (!find_crystal (runner, places, count, geometry->wavelength_a, options, crystal, error))
        return false;
      if (!crystal->is_indexed || repeats_crystal (indexing, crystal->lattice.basis)
          || ++indexing->n_crystals > MIN (options->more_crystals, SC_MAX_CRYSTALS - 1))
        break;
      count = remove_inside (&crystal->lattice, places, count);
    }
  while (count >= LEAST_FURTHER_SPOTS);
  if (indexing->n_crystals == 0)
    indexing->reason = _ ("no lattice fits the spots clearly better than chance");
  indexing->time_ms = sc_now_ms () - start;
  return true;
}

bool
sc_index (ScRunner *runner, const ScResult *result, ScIndexOptions options, ScIndexing *indexing,
          GError **error)
{
  return (!sc_runner_needs_warming (runner, WARMING_BIT)
          || index_list (runner, result, &options, indexing, error))
         && index_list (runner, result, &options, indexing, error);
}

ScIndexing
sc_index_on_cpu (const ScResult *result, ScIndexOptions options, uint32_t threads)
{
  g_autoptr (ScRunner) runner = sc_runner_new (threads);
  ScIndexing indexing;

  sc_index (runner, result, options, &indexing, NULL);
  return indexing;
}

bool
sc_index_options_parse (const char *text, ScIndexOptions *options, GError **error)
{
  *options = (ScIndexOptions){ .has_cell = text != NULL && *text != '\0' };
  return !options->has_cell || sc_cell_parse (text, &options->cell, error);
}

bool
sc_lattice_beam (const ScLattice *lattice, const ScFrame *frame, ScPoint *beam)
{
  const ScVector shift = { lattice->fix[0], lattice->fix[1], 0 };
  ScGeometry geometry = frame->geometry;

  if (geometry.detector != NULL)
    sc_geometry_set_layout (&geometry, SC_AS_STORED);

  const ScPoint moved = { sc_vector_dot (shift, geometry.fast), sc_vector_dot (shift, geometry.slow)
                                                                    * geometry.pixel_x_mm
                                                                    / geometry.pixel_y_mm };

  *beam = (ScPoint){ (geometry.beam_x_px - moved.x) * frame->bin_x,
                     (geometry.beam_y_px - moved.y) * frame->bin_y };
  return hypot (moved.x, moved.y) > BEAM_TOLERANCE_PX;
}

static void
json_crystal (ScJson *json, const ScCrystal *crystal)
{
  const bool is_indexed = crystal->is_indexed;
  double cell[6];

  sc_cell_numbers (crystal->lattice.basis, cell);
  if (is_indexed)
    sc_json_numbers (json, "cell", cell, 6);
  else
    sc_json_string (json, "cell", NULL);
  sc_json_number (json, "volume_a3",
                  is_indexed ? fabs (sc_determinant (crystal->lattice.basis)) : NAN);
  sc_json_count (json, "spots", crystal->count.spots);
  sc_json_count (json, "on_lattice", is_indexed ? crystal->count.on : 0);
  sc_json_number (json, "chance", is_indexed ? crystal->count.chance : NAN);
  sc_json_number (json, "real", is_indexed ? crystal->count.real : 0);
  sc_json_number (json, "score", crystal->score);
  sc_json_bool (json, "other_cell", crystal->is_other_cell);
  if (!is_indexed)
    return;
  sc_json_begin_array (json, "basis_a");
  for (size_t i = 0; i < 3; i++)
    sc_json_numbers (json, NULL, crystal->lattice.basis.m[i], 3);
  sc_json_end (json);
}

void
sc_json_indexing (ScJson *json, const ScIndexing *indexing, const ScFrame *frame)
{
  ScPoint beam = { NAN, NAN };

  if (indexing->n_crystals > 0)
    sc_lattice_beam (&indexing->crystals[0].lattice, frame, &beam);
  sc_json_bool (json, "indexed", indexing->n_crystals > 0);
  sc_json_string (json, "reason", indexing->reason);
  json_crystal (json, &indexing->crystals[0]);
  sc_json_number (json, "beam_x_px", beam.x);
  sc_json_number (json, "beam_y_px", beam.y);
  sc_json_number (json, "time_ms", indexing->time_ms);
  sc_json_begin_array (json, "lattices");
  for (uint32_t i = 0; i < indexing->n_crystals; i++)
    {
      sc_json_begin_object (json, NULL);
      json_crystal (json, &indexing->crystals[i]);
      sc_json_end (json);
    }
  sc_json_end (json);
}
