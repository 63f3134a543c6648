cam0:
  camera_model: pinhole
  distortion_coeffs: [-0.25, 0.125, 0.001, -0.002]
  distortion_model: equidistant
  intrinsics: [500.5, 510, 320.75, 240.125]
  resolution: [640, 480]
cam1:
  camera_model: pinhole
  distortion_coeffs: []
  distortion_model: none
  intrinsics: [520, 510, 320, 240]
