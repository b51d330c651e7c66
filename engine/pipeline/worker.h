/* The one way to work in the background. A worker runs one job at a time on another thread, and
 * hands it back on the main loop. Either only the newest job matters, as for a slider, or jobs are
 * queued and none is dropped, as for saving.
 *
 * Emits "changed" when its answer comes or goes. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  void (*work) (void *job, GCancellable *cancellable); /* on another thread */
  /* Called for each job that ran. Without it, a job that is not overtaken stays as the answer. */
  void (*done) (void *owner, void *job, bool is_overtaken);
  GDestroyNotify free;
  uint32_t delay_ms; /* for which a job waits, in case a newer one comes */
} ScJobClass;

/* A delay that outlasts the pauses of a moving slider. */
#define SC_STILL_MS 300

#define SC_TYPE_WORKER (sc_worker_get_type ())
G_DECLARE_FINAL_TYPE (ScWorker, sc_worker, SC, WORKER, GObject)

/* @owner is a GObject that outlives the worker, and that a running job keeps alive; or NULL. */
ScWorker *sc_worker_new (void *owner);
/* Both take @job. The first overtakes all earlier ones, and drops the answer. */
void sc_worker_submit (ScWorker *self, ScJobClass klass, void *job);
void sc_worker_queue (ScWorker *self, ScJobClass klass, void *job);
/* Overtakes them with nothing. */
void sc_worker_cancel (ScWorker *self);

/* These give a job, or NULL. The newest may be waiting, running or the answer, so read only what
 * its work leaves alone. */
void *sc_worker_answer (ScWorker *self);
void *sc_worker_newest (ScWorker *self);
/* Also while an overtaken job ends. */
bool sc_worker_is_busy (ScWorker *self);
/* Whether any worker has an answer still to give. */
bool sc_workers_owe_answers (void);
