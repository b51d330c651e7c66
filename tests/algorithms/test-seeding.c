#include "compare/seed-comparison.h"
#include "io/event-file.h"
#include "support/files.h"

static ScSeeding *
try_seed (const ScEvent *event, const char *engine, const char *settings, GError **error)
{
  const ScSide side = side_of (format ("%s,algorithm=triplets%s", engine, settings));
  g_autoptr (ScRunner) runner = sc_runner_new (0);

  return sc_runner_seed (runner, &side, event, NULL, error);
}

static ScSeeding *
seed (const ScEvent *event, const char *engine, const char *settings)
{
  g_autoptr (GError) error = NULL;
  ScSeeding *seeding = try_seed (event, engine, settings, &error);

  g_assert_no_error (error);
  return seeding;
}

static const char *
settings_of (JsonObject *run)
{
  g_autoptr (GList) names = json_object_get_members (sc_json_object (run, "settings"));
  const char *text = "";

  for (const GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *node = json_object_get_member (sc_json_object (run, "settings"), name->data);
      g_autofree char *value = json_to_string (node, FALSE);

      text = format ("%s,%s=%s", text, (const char *) name->data, value);
    }
  return text;
}

static void
test_checksums (const void *engine)
{
  FOR_EACH_OBJECT (run, engine_is_usable (engine) ? shared_json ("tracks", "seeding.json") : NULL,
                   "runs")
    {
#ifdef __SANITIZE_ADDRESS__
      if (sc_json_member (run, "points") > 10000 && *settings_of (run) != '\0')
        continue;
#endif
      g_autoptr (ScEvent) event =
          sc_event_load (shared_file ("tracks", sc_json_text (run, "file")), NULL);
      g_autoptr (ScSeeding) found = seed (event, engine, settings_of (run));
      g_autoptr (GString) lines = g_string_new (NULL);
      JsonObject *stages = sc_json_object (run, "stages");

      for (uint32_t i = 0; i < found->n_seeds; i++)
        {
          const ScSeed own = sc_seeding_report (found, found->seeds[i]);

          g_string_append_printf (lines, "%u %u %u\n", own.bottom, own.middle, own.top);
        }

      g_autofree char *checksum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, lines->str, -1);

      g_assert_cmpfloat (found->grid.n_kept, ==, sc_json_member (run, "points"));
      g_assert_cmpfloat (found->grid.task.n_places, ==, sc_json_member (run, "in_grid"));
      g_assert_cmpfloat (found->grid.task.phi_bins, ==, sc_json_member (run, "phi_bins"));
      g_assert_cmpfloat (found->bottoms, ==, sc_json_member (stages, "bottoms"));
      g_assert_cmpfloat (found->tops, ==, sc_json_member (stages, "tops"));
      g_assert_cmpfloat (found->triplets, ==, sc_json_member (stages, "triplets"));
      g_assert_cmpstr (checksum, ==, sc_json_text (run, "sha256"));
    }
}

static void
test_as_acts (const void *engine)
{
  const char *path = engine_is_usable (engine) ? shared_file ("tracks", "event.txt.gz") : NULL;
  g_autoptr (ScEvent) event = path != NULL ? sc_event_load (path, NULL) : NULL;

  if (event == NULL)
    return;

  g_autoptr (ScSeeding) own = seed (event, engine, "");
  g_autoptr (ScSeeding) acts =
      seed (event, format ("file:%s", shared_file ("tracks", "event.seeds.txt.gz")), "");

  g_assert_cmpuint (own->n_seeds, ==, 18576);
  g_assert_cmpmem (own->seeds, own->n_seeds * sizeof (ScSeed), acts->seeds,
                   acts->n_seeds * sizeof (ScSeed));
}

static ScSeeding *
check_same (const ScEvent *event, const char *engine, const char *settings)
{
  g_autoptr (ScSeeding) right = seed (event, "reference", settings);
  ScSeeding *found = seed (event, engine, settings);

  g_assert_cmpuint (right->n_seeds, >, 0);
  g_assert_cmpmem (found->seeds, found->n_seeds * sizeof (ScSeed), right->seeds,
                   right->n_seeds * sizeof (ScSeed));
  g_assert_cmpmem (found->work, found->grid.task.n_middles * sizeof (ScMiddleWork), right->work,
                   right->grid.task.n_middles * sizeof (ScMiddleWork));
  return found;
}

static void
test_parity (const void *engine)
{
  static const char *const settings[] = { "",
                                          ",window=off",
                                          ",experiment_cuts=off,max_seeds=0",
                                          ",experiment_cuts=off,max_seeds=1000,sigma_scattering=5",
                                          ",min_pt=48,delta_r_max=90",
                                          ",r_max=400,middle_r_max=300,delta_r_max=250",
                                          ",cot_theta_max=1,max_cells=700" };
  g_autoptr (ScEvent) event = sc_demo_event (300, 7);

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (settings); i++)
    sc_seeding_unref (check_same (event, engine, settings[i]));
}

/* A few cells of so dense an event that a middle's lists outgrow the kernel's shared memory. */
static void
test_long_lists (const void *engine)
{
  g_autoptr (ScEvent) event = sc_demo_event (9000, 3);
  g_autoptr (ScSeeding) found =
      engine_is_usable (engine) ? check_same (event, engine, ",max_cells=2") : NULL;
  uint32_t longest = 0;

  if (found == NULL)
    return;
  for (uint32_t i = 0; i < found->grid.task.n_middles; i++)
    longest = MAX (longest, found->work[i].bottoms);
  g_assert_cmpuint (longest, >, 1100);
}

static void
test_batches (const void *engine)
{
  g_autoptr (ScEvent) event = sc_demo_event (800, 2);
  g_autoptr (GError) error = NULL;

  if (!engine_is_usable (engine))
    return;

  g_autoptr (ScSeeding) found = check_same (
      event, engine, g_str_equal (engine, "cuda") ? ",gpu_memory=0.002" : ",gpu_memory=0.4");

  g_assert_cmpuint (found->batches, >, 2);
  g_assert_null (try_seed (event, engine, ",gpu_memory=0.00001", &error));
  assert_contains (error->message, "gpu_memory");
}

/* @copies of each point of one straight track, each a little higher. */
static ScEvent *
crowd (const uint32_t *copies)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (ScSpacePoint));

  for (uint32_t layer = 0; layer < 3; layer++)
    for (uint32_t i = 0; i < copies[layer]; i++)
      g_array_append_vals (
          points,
          (ScSpacePoint[]){ sc_space_point (40.0F * (layer + 1), -0.5F,
                                            20.0F * (layer + 1) + i % 2 * 1e-3F, 0.01F, 0.4F) },
          1);
  return sc_event_new ("crowd", "demo", points);
}

static void
test_ties_and_limits (const void *engine)
{
  static const uint32_t too_many[][3] = { { 300, 300, 300 }, { 9000, 2, 9000 }, { 1, 60000, 1 } };
  g_autoptr (ScEvent) few = crowd ((uint32_t[]){ 40, 2, 37 });

  if (!engine_is_usable (engine))
    return;
  sc_seeding_unref (check_same (few, engine, ""));
  for (size_t i = 0; i < G_N_ELEMENTS (too_many); i++)
    {
      g_autoptr (ScEvent) event = crowd (too_many[i]);
      g_autoptr (GError) error = NULL;
      g_autoptr (ScSeeding) distinct = seed (event, engine, ",drop_duplicates=on");

      g_assert_null (try_seed (event, engine, "", &error));
      assert_contains (error->message, "too much work");
      g_assert_cmpuint (distinct->grid.n_kept, <=, 6);
      g_assert_cmpuint (distinct->n_seeds, >, 0);
    }
}

static void
test_reasons (void)
{
  static const char *const changes[][2] = { { ",window=on", "(window)" },
                                            { ",impact_max=1", "(impact_max)" },
                                            { ",min_pt=900", "(min_pt)" },
                                            { ",collision_z=40", "(collision_z)" },
                                            { ",max_seeds=0", "(max_seeds)" },
                                            { ",max_cells=9", "(max_cells)" },
                                            { ",r_max=140", "r_max" },
                                            { ",middle_r_min=100", "middle_r_min" },
                                            { ",cot_theta_max=2", "(cot_theta_max)" },
                                            { ",delta_r_max=50", "delta_r_max" } };
  g_autoptr (ScEvent) event = sc_demo_event (900, 1);
  g_autoptr (ScSeeding) wide = seed (event, "cpu", ",window=off");

  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (ScSeeding) narrow = seed (event, "cpu", format (",window=off%s", changes[i][0]));
      g_autoptr (ScSeedComparison) comparison = sc_compare_seeds (wide, narrow);
      bool is_named = false;

      for (uint32_t d = 0; d < comparison->n_differences; d += comparison->n_differences / 300 + 1)
        {
          const ScSeedDifference *difference = &comparison->differences[d];
          g_autofree char *why = sc_why_no_seed (
              difference->kind == SC_MATCH_ONLY_A ? narrow : wide, &difference->seed);

          g_assert_cmpint (strstr (why, "no cut removes") != NULL, ==,
                           difference->kind == SC_MATCH_CHANGED);
          is_named |= strstr (why, changes[i][1]) != NULL;
        }
      g_assert_true (is_named);
    }
}

static void
test_commands (void)
{
  JsonObject *found = cli_json (0, "find demo:event --set max_cells=40 --json");
  const guint count = json_array_get_length (sc_json_array (found, "seeds"));
  JsonObject *apart = cli_json (1, "compare demo:event --b cpu,window=off --json");

  g_assert_cmpuint (count, >, 100);
  g_assert_cmpfloat (
      sc_json_member (json_array_get_object_element (sc_json_array (found, "seeds"), 0), "weight"),
      >, -11);
  g_assert_cmpfloat (sc_json_member (apart, "only_b"), >, 0);
  g_assert_cmpfloat (json_array_get_length (sc_json_array (apart, "differences")), ==,
                     sc_json_member (apart, "only_a") + sc_json_member (apart, "only_b")
                         + sc_json_member (apart, "changed"));
  for (const char *const *name = (const char *[]){ "s.txt", "s.csv", "s.json", NULL };
       *name != NULL; name++)
    {
      cli (0, format ("find demo:event --set max_cells=40 -o %s", scratch (*name)));
      g_assert_cmpfloat (
          sc_json_member (
              cli_json (0, format ("compare demo:event --set max_cells=40 --b file:%s --json",
                                   scratch (*name))),
              "matched"),
          ==, count);
    }
  assert_contains (cli (2, format ("compare demo:event --b file:%s",
                                   write_file ("far.txt", "1 2 3\n4 5 99999\n", 16))),
                   "far.txt: line 2");
  assert_contains (cli (2, "find demo:event --algorithm classic"), "for frames");
  assert_contains (cli (2, "find demo:three --algorithm triplets"), "for tracker events");
  assert_contains (cli (2, "find demo:event --set b_field=0"), "b_field");
  assert_contains (cli (2, "find demo:event --set min_pt=40"), "min_pt");
  assert_contains (cli (2, "scan demo:event"), "tracker event");
}

/* Seeding this to its end takes many seconds. */
static void
test_overtaken (const void *engine)
{
  g_autoptr (ScEvent) event = sc_demo_event (20000, 1);
  g_autoptr (GCancellable) overtaken = g_cancellable_new ();
  g_autoptr (ScRunner) runner = sc_runner_new (1);
  g_autoptr (GError) error = NULL;
  const ScSide side = side_of (format ("%s,algorithm=triplets", (const char *) engine));

  g_cancellable_cancel (overtaken);
  g_assert_null (sc_runner_seed (runner, &side, event, overtaken, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/seeding/checksums", FROM_REFERENCE, test_checksums);
  add_for_engines ("/seeding/as-acts", FROM_CPU, test_as_acts);
  add_for_engines ("/seeding/parity", FROM_CPU, test_parity);
  add_for_engines ("/seeding/long-lists", FROM_CPU, test_long_lists);
  add_for_engines ("/seeding/batches", KERNELS_ONLY, test_batches);
  add_for_engines ("/seeding/ties-and-limits", FROM_REFERENCE, test_ties_and_limits);
  g_test_add_func ("/seeding/reasons", test_reasons);
  g_test_add_func ("/seeding/commands", test_commands);
  g_test_add_data_func ("/seeding/overtaken/cpu", "cpu", test_overtaken);
  g_test_add_data_func ("/seeding/overtaken/reference", "reference", test_overtaken);
  return g_test_run ();
}
