/* Spotcheck's own JSON files, which begin with their "format" and "version". */
#pragma once

#include "io/json.h"
#include "io/output.h"

/* Opens the file's object. */
void sc_document_begin (ScJson *json, const char *format, uint32_t version);
/* Takes any version up to @version. Errors leave naming the file to the caller. */
JsonObject *sc_document_load (const char *path, const char *format, uint32_t version,
                              GError **error);
