/* SUSAN's responses, and then its corners as a mask, which the labeller lists in a fixed order. */
#pragma once

#include "algorithms/spots/susan/rule.h"
#include "cuda/kernels/frame.hpp"

/* One item a pixel. With a RADIUS other than 0 the mask's loops unroll. */
template <int32_t RADIUS> struct SusanResponses
{
  DeviceFrame frame;
  ScSusanParams params;
  ScSusanTable table;
  uint32_t *responses;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t x = item % frame.width;
    const uint32_t y = item / frame.width;
    const ScSusanParams fixed = { RADIUS, 0, params.limit, 0, 0, false, { 2, 2, 2 } };

    static_assert (RADIUS == 0 || RADIUS == 3, "the reaches above are those of 3");
    responses[item] = !sc_susan_is_inside (&params, 0, x, y, frame.width, frame.height)
                          ? 0
                          : sc_susan_response (RADIUS > 0 ? &fixed : &params, table,
                                               frame.row (y) + x, frame.pitch);
  }
};

/* One item a byte of the mask. */
struct SusanCorners
{
  DeviceFrame frame;
  ScSusanParams params;
  const uint32_t *responses;
  uint8_t *strong;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t left = item % (8 * frame.mask_words) * 8;
    const uint32_t y = item / (8 * frame.mask_words);
    uint32_t candidates = 0;
    uint32_t bits = 0;

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < 8; j++)
      if (sc_susan_is_inside (&params, 1, left + j, y, frame.width, frame.height))
        candidates |= (responses[y * frame.width + left + j] > 0 ? 1U : 0U) << j;
    for (; candidates != 0; candidates &= candidates - 1)
      {
        const uint32_t j = lowest_bit (candidates);
        const uint32_t *at = responses + y * frame.width + left + j;
        const uint32_t *const rows[] = { at - frame.width, at, at + frame.width };

        bits |=
            (sc_susan_is_corner (&params, rows, frame.row (y) + left + j, frame.pitch) ? 1U : 0U)
            << j;
      }
    strong[item] = static_cast<uint8_t> (bits);
  }
};
