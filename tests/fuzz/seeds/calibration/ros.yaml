header: 
  seq: 0
  stamp: 
    secs: 0
    nsecs:         0
  frame_id: ''
height: 480
width: 640
distortion_model: "plumb_bob"
D: [-0.25, 0.125, 0.001, -0.002, 0.0625]
K: [500.5, 0.25, 320.75, 0.0, 510.0, 240.125, 0.0, 0.0, 1.0]
R: [0.96, 0.0, 0.28, 0.0, 1.0, 0.0, -0.28, 0.0, 0.96]
P: [450.0, 0.0, 330.0, -45.0, 0.0, 450.0, 250.0, 0.0, 0.0, 0.0, 1.0, 0.0]
binning_x: 0
binning_y: 0
roi: 
  x_offset: 0
  y_offset: 0
  height: 0
  width: 0
  do_rectify: False
---
