#include "core/system.h"

#include <locale.h>
#include <malloc.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

#define HUGE_PAGE ((size_t) 2 << 20)
#define SPARE_BYTES ((size_t) 128 << 20)

static atomic_int isa_limit = SC_ISA_AVX512;
static const char *own_library;

double
sc_now_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec * 1e-6;
}

void *
sc_try_alloc (size_t count, size_t size, GError **error)
{
  size_t bytes = 0;
  uint8_t *buffer = g_size_checked_mul (&bytes, count, size) ? g_try_malloc (MAX (bytes, 1)) : NULL;

  if (buffer == NULL)
    {
      sc_fail (error, SC_ERROR_EXHAUSTED, _ ("not enough memory for %.0f MB"),
               (double) count * (double) size / 1e6);
      return NULL;
    }
  if (bytes >= 2 * HUGE_PAGE)
    {
      const size_t lead = -(uintptr_t) buffer % HUGE_PAGE;

      madvise (buffer + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
  return buffer;
}

bool
sc_has_memory_for (size_t bytes)
{
  void *memory =
      mmap (NULL, bytes + SPARE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  return memory != MAP_FAILED && munmap (memory, bytes + SPARE_BYTES) == 0;
}

static ScIsa
detect_isa (void)
{
  ScIsa best = SC_ISA_PORTABLE;

#if SC_HAVE_X86
  if (__builtin_cpu_supports ("avx2"))
    best = __builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq")
                   && __builtin_cpu_supports ("avx512vl")
               ? SC_ISA_AVX512
               : SC_ISA_AVX2;
#endif
  for (ScIsa isa = SC_ISA_PORTABLE; isa < best; isa++)
    if (g_strcmp0 (g_getenv ("SPOTCHECK_ISA"), sc_isa_name (isa)) == 0)
      return isa;
  return best;
}

ScIsa
sc_isa (void)
{
  static atomic_int detected = -1;

  if (detected < 0)
    detected = (int) detect_isa ();
  return (ScIsa) MIN (detected, isa_limit);
}

void
sc_isa_limit (ScIsa highest)
{
  isa_limit = (int) highest;
}

const char *
sc_isa_name (ScIsa isa)
{
  return isa == SC_ISA_AVX512 ? "avx512" : isa == SC_ISA_AVX2 ? "avx2" : "portable";
}

char *
sc_processor_name (void)
{
  g_autofree char *info = NULL;

  if (g_file_get_contents ("/proc/cpuinfo", &info, NULL, NULL))
    {
      const char *line = strstr (info, "model name");
      const char *colon = line != NULL ? strchr (line, ':') : NULL;

      if (colon != NULL)
        return g_strstrip (g_strndup (colon + 1, strcspn (colon + 1, "\n")));
    }
  return g_strdup (_ ("unknown processor"));
}

void
sc_set_own_location (const char *library)
{
  own_library = realpath (library, NULL);
}

/* The build tree or the prefix. Programs lie one folder below it, and the library may lie deeper.
 */
static char *
find_own_root (void)
{
  g_autofree char *program =
      own_library != NULL ? g_strdup (own_library) : g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = program != NULL ? g_path_get_dirname (program) : NULL;

  if (folder == NULL)
    return NULL;
  if (own_library != NULL && g_str_has_suffix (folder, "/engine/public"))
    return g_canonicalize_filename ("../..", folder);
  return g_str_has_suffix (folder, "/" SC_LIBDIR)
             ? g_strndup (folder, strlen (folder) - strlen (SC_LIBDIR))
             : g_path_get_dirname (folder);
}

char *
sc_find_own_file (const char *in_build, const char *installed)
{
  g_autofree char *root = find_own_root ();
  const char *const places[] = { in_build, installed };

  for (size_t i = 0; root != NULL && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_canonicalize_filename (places[i], root);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

void
sc_init_memory (void)
{
#ifdef __GLIBC__
  mallopt (M_MMAP_THRESHOLD, 32 << 20);
  mallopt (M_TRIM_THRESHOLD, 128 << 20);
  mallopt (M_ARENA_MAX, 2);
#endif
}

void
sc_bind_translations (void)
{
  g_autofree char *translations = sc_find_own_file ("po", SC_LOCALEDIR);

  if (translations != NULL)
    bindtextdomain (GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

void
sc_init_locale (void)
{
  /* Messages are UTF-8 throughout; without this the C locale prints "?" for "Å". */
  if (setlocale (LC_ALL, "") == NULL || g_strcmp0 (setlocale (LC_CTYPE, NULL), "C") == 0)
    setlocale (LC_CTYPE, "C.UTF-8");
  sc_bind_translations ();
  textdomain (GETTEXT_PACKAGE);
}
