/* One kind of work in the background, of which only the newest answer is wanted.
 *
 * Emits "changed" when the answer comes or goes. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef void (*ScWorkFunc) (void *job, GCancellable *cancellable);

#define SC_TYPE_BACKGROUND (sc_background_get_type ())
G_DECLARE_FINAL_TYPE (ScBackground, sc_background, SC, BACKGROUND, GObject)

ScBackground *sc_background_new (void);

/* Takes @job, cancels earlier work and drops its answer. A NULL @job does only that. */
void sc_background_submit (ScBackground *self, ScWorkFunc work, void *job, GDestroyNotify free_job);

/* The last job once it is done, or NULL. */
void *sc_background_answer (ScBackground *self);

/* Whether any, of all there are, is at work. */
bool sc_backgrounds_are_busy (void);
