#include "io/newest.h"

/* Some detectors leave the same part of every frame unwritten. */
bool
sc_dataset_check_complete (ScDataset *dataset, const ScFrame *frame, GError **error)
{
  const uint32_t index = frame->index;
  g_autoptr (ScFrame) neighbour =
      frame->unwritten > 0 ? sc_dataset_read (dataset, index > 0 ? index - 1 : 1, NULL) : NULL;
  const uint32_t usual = neighbour != NULL ? neighbour->unwritten : 0;

  return (index > 0 ? frame->unwritten <= usual : frame->unwritten == usual)
         || sc_fail (error, SC_ERROR_IO, _ ("%s: frame %u is only partly written"), frame->path,
                     index + 1);
}

static ScFrame *
read_complete (ScDataset *dataset, uint32_t index, GError **error)
{
  g_autoptr (ScFrame) frame = sc_dataset_read (dataset, index, error);

  return frame != NULL && sc_dataset_check_complete (dataset, frame, error)
             ? g_steal_pointer (&frame)
             : NULL;
}

/* A master file lists frames long before they exist. So this tries the last two, then further and
 * further back, and once one is complete halves the way to the last that was not. */
ScFrame *
sc_dataset_read_newest (ScDataset *dataset, uint32_t from, GError **why_not)
{
  const uint32_t count = sc_dataset_count (dataset);
  uint32_t missing = count;
  ScFrame *newest = NULL;

  while (newest == NULL && missing > from)
    {
      const uint32_t index = count - missing < 2 ? missing - 1 : from + (missing - from) / 2;

      newest = read_complete (dataset, index, index == from ? why_not : NULL);
      missing = newest == NULL ? index : missing;
    }
  while (newest != NULL && newest->index + 1 < missing)
    {
      const uint32_t index = (newest->index + missing) / 2;
      ScFrame *later = read_complete (dataset, index, NULL);

      missing = later == NULL ? index : missing;
      if (later != NULL)
        {
          sc_frame_unref (newest);
          newest = later;
        }
    }
  return newest;
}
