/* Background work where only the newest request matters: one job runs, and one waits. A lane
 * belongs to the thread of the main context that was the default when its jobs were submitted. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct
{
  void (*work) (void *job);              /* on another thread */
  void (*done) (void *owner, void *job); /* back on the lane's own */
  GDestroyNotify free;
} ScJobClass;

/* Part of @owner, a GObject that a running job keeps alive. */
typedef struct
{
  const ScJobClass *jobs;
  void *owner;
  void *running, *waiting;
} ScLane;

/* Takes @job, and drops any that was waiting. NULL only drops. */
void sc_lane_submit (ScLane *lane, void *job);

static inline bool
sc_lane_is_busy (const ScLane *lane)
{
  return lane->running != NULL;
}
