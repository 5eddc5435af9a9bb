#pragma once

#include <string>

#include "app/panels/context.hpp"

namespace corpuscle {

/// Replaces a JSON file with what the window shows and where its controls are, for tests to read.
void write_report(const std::string& path, const PanelContext& context, uint64_t frames_drawn,
                  bool settled);

}  // namespace corpuscle
