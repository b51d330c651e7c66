/* A parallel loop over one shared pool. Any thread may call it, also from inside a loop. */
#pragma once

#include <stdint.h>

#define SC_ALL_THREADS 0U

typedef void (*ScTaskFunc) (uint32_t index, void *data);

/* @threads, or the number of usable cores for SC_ALL_THREADS. */
uint32_t sc_thread_count (uint32_t threads);

/* Makes SC_ALL_THREADS mean @threads from now on, or all cores again for SC_ALL_THREADS. */
void sc_thread_limit (uint32_t threads);

/* Calls @task for each index below @count, on up to @threads threads including the caller's, or
 * on fewer if no more can be started. */
void sc_parallel_for (uint32_t count, uint32_t threads, ScTaskFunc task, void *data);
