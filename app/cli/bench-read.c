/* How long opening a dataset and reading its frames take. */
#include "cli/bench-report.h"
#include "cli/bench.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "core/table.h"

#include <sys/resource.h>

#define MIN_READS 3
#define MIN_STEADY_READS 41
#define MAX_READS 1000
#define BUDGET_MS 10000

typedef struct
{
  double open_ms, read_ms;
  uint32_t reads;
  double early_mb, peak_mb;
} Reading;

static double
peak_memory_mb (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (double) usage.ru_maxrss / 1024;
}

/* A lone frame is read from a freshly opened file each time, or a compressed one would only be
 * expanded once. */
static bool
measure (const ScOptions *options, ScSubject *subject, Reading *reading, GError **error)
{
  const char *const *files = (const char *const *) options->files;
  const double start = sc_now_ms ();
  double times[MAX_READS];

  subject->dataset = sc_dataset_open_all (files, &options->open, error);
  reading->open_ms = sc_now_ms () - start;
  if (subject->dataset == NULL)
    return false;

  const uint32_t count = sc_dataset_count (subject->dataset);
  const uint32_t wanted = CLAMP (count, MIN_STEADY_READS, MAX_READS);
  for (;
       reading->reads < MIN_READS || (reading->reads < wanted && sc_now_ms () - start < BUDGET_MS);
       reading->reads++)
    {
      const double before = sc_now_ms ();
      g_autoptr (ScDataset) dataset = count == 1
                                          ? sc_dataset_open_all (files, &options->open, error)
                                          : sc_dataset_ref (subject->dataset);

      g_clear_pointer (&subject->frame, sc_frame_unref);
      subject->index = reading->reads == 0 ? options->frame_index : (subject->index + 1) % count;
      subject->frame = dataset != NULL ? sc_dataset_read (dataset, subject->index, error) : NULL;
      if (subject->frame == NULL)
        return false;
      times[reading->reads] = sc_now_ms () - before;
      if (reading->reads < 10)
        reading->early_mb = peak_memory_mb ();
    }
  reading->read_ms = sc_median (times, reading->reads);
  reading->peak_mb = peak_memory_mb ();
  return true;
}

ScExit
sc_bench_reading (const ScOptions *options, uint32_t threads, GError **error)
{
  g_auto (ScSubject) subject = { 0 };

  Reading reading = { 0 };

  sc_thread_limit (threads);
  if (!measure (options, &subject, &reading, error))
    return SC_EXIT_ERROR;

  const struct
  {
    const char *key, *label;
    double value;
  } figures[] = {
    { "frames", _ ("Frames"), sc_dataset_count (subject.dataset) },
    { "threads", _ ("Threads"), sc_thread_count (threads) },
    { "runs", _ ("Frames read"), reading.reads },
    { "open_ms", _ ("Opening (ms)"), reading.open_ms },
    { "read_ms", _ ("Reading a frame (ms)"), reading.read_ms },
    { "mpx_per_s", _ ("Megapixels a second"),
      (double) sc_frame_size (subject.frame) / reading.read_ms / 1e3 },
    { "early_memory_mb", _ ("Peak memory after 10 frames (MB)"), reading.early_mb },
    { "memory_mb", _ ("Peak memory at the end (MB)"), reading.peak_mb },
  };
  g_autoptr (ScTable) table = sc_table_new ("lr");
  ScJson json = { .file = stdout };

  if (!options->json)
    {
      for (size_t i = 0; i < G_N_ELEMENTS (figures); i++)
        sc_table_add_all (table, figures[i].label,
                          (i < 3 ? sc_format_count : sc_format_rounded) (figures[i].value).text,
                          NULL);
      sc_print_table (table);
      return SC_EXIT_DONE;
    }
  sc_json_begin_bench (&json, sc_subject_file (&subject), subject.frame);
  sc_json_begin_array (&json, "results");
  sc_json_end (&json);
  sc_json_begin_object (&json, "read");
  for (size_t i = 0; i < G_N_ELEMENTS (figures); i++)
    sc_json_number (&json, figures[i].key, figures[i].value);
  sc_json_end (&json);
  sc_json_end (&json);
  return SC_EXIT_DONE;
}
