#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""This program trains a model for clhogdetect, with OpenCV 4 or 5.

Usage: train_detector.py WIDTHxHEIGHT POSITIVES NEGATIVES MODEL

POSITIVES is a folder of pictures that each show one object, with a margin around it. NEGATIVES is a
folder of whole scenes that do not show the object. MODEL is the .yml or .xml file to write.
"""

import pathlib
import re
import sys
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

Picture = npt.NDArray[np.uint8]
Features = npt.NDArray[np.float32]

CELL = 8
RANDOM_WINDOWS = 20  # Each scene gives this many windows at first.
HARD_WINDOWS = 50  # In each later round, it gives up to this many that the model got wrong.
ROUNDS = 2


def read_folder(folder: str) -> list[Picture]:
    """Return each of the folder's pictures in grey, and also in colour if it has any.

    clhogdetect reads the luma of YUV video, and the steepest channel of RGB video. The model must
    know both. Files that are not pictures are left out.
    """
    pictures = []
    for path in sorted(pathlib.Path(folder).glob("*")):
        picture = cv2.imread(str(path), cv2.IMREAD_COLOR)
        if picture is None:
            continue
        pictures.append(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        if np.ptp(picture, axis=2).any():
            pictures.append(picture)
    if not pictures:
        sys.exit(f"There are no pictures in {folder}")
    return pictures


def features(hog: Any, picture: Picture) -> Features:
    """Scale the picture to the window, and return its blocks."""
    return np.ravel(hog.compute(cv2.resize(picture, hog.winSize, interpolation=cv2.INTER_AREA)))


def random_windows(hog: Any, scene: Picture, random: np.random.Generator) -> list[Picture]:
    width, height = hog.winSize
    lefts = random.integers(scene.shape[1] - width + 1, size=RANDOM_WINDOWS)
    tops = random.integers(scene.shape[0] - height + 1, size=RANDOM_WINDOWS)
    return [scene[y:y + height, x:x + width] for x, y in zip(lefts, tops)]


def hard_windows(hog: Any, scene: Picture) -> list[Picture]:
    """Return the windows of a scene that look most like the object."""
    boxes, scores = hog.detectMultiScale(scene, -1, (CELL, CELL), (0, 0), 1.1, 0)
    best = [boxes[index] for index in np.argsort(-np.ravel(scores))[:HARD_WINDOWS]]
    return [scene[y:y + height, x:x + width] for x, y, width, height in best]


def train(hog: Any, positives: list[Features], negatives: list[Features]) -> None:
    svm = cv2.ml.SVM_create()
    svm.setKernel(cv2.ml.SVM_LINEAR)
    svm.setC(0.1)
    svm.setTermCriteria((cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 100000, 0.001))
    # OpenCV's scores are positive for the class with the lower label.
    labels = np.array([0] * len(positives) + [1] * len(negatives), np.int32)
    svm.train(np.array(positives + negatives), cv2.ml.ROW_SAMPLE, labels)
    bias = -svm.getDecisionFunction(0)[0]
    hog.setSVMDetector(np.append(svm.getSupportVectors(), bias).astype(np.float32))


def main() -> None:
    size = re.fullmatch(r"(\d+)x(\d+)", sys.argv[1]) if len(sys.argv) == 5 else None
    if not size:
        sys.exit(__doc__)
    width, height = int(size[1]), int(size[2])
    if any(side % CELL != 0 or not 2 * CELL <= side <= 512 for side in (width, height)):
        sys.exit(f"The width and the height must be multiples of {CELL}, from {2 * CELL} to 512")
    if not hasattr(cv2, "HOGDescriptor") or not hasattr(cv2, "ml"):
        sys.exit("OpenCV 5 has HOG and SVMs in its contrib modules. Install opencv-contrib-python")
    # The last argument turns gamma correction on, whose default depends on OpenCV's version.
    hog = cv2.HOGDescriptor((width, height), (2 * CELL, 2 * CELL), (CELL, CELL), (CELL, CELL), 9,
                            1, -1, cv2.HOGDESCRIPTOR_L2HYS, 0.2, True)

    positives = [features(hog, picture) for picture in read_folder(sys.argv[2])]
    scenes = read_folder(sys.argv[3])
    if any(scene.shape[0] < height or scene.shape[1] < width for scene in scenes):
        sys.exit(f"Each picture in {sys.argv[3]} must be at least {width}x{height}")
    random = np.random.default_rng(0)
    negatives = [features(hog, window)
                 for scene in scenes for window in random_windows(hog, scene, random)]
    train(hog, positives, negatives)
    for _ in range(ROUNDS):
        negatives += [features(hog, window)
                      for scene in scenes for window in hard_windows(hog, scene)]
        train(hog, positives, negatives)
    hog.save(sys.argv[4])


if __name__ == "__main__":
    main()
