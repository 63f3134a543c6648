#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: fisheye.py FILE

Draws a yard as a fisheye of 180 degrees sees it. The ground has square tiles, and a row of houses
stands on it.
"""

import pathlib
import sys

import cv2
import numpy as np

house = cv2.imread(str(pathlib.Path(__file__).with_name("clyuv2rgb.png")))
down, right = (np.mgrid[:960, :1440] + 0.5 - [[[480]], [[720]]]) * np.pi / 1440
angle = np.hypot(right, down)
x, y, z = right * np.sinc(angle / np.pi), down * np.sinc(angle / np.pi), np.cos(angle)

# The camera is 1 above the ground, and the houses are 6 away.
tiles = (np.floor(x / y * 2) + np.floor(z / y * 2)) % 2
picture = np.where(tiles[..., None] == 0, [70, 80, 90], [215, 225, 230]).astype(np.uint8)
columns = ((x / z * 6 + 9) / 6 % 1 * house.shape[1]).astype(np.float32)
rows = ((y / z * 6 + 3) / 4 * house.shape[0]).astype(np.float32)
wall = cv2.remap(house, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
picture = np.where(((y * 6 < z) & (z > 0))[..., None], wall, picture)
picture[angle > np.pi / 2] = 0
cv2.imwrite(sys.argv[1], picture)
