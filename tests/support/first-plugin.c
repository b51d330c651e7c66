/* A plugin as it was built against version 1 of the header, which is why it includes none. */
#include <stdint.h>

typedef struct
{
  const int32_t *pixels;
  uint32_t width, height;
  const char *algorithm;
  const void *settings;
  uint32_t n_settings;
  uint8_t *strong, *first_pass;
  uint32_t has_first_pass, waves, block;
  char error[256];
} Job;

uint32_t
spotcheck_plugin_version (void)
{
  return 1;
}

int
spotcheck_find (Job *job)
{
  for (uint32_t i = 0; i < job->width * job->height; i++)
    job->strong[i] = job->pixels[i] > 100;
  job->waves = 5;
  return 0;
}
