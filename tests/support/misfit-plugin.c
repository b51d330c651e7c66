/* A plugin that misbehaves as its "waves" setting says. Otherwise, values above 100 are strong. */
#include <spotcheck-plugin.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

SPOTCHECK_PLUGIN

int
spotcheck_find (SpotcheckJob *job)
{
  const int how = (int) spotcheck_setting (job, "waves", 0);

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
