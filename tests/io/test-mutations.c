/* Seeded damage to valid inputs: each gets a result or a one-line reason, and never a crash. */
#include "fuzz/targets.h"
#include "io/live/sender.h"
#include "support/image-files.h"
#include "support/lab-files.h"

#include <tiffio.h>

#define ROUNDS 300

static void
string_free (void *string)
{
  g_string_free (string, TRUE);
}

/* Without its checksum, damage reaches the decoder. */
static GString *
unchecked (GString *cbf)
{
  patch (cbf, "Content-MD5", "Content-Was");
  return cbf;
}

static GString *
chunk_seed (ScCodec codec)
{
  g_autoptr (GString) raw = g_string_new (NULL);

  append_pattern (raw, 0, 2, false, false);
  return g_string_prepend_len (encode_chunk (codec, (uint8_t *) raw->str, raw->len, 2,
                                             codec == SC_CODEC_BITSHUFFLE ? 8192 : 1024),
                               (char[]){ codec, 1, (char) (1500 % 256), 1500 / 256 }, 4);
}

static GString *
take_bytes (GBytes *bytes)
{
  g_autoptr (GBytes) taken = bytes;

  return g_string_new_len (g_bytes_get_data (taken, NULL), (gssize) g_bytes_get_size (taken));
}

static GPtrArray *
seeds_for (const char *target)
{
  g_autoptr (ScFrame) frame = noisy_frame (40, 20, 300, 1);
  g_autoptr (GString) smv = make_smv ("PIXEL_SIZE=0.1;\nBEAM_CENTER_X=2;\nBEAM_CENTER_Y=1;"
                                      "\nDISTANCE=90;\nTWOTHETA=3;\nSATURATED_VALUE=100;\n",
                                      false);
  const struct
  {
    const char *target;
    GString *seed;
  } all[] = {
    { "cbf", unchecked (make_cbf (frame, PILATUS_HEADER "# Detector_2theta 5 deg.\n")) },
    { "cbf", unchecked (make_imgcif (10)) },
    { "cbf", make_packed_cbf () },
    { "bruker", make_bruker () },
    { "npy", make_npy () },
    { "message", take_bytes (sc_start_message (frame, 1)) },
    { "message", take_bytes (sc_image_message (frame, 1, 0)) },
    { "geometry", g_string_new (GEOM_TEXT) },
    { "geometry", g_string_new (EXPT_TEXT) },
    { "tiff", make_marccd (20000) },
    { "tiff", make_dectris_tiff () },
    { "smv", make_smv (DTREK_TEXT, false) },
    { "mrc", make_fei () },
    { "chunk", chunk_seed (SC_CODEC_ZSTD) },
    { "smv", g_string_new_len (smv->str, smv->len) },
    { "edf",
      make_edf (2, "UnsignedShort", 2, "Dummy = 7 ;\nPSize_1 = 1e-4_m ;\nCenter_1 = 4 ;\n") },
    { "edf", make_edf (1, "FloatValue", 4, "Dim_3 = 1 ;\n") },
    { "mrc", make_mrc (2, 0, 1, false) },
    { "mrc", make_mrc (1, 12, 2, true) },
    { "tiff", make_tiff (2, 16, SAMPLEFORMAT_UINT, COMPRESSION_LZW, 16, "wb", "") },
    { "tiff", make_tiff (1, 32, SAMPLEFORMAT_INT, COMPRESSION_NONE, 0, "w8", PILATUS_HEADER) },
    { "chunk", chunk_seed (SC_CODEC_LZ4) },
    { "chunk", chunk_seed (SC_CODEC_BITSHUFFLE) },
    { "chunk", chunk_seed (SC_CODEC_BITSHUFFLE_LZ4) },
    { "chunk", chunk_seed (SC_CODEC_BITSHUFFLE_ZSTD) },
    { "compressed", read_string (write_string ("seed.gz", smv)) },
    { "compressed", read_string (write_string ("seed.bz2", smv)) },
    { "spots", g_string_new ("Title\n\"x\";y;frame\n1,5;2;1\n") },
    { "spots", g_string_new ("1.5 2 0.5 9. 1 2 3\n") },
    { "spots", g_string_new ("CrystFEL stream format 2.3\nImage filename: a\nPeaks from peak "
                             "search\n1 2 3 4 p\nEnd of peak list\n----- End chunk -----\n") },
    { "spots", g_string_new ("\x93\xbb"
                             "dials::af::reflection_table\x01\x81\xa4"
                             "data\x81\xaf"
                             "xyzobs.px.value\x92\xa1v\x92\x01\xc4\x18"
                             "@@@@@@@@@@@@@@@@@@@@@@@@") },
    { "phil",
      g_string_new ("spotfinder {\n threshold.algorithm = *dispersion x # y\n !a { b = 'c\\'' }\n "
                    "filter { d_min = 2; border = 0 }\n}\nkernel_size = 2 \\\n 2\n") },
    { "event", g_string_new ("lxyz 1 40 0 20 0.01 0.4\nlxyz 2 80 0.5 40 0.01 0.4\n") },
    { "event", g_string_new ("hit_id,x,y,z,volume_id,layer_id,module_id\n1,-64.4,-7.1,-150.5,7,2,"
                             "1\n2,\"55\",1,3,8,2,1\n") },
    { "poni", g_string_new (PONI_TEXT) },
    { "poni", g_string_new ("PixelSize1: 1e-4\nPixelSize2: 1e-4\nDistance: 1\nPoni1: 0\nPoni2: "
                            "0\nRot1: 0\nRot2: 0\nRot3: 0\nSplineFile: None\n") },
  };
  GPtrArray *seeds = g_ptr_array_new_with_free_func (string_free);

  for (size_t i = 0; i < G_N_ELEMENTS (all); i++)
    if (g_str_equal (all[i].target, target))
      g_ptr_array_add (seeds, all[i].seed);
    else
      string_free (all[i].seed);
  return seeds;
}

/* Headers lie at the start, so half of the damage goes there. */
static GString *
mutate (const GString *seed, ScRandom *random, size_t header_bytes)
{
  GString *damaged = g_string_new_len (seed->str, seed->len);

  for (uint32_t edits = 1 + sc_random_below (random, 4); edits > 0 && damaged->len > 1; edits--)
    {
      const size_t at = sc_random_below (
          random, sc_random_below (random, 2) ? MIN (damaged->len, header_bytes) : damaged->len);
      const uint32_t kind = sc_random_below (random, 16);

      if (kind == 0)
        g_string_truncate (damaged, at + 1);
      else if (kind == 1)
        g_string_erase (damaged, at, 1);
      else if (kind == 2)
        g_string_insert (damaged, at, "99999");
      else
        damaged->str[at] = (char) (kind < 6 ? 0xff : kind < 8 ? 0 : sc_random_bits (random));
    }
  return damaged;
}

static void
test_target (const void *data)
{
  const FuzzTarget *target = data;
  g_autoptr (GPtrArray) seeds = seeds_for (target->name);
  ScRandom random = sc_random_new (7, 7);
  int refused = 0;

  for (guint i = 0; i < seeds->len; i++)
    {
      const GString *seed = seeds->pdata[i];

      g_assert_true (target->run ((uint8_t *) seed->str, seed->len));
      for (int round = 0; round < ROUNDS; round++)
        {
          g_autoptr (GString) damaged = mutate (seed, &random, 300);
          g_autofree uint8_t *exact = g_memdup2 (damaged->str, damaged->len);

          refused += !target->run (exact, damaged->len);
        }
    }
  g_assert_cmpint (refused, >, ROUNDS / 10);
}

/* Some of these crash or hang the HDF5 library itself, so they go through the real program. */
static void
test_hdf5 (void)
{
  const char *master = write_dectris ("damaged", 1, 1);
  const char *const files[] = { master, scratch ("damaged_data_000001.h5") };
  g_autofree char *program =
      g_shell_quote (g_test_get_filename (G_TEST_BUILT, "..", "app", "spotcheck-cli", NULL));
  ScRandom random = sc_random_new (3, 3);
  int refused = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (GString) sound = read_string (files[i]);

      for (int round = 0; round < 40; round++)
        {
          g_autoptr (GString) damaged = mutate (sound, &random, 4000);
          g_autofree char *output = NULL;
          g_autofree char *errors = NULL;
          int status = 0;

          write_string (strrchr (files[i], '/') + 1, damaged);
          g_spawn_command_line_sync (
              format ("env ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 %s info '%s'",
                      program, master),
              &output, &errors, &status, NULL);
          g_assert_true (WIFEXITED (status)
                         && (WEXITSTATUS (status) == 0 || WEXITSTATUS (status) == 2));
          refused += WEXITSTATUS (status) == 2;
        }
      write_string (strrchr (files[i], '/') + 1, sound);
    }
  g_assert_cmpint (refused, >, 10);
}

static int
write_seeds (const char *folder)
{
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++)
    {
      g_autoptr (GPtrArray) seeds = seeds_for (target->name);

      g_mkdir_with_parents (format ("%s/%s", folder, target->name), 0755);
      for (guint i = 0; i < seeds->len; i++)
        g_file_set_contents (format ("%s/%s/seed-%u", folder, target->name, i),
                             ((GString *) seeds->pdata[i])->str, ((GString *) seeds->pdata[i])->len,
                             NULL);
    }
  return 0;
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (argc == 3 && g_str_equal (argv[1], "--write-seeds"))
    return write_seeds (argv[2]);
  for (const FuzzTarget *target = fuzz_targets; target->name != NULL; target++)
    g_test_add_data_func (format ("/mutations/%s", target->name), target, test_target);
  g_test_add_func ("/mutations/hdf5", test_hdf5);
  return g_test_run ();
}
