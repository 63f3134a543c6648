%YAML 1.1
---
version: 1
algorithms:
  - BlackLevel: {blackLevel: 4096}
  - BlackLevelCorrection: {R: 10, Gr: 20, Gb: 20, B: 30}
  - Awb: {colourGains: [{ct: 7000, gains: [2, 1]}, {ct: 3000, gains: [1, 2]}]}
  - Ccm: {ccms: [{ct: 3000, ccm: [2, -1, 0, 0, 1, 0, 0, 0, 1]}]}
