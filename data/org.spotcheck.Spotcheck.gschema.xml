<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.spotcheck.Spotcheck" path="/org/spotcheck/Spotcheck/">
    <key name="window-size" type="(ii)">
      <default>(0, 0)</default>
      <summary>The window’s width and height; 0 suits them to the screen</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="sidebar-width" type="i">
      <default>0</default>
      <summary>The width of the sidebar; 0 is its least</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="view" type="s">
      <choices><choice value="inspect"/><choice value="tune"/><choice value="compare"/></choices>
      <default>'compare'</default>
      <summary>The view that was last used</summary>
    </key>
    <key name="show-kernel-settings" type="b">
      <default>false</default>
      <summary>Whether the GPU kernel’s waves and faults are offered</summary>
    </key>
    <key name="show-waves" type="b">
      <default>true</default>
      <summary>Whether the GPU’s waves are drawn over the image</summary>
    </key>
    <key name="has-started" type="b">
      <default>false</default>
      <summary>Whether a start without a file shows the start page, and not the demo</summary>
    </key>
    <key name="style" type="s">
      <choices><choice value="system"/><choice value="light"/><choice value="dark"/></choices>
      <default>'system'</default>
      <summary>Light, dark, or as the desktop is</summary>
    </key>
    <key name="recent" type="as">
      <default>[]</default>
      <summary>The URIs of recent files, newest first</summary>
    </key>
  </schema>
</schemalist>
