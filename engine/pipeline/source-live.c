/* Watching a live source. */
#include "pipeline/source-private.h"

#define MAX_KEPT 20
#define MAX_KEPT_BYTES ((size_t) 512 << 20)

static void
adopt (ScSource *self, ScDataset *dataset, const ScOpenOptions *options)
{
  self->opens++;
  self->opening = false;
  sc_source_adopt (self, dataset,
                   g_strdupv ((char *[]){ (char *) self->watching.address.text, NULL }), options);
  sc_source_invalidate (self);
}

static void
show_images (ScSource *self, const GPtrArray *images, uint32_t index, const ScOpenOptions *options)
{
  g_autoptr (ScDataset) dataset = sc_live_dataset_new (
      &self->watching.address, (ScLiveImage **) images->pdata, images->len, options);

  adopt (self, dataset, options);
  self->index = index;
  sc_source_want (self, index);
}

void
sc_source_end_watching (ScSource *self)
{
  g_clear_pointer (&self->watching.receiver, sc_receiver_free);
  g_clear_pointer (&self->watching.kept, g_ptr_array_unref);
}

bool
sc_source_connect (ScSource *self, const char *address, bool takes_frames,
                   const ScOpenOptions *options, GError **error)
{
  const ScOpenOptions own = options != NULL ? *options : sc_open_options_default ();
  ScWatching watching = { 0 };

  if (sc_live_address_parse (address, &watching.address, error))
    watching.receiver = sc_receiver_open (&watching.address, takes_frames, SC_KEEP_NEWEST, error);
  if (watching.receiver == NULL)
    return false;
  sc_source_end_following (self);
  self->watching = watching;
  self->watching.kept = sc_live_images_new ();
  adopt (self, NULL, &own);
  g_clear_pointer (&self->picture, sc_picture_unref);
  self->index = self->wanted_index = 0;
  self->waiting = false;
  g_signal_emit_by_name (self, "changed");
  return true;
}

void
sc_source_disconnect (ScSource *self)
{
  if (self->watching.receiver == NULL)
    return;
  sc_source_pause (self, true);
  sc_source_end_watching (self);
  if (self->dataset == NULL)
    g_clear_pointer (&self->paths, g_strfreev);
  g_signal_emit_by_name (self, "changed");
}

ScReceiver *
sc_source_receiver (ScSource *self)
{
  return self->watching.receiver;
}

bool
sc_source_is_live (ScSource *self)
{
  return self->watching.receiver != NULL && !self->watching.is_paused;
}

const ScLiveImage *
sc_source_live_image (ScSource *self)
{
  return sc_live_dataset_image (self->dataset, self->index);
}

void
sc_source_catch_up (ScSource *self)
{
  g_autoptr (GPtrArray) images =
      sc_source_is_live (self)
          ? sc_receiver_history (self->watching.receiver, MAX (self->preparation.frames, 1))
          : NULL;
  const ScLiveImage *newest =
      images != NULL && images->len > 0 ? images->pdata[images->len - 1] : NULL;

  if (newest == NULL || newest->arrival < self->watching.next_arrival)
    return;
  self->watching.next_arrival = newest->arrival + 1;
  /* A sum is of one series. */
  while (((const ScLiveImage *) images->pdata[0])->series != newest->series)
    g_ptr_array_remove_index (images, 0);
  show_images (self, images, 0, &self->options);
}

static int
by_arrival (const void *left, const void *right)
{
  const ScLiveImage *p = *(ScLiveImage *const *) left;
  const ScLiveImage *q = *(ScLiveImage *const *) right;

  return (p->arrival > q->arrival) - (p->arrival < q->arrival);
}

static void
add_once (GPtrArray *images, const ScLiveImage *image)
{
  if (image != NULL && !g_ptr_array_find (images, image, NULL))
    g_ptr_array_add (images, sc_live_image_ref (image));
}

static void
show_history (ScSource *self)
{
  g_autoptr (GPtrArray) images = sc_receiver_history (self->watching.receiver, UINT32_MAX);
  const ScLiveImage *shown = sc_source_live_image (self);
  guint index = 0;

  add_once (images, shown);
  for (guint i = 0; i < self->watching.kept->len; i++)
    add_once (images, self->watching.kept->pdata[i]);
  g_ptr_array_sort (images, by_arrival);
  g_ptr_array_find (images, shown, &index);
  if (images->len > 0)
    show_images (self, images, index, &self->options);
}

void
sc_source_pause (ScSource *self, bool is_paused)
{
  if (self->watching.receiver == NULL || self->watching.is_paused == is_paused)
    return;
  self->watching.is_paused = is_paused;
  self->watching.next_arrival = 0;
  sc_receiver_pause (self->watching.receiver, is_paused);
  (is_paused ? show_history : sc_source_catch_up) (self);
  g_signal_emit_by_name (self, "changed");
}

void
sc_source_reopen_live (ScSource *self, const ScOpenOptions *options)
{
  g_autoptr (GPtrArray) images = sc_live_images_new ();

  for (uint32_t i = 0; i < sc_dataset_count (self->dataset); i++)
    g_ptr_array_add (images, sc_live_image_ref (sc_live_dataset_image (self->dataset, i)));
  show_images (self, images, self->index, options);
}

static size_t
bytes_of (const GPtrArray *images)
{
  size_t bytes = 0;

  for (guint i = 0; i < images->len; i++)
    bytes += ((const ScLiveImage *) images->pdata[i])->bytes;
  return bytes;
}

/* The first and the latest stay, so that a flood of faults doesn't push out the one that began it.
 */
void
sc_source_keep_image (ScSource *self)
{
  GPtrArray *kept = self->watching.kept;

  if (kept == NULL)
    return;
  add_once (kept, sc_source_live_image (self));
  while (kept->len > MAX_KEPT || (kept->len > 2 && bytes_of (kept) > MAX_KEPT_BYTES))
    g_ptr_array_remove_index (kept, kept->len / 2);
}

uint32_t
sc_source_kept_count (ScSource *self)
{
  return self->watching.kept != NULL ? self->watching.kept->len : 0;
}

void
sc_source_seek_kept (ScSource *self)
{
  const bool was_live = sc_source_is_live (self);

  if (sc_source_kept_count (self) == 0)
    return;
  sc_source_pause (self, true);

  const uint32_t count = sc_source_count (self);

  for (uint32_t back = 1; back <= count; back++)
    {
      const uint32_t index = ((was_live ? 0 : self->wanted_index) + count - back) % count;

      if (g_ptr_array_find (self->watching.kept, sc_live_dataset_image (self->dataset, index),
                            NULL))
        {
          sc_source_seek (self, index);
          return;
        }
    }
}
