<?xml version="1.0"?>
<opencv_storage>
<calibration_time>"5 o&apos;clock // &quot;noon&quot;"</calibration_time>
<image_width>640</image_width>
<image_height>480</image_height>
<!-- flags: +fix_k4 "and" +fix_k5 -->
<flags>6144</flags> <!-- a bit mask -->
<fisheye_model>0</fisheye_model>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    500.5 0.25 320.75 0. 510. 240.125 0. 0. 1.</data></camera_matrix>
<distortion_coefficients type_id="opencv-matrix">
  <rows>5</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    -0.25 0.125 0.001 -0.002 0.0625</data></distortion_coefficients>
</opencv_storage>
