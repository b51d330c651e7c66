#include "algorithms/lattice/host.h"

#include <glib.h>
#include <kiss_fftr.h>

static void
scan_ring (const ScLatticeRequest *request, kiss_fftr_cfg plan, uint32_t first, uint32_t end)
{
  float mean[SC_BINS] = { 0 };

  for (uint32_t i = first; i < end; i++)
    for (uint32_t j = 0; j < request->n_points; j++)
      mean[sc_bin_along (request->vectors[i], request->points[j])]++;
  for (uint32_t i = first; i < end; i++)
    {
      float counts[SC_BINS];
      kiss_fft_cpx terms[SC_BINS / 2 + 1];

      for (uint32_t bin = 0; bin < SC_BINS; bin++)
        counts[bin] = -mean[bin] / (float) (end - first);
      for (uint32_t j = 0; j < request->n_points; j++)
        counts[sc_bin_along (request->vectors[i], request->points[j])]++;
      kiss_fftr (plan, counts, terms);
      request->answers[i] = (ScFloatPair){ -1, SC_FIRST_TERM };
      for (uint32_t k = SC_FIRST_TERM; k <= SC_LAST_TERM; k++)
        {
          const float power = terms[k].r * terms[k].r + terms[k].i * terms[k].i;

          if (power > request->answers[i].first)
            request->answers[i] = (ScFloatPair){ power, (float) k };
        }
    }
}

static ScFloatPair
sum_waves (const ScLatticeRequest *request, ScQuad vector)
{
  ScFloatPair sum = { 0, 0 };

  for (const ScQuad *point = request->points; point < request->points + request->n_points; point++)
    {
      const float angle = (float) SC_TAU * sc_quad_dot (vector, *point);

      sum.first += point->w * cosf (angle);
      sum.second += point->w * sinf (angle);
    }
  return sum;
}

static void
add_term (ScNormal *normal, const ScTerm *term, const double *sigma)
{
  normal->weight += term->weight;
  normal->q2 += term->weight * term->q2;
  for (uint32_t i = 0; term->weight > 0 && i < 3; i++)
    for (uint32_t j = 0; j < SC_UNKNOWNS; j++)
      {
        const double factor = term->weight / (sigma[i] * sigma[i]) * term->rows[i][j];

        for (uint32_t k = j; k < SC_ROW; k++)
          normal->products[j][k] += factor * term->rows[i][k];
      }
}

void
sc_lattice_refine (uint32_t index, void *data)
{
  const ScLatticeRequest *request = data;
  ScLattice *lattice = &request->lattices[index];
  g_autofree ScTerm *terms = g_new (ScTerm, request->n_places);

  for (uint32_t round = 0; round < request->rounds && !lattice->is_lost; round++)
    {
      ScNormal normal = { 0 };
      double step[SC_UNKNOWNS];
      double squares[3] = { 0 };

      for (uint32_t i = 0; i < request->n_places; i++)
        {
          sc_lattice_term (lattice, request->places[i], &terms[i]);
          add_term (&normal, &terms[i], lattice->sigma);
        }
      sc_lattice_step (lattice, &request->restraints, &normal, step);
      if (lattice->is_lost)
        return;
      for (uint32_t i = 0; i < request->n_places; i++)
        sc_lattice_add_squares (lattice, &normal, &terms[i], step, squares);
      sc_lattice_settle (lattice, &normal, squares, request->n_places);
    }
}

void
sc_lattice_reference (const ScLatticeRequest *request)
{
  if (request->step == SC_LATTICE_REFINE)
    for (uint32_t i = 0; i < request->n_lattices; i++)
      sc_lattice_refine (i, (void *) request);
  else if (request->step == SC_LATTICE_WAVES)
    for (uint32_t i = 0; i < request->n_vectors; i++)
      request->answers[i] = sum_waves (request, request->vectors[i]);
  else
    {
      kiss_fftr_cfg plan = kiss_fftr_alloc (SC_BINS, 0, NULL, NULL);

      for (uint32_t ring = 0; ring < SC_DIRECTION_RINGS; ring++)
        scan_ring (request, plan, request->ring_starts[ring], request->ring_starts[ring + 1]);
      kiss_fftr_free (plan);
    }
}
