#!/usr/bin/python3
"""keyboard.py PROGRAM: does the main job by keys alone, and sees only what a screen reader does.

It needs an X display and a session bus of its own, and writes to the present folder."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pyatspi

BUTTONS = {"push button", "button", "toggle button"}
CONTROLS = BUTTONS | {"check box", "slider", "spin button", "combo box"}


def wait_for(what, probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        if time.monotonic() > deadline:
            sys.exit(f"waited in vain for {what}")
        time.sleep(0.1)
    return found


def walk(node):
    yield node
    for child in node:
        if child is not None:
            yield from walk(child)


def everything():
    try:
        return [(node, node.getRoleName(), node.name or "") for node in walk(pyatspi.Registry.getDesktop(0))]
    except Exception:  # A widget went away meanwhile.
        return []


def named(role, text):
    return wait_for(f"{role} “{text}”", lambda: [n for n, r, name in everything() if r in role and text in name])[-1]


def xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True)
    time.sleep(0.15)


def focus_window(title):
    """There is no window manager to do it."""
    xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")


def tab_to(role, text):
    named(role, text)
    goals = [node for node, its_role, name in everything() if its_role in role and text in name]
    for _ in range(100):
        for node in goals:
            node.clearCache()
            if node.getState().contains(pyatspi.STATE_FOCUSED):
                return
        xdotool("key", "Tab")
    sys.exit(f"Tab never reaches “{text}”")


def answer_chooser(title, name):
    focus_window(title)
    time.sleep(1)
    xdotool("key", "ctrl+l" if title.startswith("Open") else "ctrl+a")
    xdotool("type", str(Path(name).resolve()))
    time.sleep(1)
    xdotool("key", "Return")


def unnamed(node):
    """The parts of a control share its name."""
    if node.getRoleName() in CONTROLS:
        return [] if node.name and not node.name.startswith(("Gtk", "Adw")) else [f"{node} in {node.parent}"]
    return [item for child in node if child is not None for item in unnamed(child)]


def other_views():
    xdotool("key", "ctrl+1", "n")
    named(["label"], "3 spots")
    named(["label"], "Selected spot")
    xdotool("key", "ctrl+2")
    tab_to(["slider"], "Count threshold")
    xdotool("key", "--delay", "5", *["Right"] * 90)
    named(["label"], "+0 −2")
    tab_to(BUTTONS, "Keep")
    xdotool("key", "space")
    named(["label"], "Move a slider")
    xdotool("key", "k")
    tab_to(["text"], "Numbers of the shape")
    xdotool("type", "1 1 9 9")
    xdotool("key", "Return")
    named(["label"], "1 shape")
    assert not unnamed(pyatspi.Registry.getDesktop(0)), unnamed(pyatspi.Registry.getDesktop(0))


def work():
    focus_window("Spotcheck")
    named(["label"], "agree: 829 spots")
    assert not unnamed(pyatspi.Registry.getDesktop(0)), unnamed(pyatspi.Registry.getDesktop(0))

    xdotool("key", "ctrl+o")
    answer_chooser("Open Frames", "tall.h5")
    focus_window("tall.h5")
    tab_to(["slider"], "Signal to noise")
    xdotool("key", "Left")
    named(["label"], "emulated GPU kernel agree")
    xdotool("key", "shift+Tab", "3", "Return")
    named(["label"], "agree: 3 spots")

    tab_to(BUTTONS, "kernel’s settings")
    xdotool("key", "space")
    tab_to(BUTTONS, "Fault")
    for key in ("space", "Down", "Return"):
        xdotool("key", key)
        time.sleep(0.3)
    named(["label"], "differ: 72 pixels, 3 spots changed")
    named(["label"], "exactly")
    xdotool("key", "n", "Escape", "Return")
    named(["label"], "Pixel 6")

    xdotool("key", "ctrl+s")
    answer_chooser("Save the Workspace", "kept.json")
    wait_for("the workspace", Path("kept.json").exists)
    assert "fault=raw-main-loop" in Path("kept.json").read_text()
    focus_window("tall.h5")
    other_views()
    xdotool("key", "shift+F9", "ctrl+q")


def main():
    subprocess.run([sys.argv[1] + "-cli", "bin", "demo:tall", "--factors", "1x1", "--op", "sum", "-o", "tall.h5"],
                   check=True, stdout=subprocess.DEVNULL)
    pyatspi.Registry.getDesktop(0)
    environment = {name: value for name, value in os.environ.items() if name not in ("GTK_A11Y", "GSETTINGS_BACKEND")}
    program = subprocess.Popen([sys.argv[1]], env=environment | {"GSK_RENDERER": "cairo", "GDK_BACKEND": "x11"})
    try:
        work()
        assert program.wait(30) == 0
    finally:
        program.kill()


if __name__ == "__main__":
    main()
