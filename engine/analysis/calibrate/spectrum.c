#include "analysis/calibrate/spectrum.h"

#include "core/parallel.h"
#include "core/system.h"

#include <kiss_fft.h>

#define LINES_A_TASK 16
/* Padding is free, so it goes to the quickest factors. Cropping loses data, so it puts up with
 * more. */
#define PADDED_FACTOR 5
#define CROPPED_FACTOR 50

typedef struct
{
  kiss_fft_cfg plan;
  float complex *values;
  size_t length, stride; /* along a line */
  size_t lines, spacing;
  float scale;
} Pass;

bool
sc_spectrum_init (ScSpectrum *spectrum, uint32_t width, uint32_t height, GError **error)
{
  *spectrum = (ScSpectrum){ width, height,
                            sc_try_alloc ((size_t) width * height, sizeof (float complex), error) };
  if (spectrum->values != NULL)
    memset (spectrum->values, 0, (size_t) width * height * sizeof (float complex));
  return spectrum->values != NULL;
}

void
sc_spectrum_clear (ScSpectrum *spectrum)
{
  g_clear_pointer (&spectrum->values, g_free);
}

static void
transform_lines (uint32_t task, void *data)
{
  const Pass *pass = data;
  const size_t count = MIN (LINES_A_TASK, pass->lines - (size_t) task * LINES_A_TASK);
  float complex *start = pass->values + (size_t) task * LINES_A_TASK * pass->spacing;
  g_autofree float complex *from = g_new (float complex, count * pass->length);
  g_autofree float complex *to = g_new (float complex, count * pass->length);

  for (size_t i = 0; i < pass->length; i++)
    for (size_t line = 0; line < count; line++)
      from[line * pass->length + i] = start[line * pass->spacing + i * pass->stride];
  for (size_t line = 0; line < count; line++)
    kiss_fft (pass->plan, (const kiss_fft_cpx *) (from + line * pass->length),
              (kiss_fft_cpx *) (to + line * pass->length));
  for (size_t i = 0; i < pass->length; i++)
    for (size_t line = 0; line < count; line++)
      start[line * pass->spacing + i * pass->stride] = pass->scale * to[line * pass->length + i];
}

void
sc_spectrum_transform (ScSpectrum *spectrum, bool is_inverse)
{
  const size_t size[] = { spectrum->width, spectrum->height };

  for (size_t axis = 0; axis < 2; axis++)
    {
      Pass pass = { kiss_fft_alloc ((int) size[axis], is_inverse, NULL, NULL),
                    spectrum->values,
                    size[axis],
                    axis == 0 ? 1 : size[0],
                    size[1 - axis],
                    axis == 0 ? size[0] : 1,
                    is_inverse ? 1 / (float) size[axis] : 1 };

      sc_parallel_for ((uint32_t) (pass.lines + LINES_A_TASK - 1) / LINES_A_TASK, SC_ALL_THREADS,
                       transform_lines, &pass);
      kiss_fft_free (pass.plan);
    }
}

uint32_t
sc_quick_length (uint32_t length, int32_t step)
{
  for (;; length += (uint32_t) step)
    {
      uint32_t rest = length;

      for (uint32_t factor = 2; factor <= (step > 0 ? PADDED_FACTOR : CROPPED_FACTOR); factor++)
        while (rest > 1 && rest % factor == 0)
          rest /= factor;
      if (rest <= 1)
        return length;
    }
}
