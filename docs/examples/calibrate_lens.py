#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""This program calibrates a lens for clwarp from pictures of a chessboard, with OpenCV 4 or 5."""

import argparse
import re
import sys

import cv2
import numpy as np
import numpy.typing as npt

Numbers = npt.NDArray[np.float64]
Size = tuple[int, int]

FEWEST_BOARDS = 3
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-6)


def board_size(text: str) -> Size:
    match = re.fullmatch(r"(\d+)x(\d+)", text)
    if not match or min(int(match[1]), int(match[2])) < 3:
        raise argparse.ArgumentTypeError("it must be at least 3x3, and written like 9x6")
    return int(match[1]), int(match[2])


def find_boards(paths: list[str], board: Size) -> tuple[list[Numbers], Size]:
    """Return the corners of each board that was found, and the pictures' size."""
    views: list[Numbers] = []
    sizes = set()
    for path in paths:
        # The lens does not turn with the picture's orientation tag.
        picture = cv2.imread(path, cv2.IMREAD_GRAYSCALE | cv2.IMREAD_IGNORE_ORIENTATION)
        if picture is None:
            sys.exit(f"Cannot read the picture {path}")
        sizes.add((picture.shape[1], picture.shape[0]))
        if len(sizes) > 1:
            sys.exit(f"{path} has another size than the pictures before it")
        found, corners = cv2.findChessboardCorners(picture, board)
        if not found:
            print(f"Skipping {path}, which shows no whole board", file=sys.stderr)
            continue
        corners = cv2.cornerSubPix(picture, corners, (5, 5), (-1, -1), STOP)
        views.append(corners.reshape(1, -1, 2).astype(np.float64))
    return views, sizes.pop()


def calibrate(views: list[Numbers], board: Size, size: Size,
              fisheye: bool) -> tuple[float, Numbers, Numbers]:
    """Return the error in pixels, the camera matrix and the distortion coefficients."""
    # The size of a square changes only the board's distance, so it can be 1.
    grid = np.array([[(x, y, 0) for y in range(board[1]) for x in range(board[0])]], np.float64)
    if fisheye:
        # OpenCV 5 moved these flags out of cv2.fisheye, and changed their values.
        names = cv2.fisheye if hasattr(cv2.fisheye, "CALIB_FIX_SKEW") else cv2
        flags = names.CALIB_RECOMPUTE_EXTRINSIC | names.CALIB_FIX_SKEW
        result = cv2.fisheye.calibrate([grid] * len(views), views, size, None, None,
                                       flags=flags, criteria=STOP)
    else:
        result = cv2.calibrateCamera([grid.astype(np.float32)] * len(views),
                                     [view.astype(np.float32) for view in views], size, None, None)
    return result[0], result[1], result[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--board", type=board_size, default=(9, 6), metavar="COLUMNSxROWS",
                        help="the number of inner corners, where four squares meet (default: 9x6)")
    parser.add_argument("--fisheye", action="store_true", help="use OpenCV's fisheye model")
    parser.add_argument("--output", required=True, help="the .yml, .xml or .json file to write")
    parser.add_argument("pictures", nargs="+")
    arguments = parser.parse_args()

    views, size = find_boards(arguments.pictures, arguments.board)
    if len(views) < FEWEST_BOARDS:
        sys.exit(f"Found {len(views)} boards, but need at least {FEWEST_BOARDS}. "
                 "Does --board count the inner corners?")
    try:
        error, matrix, distortion = calibrate(views, arguments.board, size, arguments.fisheye)
    except cv2.error as failure:
        sys.exit(f"OpenCV cannot calibrate from these pictures: {failure}")

    storage = cv2.FileStorage(arguments.output, cv2.FILE_STORAGE_WRITE)
    if not storage.isOpened():
        sys.exit(f"Cannot write {arguments.output}")
    storage.write("image_width", size[0])
    storage.write("image_height", size[1])
    storage.write("fisheye_model", int(arguments.fisheye))
    storage.write("camera_matrix", matrix)
    storage.write("distortion_coefficients", distortion)
    storage.release()
    print(f"Used {len(views)} boards. The error is {error:.2f} pixels.")


if __name__ == "__main__":
    main()
