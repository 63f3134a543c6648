%YAML 1.1
---
version: 1
algorithms:
  - GammaOutCorrection: {gamma: 2.2}
