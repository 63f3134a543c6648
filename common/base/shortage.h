// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clvideo {

// Says what this process has too little of to load a driver, and what to do about it. The text is
// empty if nothing is short. This explains a failure that gave no reason, and predicts none.
std::string describeShortage();

} // namespace clvideo
