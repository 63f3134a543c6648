%YAML:1.0
---
it: !!opencv-object-detector-hog
   winSize: [8, 8]
   blockSize: [8, 8]
   blockStride: [4, 4]
   cellSize: [4, 4]
   nbins: 2
   winSigma: 2.0
   L2HysThreshold: 0.2
   gammaCorrection: 1
   signedGradient: 0
   SVMDetector: [0.1, -0.2, 0.3, 0, 0.001, 5, 6, 7, -1.5]
