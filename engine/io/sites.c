#include "io/sites.h"
#include "core/number.h"

const char *const sc_beam_conventions[] = { "swapped", "denzo",   "from-bottom", "as-named",
                                            "pixels",  "spatial", NULL };

/* A row matches a header whose entry @key has a value with the regular expression @pattern in it,
 * in any case. Gains are DIALS's estimates. */
typedef struct
{
  const char *key, *pattern;
  ScSite site;
} Row;

#define ADSC .traits = SC_SITE_ADSC_LIMITS
#define ADSC_R .traits = (SC_SITE_ADSC_LIMITS | SC_SITE_LOW_GAIN_BINNED)
#define OTHER_ARRAY .traits = (SC_SITE_NO_ADSC | SC_SITE_PIXEL_ARRAY)

#define SHAPE "Shape" /* the entry that sc_site_of_shape() adds */

static const Row rows[] = {
  { SHAPE, "^MarCCD 3072 3072 ", { N_ ("a Rayonix MX225, by its size"), .gain = 1.5 } },
  { SHAPE, "^MarCCD 4096 4096 0.073242$", { N_ ("a Rayonix MX300, by its size"), .gain = 1.5 } },
  { SHAPE, "^MarCCD 4096 4096 0.079346$", { N_ ("a Rayonix MX325, by its size"), .gain = 1.3 } },
  { SHAPE, "^SMV 2304 2304 0.0816$", { N_ ("an ADSC Q4, by its size"), ADSC, .gain = 1.25 } },
  { SHAPE,
    "^SMV (4096 4096 0.0512|2048 2048 0.1024)$",
    { N_ ("an ADSC Q210, by its size"), ADSC, .gain = 2.4 } },
  { SHAPE,
    "^SMV (6144 6144 0.0512|3072 3072 0.1024)$",
    { N_ ("an ADSC Q315, by its size"), ADSC, .gain = 2.4 } },
  { SHAPE,
    "^SMV (4168 4168 0.0648|2084 2084 0.0324)$",
    { N_ ("an ADSC Q270, by its size"), ADSC, .gain = 2.8 } },
  { "DETECTOR_SN", "^[1-9][0-9]{2}$", { N_ ("an ADSC CCD, by its serial number"), ADSC } },
  { "DETECTOR_SN",
    "^4(01|02|14|23|28|29)$",
    { N_ ("an ADSC Q4, by its serial number"), .gain = 1.25 } },
  { "DETECTOR_SN", "^(44[1-8]|901)$", { N_ ("an ADSC Q210, by its serial number"), .gain = 2.4 } },
  { "DETECTOR_SN", "^457$", { N_ ("an ADSC Q210r, by its serial number"), ADSC_R, .gain = 2.4 } },
  { "DETECTOR_SN", "^47[124]$", { N_ ("an ADSC Q270, by its serial number"), .gain = 2.8 } },
  { "DETECTOR_SN", "^9(05|13|25)$", { N_ ("an ADSC Q315, by its serial number"), .gain = 2.4 } },
  { "DETECTOR_SN",
    "^9(07|17|23|26|28|31|33)$",
    { N_ ("an ADSC Q315r, by its serial number"), ADSC_R, .gain = 2.4 } },
  /* These at the ALS subtract a pedestal that their headers don't state. */
  { "DETECTOR_SN", "^(442|445|905)$", { .pedestal = 40 } },
  /* At the ALS only DENZO's keys were kept right. 442 lost them when it moved. */
  { "DETECTOR_SN", "^(442|445|905|907|926)$", { .beam = SC_BEAM_DENZO } },
  /* The Australian Synchrotron, and ID19 at the APS, turn the other way. */
  { "DETECTOR_SN", "^(457|915|928|458|914)$", { .traits = SC_SITE_REVERSED_AXIS } },
  { "DETECTOR_SN", "^(458|914)$", { .beam = SC_BEAM_SPATIAL } },

  { "BEAMLINE", "CETAD", { N_ ("a Ceta-D camera"), OTHER_ARRAY, .gain = 26, .saturation = 8000 } },
  { "DETECTOR_SN",
    "CETAD",
    { N_ ("a Ceta-D camera"), OTHER_ARRAY, .gain = 26, .saturation = 8000 } },
  { "BEAMLINE",
    "^fake$",
    { N_ ("a simulated frame"), SC_SITE_NO_ADSC, SC_BEAM_FROM_BOTTOM, .gain = 1, .pedestal = 1,
      .pedestal_key = "ADC_OFFSET" } },
  { "BEAMLINE",
    "^TimePix_SU$",
    { N_ ("Stockholm’s Timepix"), OTHER_ARRAY, .beam = SC_BEAM_PIXELS, .gain = 1 } },

  /* FEI's cameras, as their MRC headers name them. */
  { "Camera", "Ceta", { N_ ("a Ceta camera"), OTHER_ARRAY, .gain = 26, .saturation = 8000 } },
  { "Camera", "Falcon", { N_ ("a Falcon camera"), OTHER_ARRAY, .saturation = 8000 } },

  /* Bruker's frames. */
  { "DETTYPE", "PHOTONII\\b", { .traits = SC_SITE_PHOTON_II } },
  { "DETTYPE", "EIGER|QUADRO", { N_ ("a DECTRIS detector"), OTHER_ARRAY, .pixel_mm = 0.075 } },

  /* areaDetector writes no PILATUS header, but may name the camera. */
  { "CameraModel",
    "Pilatus",
    { N_ ("a PILATUS"), .traits = SC_SITE_MARKS_GAPS | SC_SITE_PIXEL_ARRAY } },
  /* It interpolates the pixels between its chips, and DIALS searches them. */
  { "instrument/detector/description", "^Lambda$", { .traits = SC_SITE_USABLE_JOINTS } },
  /* Converters widen its pixels, and keep the marker. */
  { "Detector", "EIGER", { .traits = SC_SITE_WAS_16_BITS } },
  { "Detector",
    "S/N 120-0100",
    { N_ ("the PILATUS 12M of Diamond’s I23"), .traits = SC_SITE_BARREL } },
};

ScSite
sc_site_of (const ScHeader *header)
{
  ScSite site = { 0 };

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      const char *value = sc_header_find (header, row->key);

      if (value == NULL
          || !g_regex_match_simple (row->pattern, value, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        continue;
      if (row->site.traits & SC_SITE_NO_ADSC)
        site = (ScSite){ 0 };
      site.traits |= row->site.traits;
      site.why = row->site.why != NULL && (site.gain == 0 || row->site.gain != 0) ? row->site.why
                                                                                  : site.why;
      site.beam = row->site.beam != SC_BEAM_UNSTATED ? row->site.beam : site.beam;
      site.gain = row->site.gain != 0 ? row->site.gain : site.gain;
      site.pedestal = row->site.pedestal != 0 ? row->site.pedestal : site.pedestal;
      site.pedestal_key =
          row->site.pedestal_key != NULL ? row->site.pedestal_key : site.pedestal_key;
      site.saturation = row->site.saturation != 0 ? row->site.saturation : site.saturation;
      site.pixel_mm = row->site.pixel_mm != 0 ? row->site.pixel_mm : site.pixel_mm;
    }
  return site;
}

ScSite
sc_site_of_shape (const ScHeader *header, const char *format, uint64_t width, uint64_t height,
                  double pixel_mm)
{
  g_autoptr (ScHeader) with_shape = sc_header_copy (header);
  g_autofree char *shape = g_strdup_printf ("%s %u %u %s", format, (uint32_t) width,
                                            (uint32_t) height, sc_format_exact (pixel_mm).text);

  sc_header_add (with_shape, SHAPE, shape);
  return sc_site_of (with_shape);
}

void
sc_site_assume_gain (const ScSite *site, ScSensor *sensor, ScHeader *header)
{
  if (site->gain == 0 || site->gain == 1)
    return;
  sensor->gain = site->gain;
  sc_header_warn (header, _ ("A gain of %g is assumed for %s; --gain changes it"), site->gain,
                  _ (site->why));
}
