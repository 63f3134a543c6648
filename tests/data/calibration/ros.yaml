image_width: 640
image_height: 480
camera_name: left
camera_matrix:
  rows: 3
  cols: 3
  data: [500.5, 0.25, 320.75, 0, 510, 240.125, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.25, 0.125, 0.001, -0.002, 0.0625]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.95999999999999996, 0, 0.28000000000000003, 0, 1, 0, -0.28000000000000003, 0, 0.95999999999999996]
projection_matrix:
  rows: 3
  cols: 4
  data: [450, 0, 330, -45, 0, 450, 250, 0, 0, 0, 1, 0]