#include "ui/driver.h"

static void
show_page (const char *name)
{
  act (format ("page::%s", name));
}

static const ScFrame *
shown (void)
{
  return sc_models_scene (models ()).picture->frame;
}

static void
test_centre (void)
{
  open_window ("demo:powder", "cpu", "emulated");
  show_page ("centre");
  press ("use-symmetry");
  assert_contains (label_text ("centre-caveat"), "beamstop");
  choose ("calibrant", "CeO₂");
  sc_editor_pick_ring (models ()->editor, (ScPoint){ 630, 388 });
  settle ();
  assert_contains (label_text ("centre-text"), "Header: 400.00, 400.00");
  assert_contains (label_text ("centre-text"), "1.913 Å");
  assert_contains (label_text ("centre-text"), "A and B agree");
  g_assert_cmpfloat (shown ()->geometry.beam_x_px, ==, 400);
  press ("apply-centre");
  g_assert_cmpfloat_with_epsilon (shown ()->geometry.beam_x_px, 407.25, 0.05);
  show_page ("drift");
  press ("measure-drift");
  assert_contains (label_text ("drift-text"), "at frame 12");
  close_window ();
}

static void
test_binning (void)
{
  open_window ("demo:short", "cpu", "emulated");
  show_page ("binning");
  g_object_set (models ()->playback, "bin-x", 3, "bin-y", 2, NULL);
  settle ();
  assert_contains (label_text ("bin-text"), "become 33 × 50");
  assert_contains (label_text ("bin-text"), "largest error 0,");
  sc_selection_set_pointer (models ()->selection, SC_PLANE_XY, (ScPoint){ 16, 25 });
  assert_contains (label_text ("readout"), "x 49");
  show_page ("mask");
  type_into ("shape-numbers", "48 50 48 50");
  g_assert_cmpint (PIXEL (shown (), 16, 25), ==, SC_MASKED);
  g_assert_cmpint (PIXEL (shown (), 17, 25), !=, SC_MASKED);
  act ("clear-mask");
  close_window ();
}

/* A page that is out of sight must not take a later picture at the same address for its own. */
static void
test_hidden_page_catches_up (void)
{
  open_window ("demo:short", "cpu", "emulated");
  for (int round = 0; round < 12; round++)
    {
      const int factor = 2 + round % 4;

      show_page ("drift");
      for (int step = 0; step <= round / 2; step++)
        {
          g_object_set (models ()->playback, "bin-x", 7 + step, NULL);
          settle ();
        }
      g_object_set (models ()->playback, "bin-x", factor, NULL);
      settle ();
      show_page ("binning");
      assert_contains (label_text ("bin-text"), format ("become %d × 100", 100 / factor));
    }
  close_window ();
}

static void
test_projection (void)
{
  open_window ("demo:short", "cpu", "emulated");
  act ("project");
  assert_contains (label_text ("projection-text"), "100 × 100 × 1");
  press ("from-side");
  g_assert_cmpfloat (gtk_spin_button_get_value (widget ("theta")), ==, 90);
  choose ("projection-side", "B − A");
  assert_contains (label_text ("projection-text"), "A and B agree");
  close_window ();
}

static void
test_response (void)
{
  open_window ("demo:target", "cpu,algorithm=susan", "emulated,algorithm=susan");
  assert_contains (label_text ("verdict"), "144 spots");
  act ("map::response");
  g_assert_cmpfloat (sc_models_scene (models ()).map->max, ==, 1);
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/measuring");
  waits_for_workers = true;
  g_test_add_func ("/measuring/centre", test_centre);
  g_test_add_func ("/measuring/binning", test_binning);
  g_test_add_func ("/measuring/projection", test_projection);
  g_test_add_func ("/measuring/response", test_response);
  g_test_add_func ("/measuring/hidden-page-catches-up", test_hidden_page_catches_up);
  return g_test_run ();
}
