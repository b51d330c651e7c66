/* Drives a real window, and reads what it draws. */
#pragma once

#include "support/support.h"
#include "window/window.h"

extern ScShell *window;
extern bool waits_for_workers; /* in settle() */

/* Returns false without a display. */
bool driver_init (void);

/* What main() returns without a display: it reports @path as skipped. */
int skip_without_display (const char *path);

void open_window (const char *path, const char *a, const char *b);
void close_window (void);

/* Runs the main loop until the finders are done and the window is drawn. */
void settle (void);

/* Runs the main loop until @condition holds. */
#define WAIT_FOR(condition)                                                                        \
  for (int turns = 0; !holds (condition); turns++)                                                 \
  wait_a_turn (turns, #condition)
void wait_a_turn (int turns, const char *condition);

/* Hides from the compiler that only callbacks change the condition. */
static inline bool
holds (bool condition)
{
  return condition;
}

ScModels *models (void);
/* By its name; one that is in sight, if there is one. */
void *widget (const char *name);
const char *label_text (const char *name);

void act (const char *detailed_action);
/* The action NAME-at, for a file. */
void act_on (const char *action, const char *path);
void press (const char *name);
void show_tab (const char *tabs, const char *name);
void answer (const char *response);
/* Waits for the survey too. */
void settle_survey (void);
/* Runs an action that scans, to its end. */
void scan (const char *action);
void type_into (const char *name, const char *text);
void choose (const char *name, const char *item);

/* Real input through the X server. Returns false, with the test skipped, without xdotool. */
bool xdotool (const char *arguments);

/* The xdotool command that moves the pointer to a position in a widget. */
const char *move_to (const char *name, double x, double y);

/* The same to a place in the frame. */
const char *at (double x, double y);
bool drag (double from_x, double from_y, double to_x, double to_y);
/* Without a window manager, nothing else gives the window the keyboard. */
bool keys (const char *names);

/* What the canvas draws. */
cairo_surface_t *grab_canvas (void);
uint32_t colour_at (ScPoint view_position);

/* Canvas pixels of exactly @colour within @reach of a position. */
int count_colour (uint32_t colour, ScPoint view_position, int reach);

ScPoint on_canvas (double x, double y);
