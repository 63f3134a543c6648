<?xml version="1.0"?>
<opencv_storage>
<opencv5-gamma type_id="opencv-object-detector-hog">
  <winSize>
    16 24</winSize>
  <blockSize>
    16 16</blockSize>
  <blockStride>
    8 8</blockStride>
  <cellSize>
    8 8</cellSize>
  <nbins>2</nbins>
  <derivAperture>1</derivAperture>
  <winSigma>4.</winSigma>
  <histogramNormType>0</histogramNormType>
  <L2HysThreshold>0.20000000000000001</L2HysThreshold>
  <gammaCorrection>1</gammaCorrection>
  <nlevels>64</nlevels>
  <signedGradient>0</signedGradient>
  <SVMDetector>
    -1. -0.875 -0.75 -0.625 -0.5 -0.375 -0.25 -0.125 0. 0.125 0.25 0.375
    0.5 0.625 0.75 0.875 1.</SVMDetector></opencv5-gamma>
</opencv_storage>
