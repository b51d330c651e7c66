/* A lane's exact sums down its 8 columns. Nearly all counts are small, and are summed in two 32-bit
 * words a column. The few others, and negative ones, go to 64-bit sums that are touched only for
 * them. */
#pragma once

#include "cuda/kernels/classic-faults.hpp"
#include "cuda/kernels/row-cache.hpp"

/* Moments in 16 bytes. A window has fewer than 1024 pixels, so n fits beneath the sum. */
struct alignas (16) PackedMoments
{
  int64_t sum_and_n, squares;
};

struct RoughMoments
{
  float n, sum, squares;
};

SC_DEVICE int32_t
largest (const LanePixels &pixels)
{
  int32_t top = pixels.v[0];

  SC_UNROLL
  for (uint32_t j = 1; j < LANE_COLUMNS; j++)
    top = pixels.v[j] > top ? pixels.v[j] : top;
  return top;
}

/* They are indexed at run time on purpose: that keeps them in a GPU's local memory, and out of its
 * registers. */
struct OtherSums
{
  PackedMoments columns[LANE_COLUMNS];
};

class ColumnSums
{
public:
  static constexpr uint32_t SMALL = 2048;

  /* Each small pixel as 2^SHIFT + its value, and 0 for the others. */
  struct Words
  {
    uint32_t v[LANE_COLUMNS];
  };

  SC_DEVICE static Words
  words_of (const LanePixels &pixels)
  {
    Words words;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      words.v[j] = static_cast<uint32_t> (pixels.v[j]) < SMALL
                       ? static_cast<uint32_t> (pixels.v[j]) | 1U << SHIFT
                       : 0;
    return words;
  }

  SC_DEVICE static Words
  words_of (CachedPixels whole)
  {
    Words words;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      words.v[j] = whole.flagged (j);
    return words;
  }

  /* It squares whole words; small() takes away what that adds. */
  SC_DEVICE void
  slide (const Words &in, const Words &out)
  {
    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        counted[j] += in.v[j] - out.v[j];
        squares[j] += (in.v[j] - out.v[j]) * (in.v[j] + out.v[j]);
      }
  }

  /* Counts the valid pixels that are not small, given the @top of those that are not saturated. */
  template <int32_t SIGN, typename Faults>
  SC_DEVICE void
  count_others (const LanePixels &pixels, int32_t top, Faults faults, OtherSums &others)
  {
    uint32_t highest = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      highest = static_cast<uint32_t> (pixels.v[j]) > highest ? static_cast<uint32_t> (pixels.v[j])
                                                              : highest;
    if (top < static_cast<int32_t> (SMALL) && highest <= static_cast<uint32_t> (-SC_CLASSIC_LIMIT))
      return;

    PackedMoments total = { 0, 0 };
    SC_UNROLL_BY (1)
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const int32_t pixel = pick (pixels, j);
        const bool counts = sc_classic_valid (pixel) && static_cast<uint32_t> (pixel) >= SMALL;
        const int32_t value = counts ? pixel : 0;
        /* Until there are some, they are not even cleared. */
        PackedMoments column = rough_others.n != 0 ? others.columns[j] : PackedMoments{ 0, 0 };

        total.sum_and_n += column.sum_and_n += SIGN * (int64_t{ value } * 1024 + counts);
        total.squares += column.squares += SIGN * faults.square (value);
        others.columns[j] = column;
      }
    rough_others = { static_cast<float> (total.sum_and_n & 1023),
                     static_cast<float> (total.sum_and_n >> 10),
                     static_cast<float> (total.squares) };
  }

  /* Sets @prefix[j][@lane] to the sum of columns 0 to j. */
  SC_DEVICE void
  share (const OtherSums &others, PackedMoments (&prefix)[LANE_COLUMNS][WARP], uint32_t lane) const
  {
    uint32_t so_far = 0, squares_so_far = 0;
    PackedMoments other = { 0, 0 };

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const Small sums = small (so_far += counted[j], squares_so_far += squares[j]);

        prefix[j][lane] = { static_cast<uint32_t> (sums.sum * 1024 + sums.n),
                            static_cast<uint32_t> (sums.squares) };
      }
    SC_UNROLL_BY (1)
    for (uint32_t j = 0; rough_others.n != 0 && j < LANE_COLUMNS; j++)
      {
        other = { other.sum_and_n + others.columns[j].sum_and_n,
                  other.squares + others.columns[j].squares };
        prefix[j][lane] = { prefix[j][lane].sum_and_n + other.sum_and_n,
                            prefix[j][lane].squares + other.squares };
      }
  }

  /* Of all 8 columns. */
  SC_DEVICE RoughMoments
  rough_total () const
  {
    uint32_t all_counted = 0, all_squares = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        all_counted += counted[j];
        all_squares += squares[j];
      }

    const Small sums = small (all_counted, all_squares);
    return { static_cast<float> (sums.n) + rough_others.n,
             static_cast<float> (sums.sum) + rough_others.sum,
             static_cast<float> (sums.squares) + rough_others.squares };
  }

private:
  static constexpr uint32_t SHIFT = 23;

  struct Small
  {
    int32_t n, sum, squares;
  };

  uint32_t counted[LANE_COLUMNS], squares[LANE_COLUMNS];

  RoughMoments rough_others;

  /* (v + 2^SHIFT)² = v² + 2^(SHIFT+1) · v, once the word has overflowed. */
  SC_DEVICE static Small
  small (uint32_t words, uint32_t word_squares)
  {
    return { static_cast<int32_t> (words >> SHIFT),
             static_cast<int32_t> (words & ((1U << SHIFT) - 1)),
             static_cast<int32_t> (word_squares - (words << (SHIFT + 1))) };
  }
};
