#pragma once

#include <string>

#include "app/panels/context.hpp"

namespace corpuscle::app {

struct Activity {
  uint64_t frames_drawn = 0;
  /// The frames that had been drawn when input last came.
  uint64_t latest_input = 0;
  /// Whether nothing is left to compute or draw.
  bool settled = false;
  /// Whether a file is being opened or saved.
  bool has_file_work = false;
  bool is_kept = false;  ///< whether the copy for recovery is up to date
};

/// Replaces a JSON file with what the window shows and where its controls are, for tests to read.
void write_report(const std::string& path, const PanelContext& context, const Activity& activity);

}  // namespace corpuscle::app
