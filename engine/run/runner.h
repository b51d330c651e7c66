/* The one way to run work on an engine. A runner keeps what can serve the next call: the open
 * engine, the frame or volume in its memory, the resolution mask. After a failure of the device or
 * the plugin, its next call opens the engine afresh. One thread at a time uses a runner.
 *
 * Image operations (image/) and seeding and fits (track/) are functions of a runner too. */
#pragma once

#include "core/parallel.h"
#include "core/volume.h"
#include "run/engine.h"

typedef struct ScRunner ScRunner;

/* It starts on the cpu engine. @threads may be SC_ALL_THREADS. */
ScRunner *sc_runner_new (uint32_t threads);
void sc_runner_free (ScRunner *runner);

/* Changes to the side's engine, and opens it. */
bool sc_runner_use (ScRunner *runner, const ScSide *side, GError **error);
bool sc_runner_execute (ScRunner *runner, const ScWork *work, GError **error);
uint32_t sc_runner_threads (const ScRunner *runner);
/* Of its engine, for people. */
char *sc_runner_label (const ScRunner *runner);
/* True once for each @kernel, from 0 to 31, on a GPU. Its first run there loads code and allocates,
 * which says nothing about its speed. */
bool sc_runner_needs_warming (ScRunner *runner, uint32_t kernel);

/* Finding spots. These change to the side's engine. */
ScResult *sc_runner_find (ScRunner *runner, const ScSide *side, const ScFrame *stored,
                          GError **error);
/* From now on, a run that only changes filters takes the last run's mask, and that mask's time. */
void sc_runner_reuse_masks (ScRunner *runner);
/* Whether the side can take a frame that is still compressed. */
bool sc_side_takes_packed (const ScSide *side);
/* The engine decodes it. The result has spots and a count of strong pixels, but no mask, and its
 * frame no pixels. */
ScResult *sc_runner_find_packed (ScRunner *runner, const ScSide *side, const ScPacked *packed,
                                 GError **error);

bool sc_check_image_engine (const ScEngine *engine, GError **error);
/* One step of an image operation. @input is whole or of floats, or NULL for a step that takes none.
 */
bool sc_runner_step (ScRunner *runner, const ScVolume *input, ScImageRequest *request,
                     GError **error);
/* SC_STEP_PREPARE, unless the view's slot holds that already. */
bool sc_runner_prepare_volume (ScRunner *runner, const ScVolume *input, const ScViewStep *view,
                               GError **error);
/* The steps' time since this was last asked, without moving data in or out. */
double sc_runner_take_ms (ScRunner *runner);

/* The rest have a runner of their own, on all threads. */
ScResult *sc_find (const ScSide *side, const ScFrame *frame, GError **error);
/* What the reference finds with a result's frame and settings. */
ScResult *sc_find_reference (const ScResult *result, GError **error);
/* Whether the side's engine starts, and its settings suit the frame. */
bool sc_side_check_frame (const ScSide *side, const ScFrame *frame, GError **error);
/* A separate, instrumented run of a result of kernels with waves, or that can be watched, at pixel
 * (@x, @y). */
bool sc_instrument (const ScResult *result, uint32_t x, uint32_t y, ScInstruments *instruments,
                    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScRunner, sc_runner_free)
