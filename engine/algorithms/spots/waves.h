/* The GPU's partition of a frame. The kernels, the wave view and the tests all take it from here.
 */
#pragma once

#include "core/pixel.h"

#define SC_MAX_WAVES 4096U

/* The count where no GPU suggests one, and with any fault. */
#define SC_FIXED_WAVES 32U

/* A block reads this many columns, and decides all but a margin on each side. */
#define SC_BLOCK_READS 256U
/* For the classic finder. */
#define SC_BLOCK_COLUMNS 224U

typedef enum
{
  SC_STAGE_PRIMING,
  SC_STAGE_MAIN,
  SC_STAGE_DRAIN,
  SC_N_STAGES,
} ScStage;

/* Rows [begin, end). */
typedef struct
{
  int32_t begin, end;
} ScRows;

typedef struct
{
  uint32_t width, height;
  uint32_t waves;       /* 0 for an engine without waves */
  uint32_t block;       /* columns a block; 0 if a foreign engine doesn't say */
  uint32_t halo;        /* half the window, less its centre */
  uint32_t tile_height; /* a foreign engine's fixed rows a wave; 0 if they follow from @waves */
} ScPartition;

/* All rows are clipped to the frame. A wave that owns none reads none. */
typedef struct
{
  ScRows owns;
  ScRows reads[SC_N_STAGES];
  ScRows decides[SC_N_STAGES];
} ScWave;

/* The columns that a block decides if its windows reach @halo. Its margins are whole lanes of 8. */
SC_SHARED_CODE uint32_t
sc_block_columns (uint32_t halo)
{
  return SC_BLOCK_READS - 2 * (halo / 8 + 1) * 8;
}

SC_SHARED_CODE uint32_t
sc_partition_rows (ScPartition partition)
{
  return partition.tile_height > 0 ? partition.tile_height
                                   : (partition.height + partition.waves - 1) / partition.waves;
}

SC_SHARED_CODE uint32_t
sc_partition_blocks (ScPartition partition)
{
  return partition.block > 0 ? (partition.width + partition.block - 1) / partition.block : 1;
}

/* The waves that own a row; the rest are empty. */
SC_SHARED_CODE uint32_t
sc_partition_busy_waves (ScPartition partition)
{
  return (partition.height + sc_partition_rows (partition) - 1) / sc_partition_rows (partition);
}

SC_SHARED_CODE ScRows
sc_rows_clipped (int32_t begin, int32_t end, int32_t low, int32_t high)
{
  ScRows rows;

  rows.begin = begin < low ? low : begin > high ? high : begin;
  rows.end = end < rows.begin ? rows.begin : end > high ? high : end;
  return rows;
}

SC_SHARED_CODE bool
sc_rows_contain (ScRows rows, int32_t y)
{
  return y >= rows.begin && y < rows.end;
}

/* One turn of a wave's loops. A row is −1 where it reads or decides none. */
typedef struct
{
  ScStage stage;
  int32_t reads, decides;
} ScWaveStep;

SC_SHARED_CODE uint32_t
sc_wave_steps (const ScWave *wave)
{
  return (uint32_t) (wave->reads[SC_STAGE_PRIMING].end - wave->reads[SC_STAGE_PRIMING].begin
                     + wave->owns.end - wave->owns.begin);
}

SC_SHARED_CODE ScWaveStep
sc_wave_step (const ScWave *wave, uint32_t halo, uint32_t step)
{
  const ScRows priming = wave->reads[SC_STAGE_PRIMING];
  ScWaveStep turn = { SC_STAGE_PRIMING, priming.begin + (int32_t) step, -1 };

  if (turn.reads < priming.end)
    return turn;
  turn.decides = wave->owns.begin + turn.reads - priming.end;
  turn.stage =
      sc_rows_contain (wave->decides[SC_STAGE_MAIN], turn.decides) ? SC_STAGE_MAIN : SC_STAGE_DRAIN;
  turn.reads = turn.decides + (int32_t) halo + 1 < wave->reads[SC_STAGE_DRAIN].end
                   ? turn.decides + (int32_t) halo + 1
                   : -1;
  return turn;
}

SC_SHARED_CODE ScWave
sc_partition_wave (ScPartition partition, uint32_t index)
{
  const int32_t height = (int32_t) partition.height;
  const int32_t halo = (int32_t) partition.halo;
  const int32_t lead = halo + 1;
  const int32_t rows = (int32_t) sc_partition_rows (partition);
  ScWave wave;

  wave.owns = sc_rows_clipped ((int32_t) index * rows, ((int32_t) index + 1) * rows, 0, height);

  const int32_t a = wave.owns.begin;
  const int32_t b = wave.owns.end;
  const int32_t top = a < b ? 0 : height;
  wave.reads[SC_STAGE_PRIMING] = sc_rows_clipped (a - halo, a + lead, top, height);
  wave.reads[SC_STAGE_MAIN] = sc_rows_clipped (a + lead, b, top, height);
  wave.reads[SC_STAGE_DRAIN] = sc_rows_clipped (b > a + lead ? b : a + lead, b + halo, top, height);
  wave.decides[SC_STAGE_PRIMING] = sc_rows_clipped (a, a, a, b);
  wave.decides[SC_STAGE_MAIN] = sc_rows_clipped (a, b - lead, a, b);
  wave.decides[SC_STAGE_DRAIN] = sc_rows_clipped (b - lead, b, a, b);
  return wave;
}
