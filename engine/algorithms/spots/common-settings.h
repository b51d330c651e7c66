/* Entries that several algorithms' settings tables have. They are read by name. */
#pragma once

#include "algorithms/spots/waves.h"
#include "core/settings.h"

#define SC_SMALLEST_SPOT_SETTING(key, value, unset, largest)                                       \
  {                                                                                                \
    .name = (key), .label = N_ ("Smallest spot"),                                                  \
    .help = N_ ("Spots of fewer pixels are dropped"), .unit = N_ ("px"), .min = 1,                 \
    .max = UINT32_MAX, .initial = (value), .unset_word = (unset), .slider_min = 1,                 \
    .slider_max = 20, .tries = "2,3,4,5,6,8,10", .is_filter = true, .at_most = (largest)           \
  }

#define SC_LARGEST_SPOT_SETTING(key, value)                                                        \
  {                                                                                                \
    .name = (key), .label = N_ ("Largest spot"), .help = N_ ("Spots of more pixels are dropped"),  \
    .unit = N_ ("px"), .min = 1, .max = UINT32_MAX, .initial = (value), .slider_min = 1,           \
    .slider_max = 5000, .slider_logarithmic = true, .is_filter = true                              \
  }

#define SC_BEAM_SETTING(key, title)                                                                \
  {                                                                                                \
    .name = (key), .label = (title),                                                               \
    .help = N_ ("The rings’ centre, from the first pixel’s outer corner; auto takes the frame’s"), \
    .unit = N_ ("px"), .min = -1e6, .max = 1e6, .initial = NAN, .decimals = SC_ANY_DECIMALS,       \
    .unset_word = "auto", .is_rare = true                                                          \
  }

#define SC_BEAM_SETTINGS                                                                           \
  SC_BEAM_SETTING ("beam_x", N_ ("Beam x")), SC_BEAM_SETTING ("beam_y", N_ ("Beam y"))

/* Every table has these. Most finders drop strong pixels by them, as a filter. */
#define SC_FRAME_SETTINGS SC_FRAME_SETTINGS_WITH (true)
#define SC_FRAME_SETTINGS_WITH(filters)                                                            \
  { .name = "d_min",                                                                               \
    .label = N_ ("High-resolution limit"),                                                         \
    .help = N_ ("Pixels of a smaller spacing are left out"),                                       \
    .unit = N_ ("Å"),                                                                              \
    .group = SC_GROUP_RESOLUTION,                                                                  \
    .min = 0.001,                                                                                  \
    .max = 100000,                                                                                 \
    .initial = NAN,                                                                                \
    .decimals = 6,                                                                                 \
    .unset_word = "off",                                                                           \
    .slider_min = 0.5,                                                                             \
    .slider_max = 20,                                                                              \
    .slider_logarithmic = true,                                                                    \
    .is_filter = (filters),                                                                        \
    .at_most = "d_max" },                                                                          \
      { .name = "d_max",                                                                           \
        .label = N_ ("Low-resolution limit"),                                                      \
        .help = N_ ("Pixels of a larger spacing are left out"),                                    \
        .unit = N_ ("Å"),                                                                          \
        .group = SC_GROUP_RESOLUTION,                                                              \
        .min = 0.001,                                                                              \
        .max = 100000,                                                                             \
        .initial = NAN,                                                                            \
        .decimals = 6,                                                                             \
        .unset_word = "off",                                                                       \
        .slider_min = 100,                                                                         \
        .slider_max = 2,                                                                           \
        .slider_logarithmic = true,                                                                \
        .is_filter = (filters),                                                                    \
        .is_rare = true },                                                                         \
      { .name = "exclude_ice",                                                                     \
        .label = N_ ("Exclude ice rings"),                                                         \
        .help = N_ ("Pixels where hexagonal ice has a ring are left out"),                         \
        .kind = SC_SETTING_SWITCH,                                                                 \
        .group = SC_GROUP_RESOLUTION,                                                              \
        .max = 1,                                                                                  \
        .is_filter = (filters),                                                                    \
        .is_rare = true },                                                                         \
      { .name = "ice_width",                                                                       \
        .label = N_ ("Width of ice rings"),                                                        \
        .help = N_ ("The whole width of each excluded ring, in 1/d²"),                             \
        .unit = N_ ("Å⁻²"),                                                                        \
        .group = SC_GROUP_RESOLUTION,                                                              \
        .min = 0.000001,                                                                           \
        .max = 1,                                                                                  \
        .initial = 0.002,                                                                          \
        .decimals = 6,                                                                             \
        .slider_min = 0.0005,                                                                      \
        .slider_max = 0.02,                                                                        \
        .slider_logarithmic = true,                                                                \
        .is_filter = (filters),                                                                    \
        .is_rare = true },                                                                         \
  {                                                                                                \
    .name = "scale", .label = N_ ("Scale"),                                                        \
    .help = N_ ("Finders see pixel values times this, rounded"), .group = SC_GROUP_FLOATS,         \
    .min = 1e-9, .max = 1e9, .initial = 1, .decimals = 9, .slider_min = 0.01, .slider_max = 10000, \
    .slider_logarithmic = true                                                                     \
  }

/* For an algorithm that slides a window. */
#define SC_WAVE_SETTINGS                                                                           \
  { .name = "waves",                                                                               \
    .label = N_ ("Waves"),                                                                         \
    .help = N_ ("Horizontal bands that the GPU kernel cuts the frame into"),                       \
    .group = SC_GROUP_KERNEL,                                                                      \
    .min = 1,                                                                                      \
    .max = SC_MAX_WAVES,                                                                           \
    .initial = NAN,                                                                                \
    .unset_word = "auto",                                                                          \
    .slider_min = 1,                                                                               \
    .slider_max = 512,                                                                             \
    .slider_logarithmic = true },                                                                  \
  {                                                                                                \
    .name = "block", .help = N_ ("Columns a block, for a mask file and for the fault short-halo"), \
    .group = SC_GROUP_KERNEL, .min = 1, .max = SC_MAX_SIDE, .initial = NAN, .unset_word = "auto"   \
  }

/* Every table ends with these. */
#define SC_FOREIGN_SETTINGS                                                                        \
  { .name = "timeout",                                                                             \
    .help = N_ ("Seconds after which a plugin counts as hung"),                                    \
    .group = SC_GROUP_FOREIGN,                                                                     \
    .min = 0.1,                                                                                    \
    .max = 86400,                                                                                  \
    .initial = 15,                                                                                 \
    .decimals = 1 },                                                                               \
      { .name = "options",                                                                         \
        .help = N_ ("Text of its own for a plugin"),                                               \
        .kind = SC_SETTING_TEXT,                                                                   \
        .group = SC_GROUP_FOREIGN,                                                                 \
        .initial = NAN,                                                                            \
        .unset_word = "none",                                                                      \
        .example = "tile=16;fast" },                                                               \
      { .name = "tile_height",                                                                     \
        .help = N_ ("Rows a tile, where a plugin or a mask file has a fixed height"),              \
        .group = SC_GROUP_FOREIGN,                                                                 \
        .min = 1,                                                                                  \
        .max = SC_MAX_SIDE,                                                                        \
        .initial = NAN,                                                                            \
        .unset_word = "auto" },                                                                    \
      { .name = "tolerance",                                                                       \
        .help = N_ ("Pixels within which a listed spot matches"),                                  \
        .group = SC_GROUP_FOREIGN,                                                                 \
        .max = 100,                                                                                \
        .initial = 2,                                                                              \
        .decimals = 6 },                                                                           \
      { .name = "origin",                                                                          \
        .help = N_ ("Where a spot list has the first pixel’s centre"),                             \
        .group = SC_GROUP_FOREIGN,                                                                 \
        .min = -10,                                                                                \
        .max = 10,                                                                                 \
        .initial = NAN,                                                                            \
        .decimals = 3,                                                                             \
        .unset_word = "auto" },                                                                    \
  {                                                                                                \
    .name = "entry", .help = N_ ("Which of a file’s frames or chunks to take, from 1"),            \
    .group = SC_GROUP_FOREIGN, .min = 1, .max = SC_MAX_FRAMES, .initial = NAN,                     \
    .unset_word = "auto"                                                                           \
  }
