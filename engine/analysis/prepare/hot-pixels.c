#include "analysis/prepare/hot-pixels.h"

#include "core/number.h"
#include "core/parallel.h"

#define LEAST_FRAMES 3U
#define MOST_FRAMES 30U
#define SHARE_OF_FRAMES 0.8
#define SIGMAS 5
#define LEAST_RATIO 3
/* A pixel is held against this brightest of its neighbours, so that two others may be hot too. */
#define NEIGHBOUR_RANK 3

typedef struct
{
  const ScFrame *frame;
  uint8_t *votes;
} Ballot;

static bool
stands_out (int32_t value, int32_t neighbour)
{
  const double ground = MAX (neighbour, 0);

  return value > LEAST_RATIO * ground && value > ground + SIGMAS * sqrt (ground + 1);
}

static bool
is_hot (const ScFrame *frame, uint32_t x, uint32_t y)
{
  const int32_t value = sc_frame_row (frame, y)[x];
  uint32_t rivals = 0;
  uint32_t valid = 0;

  for (uint32_t row = MAX (y, 1) - 1; row <= y + 1 && row < frame->height; row++)
    for (uint32_t column = MAX (x, 1) - 1; column <= x + 1 && column < frame->width; column++)
      {
        const int32_t neighbour = sc_frame_row (frame, row)[column];

        if ((row == y && column == x) || neighbour == SC_MASKED)
          continue;
        valid++;
        rivals += !stands_out (value, neighbour);
        if (rivals == NEIGHBOUR_RANK)
          return false;
      }
  return valid > 2 * rivals;
}

static void
vote_on_row (uint32_t y, void *data)
{
  const Ballot *ballot = data;
  const ScFrame *frame = ballot->frame;

  for (uint32_t x = 0; x < frame->width; x++)
    if (sc_frame_row (frame, y)[x] > SIGMAS && is_hot (frame, x, y))
      ballot->votes[(size_t) y * frame->width + x]++;
}

bool
sc_find_hot_pixels (ScDataset *dataset, uint32_t end, const ScShapes *shapes,
                    GCancellable *cancellable, ScHotPixels *hot, GError **error)
{
  const uint32_t wanted = MIN (end, MOST_FRAMES);
  g_autofree uint8_t *votes = NULL;
  g_autoptr (ScMask) pixels = NULL;

  hot->pixels = NULL;
  hot->count = 0;
  hot->frames = 0;
  hot->wanted = wanted;
  for (uint32_t i = 0; wanted >= LEAST_FRAMES && i < wanted; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;

      g_autoptr (ScFrame) frame =
          sc_dataset_read (dataset, (uint32_t) ((uint64_t) i * (end - 1) / (wanted - 1)), NULL);

      if (frame == NULL
          || (pixels != NULL && (frame->width != pixels->width || frame->height != pixels->height)))
        continue;
      if (pixels == NULL)
        {
          pixels = sc_mask_new (frame->width, frame->height);
          votes = g_malloc0 (sc_frame_size (frame));
        }
      sc_frame_mask_shapes (frame, shapes);
      sc_parallel_for (frame->height, SC_ALL_THREADS, vote_on_row, &(Ballot){ frame, votes });
      hot->frames++;
    }
  if (pixels == NULL || hot->frames < LEAST_FRAMES)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: telling hot pixels from spots takes at least %u readable frames"),
                    sc_dataset_file (dataset, 0), LEAST_FRAMES);
  for (uint32_t y = 0; y < pixels->height; y++)
    for (uint32_t x = 0; x < pixels->width; x++)
      if (votes[(size_t) y * pixels->width + x] >= SHARE_OF_FRAMES * hot->frames)
        {
          sc_mask_set (pixels, x, y);
          hot->count++;
        }
  hot->pixels = g_steal_pointer (&pixels);
  return true;
}

char *
sc_hot_pixels_text (const ScHotPixels *hot)
{
  return g_strdup_printf (
      ngettext ("%s hot pixel in %u frames", "%s hot pixels in %u frames", hot->count),
      sc_format_count (hot->count).text, hot->frames);
}
