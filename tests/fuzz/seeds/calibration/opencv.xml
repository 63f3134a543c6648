<?xml version="1.0"?>
<opencv_storage>
<cameraResolution>
  640 480</cameraResolution>
<fisheye_model>1</fisheye_model>
<cameraMatrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    500.5 0.25 320.75 0. 510. 240.125 0. 0. 1.</data></cameraMatrix>
<dist_coeffs type_id="opencv-matrix">
  <rows>1</rows>
  <cols>4</cols>
  <dt>d</dt>
  <data>
    -0.25 0.125 0.001 -0.002</data></dist_coeffs>
</opencv_storage>
