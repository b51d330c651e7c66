/* The commands of adxv's socket, one to a line. docs/collection.md lists them. */
#pragma once

#include "render/scene.h"

#define SC_ADXV_PORT 8100
#define SC_ADXV_MAX_LINE 4200
#define SC_ADXV_MAX_SPOTS 200000
#define SC_ADXV_TYPES 64

typedef enum
{
  SC_ADXV_NOTHING, /* the line was understood, and asks for nothing yet */
  SC_ADXV_LOAD_IMAGE,
  SC_ADXV_SLAB,
  SC_ADXV_SLABS,
  SC_ADXV_SET_SLAB,
  SC_ADXV_SET_SLABS,
  SC_ADXV_STEPPING, /* sets how adxv's own arrow buttons step, and so changes nothing here */
  SC_ADXV_CONTRAST_MIN,
  SC_ADXV_CONTRAST_MAX,
  SC_ADXV_RAISE_WINDOW,
  SC_ADXV_SPOTS,
  SC_ADXV_SAVE_IMAGE,
  SC_ADXV_EXIT,
} ScAdxvVerb;

/* Borrows from the line and the parser. */
typedef struct
{
  ScAdxvVerb verb;
  const char *text;
  double number;
  GArray *marks; /* of ScSentMark */
} ScAdxvCommand;

/* How spots are drawn. Clients that connect anew for each image expect these to last. Starts
 * zeroed. */
typedef struct
{
  struct
  {
    bool is_defined;
    uint32_t colour;
    double radius;
  } types[SC_ADXV_TYPES];
  double box_radius;
} ScAdxvStyles;

/* One connection's state. Start with only @styles set. */
typedef struct
{
  ScAdxvStyles *styles;
  GArray *marks;
  uint32_t spots_to_come;
} ScAdxvParser;

/* Changes @line, which has lost its newline. It fails on anything that is not the protocol. */
bool sc_adxv_parse (ScAdxvParser *parser, char *line, ScAdxvCommand *command, GError **error);
void sc_adxv_parser_clear (ScAdxvParser *parser);
