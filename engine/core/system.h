/* What the engine needs from the machine: time, large buffers, vector units, its own files. */
#pragma once

#include "core/error.h"

/* Compiles a plain loop for AVX2 as well, and picks at start-up. ThreadSanitizer cannot run the
 * code that picks. */
#if SC_HAVE_X86 && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define SC_VECTORISED __attribute__ ((target_clones ("avx512f", "avx2", "default")))
#else
#define SC_VECTORISED
#endif

typedef enum
{
  SC_ISA_PORTABLE,
  SC_ISA_AVX2,
  SC_ISA_AVX512,
} ScIsa;

/* Monotonic milliseconds. */
double sc_now_ms (void);

/* An uninitialised buffer for g_free(), on huge pages where the system allows. */
void *sc_try_alloc (size_t count, size_t size, GError **error);

/* Whether that much could be allocated now, with some room to spare. */
bool sc_has_memory_for (size_t bytes);

/* The best instruction set that this processor has, capped by SPOTCHECK_ISA and sc_isa_limit(). */
ScIsa sc_isa (void);
void sc_isa_limit (ScIsa highest);
const char *sc_isa_name (ScIsa isa);

char *sc_processor_name (void);

/* Looks for @in_build under the build tree, then @installed under the prefix, that holds the
 * running program. NULL if neither exists. */
char *sc_find_own_file (const char *in_build, const char *installed);
/* Looks around the shared @library instead. Call it before any thread starts. */
void sc_set_own_location (const char *library);

/* For a program's start. Keeps freed memory for reuse, since faulting in fresh pages for every run
 * costs as much as the run. */
void sc_init_memory (void);

/* Takes the user's locale and binds the translations. */
void sc_init_locale (void);
void sc_bind_translations (void);
