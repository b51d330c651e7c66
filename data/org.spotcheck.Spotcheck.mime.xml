<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="image/x-cbf">
    <comment>Crystallographic binary file</comment>
    <glob pattern="*.cbf"/>
    <glob pattern="*.cbf.gz" weight="60"/>
    <glob pattern="*.cbf.bz2" weight="60"/>
    <magic><match type="string" offset="0" value="###CBF"/></magic>
  </mime-type>
  <mime-type type="image/x-smv">
    <comment>SMV detector image</comment>
    <glob pattern="*.smv"/>
    <glob pattern="*.img"/>
    <magic><match type="string" offset="1:4" value="HEADER_BYTES="/></magic>
  </mime-type>
  <mime-type type="image/x-esrf-edf">
    <comment>ESRF data format image</comment>
    <glob pattern="*.edf"/>
  </mime-type>
  <mime-type type="image/x-mrc">
    <comment>MRC image or volume</comment>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.mrc"/>
    <magic><match type="string" offset="208" value="MAP "/></magic>
  </mime-type>
  <mime-type type="application/x-nexus-hdf5">
    <comment>NeXus or CXI data</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.nxs"/>
    <glob pattern="*.cxi"/>
  </mime-type>
  <mime-type type="application/x-spotcheck-workspace">
    <comment>Spotcheck workspace</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*workspace.json" weight="60"/>
    <magic><match type="string" offset="0:64" value="&quot;spotcheck-workspace&quot;"/></magic>
  </mime-type>
</mime-info>
