%YAML 1.2
---
K: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 500.5, 0.25, 320.75, 0., 510., 240.125, 0., 0., 1. ]
R: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 0.95999999999999996, 0., 0.28000000000000003, 0., 1., 0.,
       -0.28000000000000003, 0., 0.95999999999999996 ]
P: !!opencv-matrix
   rows: 3
   cols: 4
   dt: d
   data: [ 450., 0., 330., 0., 0., 450., 250., 0., 0., 0., 1., 0. ]
...
---
D: !!opencv-nd-matrix
   sizes: [ 5 ]
   dt: d
   data: [ -0.25, 0.125, 0.001, -0.002, 0.0625 ]
resolution: !!opencv-nd-matrix
   sizes: [ 2 ]
   dt: i
   data: [ 640, 480 ]
