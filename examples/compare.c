/* compare FILE [SIDE_A SIDE_B]: runs two finders on a file's first frame with libspotcheck.
 *
 *   cc compare.c $(pkg-config --cflags --libs spotcheck) -o compare
 *   ./compare demo:tall cpu,snr=3 emulated,snr=3,fault=raw-main-loop
 */
#include <spotcheck.h>
#include <stdio.h>
#include <stdlib.h>

static void
print_spots (const char *side, const SpotcheckResult *result)
{
  const SpotcheckSpot *spots = spotcheck_result_spots (result);
  const uint32_t count = spotcheck_result_count (result);

  printf ("%s: %u spots", side, count);
  if (count > 0)
    printf (", the first at (%.1f, %.1f)", spots[0].x, spots[0].y);
  printf ("\n");
}

int
main (int argc, char **argv)
{
  if (argc != 2 && argc != 4)
    {
      fprintf (stderr, "usage: %s FILE [SIDE_A SIDE_B]\n", argv[0]);
      return 2;
    }

  const char *side_a = argc == 4 ? argv[2] : "cpu";
  const char *side_b = argc == 4 ? argv[3] : "emulated";
  SpotcheckDataset *dataset = spotcheck_dataset_open (argv[1]);
  SpotcheckFrame *frame = dataset != NULL ? spotcheck_dataset_read (dataset, 1) : NULL;
  SpotcheckResult *a = frame != NULL ? spotcheck_frame_find (frame, side_a) : NULL;
  SpotcheckResult *b = a != NULL ? spotcheck_frame_find (frame, side_b) : NULL;
  SpotcheckComparison *comparison = b != NULL ? spotcheck_compare (a, b) : NULL;
  char *text = comparison != NULL ? spotcheck_comparison_describe (comparison) : NULL;
  const int status = text == NULL ? 2 : spotcheck_comparison_agrees (comparison) ? 0 : 1;

  if (text != NULL)
    {
      print_spots (side_a, a);
      print_spots (side_b, b);
      printf ("%s\n", text);
    }
  else
    fprintf (stderr, "%s\n", spotcheck_error ());
  free (text);
  spotcheck_comparison_free (comparison);
  spotcheck_result_free (b);
  spotcheck_result_free (a);
  spotcheck_frame_free (frame);
  spotcheck_dataset_free (dataset);
  return status;
}
