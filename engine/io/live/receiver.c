#include "core/system.h"
#include "io/live/transport.h"

#define HISTORY_IMAGES 100
#define QUEUED_IMAGES 10000
#define KEPT_BYTES ((size_t) 512 << 20)
/* Looking up a host's name cannot be interrupted, so stopping doesn't wait for ever. */
#define STOP_WAIT_US 500000
#define LINK_PATIENCE_S 30
/* A monitor never says that a series has ended. */
#define MONITOR_IDLE_S 10

#define LOCKED(self)                                                                               \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

struct ScReceiver
{
  ScLiveAddress address;
  ScKeeping keeping;
  GThread *thread;
  ScLiveSeries *series, *earlier; /* only its thread uses these and the next */
  uint32_t next_id;

  GMutex lock; /* for the rest */
  GCond changed;
  ScLiveStatus status;
  GQueue images;
  size_t bytes;
  bool is_running, is_stopped, is_paused;
};

static const ScTransport *const transports[] = {
  [SC_LIVE_SUB] = &sc_zeromq_transport,
  [SC_LIVE_PULL] = &sc_zeromq_transport,
  [SC_LIVE_SIMPLON] = &sc_simplon_transport,
  [SC_LIVE_DEMO] = &sc_demo_transport,
};

static void
receiver_clear (void *data)
{
  ScReceiver *self = data;

  g_clear_pointer (&self->series, sc_live_series_unref);
  g_clear_pointer (&self->earlier, sc_live_series_unref);
  g_queue_clear_full (&self->images, (GDestroyNotify) sc_live_image_unref);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

static void
stop_locked (ScReceiver *self)
{
  self->is_stopped = true;
  g_cond_broadcast (&self->changed);
}

bool
sc_receiver_is_wanted (ScReceiver *self)
{
  LOCKED (self);

  return !self->is_stopped && (!self->is_paused || self->address.kind == SC_LIVE_SUB);
}

static bool
wait_until_wanted (ScReceiver *self)
{
  LOCKED (self);

  while (!self->is_stopped && self->is_paused && self->address.kind != SC_LIVE_SUB)
    g_cond_wait (&self->changed, &self->lock);
  self->status.link = self->is_stopped ? self->status.link : SC_LINK_CONNECTING;
  return !self->is_stopped;
}

static void *
receive (void *data)
{
  ScReceiver *self = data;
  const ScTransport *transport = transports[self->address.kind];

  while (wait_until_wanted (self))
    {
      void *state = transport->open (self);

      while (sc_receiver_is_wanted (self))
        transport->poll (state);
      transport->close (state);
    }
  g_mutex_lock (&self->lock);
  self->is_running = false;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, receiver_clear);
  return NULL;
}

ScReceiver *
sc_receiver_new (const ScLiveAddress *address, ScKeeping keeping)
{
  ScReceiver *self = g_atomic_rc_box_new0 (ScReceiver);

  self->address = *address;
  self->keeping = keeping;
  self->status = (ScLiveStatus){ .link_ms = sc_now_ms (), .series = NAN, .planned = NAN };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

ScReceiver *
sc_receiver_open (const ScLiveAddress *address, bool takes_frames, ScKeeping keeping,
                  GError **error)
{
  if (address->kind == SC_LIVE_PULL && !takes_frames)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               _ ("%s: a PULL client takes frames away from the beamline’s writer, and those never "
                  "reach the disk; on a test stand, add --take-frames"),
               address->text);
      return NULL;
    }

  ScReceiver *self = sc_receiver_new (address, keeping);

  self->is_running = true;
  self->thread = g_thread_new ("receiver", receive, g_atomic_rc_box_acquire (self));
  return self;
}

/* Returns whether its thread has finished. */
static bool
stop_and_wait (ScReceiver *self)
{
  LOCKED (self);
  const gint64 deadline = g_get_monotonic_time () + STOP_WAIT_US;

  stop_locked (self);
  while (self->is_running && g_cond_wait_until (&self->changed, &self->lock, deadline))
    continue;
  return !self->is_running;
}

void
sc_receiver_stop (ScReceiver *self)
{
  stop_and_wait (self);
}

/* The thread is joined, or the program could end while libraries still clean up after it. */
void
sc_receiver_free (ScReceiver *self)
{
  if (stop_and_wait (self) && self->thread != NULL)
    g_thread_join (self->thread);
  else if (self->thread != NULL)
    g_thread_unref (self->thread);
  g_atomic_rc_box_release_full (self, receiver_clear);
}

const ScLiveAddress *
sc_receiver_address (const ScReceiver *self)
{
  return &self->address;
}

ScLiveStatus
sc_receiver_status (ScReceiver *self)
{
  LOCKED (self);
  ScLiveStatus status = self->status;

  status.link = self->is_paused ? SC_LINK_PAUSED : status.link;
  return status;
}

void
sc_receiver_pause (ScReceiver *self, bool is_paused)
{
  LOCKED (self);

  self->is_paused = is_paused;
  g_cond_broadcast (&self->changed);
}

void
sc_receiver_set_link (ScReceiver *self, bool is_up, const char *trouble)
{
  LOCKED (self);
  ScLiveStatus *status = &self->status;

  if (is_up != (status->link == SC_LINK_UP))
    {
      status->link = is_up ? SC_LINK_UP : SC_LINK_LOST;
      status->link_ms = sc_now_ms ();
    }
  if (is_up || trouble != NULL)
    g_strlcpy (status->trouble, is_up ? "" : trouble, sizeof status->trouble);
}

static void
count_bad_locked (ScReceiver *self, const char *why)
{
  self->status.bad++;
  g_strlcpy (self->status.last_bad, why, sizeof self->status.last_bad);
}

void
sc_receiver_count_bad (ScReceiver *self, const char *why)
{
  LOCKED (self);

  count_bad_locked (self, why);
}

static bool
is_series (const ScLiveSeries *series, const char *key)
{
  return series != NULL && (key == NULL || g_strcmp0 (series->key, key) == 0);
}

void
sc_receiver_take_series (ScReceiver *self, ScLiveSeries *series)
{
  LOCKED (self);
  ScLiveStatus *status = &self->status;
  g_autoptr (ScLiveSeries) spare = series;
  /* A start message may be overtaken by its images, and a monitor describes a series again. */
  const bool is_same =
      series->key != NULL && is_series (self->series, series->key) && !status->has_ended;

  if (!is_same && self->keeping == SC_KEEP_SERIES && status->images > 0)
    stop_locked (self);
  if (self->is_stopped)
    return;
  spare = self->earlier;
  self->earlier = self->series;
  self->series = series;
  status->series = series->number;
  status->planned = series->planned;
  status->joined_late = !series->has_start;
  if (is_same)
    return;
  status->n_series++;
  status->has_ended = false;
  status->images = status->missing = status->disordered = self->next_id = 0;
}

void
sc_receiver_end_series (ScReceiver *self)
{
  LOCKED (self);

  self->status.has_ended = true;
  if (self->keeping == SC_KEEP_SERIES)
    stop_locked (self);
}

static void
count_image (ScReceiver *self, uint32_t id)
{
  ScLiveStatus *status = &self->status;
  const bool has_joined =
      status->images == 0 && (status->joined_late || self->address.kind == SC_LIVE_SIMPLON);

  status->images++;
  if (id < self->next_id)
    {
      status->disordered++;
      status->missing -= status->missing > 0;
      return;
    }
  status->missing += has_joined ? 0 : id - self->next_id;
  self->next_id = id + 1;
}

static bool
is_full (const ScReceiver *self, size_t coming)
{
  return self->images.length >= (self->keeping == SC_KEEP_NEWEST ? HISTORY_IMAGES : QUEUED_IMAGES)
         || (self->images.length > 0 && self->bytes + coming > KEPT_BYTES);
}

static ScLiveImage *
pop_oldest (ScReceiver *self)
{
  ScLiveImage *image = g_queue_pop_head (&self->images);

  self->bytes -= image != NULL ? image->bytes : 0;
  return image;
}

void
sc_receiver_take_image (ScReceiver *self, ScLiveImage *image)
{
  g_autoptr (ScLiveImage) taken = image;
  LOCKED (self);
  const bool queues = self->keeping == SC_KEEP_SERIES;

  /* Nobody else gets a frame that PULL has taken, so that is never dropped from a scan. */
  while (queues && self->address.kind == SC_LIVE_PULL && is_full (self, image->bytes)
         && !self->is_stopped)
    g_cond_wait (&self->changed, &self->lock);
  if (queues && image->id >= SC_MAX_FRAMES)
    count_bad_locked (self, _ ("its image_id is out of range"));
  if (self->is_stopped || (queues && image->id >= SC_MAX_FRAMES))
    return;
  if (image->series == NULL)
    image->series = sc_live_series_ref (self->series);
  if (image->series == self->series)
    count_image (self, image->id);
  image->arrival = self->status.received++;
  self->status.image_ms = sc_now_ms ();
  if (self->is_paused)
    return;
  for (; is_full (self, image->bytes); self->status.dropped += queues)
    sc_live_image_unref (pop_oldest (self));
  self->bytes += image->bytes;
  g_queue_push_tail (&self->images, g_steal_pointer (&taken));
  g_cond_broadcast (&self->changed);
}

static void
take_image_message (ScReceiver *self, const ScCbor *cbor, size_t bytes, GError **error)
{
  const ScCborItem *root = sc_cbor_root (cbor);
  g_autofree char *key = sc_live_series_key (root);
  ScLiveImage *image = sc_live_image_parse (cbor, self->next_id, error);

  if (image == NULL)
    return;
  image->bytes = bytes;
  if (!is_series (self->series, key) && is_series (self->earlier, key)
      && self->keeping == SC_KEEP_NEWEST)
    image->series = sc_live_series_ref (self->earlier);
  else if (!is_series (self->series, key))
    sc_receiver_take_series (
        self, sc_live_series_new (g_steal_pointer (&key),
                                  sc_cbor_number (sc_cbor_member (root, "series_id"))));
  sc_receiver_take_image (self, image);
}

void
sc_receiver_take_message (ScReceiver *self, GBytes *message)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ScCbor) cbor = sc_cbor_parse (message, &error);
  const ScCborItem *root = cbor != NULL ? sc_cbor_root (cbor) : NULL;
  g_autofree char *type = sc_cbor_text (sc_cbor_member (root, "type"));
  g_autofree char *key = sc_live_series_key (root);

  if (type == NULL && cbor != NULL)
    sc_fail (&error, SC_ERROR_CORRUPT, _ ("it is no message of Stream V2"));
  if (type == NULL)
    {
      sc_receiver_count_bad (self, error->message);
      return;
    }
  if (g_str_equal (type, "image"))
    take_image_message (self, cbor, g_bytes_get_size (message), &error);
  else if (g_str_equal (type, "start"))
    sc_receiver_take_series (self, sc_live_series_parse (cbor));
  else if (g_str_equal (type, "end") && is_series (self->series, key))
    sc_receiver_end_series (self);
  else if (!g_strv_contains ((const char *[]){ "end", "calibration", "metadata", NULL }, type))
    sc_fail (&error, SC_ERROR_UNSUPPORTED, _ ("its type “%.40s” is not known"), type);
  if (error != NULL)
    sc_receiver_count_bad (self, error->message);
}

GPtrArray *
sc_receiver_history (ScReceiver *self, uint32_t most)
{
  LOCKED (self);
  GPtrArray *images = sc_live_images_new ();

  for (const GList *link = g_queue_peek_nth_link (
           &self->images, self->images.length - MIN (most, self->images.length));
       link != NULL; link = link->next)
    g_ptr_array_add (images, sc_live_image_ref (link->data));
  return images;
}

ScDataset *
sc_receiver_next (ScReceiver *self, const ScOpenOptions *options)
{
  LOCKED (self);

  while (self->images.length == 0 && !self->is_stopped)
    g_cond_wait (&self->changed, &self->lock);
  g_cond_broadcast (&self->changed);

  g_autoptr (ScLiveImage) image = pop_oldest (self);

  return image != NULL ? sc_live_dataset_new (&self->address, &image, 1, options) : NULL;
}

bool
sc_receiver_check_patience (ScReceiver *self, double idle_s, GError **error)
{
  LOCKED (self);
  const ScLiveStatus *status = &self->status;
  const double quiet_s = (sc_now_ms () - fmax (status->link_ms, status->image_ms)) / 1e3;
  const double monitor_s =
      self->address.kind == SC_LIVE_SIMPLON && status->received > 0 ? MONITOR_IDLE_S : INFINITY;
  const double usual_s = status->link == SC_LINK_UP ? monitor_s : LINK_PATIENCE_S;

  if (self->is_stopped || self->images.length > 0 || quiet_s < (isnan (idle_s) ? usual_s : idle_s))
    return true;
  stop_locked (self);
  if (status->link == SC_LINK_UP)
    return true;
  return sc_fail (error, SC_ERROR_IO,
                  status->link == SC_LINK_LOST ? _ ("%s: the source has gone: %s")
                                               : _ ("%s: cannot connect: %s"),
                  self->address.text,
                  *status->trouble != '\0' ? status->trouble : _ ("nothing answers there"));
}

ScDataset *
sc_live_open (const char *address, bool takes_frames, uint32_t count, const ScOpenOptions *options,
              GError **error)
{
  ScLiveAddress parsed;
  g_autoptr (ScReceiver) self =
      sc_live_address_parse (address, &parsed, error)
          ? sc_receiver_open (&parsed, takes_frames, SC_KEEP_SERIES, error)
          : NULL;
  g_autoptr (GPtrArray) images = sc_live_images_new ();

  while (self != NULL && images->len < count && sc_receiver_check_patience (self, NAN, error))
    {
      LOCKED (self);

      if (self->images.length > 0)
        g_ptr_array_add (images, pop_oldest (self));
      else if (!self->is_stopped)
        g_cond_wait_until (&self->changed, &self->lock, g_get_monotonic_time () + STOP_WAIT_US);
      else if (images->len > 0)
        break;
      else
        {
          sc_fail (error, SC_ERROR_IO, _ ("%s: the series ended without an image"), parsed.text);
          return NULL;
        }
      g_cond_broadcast (&self->changed);
    }
  return images->len > 0 && (error == NULL || *error == NULL)
             ? sc_live_dataset_new (&parsed, (ScLiveImage **) images->pdata, images->len, options)
             : NULL;
}
