<?xml version="1.0"?>
<opencv_storage>
<calibration_time>"5 o&apos;clock // &quot;noon&quot;"</calibration_time>
<image_width>640</image_width>
<image_height>480</image_height>
<!-- flags: +fix_k4 "and" +fix_k5 -->
<flags>6144</flags> <!-- a bit mask -->
<fisheye_model type_id="opencv-matrix">
  <rows>4</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    0. 0. 0. 0.</data></fisheye_model>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    5.0050000000000000e+02 2.5000000000000000e-01 3.2075000000000000e+02
    0. 510. 2.4012500000000000e+02 0. 0. 1.</data></camera_matrix>
<distortion_coefficients type_id="opencv-matrix">
  <rows>5</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    -2.5000000000000000e-01 1.2500000000000000e-01
    1.0000000000000000e-03 -2.0000000000000000e-03
    6.2500000000000000e-02</data></distortion_coefficients>
</opencv_storage>
