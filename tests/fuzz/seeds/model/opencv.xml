<?xml version="1.0"?>
<opencv_storage>
<it type_id="opencv-object-detector-hog">
<winSize>8 8</winSize>
<blockSize>8 8</blockSize>
<blockStride>4 4</blockStride>
<cellSize>4 4</cellSize>
<nbins>2</nbins>
<winSigma>2.0</winSigma>
<L2HysThreshold>0.2</L2HysThreshold>
<gammaCorrection>1</gammaCorrection>
<signedGradient>0</signedGradient>
<SVMDetector>0.1 -0.2 0.3 0 0.001 5 6 7 -1.5</SVMDetector>
</it>
</opencv_storage>
