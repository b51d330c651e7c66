#include "cli/command.h"
#include "core/system.h"
#include "core/table.h"
#include "failure.h"
#include "io/output.h"

#include <errno.h>
#include <langinfo.h>

typedef struct
{
  const char *name, *arguments, *summary;
  ScCommandFunc *run;
} Command;

static const Command commands[] = {
  { "info", "FILE", N_ ("Describe a frame"), sc_command_info },
  { "find", "FILE", N_ ("List a frame’s spots, or a tracker event’s seeds"), sc_command_find },
  { "stats", "FILE", N_ ("Say what each filter removed, and describe the spots"),
    sc_command_stats },
  { "sweep", "FILE --vary NAME=FROM:TO:STEP", N_ ("Count the spots as one or two settings vary"),
    sc_command_sweep },
  { "index", "FILE", N_ ("Find the lattice that a frame’s spots lie on"), sc_command_index },
  { "tune", "FILE...", N_ ("Search a finder’s settings for the most spots on the lattice"),
    sc_command_tune },
  { "scan", "FILE...", N_ ("Count the spots of every frame, on all cores or GPUs"),
    sc_command_scan },
  { "merge", "SHARD...", N_ ("Join the shards of a scan or a battery, or print a saved one"),
    sc_command_merge },
  { "mask", "FILE -o MASK", N_ ("Make a mask, find hot pixels, or export the shapes"),
    sc_command_mask },
  { "measure", "FILE", N_ ("Take a line profile, a radial profile or a rectangle’s statistics"),
    sc_command_measure },
  { "centre", "FILE", N_ ("Find the beam centre from a ring, or from the frame’s symmetry"),
    sc_command_centre },
  { "drift", "FILE...", N_ ("Measure how far each frame has moved"), sc_command_drift },
  { "bin", "FILE... -o OUT", N_ ("Join blocks of pixels and frames"), sc_command_bin },
  { "project", "FILE... --angles PHI,THETA,PSI -o OUT",
    N_ ("Sum a stack or a volume along any direction"), sc_command_project },
  { "fit", "EVENT|TRACKS.json", N_ ("Fit helices to an event’s seeds, or to a list of tracks"),
    sc_command_fit },
  { "render", "FILE -o PICTURE", N_ ("Draw a frame or a workspace as PNG, SVG or PDF"),
    sc_command_render },
  { "settings", "[FILE]", N_ ("Write settings, for Spotcheck or for another program"),
    sc_command_settings },
  { "compare", "FILE", N_ ("Run two sides on a frame and say how they differ"),
    sc_command_compare },
  { "explain", "FILE --pixel X,Y", N_ ("Say why a pixel is strong or not, on each side"),
    sc_command_explain },
  { "shrink", "FILE -o CASE.h5", N_ ("Reduce a disagreement to a small case"), sc_command_shrink },
  { "conform", "--engine SIDE", N_ ("Test an engine against the reference"), sc_command_conform },
  { "battery", "SUITE.json", N_ ("Compare two sides over many datasets and settings, for CI"),
    sc_command_battery },
  { "waves", "--height H --waves N", N_ ("Print the GPU’s partition of a frame"),
    sc_command_waves },
  { "bench", "[FILE]", N_ ("Time the engines"), sc_command_bench },
  { "about", "", N_ ("List the engines and versions, for a bug report"), sc_command_about },
};

static void
print_usage (void)
{
  g_autoptr (ScTable) table = sc_table_new ("lll");

  g_print ("%s\n\n", _ ("Usage: spotcheck-cli COMMAND [FILE] [OPTION…]"));
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    sc_table_add_all (table, "", commands[i].name, _ (commands[i].summary), NULL);
  sc_print_table (table);
  g_print ("\n%s\n", _ ("“spotcheck-cli COMMAND --help” lists a command’s options.\nExit status: 0 "
                        "done or agreeing, 1 the sides differ, 2 error."));
}

static ScExit
dispatch (char **argv, GError **error)
{
  const char *name = argv[1];

  if (name == NULL)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("no command given; try --help"));
      return SC_EXIT_ERROR;
    }
  if (g_str_equal (name, "--version"))
    {
      g_print ("spotcheck-cli %s\n", SC_VERSION);
      return SC_EXIT_DONE;
    }
  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, name))
    {
      print_usage ();
      return SC_EXIT_DONE;
    }
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (name, commands[i].name))
      {
        g_autofree char *usage = g_strjoin (" ", name, commands[i].arguments, NULL);
        g_autoptr (GOptionContext) context = g_option_context_new (usage);

        g_option_context_set_summary (context, _ (commands[i].summary));
        return commands[i].run (context, argv + 1, error);
      }
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no command “%s”; try --help"), name);
  return SC_EXIT_ERROR;
}

/* Once a file has gone to standard output, what is said about it must not end up in it. */
static void
print (const char *text)
{
  g_autofree char *local =
      g_convert_with_fallback (text, -1, nl_langinfo (CODESET), "UTF-8", "?", NULL, NULL, NULL);

  fputs (local != NULL ? local : text, sc_saved_to_stdout () ? stderr : stdout);
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  sc_init_memory ();
  sc_init_locale ();
  g_set_prgname ("spotcheck-cli");
  g_set_print_handler (print);
  sc_exit_when_exhausted ();

  const ScExit status = dispatch (argv, &error);
  if ((fflush (stdout) != 0 || ferror (stdout)) && error == NULL)
    sc_fail (&error, SC_ERROR_IO, _ ("cannot write the output: %s"), g_strerror (errno));
  return error != NULL ? sc_report_error (error) : (int) status;
}
