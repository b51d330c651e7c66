#include "run/image/bin.h"
#include "cli/operation.h"

ScExit
sc_command_bin (GOptionContext *context, char **argv, GError **error)
{
  static const char *const remainders[] = { "drop", "keep", NULL };
  g_auto (ScOperation) operation = { 0 };
  g_autofree char *factors = NULL;
  g_autofree char *op_name = NULL;
  g_autofree char *remainder_name = NULL;
  g_autofree char *min_valid = NULL;
  ScBinning binning = { .min_valid = 1 };
  const GOptionEntry entries[] = {
    { "factors", 0, 0, G_OPTION_ARG_STRING, &factors, N_ ("Along x, y and frames (default: 2x2)"),
      "XxY[xN]" },
    { "bin", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &factors, NULL, NULL },
    { "op", 0, 0, G_OPTION_ARG_STRING, &op_name, N_ ("What to take of each block (default: mean)"),
      "mean|sum|max" },
    { "remainder", 0, 0, G_OPTION_ARG_STRING, &remainder_name,
      N_ ("What to do with a short last block (default: drop)"), "drop|keep" },
    { "min-valid", 0, 0, G_OPTION_ARG_STRING, &min_valid,
      N_ ("The valid pixels that a block needs (default: 1)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_operation_take_frames (&operation, context);
  sc_operation_take_outputs (&operation, context);
  if (!sc_operation_start (&operation, context, SC_OPTIONS_FILES | SC_OPTIONS_CHOICE, argv, error)
      || !sc_parse_bin_factors ("factors", factors != NULL ? factors : "2x2", binning.factors,
                                error)
      || !sc_parse_count_option ("min-valid", min_valid, 1, UINT32_MAX, &binning.min_valid, error))
    return SC_EXIT_ERROR;

  const int32_t op = sc_parse_choice_option ("op", op_name, sc_bin_op_names, error);
  const int32_t rest =
      op >= 0 ? sc_parse_choice_option ("remainder", remainder_name, remainders, error) : -1;
  const ScStack stack = sc_operation_stack (&operation);
  g_autoptr (ScVolume) input =
      rest >= 0 ? sc_stack_read (&stack, sc_usual_stack_bytes (), error) : NULL;

  binning.op = (ScBinOp) op;
  binning.keeps_remainder = rest == 1;
  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (operation.pair, id, error); id++)
    operation.images[id] = sc_bin (operation.pair->runners[id], input, &binning, NULL, error);
  if (*error == NULL && operation.output != NULL)
    operation.like = sc_read_prepared (
        stack.dataset, stack.begin,
        &(ScPreparation){ .bin_x = binning.factors[0], .bin_y = binning.factors[1] }, NULL);
  return sc_operation_finish (&operation, SC_BIN_TOLERANCE, NULL, error);
}
