/* What happens when there is no GPU, or it fails. */
#include "core/parallel.h"
#include "run/gpu.h"
#include "support/support.h"

static void
test_missing_gpu (void)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  g_autoptr (GError) error = NULL;
  const ScSide absent = side_of (sc_gpus ()->first >= 0 ? "cuda:999" : "cuda");
  const ScSide present = side_of (sc_default_engine (SC_SIDE_B));

  g_assert_null (sc_runner_find (runner, &absent, frame, &error));
  g_assert_error (error, SC_ERROR, SC_ERROR_DEVICE);
  assert_contains (error->message, sc_gpus ()->first >= 0 ? "cuda:999" : sc_gpus ()->why_none);

  g_autoptr (ScResult) result = sc_runner_find (runner, &present, frame, NULL);
  g_assert_cmpuint (result->list.n_spots, ==, 2);
}

/* No GPU has room for this frame, so a real CUDA call fails before any pixel is read. */
static void
test_cuda_error (void)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  const ScFindParams job = { .partition = { 100, 100, 2, SC_BLOCK_COLUMNS, SC_CLASSIC_HALO, 0 },
                             .spot_rule = { 1, 100, INT32_MAX, 0, false },
                             .classic = { 3000, 0 } };
  ScKernelError failure;
  ScKernelOutput output;

  if (!engine_is_usable ("cuda"))
    return;

  const ScKernelModule *module = sc_gpus ()->module;
  ScKernelContext *context = module->open (0, (ScKernelHost){ 0 }, &failure);
  g_assert_false (module->load_frame (context, frame->pixels, 1 << 22, 1 << 22, &failure));
  assert_contains (failure.text, "cudaErrorMemoryAllocation");
  g_assert_false (module->find (context, &job, false, &output, &failure));

  g_assert_true (module->load_frame (context, frame->pixels, 100, 100, &failure));
  g_assert_true (module->find (context, &job, false, &output, &failure));
  g_assert_cmpuint (output.n_spots, ==, 2);
  module->close (context);
}

static const char *complaints[3];

static bool
count_three (uint32_t *count, G_GNUC_UNUSED ScKernelError *error)
{
  *count = 3;
  return true;
}

static bool
describe_card (uint32_t device, ScDeviceInfo *info, G_GNUC_UNUSED ScKernelError *error)
{
  g_snprintf (info->name, sizeof info->name, "Card %u", device);
  return true;
}

static bool
try_card (uint32_t device, ScKernelError *error)
{
  g_snprintf (error->text, sizeof error->text, "no (%s)",
              complaints[device] != NULL ? complaints[device] : "");
  return complaints[device] == NULL;
}

static void
test_unfit_gpus (void)
{
  const ScKernelModule module = { .count_devices = count_three,
                                  .describe = describe_card,
                                  .try_kernels = try_card };
  uint32_t numbers[3];

  complaints[0] = "cudaErrorNoKernelImageForDevice";
  complaints[2] = "cudaErrorUnsupportedPtxVersion";

  const ScGpus mixed = sc_gpus_of (&module);

  g_assert_true (mixed.first == 1 && sc_gpus_list (&mixed, numbers, 3) == 1 && numbers[0] == 1);
  assert_contains (sc_gpu_why_not (&mixed, 2),
                   "Card 2 cannot be used: the NVIDIA driver is too old");
  complaints[1] = "cudaErrorUnknown";

  const ScGpus none = sc_gpus_of (&module);

  g_assert_cmpint (none.first, ==, -1);
  assert_contains (none.why_none, "compute capability 7.5");
  g_free (mixed.devices);
  g_free (none.devices);
}

/* With its own code set aside and compiling forbidden, a real GPU has no kernels. */
static void
test_really_unfit_gpu (void)
{
  const char *output = NULL;

  if (!engine_is_usable ("cuda"))
    return;
  g_assert_cmpint (
      cli_shell (
          "CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 @ compare demo:three",
          &output, NULL),
      ==, 0);
  assert_contains (output, "is emulated because");
  assert_contains (output, "cannot be used");
}

static void
test_sticky_error (void)
{
  g_autoptr (GError) sticky = NULL;
  g_autoptr (GError) passing = NULL;

  sc_gpu_fail ("Card", &(ScKernelError){ "timed out (cudaErrorLaunchTimeout)" }, &sticky);
  sc_gpu_fail ("Card", &(ScKernelError){ "out of memory (cudaErrorMemoryAllocation)" }, &passing);
  assert_contains (sticky->message, "restart Spotcheck");
  g_assert_null (strstr (passing->message, "restart"));
}

static void
test_automatic_waves (const void *engine)
{
  g_autoptr (ScFrame) frame = noisy_frame (500, 3000, 3, 0);

  if (!engine_is_usable (engine))
    return;

  g_autoptr (ScResult) usual = find (frame, engine);
  g_autoptr (ScResult) faulty = find (frame, format ("%s,fault=single-pass", (char *) engine));
  g_assert_cmpuint (usual->partition.waves, ==, g_str_equal (engine, "cuda") ? 300 : 32);
  g_assert_cmpuint (faulty->partition.waves, ==, 32);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/device/missing-gpu", test_missing_gpu);
  g_test_add_func ("/device/cuda-error", test_cuda_error);
  g_test_add_func ("/device/unfit-gpus", test_unfit_gpus);
  g_test_add_func ("/device/really-unfit-gpu", test_really_unfit_gpu);
  g_test_add_func ("/device/sticky-error", test_sticky_error);
  add_for_engines ("/device/automatic-waves", KERNELS_ONLY, test_automatic_waves);
  return g_test_run ();
}
