<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/spotcheck">
    <file>style.css</file>
    <file>menus.ui</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/org.spotcheck.Spotcheck.svg">org.spotcheck.Spotcheck.svg</file>
  </gresource>
</gresources>
