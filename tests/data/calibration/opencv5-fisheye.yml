%YAML 1.2
---
cameraResolution: [ 640, 480 ]
fisheye_model: true
cameraMatrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 500.5, 0.25, 320.75, 0., 510., 240.125, 0., 0., 1. ]
dist_coeffs: !!opencv-matrix
   rows: 1
   cols: 4
   dt: d
   data: [ -0.25, 0.125, 0.001, -0.002 ]
