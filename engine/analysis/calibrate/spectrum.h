/* Two-dimensional Fourier transforms, by KISS FFT, on the host for every engine. */
#pragma once

#include "core/error.h"

#include <complex.h>

typedef struct
{
  uint32_t width, height;
  float complex *values;
} ScSpectrum;

/* All zeros. */
bool sc_spectrum_init (ScSpectrum *spectrum, uint32_t width, uint32_t height, GError **error);
void sc_spectrum_clear (ScSpectrum *spectrum);
/* In place. The inverse undoes the forward one, scale and all. */
void sc_spectrum_transform (ScSpectrum *spectrum, bool is_inverse);

/* The nearest length that transforms quickly: upwards for a @step of 1, downwards for −1. */
uint32_t sc_quick_length (uint32_t length, int32_t step);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScSpectrum, sc_spectrum_clear)
