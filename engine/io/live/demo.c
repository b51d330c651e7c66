/* demo:live, which turns the demo's crystal series after series, with no socket. */
#include "io/demo/demo.h"
#include "core/system.h"
#include "io/live/transport.h"

#define IMAGE_MS 100
#define BREAK_MS 1500

typedef struct
{
  ScReceiver *receiver;
  uint32_t image;
  double next_ms;
} Demo;

static void
start_series (const Demo *self, const ScFrame *frame)
{
  ScLiveSeries *series =
      sc_live_series_new (NULL, sc_receiver_status (self->receiver).n_series + 1);

  series->has_start = true;
  series->planned = SC_DEMO_CRYSTAL_FRAMES;
  series->metadata.geometry = frame->geometry;
  series->metadata.sensor = frame->sensor;
  series->metadata.saturation_value = frame->saturation_value;
  sc_receiver_take_series (self->receiver, series);
}

static void
poll_demo (void *state)
{
  Demo *self = state;
  const double now = sc_now_ms ();
  g_autoptr (ScFrame) frame = now >= self->next_ms ? sc_demo_crystal (self->image, NULL) : NULL;

  if (frame == NULL)
    {
      g_usleep (SC_POLL_MS / 4 * G_TIME_SPAN_MILLISECOND);
      return;
    }
  if (self->image == 0)
    start_series (self, frame);
  sc_receiver_take_image (self->receiver, sc_live_image_of_frame (frame, self->image));
  self->image = (self->image + 1) % SC_DEMO_CRYSTAL_FRAMES;
  self->next_ms = now + (self->image == 0 ? BREAK_MS : IMAGE_MS);
  if (self->image == 0)
    sc_receiver_end_series (self->receiver);
}

static void *
open_demo (ScReceiver *receiver)
{
  sc_receiver_set_link (receiver, true, NULL);
  return g_memdup2 (&(Demo){ .receiver = receiver }, sizeof (Demo));
}

const ScTransport sc_demo_transport = { open_demo, poll_demo, g_free };
