// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/parameters.h"
#include "schedule/operation.h"

namespace clvideo::match {

// It serves a Matcher.
std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, opencl::Builder &builder);

} // namespace clvideo::match
