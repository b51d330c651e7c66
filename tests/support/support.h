/* What the tests share. */
#pragma once

#include "compare/comparison.h"
#include "core/random.h"
#include "io/dataset.h"
#include "io/json.h"
#include "run/runner.h"

#include <json-glib/json-glib.h>

/* Also makes a scratch folder, which goes when the tests end. */
void test_init (int *argc, char ***argv);

/* These strings last as long as the program. */
const char *format (const char *format, ...) G_GNUC_PRINTF (1, 2);
const char *scratch (const char *name);

/* A file of the optional test data. Without them it marks the test skipped and returns NULL. */
const char *data_file (const char *name);
/* The same from another folder of the test data; and such a file's JSON object. */
const char *shared_file (const char *folder, const char *name);
JsonObject *shared_json (const char *folder, const char *name);
/* Nested lists of numbers, flattened. Returns how many there are. */
size_t json_numbers (JsonObject *object, const char *key, double *values);
JsonArray *data_list (const char *name);

/* Marks the test skipped if the engine cannot run here. */
bool engine_is_usable (const char *engine);

/* Adds "@path/ENGINE" for the engines from the @first on: reference, cpu, emulated, cuda. */
enum
{
  FROM_REFERENCE,
  FROM_CPU,
  KERNELS_ONLY
};
void add_for_engines (const char *path, int first, void (*test) (const void *engine));

ScFrame *load (const char *path, uint32_t index);
ScSide side_of (const char *text);
ScResult *find (const ScFrame *frame, const char *text);

/* Opening @path, or reading frame @index, must fail with one line that names the file and has
 * @cause. */
void assert_refused (const char *path, uint32_t index, const char *cause);

void assert_same_result (const ScResult *a, const ScResult *b, const char *what);
void assert_same_pixels (const ScFrame *a, const ScFrame *b);
void assert_contains (const char *text, const char *part);

/* Poisson noise on @mean, with broad spots, hot pixels and a few masked ones. */
ScFrame *noisy_frame (uint32_t width, uint32_t height, double mean, uint64_t seed);

/* Runs spotcheck-cli with a shell's splitting of @arguments, expecting exit @status. Returns its
 * output, or for status 2 its one line of error. */
const char *cli (int status, const char *arguments);
/* The same through a shell, for any status, which it returns. Each "@" in @line is the program. */
int cli_shell (const char *line, const char **output, const char **errors);
JsonObject *cli_json (int status, const char *arguments);

ScFrame *flat_frame (uint32_t width, uint32_t height, int32_t value);

/* Holds an engine to the reference, on each instruction set that it has. Returns the strong pixels,
 * so that callers can rule out agreeing on nothing. */
uint32_t check_parity (const ScFrame *frame, const char *engine, const char *settings);

/* Runs the body with each object of a list as @item. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name. */
#define FOR_EACH_OBJECT(item, parent, key)                                                         \
  for (JsonObject *item = NULL, *once = (parent); once != NULL; once = NULL)                       \
    for (guint at_ = 0;                                                                            \
         at_ < json_array_get_length (sc_json_array (once, key))                                   \
         && (item = json_array_get_object_element (sc_json_array (once, key), at_)) != NULL;       \
         at_++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define PIXEL(frame, x, y) (sc_frame_row ((frame), (y))[(x)])
