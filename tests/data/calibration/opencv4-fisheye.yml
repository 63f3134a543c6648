%YAML:1.0
---
cameraResolution: [ 640, 480 ]
fisheye_model: !!opencv-matrix
   rows: 4
   cols: 1
   dt: d
   data: [ 1., 0., 0., 0. ]
cameraMatrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 5.0050000000000000e+02, 2.5000000000000000e-01,
       3.2075000000000000e+02, 0., 510., 2.4012500000000000e+02, 0., 0.,
       1. ]
dist_coeffs: !!opencv-matrix
   rows: 1
   cols: 4
   dt: d
   data: [ -2.5000000000000000e-01, 1.2500000000000000e-01,
       1.0000000000000000e-03, -2.0000000000000000e-03 ]
