/* A plugin that misbehaves as its "waves" setting says. Otherwise, values above 100 are strong. */
#include <spotcheck-plugin.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

SPOTCHECK_PLUGIN

/* Its options are a file, which gets a line for each step. */
int
spotcheck_set_up (SpotcheckJob *job)
{
  job->state = *job->options != '\0' ? fopen (job->options, "a") : NULL;
  if (job->state != NULL)
    fputs ("up\n", job->state);
  return 0;
}

void
spotcheck_tear_down (void *state)
{
  if (state != NULL)
    fputs ("down\n", state);
}

int
spotcheck_find (SpotcheckJob *job)
{
  const int how = (int) spotcheck_setting (job, "waves", 0);

  if (job->state != NULL)
    {
      fputs ("find\n", job->state);
      job->kernel_ms = 1234;
      job->tile_height = 16;
      job->sums[0] =
          (SpotcheckSums){ job->watched_x, job->watched_y, 7, job->watched_x != UINT32_MAX };
    }
  if (how == 1)
    raise (SIGKILL);
  if (how == 2)
    for (;;)
      pause ();
  snprintf (job->error, sizeof job->error, "out of tea");
  for (uint32_t i = 0; i < job->width * job->height; i++)
    job->strong[i] = job->pixels[i] > 100;
  if (how == 4)
    job->strong[job->width * job->height] = 0;
  if (how == 5)
    job->first_pass[job->width * (job->height + 3)] = 1;
  if (how == 6)
    job->first_pass[-1] = 1;
  if (how == 7)
    memset (job->strong, 0, sizeof (int32_t) * job->width * job->height);
  for (uint32_t i = 0; how == 8 && i < job->width * job->height; i++)
    if (job->pixels[i] >= 100)
      return 1;
  return how == 3;
}
