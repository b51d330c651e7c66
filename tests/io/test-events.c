#include "io/event-file.h"
#include "support/files.h"

static const char *
write_text (const char *name, const char *text)
{
  return write_file (name, text, strlen (text));
}

static void
test_spellings (void)
{
  static const char *const files[][2] = {
    { "a.txt",
      "an event\nlxyz 1 1.5 -2 3 0.0133333 0.4 extra\r\n\n  lxyz\t7 4 5.25 600 0.0133333 0.4" },
    { "a.txt.gz", "lxyz 1 1.5 -2 3 0.0133333 0.4\nlxyz 1 4 5.25 6e2 0.0133333 0.4\n" },
    { "b.csv.gz", "hit_id,x,y,z,volume_id\n1,1.5,-2,3,8\n2,4,5.25,600,8\n" },
    { "c.csv", "\xef\xbb\xbfHits;;;\r\n\"Z\";\"hit_id\";\"X\";\"Y\"\r\n3;1;1,5;-2\r\n600;2;4;\"5,"
               "25\"\r\n;;;\r\n" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      const char *path = write_text (files[i][0], files[i][1]);
      g_autoptr (ScEvent) event = sc_event_load (path, NULL);
      const float wide = 9 * 0.0133333F;

      g_assert_true (sc_is_event_file (path));
      g_assert_cmpmem (
          event->points, event->count * sizeof (ScSpacePoint),
          ((ScSpacePoint[]){ { 1.5F, -2, 3, wide, 0.06F }, { 4, 5.25F, 600, 0.06F, wide } }),
          2 * sizeof (ScSpacePoint));
    }
  g_assert_false (sc_is_event_file (write_text ("spots.csv", "x,y,intensity\n1,2,3\n")));
}

static void
test_bad_records (void)
{
  static const char *const files[][2] = {
    { "lxyz 1 1 2 3 0.1 0.4\n\nlxyz 1 1 2 3 0.1\n", "line 3 is short" },
    { "lxyz 1 1 2 1e39 0.1 0.4\n", "line 1: “1e39”" },
    { "lxyz 1 1 2 3 0.1 1e30\n", "line 1" },
    { "hit_id,x,y,z\n1,1,2,3\n2,nan,2,3\n", "line 3: x is “nan”" },
    { "hit_id,x,y,z,layer\n1,1,2,3,4\n2,1,2,3", "line 3" },
    { "hit_id,x,y,z\n1,1,5,2,3\n", "line 2" },
    { "hit_id,x,y,z\n1,1,2,3\nTotal,1,2,3\n", "line 3: hit_id is “Total”" },
    { "hit_id,x,y,z\n", "no points" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      const char *message = cli (2, format ("find %s", write_text ("bad.txt", files[i][0])));

      assert_contains (message, "bad.txt");
      assert_contains (message, files[i][1]);
    }
}

static void
test_receiver_has_no_seeds (void)
{
  assert_contains (cli (2, "find demo:event --engine receiver"), "receiver is for frames");
  assert_contains (cli (2, "fit demo:event --engine receiver"), "receiver is for frames");
}

static void
test_limit (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (uint32_t i = 0; i <= SC_MAX_POINTS; i++)
    g_string_append (text, "lxyz 1 1 2 3 0 0\n");
  g_assert_null (sc_event_parse (text->str, "many", &error));
  assert_contains (error->message, "2,000,000");
}

/* The third is near the second, which was dropped, but not near the first. */
static void
test_duplicates (void)
{
  static const float steps[] = { 0, 0.75F, 1.5F, 2.5F, 0 };
  GArray *points = g_array_new (FALSE, FALSE, sizeof (ScSpacePoint));
  uint32_t kept = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (steps); i++)
    g_array_append_vals (points,
                         &(ScSpacePoint){ steps[i] * 0x1p-21F, 70, i % 2 ? -0.0F : 0, 1, 1 }, 1);

  g_autoptr (ScEvent) event = sc_event_new ("near", "demo", points);
  g_autofree uint32_t *numbers = sc_event_number_distinct (event, &kept);

  g_assert_cmpmem (numbers, 20, ((uint32_t[]){ 0, UINT32_MAX, 1, 2, UINT32_MAX }), 20);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/events/spellings", test_spellings);
  g_test_add_func ("/events/bad-records", test_bad_records);
  g_test_add_func ("/events/receiver", test_receiver_has_no_seeds);
  g_test_add_func ("/events/limit", test_limit);
  g_test_add_func ("/events/duplicates", test_duplicates);
  return g_test_run ();
}
