/* What the commands for image operations share: one engine, or two to compare. */
#pragma once

#include "analysis/prepare/stack.h"
#include "cli/command.h"
#include "run/image/deviation.h"
#include "run/runner-pair.h"

/* Starts zeroed. */
typedef struct
{
  ScOptions options;
  char *frames, *output, *difference;
  ScRunnerPair *pair;
  ScDataset *dataset;
  uint32_t begin, end; /* by --frames, or else --frame, or else all */
  ScVolume *images[SC_N_SIDES];
  ScFrame *like; /* if set, the output gets its geometry */
  GHashTable *outputs;
} ScOperation;

/* Before parsing: --frames; and -o and --difference. */
void sc_operation_take_frames (ScOperation *self, GOptionContext *context);
void sc_operation_take_outputs (ScOperation *self, GOptionContext *context);
/* Parses the arguments, starts the engines and opens the dataset. */
bool sc_operation_start (ScOperation *self, GOptionContext *context, uint32_t sets, char **argv,
                         GError **error);
/* Refuses a @path, which may be NULL, that is an input, another output, or no image's name. */
bool sc_operation_add_output (ScOperation *self, const char *path, GError **error);
ScStack sc_operation_stack (const ScOperation *self);
/* Saves and describes the images. The tolerance is a @share of A's largest value. @notice may be
 * NULL. */
ScExit sc_operation_finish (ScOperation *self, double share, const char *notice, GError **error);
/* Ends the output with the engines and their @deviation, which counts only if there are two. @json
 * is an open object, or NULL for text. */
ScExit sc_operation_conclude (ScOperation *self, const ScDeviation *deviation, ScJson *json);
void sc_operation_clear (ScOperation *self);

/* The @count numbers of --@flag. A NULL @text leaves @values. */
bool sc_parse_numbers_option (const char *flag, const char *text, double *values, uint32_t count,
                              GError **error);
/* The position of the value of --@flag among @names, where NULL is the first; or −1. */
int32_t sc_parse_choice_option (const char *flag, const char *text, const char *const *names,
                                GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScOperation, sc_operation_clear)
