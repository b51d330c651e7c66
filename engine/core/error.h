/* The engine's error domain. Messages are translated, and one line long. */
#pragma once

#include <glib.h>
#include <glib/gi18n-lib.h>
#include <stdbool.h>
#include <stdint.h>

#define SC_ERROR (sc_error_quark ())

typedef enum
{
  SC_ERROR_IO,          /* a file cannot be opened or read */
  SC_ERROR_CORRUPT,     /* its content contradicts its format */
  SC_ERROR_UNSUPPORTED, /* valid, but not something that Spotcheck reads */
  SC_ERROR_TOO_LARGE,   /* beyond a stated limit */
  SC_ERROR_EXHAUSTED,   /* there is not enough memory, or no thread, to be had */
  SC_ERROR_ARGUMENT,    /* a bad setting, side or frame number */
  SC_ERROR_AMBIGUOUS,   /* an HDF5 file has several datasets that could be the frames */
  SC_ERROR_PLUGIN,      /* a plugin loaded, but crashed, hung or failed */
  SC_ERROR_DEVICE,      /* no GPU, or a CUDA call failed */
} ScError;

GQuark sc_error_quark (void);

/* Sets @error and returns false. The text is made printable, so it may quote a file. */
bool sc_fail (GError **error, ScError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Puts "PATH: " before the message. */
void sc_error_name_file (GError **error, const char *path);

/* Valid UTF-8 on one line, from any bytes. */
char *sc_printable (const char *text);
