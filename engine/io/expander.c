#include "io/expander.h"

#include <bzlib.h>
#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#define GZIP_WINDOW (MAX_WBITS + 16)
#define GZIP_BEST_RATIO 1040
#define BZIP2_BEST_RATIO 1500000

typedef enum
{
  STEP_MORE,
  STEP_MEMBER_END,
  STEP_FAILED,
} Step;

struct ScExpander
{
  int fd;
  bool is_gzip, in_member;
  z_stream gzip;
  bz_stream bzip2;
  off_t offset; /* of the next unused byte of the file */
  size_t next, filled;
  uint8_t buffer[1 << 16];
};

static bool
member_starts (int fd, off_t offset, bool gzip)
{
  uint8_t magic[3];

  return pread (fd, magic, sizeof magic, offset) == sizeof magic
         && memcmp (magic, gzip ? "\x1f\x8b\x08" : "BZh", sizeof magic) == 0;
}

ScExpander *
sc_expander_new (int fd)
{
  const bool is_gzip = member_starts (fd, 0, true);

  if (!is_gzip && !member_starts (fd, 0, false))
    return NULL;

  ScExpander *self = g_new0 (ScExpander, 1);
  self->fd = fd;
  self->is_gzip = is_gzip;
  return self;
}

static void
end_member (ScExpander *self)
{
  if (self->in_member && self->is_gzip)
    inflateEnd (&self->gzip);
  else if (self->in_member)
    BZ2_bzDecompressEnd (&self->bzip2);
  self->in_member = false;
}

void
sc_expander_free (ScExpander *expander)
{
  end_member (expander);
  g_free (expander);
}

void
sc_expander_rewind (ScExpander *expander)
{
  end_member (expander);
  expander->offset = 0;
  expander->next = expander->filled = 0;
}

uint64_t
sc_expander_size_bound (const ScExpander *expander, uint64_t file_size)
{
  return MIN (file_size, UINT64_C (1) << 40)
         * (expander->is_gzip ? GZIP_BEST_RATIO : BZIP2_BEST_RATIO);
}

/* Lowers @in and @out by what it used and made. */
static Step
step_gzip (ScExpander *self, uint8_t *to, uint32_t *in, uint32_t *out)
{
  self->gzip.next_in = self->buffer + self->next;
  self->gzip.avail_in = *in;
  self->gzip.next_out = to;
  self->gzip.avail_out = *out;

  const int status = inflate (&self->gzip, Z_NO_FLUSH);
  *in = self->gzip.avail_in;
  *out = self->gzip.avail_out;
  return status == Z_STREAM_END                    ? STEP_MEMBER_END
         : status == Z_OK || status == Z_BUF_ERROR ? STEP_MORE
                                                   : STEP_FAILED;
}

static Step
step_bzip2 (ScExpander *self, uint8_t *to, uint32_t *in, uint32_t *out)
{
  self->bzip2.next_in = (char *) self->buffer + self->next;
  self->bzip2.avail_in = *in;
  self->bzip2.next_out = (char *) to;
  self->bzip2.avail_out = *out;

  const int status = BZ2_bzDecompress (&self->bzip2);
  *in = self->bzip2.avail_in;
  *out = self->bzip2.avail_out;
  return status == BZ_STREAM_END ? STEP_MEMBER_END : status == BZ_OK ? STEP_MORE : STEP_FAILED;
}

static bool
begin_member (ScExpander *self, GError **error)
{
  self->in_member = self->is_gzip ? inflateInit2 (&self->gzip, GZIP_WINDOW) == Z_OK
                                  : BZ2_bzDecompressInit (&self->bzip2, 0, 0) == BZ_OK;
  return self->in_member
         || sc_fail (error, SC_ERROR_TOO_LARGE, _ ("not enough memory to decompress the file"));
}

static bool
refill (ScExpander *self, GError **error)
{
  if (self->next < self->filled)
    return true;

  const ssize_t got = pread (self->fd, self->buffer, sizeof self->buffer, self->offset);
  self->next = 0;
  self->filled = (size_t) MAX (got, 0);
  return got >= 0 || sc_fail (error, SC_ERROR_IO, "%s", g_strerror (errno));
}

int64_t
sc_expander_read (ScExpander *expander, uint8_t *to, size_t count, GError **error)
{
  const char *kind = expander->is_gzip ? "gzip" : "bzip2";
  const uint32_t wanted = (uint32_t) MIN (count, UINT32_MAX);
  uint32_t room = wanted;

  while (room == wanted)
    {
      if (!expander->in_member
          && !member_starts (expander->fd, expander->offset, expander->is_gzip))
        return 0;
      if ((!expander->in_member && !begin_member (expander, error)) || !refill (expander, error))
        return -1;

      const uint32_t offered = (uint32_t) (expander->filled - expander->next);
      uint32_t unused = offered;
      const Step step = (expander->is_gzip ? step_gzip : step_bzip2) (expander, to, &unused, &room);

      expander->next += offered - unused;
      expander->offset += offered - unused;
      if (step == STEP_MEMBER_END)
        end_member (expander);
      else if (step == STEP_FAILED || (offered == unused && room == wanted))
        {
          sc_fail (error, SC_ERROR_CORRUPT,
                   step == STEP_FAILED ? _ ("the %s data are corrupt")
                                       : _ ("the %s data are truncated"),
                   kind);
          return -1;
        }
    }
  return wanted - room;
}
