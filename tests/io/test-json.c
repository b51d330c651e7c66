#include "support/files.h"

static void
test_brackets_in_strings (void)
{
  g_autoptr (GString) deep = g_string_new ("{\"a\":");
  g_autofree char *brackets = g_strnfill (70, '[');
  const char *shallow = format ("{\"a\": \"\\\"%s\"}", brackets);
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < 200000; i++)
    g_string_append (deep, "[\"]\",");
  assert_contains (cli (2, format ("find demo:three --settings %s",
                                   write_file ("deep.json", deep->str, deep->len))),
                   "deep");
  g_autoptr (JsonObject) object = sc_json_parse_object (shallow, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (json_object_get_string_member (object, "a") + 1, ==, brackets);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/json/brackets-in-strings", test_brackets_in_strings);
  return g_test_run ();
}
