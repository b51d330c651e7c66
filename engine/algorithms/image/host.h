/* The steps of image operations on the reference and cpu engines. */
#pragma once

#include "algorithms/image/request.h"
#include "core/error.h"

typedef struct
{
  uint32_t threads;
  void *prepared[SC_N_SLOTS]; /* the reference's are doubles, and the cpu's floats */
} ScHostOperations;

/* @host is an ScHostOperations. */
bool sc_operate_reference (void *host, ScImageRequest *request, GError **error);
bool sc_operate_cpu (void *host, ScImageRequest *request, GError **error);
void sc_host_operations_clear (ScHostOperations *host);

/* The tuned steps that have files of their own. */
void sc_bin_cpu (ScImageRequest *request, uint32_t threads);
bool sc_prepare_cpu (ScHostOperations *host, const ScImageRequest *request, GError **error);
void sc_project_cpu (const ScHostOperations *host, const ScImageRequest *request);
