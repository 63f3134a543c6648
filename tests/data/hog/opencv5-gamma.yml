%YAML 1.2
---
opencv5-gamma: !!opencv-object-detector-hog
   winSize: [ 16, 24 ]
   blockSize: [ 16, 16 ]
   blockStride: [ 8, 8 ]
   cellSize: [ 8, 8 ]
   nbins: 2
   derivAperture: 1
   winSigma: 4.
   histogramNormType: 0
   L2HysThreshold: 0.20000000000000001
   gammaCorrection: true
   nlevels: 64
   signedGradient: false
   SVMDetector: [ -1., -0.875, -0.75, -0.625, -0.5, -0.375, -0.25,
       -0.125, 0., 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1. ]
