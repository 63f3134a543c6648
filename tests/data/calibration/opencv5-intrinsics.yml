%YAML 1.2
---
M1: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 500.5, 0.25, 320.75, 0., 510., 240.125, 0., 0., 1. ]
D1: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -0.25, 0.125, 0.001, -0.002, 0.0625 ]
M2: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 520., 0.25, 320.75, 0., 510., 240.125, 0., 0., 1. ]
D2: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ 0.25, -0.125, -0.001, 0.002, -0.0625 ]
