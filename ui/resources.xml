<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/spotcheck">
    <file>style.css</file>
    <file>canvas/stage.ui</file>
    <file>compare/diagnosis.ui</file>
    <file>compare/page.ui</file>
    <file>compare/verdict.ui</file>
    <file>event/page.ui</file>
    <file>files/figure.ui</file>
    <file>inspect/binning.ui</file>
    <file>inspect/centre.ui</file>
    <file>inspect/drift.ui</file>
    <file>inspect/headline.ui</file>
    <file>inspect/lattice.ui</file>
    <file>inspect/lists-page.ui</file>
    <file>inspect/page.ui</file>
    <file>inspect/profiles.ui</file>
    <file>inspect/spot-card.ui</file>
    <file>live/bar.ui</file>
    <file>scan/page.ui</file>
    <file>scan/timeline.ui</file>
    <file>tune/figures.ui</file>
    <file>tune/headline.ui</file>
    <file>tune/mask-page.ui</file>
    <file>tune/page.ui</file>
    <file>tune/search.ui</file>
    <file>window/menus.ui</file>
    <file>window/notices.ui</file>
    <file>window/start-page.ui</file>
    <file>window/window.ui</file>
    <file alias="icons/scalable/actions/sc-beam-symbolic.svg">icons/sc-beam-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-box-symbolic.svg">icons/sc-box-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-contrast-symbolic.svg">icons/sc-contrast-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-layers-symbolic.svg">icons/sc-layers-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-line-symbolic.svg">icons/sc-line-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-mask-symbolic.svg">icons/sc-mask-symbolic.svg</file>
    <file alias="icons/scalable/actions/sc-pan-symbolic.svg">icons/sc-pan-symbolic.svg</file>
    <file alias="icons/scalable/apps/org.spotcheck.Spotcheck.svg">org.spotcheck.Spotcheck.svg</file>
  </gresource>
</gresources>
