%YAML:1.0
---
calibration_time: "5 o\'clock // \"noon\""
image_width: 640
image_height: 480
# flags: +fix_k4 "and" +fix_k5
flags: 6144 # a bit mask
fisheye_model: !!opencv-matrix
   rows: 4
   cols: 1
   dt: d
   data: [ 0., 0., 0., 0. ]
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 5.0050000000000000e+02, 2.5000000000000000e-01,
       3.2075000000000000e+02, 0., 510., 2.4012500000000000e+02, 0., 0.,
       1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -2.5000000000000000e-01, 1.2500000000000000e-01,
       1.0000000000000000e-03, -2.0000000000000000e-03,
       6.2500000000000000e-02 ]
