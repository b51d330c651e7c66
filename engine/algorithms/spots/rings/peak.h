/* peakfinder8's measurement of one region, shared by every engine. Its sums are float32 and follow
 * CrystFEL's order, since ties in the rounded centre are common and the order decides them. */
#pragma once

#include "algorithms/spots/rings/rule.h"

#define SC_PEAK_TINY 1e-10F

typedef struct
{
  float x, y, intensity, snr;
  float height,
      background_height; /* the largest values in it and around it, above the background */
  bool has_weight;
} ScPeak;

typedef struct
{
  float mean, deviation, most;
} ScPeakBackground;

/* Threads share the words of the mask of pixels not yet listed, but no region's bits. */
SC_SHARED_CODE uint64_t
sc_unlisted_word (const uint64_t *word)
{
#ifdef __CUDA_ARCH__
  return *(const volatile uint64_t *) word;
#else
  return __atomic_load_n (word, __ATOMIC_RELAXED);
#endif
}

SC_SHARED_CODE void
sc_unlist (uint64_t *unlisted, uint32_t stride, uint32_t x, uint32_t y)
{
#ifdef __CUDA_ARCH__
  atomicAnd ((unsigned long long *) unlisted + y * stride + x / 64, ~(1ULL << x % 64));
#else
  __atomic_fetch_and (unlisted + y * stride + x / 64, ~(UINT64_C (1) << x % 64), __ATOMIC_RELAXED);
#endif
}

/* The unlisted pixels among columns @x − 1 to @x + 1 of a row, as three bits. */
SC_SHARED_CODE uint32_t
sc_unlisted_three (const uint64_t *row, uint32_t stride, uint32_t x)
{
  const uint64_t here = sc_unlisted_word (row + x / 64);
  const uint64_t before = x % 64 == 0 && x > 0 ? sc_unlisted_word (row + x / 64 - 1) >> 63 : 0;
  const uint64_t after =
      x % 64 == 63 && x / 64 + 1 < stride ? sc_unlisted_word (row + x / 64 + 1) & 1 : 0;

  return (uint32_t) (((x % 64 == 0 ? here << 1 : here >> (x % 64 - 1)) & 7) | before | after << 2);
}

/* Lists the places of the region of @seed breadth first, and clears them in @unlisted. */
SC_SHARED_CODE void
sc_list_region (const ScRingScene *scene, uint64_t *unlisted, uint32_t seed, uint32_t pixels,
                uint32_t *places)
{
  const uint32_t stride = (scene->width + 63) / 64;
  uint32_t count = 1;

  places[0] = seed;
  sc_unlist (unlisted, stride, sc_place_x (seed), sc_place_y (seed));
  for (uint32_t next = 0; next < count && count < pixels; next++)
    {
      const uint32_t x = sc_place_x (places[next]);
      const uint32_t y = sc_place_y (places[next]);
      uint32_t around = 0;

      for (uint32_t row = 0; row < 3; row++)
        if (y + row - 1 < scene->height)
          around |= sc_unlisted_three (unlisted + (y + row - 1) * stride, stride, x) << 3 * row;
      for (uint32_t i = 0; around >> i != 0; i++)
        if ((around >> i & 1) != 0)
          {
            sc_unlist (unlisted, stride, x + i % 3 - 1, y + i / 3 - 1);
            places[count++] = sc_place (x + i % 3 - 1, y + i / 3 - 1);
          }
    }
}

SC_SHARED_CODE float
sc_value_at (const ScRingScene *scene, uint32_t place)
{
  return (float) scene->pixels[sc_place_y (place) * scene->pitch + sc_place_x (place)];
}

/* The mean of a pixel's ring, also where the pixel is not used. */
SC_SHARED_CODE float
sc_ring_mean_at (const ScRingScene *scene, const ScRingParams *params, uint32_t x, uint32_t y)
{
  const uint32_t ring = scene->rings[y * scene->ring_pitch + x];
  float radius = 0;

  if (ring == SC_NO_RING && params->has_panels)
    return scene->levels[0].mean;
  return scene
      ->levels[ring != SC_NO_RING ? ring : sc_ring_of (params, x, y, &radius) - scene->first_ring]
      .mean;
}

/* Over a disc that lacks its last row and column. */
SC_SHARED_CODE ScPeakBackground
sc_peak_background (const ScRingScene *scene, const ScRingParams *params, int32_t x, int32_t y)
{
  const int32_t r = 2 * params->background_radius;
  const int32_t left = x > r ? x - r : 0;
  const int32_t right = x + r < (int32_t) scene->width ? x + r : (int32_t) scene->width;
  ScPeakBackground background = { 0, 0.01F, 0 };
  float sum = 0, squares = 0;
  uint32_t n = 0;

  for (int32_t row = y > r ? y - r : 0; row < y + r && row < (int32_t) scene->height; row++)
    for (int32_t column = left; column < right; column++)
      {
        const uint32_t ring = scene->rings[(uint32_t) row * scene->ring_pitch + (uint32_t) column];
        const int32_t count = scene->pixels[(uint32_t) row * scene->pitch + (uint32_t) column];
        /* Adding 0 changes no sum, and leaves the loads free to overlap. */
        const bool used = (ring != SC_NO_RING) & (count >= 0)
                          & (count <= scene->levels[ring != SC_NO_RING ? ring : 0].highest)
                          & ((column - x) * (column - x) + (row - y) * (row - y) <= r * r);
        const float value = used ? (float) count : 0;

        n += used;
        sum += value;
        squares += value * value;
        background.most = value > background.most ? value : background.most;
      }
  background.mean =
      n > 0 ? sum / (float) n : sc_ring_mean_at (scene, params, (uint32_t) x, (uint32_t) y);

  const float variance = n > 0 ? squares / (float) n - background.mean * background.mean : -1;
  background.deviation = variance < 0 ? background.deviation : sqrtf (variance);
  return background;
}

/* @places has room for the region's pixels. The region has a seed. */
SC_SHARED_CODE ScPeak
sc_measure_peak (const ScRingScene *scene, const ScRingParams *params, uint64_t *unlisted,
                 uint32_t seed, uint32_t pixels, uint32_t *places)
{
  ScPeak peak = { 0, 0, 0, 0, 0, 0, false };
  float weight = 0, weighted_x = 0, weighted_y = 0, counts = 0;

  sc_list_region (scene, unlisted, seed, pixels, places);
  for (uint32_t i = 0; i < pixels; i++)
    {
      const uint32_t x = sc_place_x (places[i]);
      const uint32_t y = sc_place_y (places[i]);
      const float value = sc_value_at (scene, places[i]);
      const float w = fabsf (value - sc_ring_mean_at (scene, params, x, y));

      weight += w;
      weighted_x += w * (float) x;
      weighted_y += w * (float) y;
      counts += value;
      peak.x += value * (float) x;
      peak.y += value * (float) y;
    }
  if (weight < SC_PEAK_TINY || fabsf (counts) < SC_PEAK_TINY)
    return peak;

  const ScPeakBackground background = sc_peak_background (
      scene, params, (int32_t) fminf (rintf (weighted_x / weight), (float) (scene->width - 1)),
      (int32_t) fminf (rintf (weighted_y / weight), (float) (scene->height - 1)));
  for (uint32_t i = 0; i < pixels; i++)
    {
      const float excess = sc_value_at (scene, places[i]) - background.mean;

      peak.intensity += excess;
      peak.height = excess > peak.height ? excess : peak.height;
    }
  peak.x /= fabsf (counts);
  peak.y /= fabsf (counts);
  peak.snr = background.deviation > SC_PEAK_TINY ? peak.intensity / background.deviation : 0;
  peak.background_height = background.most - background.mean;
  peak.has_weight = true;
  return peak;
}
