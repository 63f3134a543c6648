// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/colorimetry.h"

namespace clvideo {

LumaWeights lumaWeights(Matrix matrix)
{
    switch (matrix) {
    case Matrix::Bt709:
        return {0.2126, 0.0722};
    case Matrix::Bt2020:
        return {0.2627, 0.0593};
    case Matrix::Smpte240m:
        return {0.212, 0.087};
    case Matrix::Fcc:
        return {0.30, 0.11};
    case Matrix::Bt601:
        break;
    }
    return {0.299, 0.114};
}

} // namespace clvideo
