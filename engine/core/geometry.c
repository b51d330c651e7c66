#include "core/geometry.h"

#include "core/number.h"

#define SQUARE_DEGREES 1e-4
#define DERIVED_DIGITS 9
/* How far stated values may be from those of the axes without a warning. */
#define AGREEING_PIXELS 1.5
#define AGREEING_SHARE 0.002

ScGeometry
sc_geometry_unknown (void)
{
  return (ScGeometry){
    NAN, NAN,         NAN,         NAN,         NAN,
    NAN, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, .rotation = { NAN, 0, { 1, 0, 0 } },
  };
}

void
sc_geometry_swing (ScGeometry *geometry, ScVector axis, double radians)
{
  if (!isfinite (radians) || radians == 0)
    return;
  geometry->fast = sc_vector_rotate (geometry->fast, axis, radians);
  geometry->slow = sc_vector_rotate (geometry->slow, axis, radians);
  geometry->anchor = sc_vector_rotate (geometry->anchor, axis, radians);
}

double
sc_geometry_tilt (const ScGeometry *geometry)
{
  const ScVector normal = sc_vector_cross (geometry->fast, geometry->slow);
  const double tilt = atan2 (hypot (normal.x, normal.y), fabs (normal.z)) * 180 / M_PI;

  return tilt > SQUARE_DEGREES ? tilt : 0;
}

/* Where the beam meets a plane; failing that, the foot of the normal from the sample. */
static ScVector
natural_anchor (ScVector corner, ScVector normal)
{
  const double height = sc_vector_dot (corner, normal);

  return height * normal.z > 0 && fabs (normal.z) > 0.1 ? (ScVector){ 0, 0, height / normal.z }
                                                        : sc_vector_scale (normal, height);
}

/* How many steps along each of two axes make up @offset, which lies in their plane. */
static void
count_steps (ScVector offset, ScVector fast, ScVector slow, double *x, double *y)
{
  const ScVector normal = sc_vector_cross (fast, slow);

  *x = sc_vector_dot (sc_vector_cross (offset, slow), normal) / sc_vector_dot (normal, normal);
  *y = sc_vector_dot (sc_vector_cross (fast, offset), normal) / sc_vector_dot (normal, normal);
}

bool
sc_geometry_place (ScGeometry *geometry, ScVector corner, ScVector fast, ScVector slow)
{
  const ScVector anchor = natural_anchor (corner, sc_vector_unit (sc_vector_cross (fast, slow)));
  double x = 0, y = 0;

  if (!(sc_vector_length (anchor) > 0) || !isfinite (sc_vector_length (anchor)))
    return false;
  geometry->fast = sc_vector_unit (fast);
  geometry->slow = sc_vector_unit (slow);
  geometry->anchor = sc_vector_unit (anchor);
  count_steps (sc_vector_add (anchor, -1, corner), geometry->fast, geometry->slow, &x, &y);
  geometry->distance_mm = sc_round_to_digits (sc_vector_length (anchor), DERIVED_DIGITS);
  geometry->beam_x_px = sc_round_to_digits (x / geometry->pixel_x_mm, DERIVED_DIGITS);
  geometry->beam_y_px = sc_round_to_digits (y / geometry->pixel_y_mm, DERIVED_DIGITS);
  return true;
}

static bool
is_near_length (double length, double stated)
{
  return !(fabs (length / stated - 1) > AGREEING_SHARE);
}

static bool
is_near_beam (const ScGeometry *stated, double x, double y)
{
  return !(hypot (x - stated->beam_x_px, y - stated->beam_y_px) > AGREEING_PIXELS);
}

/* Of a swung detector, files state the beam position and distance that it had before the swing. */
void
sc_geometry_follow_axes (ScGeometry *geometry, const ScPanel *panel, ScHeader *header)
{
  const ScVector normal = sc_vector_unit (sc_vector_cross (panel->fast, panel->slow));
  const double height = sc_vector_dot (panel->corner, normal);
  ScGeometry placed = *geometry;
  double x = 0, y = 0;

  placed.pixel_x_mm = sc_round_to_digits (sc_vector_length (panel->fast), DERIVED_DIGITS);
  placed.pixel_y_mm = sc_round_to_digits (sc_vector_length (panel->slow), DERIVED_DIGITS);
  if (!sc_geometry_place (&placed, panel->corner, panel->fast, panel->slow)
      || fabs (height) < 10 * placed.pixel_x_mm
      || fabs (log (placed.pixel_x_mm / geometry->pixel_x_mm)) > log (1.5)
      || (geometry->distance_mm > 0 && placed.anchor.z < -0.999))
    {
      if (header != NULL && geometry->distance_mm > 0)
        sc_header_warn (header, _ ("The file’s axes put the detector where none can be, so its "
                                   "stated distance and beam centre are used"));
      if (isnan (geometry->pixel_x_mm))
        {
          geometry->pixel_x_mm = placed.pixel_x_mm;
          geometry->pixel_y_mm = placed.pixel_y_mm;
        }
      return;
    }
  count_steps (sc_vector_add (sc_vector_scale (normal, height), -1, panel->corner), panel->fast,
               panel->slow, &x, &y);
  if (!is_near_length (placed.distance_mm, geometry->distance_mm))
    {
      placed.anchor = sc_vector_scale (placed.anchor, placed.distance_mm / fabs (height));
      placed.distance_mm = sc_round_to_digits (fabs (height), DERIVED_DIGITS);
    }
  if (header != NULL && !is_near_length (placed.distance_mm, geometry->distance_mm))
    sc_header_warn (
        header, _ ("The file’s axes give a distance of %.6g mm, which is used; it states %.6g mm"),
        placed.distance_mm, geometry->distance_mm);
  if (header != NULL && !is_near_beam (geometry, placed.beam_x_px, placed.beam_y_px)
      && !is_near_beam (geometry, x, y))
    sc_header_warn (
        header,
        _ ("The file’s axes give a beam centre of %.6g, %.6g, which is used; it states %.6g, %.6g"),
        placed.beam_x_px, placed.beam_y_px, geometry->beam_x_px, geometry->beam_y_px);
  *geometry = placed;
}

static ScSurface
surface_of (const ScPanel *panel, ScLayout layout, ScVector shift, double wavelength_a)
{
  const ScRegion block = panel->blocks[layout];
  const ScVector corner = sc_vector_add (panel->corner, 1, shift);

  return (ScSurface){
    .wavelength_a = wavelength_a,
    .first_pixel = sc_vector_add (sc_vector_add (corner, 0.5 - block.left, panel->fast),
                                  0.5 - block.top, panel->slow),
    .step_x = panel->fast,
    .step_y = panel->slow,
  };
}

static void
place_as (ScGeometry *geometry, const ScSurface *flat)
{
  geometry->pixel_x_mm = sc_round_to_digits (sc_vector_length (flat->step_x), 12);
  geometry->pixel_y_mm = sc_round_to_digits (sc_vector_length (flat->step_y), 12);
  geometry->detector = NULL;
  geometry->unmodelled = sc_geometry_place (geometry, sc_surface_position (flat, -0.5, -0.5),
                                            flat->step_x, flat->step_y)
                             ? NULL
                             : _ ("the detector’s plane goes through the sample");
}

void
sc_geometry_set_detector (ScGeometry *geometry, const ScDetector *detector)
{
  const ScPanelGrid *stored = &detector->grids[SC_AS_STORED];
  double nearest = -INFINITY;

  geometry->layout = SC_AS_STORED;
  for (uint32_t i = 0; i < detector->count; i++)
    {
      const ScRegion block = detector->panels[i].blocks[SC_AS_STORED];
      const ScSurface flat = surface_of (&detector->panels[i], SC_AS_STORED, (ScVector){ 0 }, NAN);
      double x = block.left, y = block.top;

      sc_surface_meet (&flat, (ScVector){ 0, 0, 1 }, &x, &y);

      const double cosine =
          sc_vector_unit (sc_surface_position (&flat, fmin (fmax (x, block.left), block.right),
                                               fmin (fmax (y, block.top), block.bottom)))
              .z;
      if (i > 0 && !(cosine > nearest))
        continue;
      nearest = cosine;
      geometry->beam_panel = i;
      place_as (geometry, &flat);
    }

  const ScRegion first = detector->panels[0].blocks[SC_AS_STORED];
  if (first.right - first.left < stored->width || first.bottom - first.top < stored->height)
    geometry->detector = detector;
}

void
sc_geometry_restate (ScGeometry *geometry, double distance_mm, double beam_x_px, double beam_y_px)
{
  ScSurface surface;

  sc_geometry_surface (geometry, &surface);
  surface.detector = NULL;
  geometry->anchor = sc_vector_scale (
      sc_surface_position (&surface, beam_x_px - 0.5, beam_y_px - 0.5), 1 / distance_mm);
  geometry->distance_mm = distance_mm;
  geometry->beam_x_px = beam_x_px;
  geometry->beam_y_px = beam_y_px;
}

void
sc_geometry_shift (ScGeometry *geometry, ScVector by_mm)
{
  const ScDetector *detector = geometry->detector;
  ScSurface surface;

  if (sc_vector_length (by_mm) == 0)
    return;
  sc_geometry_surface (geometry, &surface);
  surface.detector = NULL;
  surface.first_pixel = sc_vector_add (surface.first_pixel, 1, by_mm);
  place_as (geometry, &surface);
  geometry->detector = detector;
}

void
sc_geometry_set_layout (ScGeometry *geometry, ScLayout layout)
{
  const ScRegion *blocks = geometry->detector->panels[geometry->beam_panel].blocks;

  geometry->beam_x_px += (double) blocks[layout].left - blocks[geometry->layout].left;
  geometry->beam_y_px += (double) blocks[layout].top - blocks[geometry->layout].top;
  geometry->layout = layout;
}

ScGeometry
sc_geometry_flat_at (const ScGeometry *geometry, double x, double y)
{
  ScGeometry flat = *geometry;
  ScSurface surface;

  if (geometry->detector == NULL)
    return flat;
  sc_geometry_surface (geometry, &surface);
  surface = sc_surface_of_panel (&surface,
                                 sc_detector_panel_at (geometry->detector, geometry->layout, x, y));
  place_as (&flat, &surface);
  flat.layout = SC_AS_STORED;
  return flat;
}

void
sc_geometry_drop_placeholders (ScGeometry *geometry)
{
  double *const lengths[] = { &geometry->wavelength_a, &geometry->distance_mm,
                              &geometry->pixel_x_mm, &geometry->pixel_y_mm };

  for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++)
    if (!isfinite (*lengths[i]) || *lengths[i] <= 0)
      *lengths[i] = NAN;
  if (isnan (geometry->pixel_y_mm))
    geometry->pixel_y_mm = geometry->pixel_x_mm;
  if (!isfinite (geometry->beam_x_px) || !isfinite (geometry->beam_y_px)
      || (geometry->beam_x_px == 0 && geometry->beam_y_px == 0))
    geometry->beam_x_px = geometry->beam_y_px = NAN;
}

bool
sc_geometry_surface (const ScGeometry *geometry, ScSurface *surface)
{
  *surface = (ScSurface){
    .wavelength_a = geometry->wavelength_a,
    .first_pixel = sc_vector_scale (geometry->anchor, geometry->distance_mm),
    .step_x = sc_vector_scale (geometry->fast, geometry->pixel_x_mm),
    .step_y = sc_vector_scale (geometry->slow, geometry->pixel_y_mm),
  };
  surface->first_pixel =
      sc_surface_position (surface, 0.5 - geometry->beam_x_px, 0.5 - geometry->beam_y_px);
  if (geometry->detector != NULL)
    {
      const ScSurface unmoved = surface_of (&geometry->detector->panels[geometry->beam_panel],
                                            geometry->layout, (ScVector){ 0 }, NAN);

      surface->detector = geometry->detector;
      surface->layout = geometry->layout;
      surface->shift = sc_vector_add (surface->first_pixel, -1, unmoved.first_pixel);
      /* That much comes from rounding the distance and the beam position. */
      if (sc_vector_length (surface->shift) < 1e-5)
        surface->shift = (ScVector){ 0 };
    }
  return geometry->unmodelled == NULL
         && isfinite (surface->wavelength_a + sc_vector_length (surface->first_pixel));
}

double
sc_geometry_resolution (const ScGeometry *geometry, double x, double y)
{
  ScSurface surface;

  return sc_geometry_surface (geometry, &surface)
             ? 1 / sqrt (sc_surface_inverse_d_squared (&surface, x, y))
             : NAN;
}

ScSurface
sc_surface_of_panel (const ScSurface *surface, uint32_t panel)
{
  return surface->detector != NULL ? surface_of (&surface->detector->panels[panel], surface->layout,
                                                 surface->shift, surface->wavelength_a)
                                   : *surface;
}

ScVector
sc_surface_position (const ScSurface *surface, double x, double y)
{
  ScSurface flat;

  if (surface->detector != NULL)
    {
      flat = sc_surface_of_panel (surface,
                                  sc_detector_panel_at (surface->detector, surface->layout, x, y));
      surface = &flat;
    }
  return sc_vector_add (sc_vector_add (surface->first_pixel, x, surface->step_x), y,
                        surface->step_y);
}

double
sc_inverse_d_squared (ScVector place, double wavelength_a)
{
  const double across = place.x * place.x + place.y * place.y;
  const double length = sqrt (across + place.z * place.z);
  /* 1 − cos 2θ, in a form that doesn't cancel at small angles. */
  const double versine =
      place.z > 0 ? across / (length * (length + place.z)) : 1 - place.z / length;

  return 2 * versine / (wavelength_a * wavelength_a);
}

double
sc_surface_inverse_d_squared (const ScSurface *surface, double x, double y)
{
  return sc_inverse_d_squared (sc_surface_position (surface, x, y), surface->wavelength_a);
}

ScVector
sc_surface_scattering_vector (const ScSurface *surface, double x, double y)
{
  return sc_vector_scale (sc_vector_add (sc_vector_unit (sc_surface_position (surface, x, y)), -1,
                                         (ScVector){ 0, 0, 1 }),
                          1 / surface->wavelength_a);
}

bool
sc_surface_equal (const ScSurface *a, const ScSurface *b)
{
  return a->wavelength_a == b->wavelength_a && sc_vector_equal (a->first_pixel, b->first_pixel)
         && sc_vector_equal (a->step_x, b->step_x) && sc_vector_equal (a->step_y, b->step_y)
         && a->detector == b->detector && a->layout == b->layout;
}

bool
sc_surface_meet (const ScSurface *surface, ScVector ray, double *x, double *y)
{
  const ScVector normal = sc_vector_cross (surface->step_x, surface->step_y);
  const double length = sc_vector_dot (surface->first_pixel, normal) / sc_vector_dot (ray, normal);

  count_steps (sc_vector_add (sc_vector_scale (ray, length), -1, surface->first_pixel),
               surface->step_x, surface->step_y, x, y);
  return length > 0 && isfinite (length);
}

bool
sc_surface_ring_point (const ScSurface *surface, double inverse_d_squared, double azimuth,
                       double *x, double *y)
{
  const double cosine = 1 - inverse_d_squared * surface->wavelength_a * surface->wavelength_a / 2;
  const double sine = sqrt (1 - cosine * cosine);

  return sc_surface_meet (surface, (ScVector){ sine * cos (azimuth), sine * sin (azimuth), cosine },
                          x, y);
}

double
sc_surface_steepest_change (const ScSurface *surface)
{
  const ScVector normal = sc_vector_unit (sc_vector_cross (surface->step_x, surface->step_y));
  const double nearest = fabs (sc_vector_dot (surface->first_pixel, normal));

  return sc_vector_length (surface->step_x) / nearest / surface->wavelength_a;
}
