<?xml version="1.0"?>
<opencv_storage>
<cameraResolution>
  640 480</cameraResolution>
<fisheye_model type_id="opencv-matrix">
  <rows>4</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    1. 0. 0. 0.</data></fisheye_model>
<cameraMatrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    5.0050000000000000e+02 2.5000000000000000e-01 3.2075000000000000e+02
    0. 510. 2.4012500000000000e+02 0. 0. 1.</data></cameraMatrix>
<dist_coeffs type_id="opencv-matrix">
  <rows>1</rows>
  <cols>4</cols>
  <dt>d</dt>
  <data>
    -2.5000000000000000e-01 1.2500000000000000e-01
    1.0000000000000000e-03 -2.0000000000000000e-03</data></dist_coeffs>
</opencv_storage>
