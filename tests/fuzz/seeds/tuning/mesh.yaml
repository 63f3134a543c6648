version: 1
algorithms:
  - BlackLevelCorrection: {offset00: 1, offset01: 2, offset10: 3, offset11: 4}
  - Lsc: {meshScale: 4, sets: [{ct: 2500, r: [1,2,3,4], g: [1,2,3,4], b: [1,2,3,4]}]}
  - Ccm: {ccms: [{ct: 3000, ccm: [1,0,0,0,1,0,0,0,1], offsets: [1,2,3]}]}
  - GammaSensorLinearization: {y: {red: [0, 256]}}
  - Agc:
