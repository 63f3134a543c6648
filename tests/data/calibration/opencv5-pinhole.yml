%YAML 1.2
---
calibration_time: "5 o\'clock // \"noon\""
image_width: 640
image_height: 480
# flags: +fix_k4 "and" +fix_k5
flags: 6144 # a bit mask
fisheye_model: false
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 500.5, 0.25, 320.75, 0., 510., 240.125, 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -0.25, 0.125, 0.001, -0.002, 0.0625 ]
