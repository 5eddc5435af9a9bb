#pragma once

#include <glm/vec2.hpp>
#include <nlohmann/json.hpp>

#include <functional>
#include <optional>

#include "support/process.hpp"

namespace corpuscle::test {

using Report = nlohmann::json;

/// Waits until a condition holds, and gives whether it came to. Its limit only ends a test that has
/// hung.
bool eventually(const std::function<bool()>& condition);

/// The real program, whose window keeps a report of its state and of the places of its controls.
class ReportingWindow {
 public:
  /// Waits until the window's report meets a condition, and gives it. Fails the test if it never
  /// does, or if the program ends.
  Report until(const std::string& what, const std::function<bool(Report&)>& condition) const;
  /// Waits until the window has taken all input, and has nothing left to compute or draw.
  Report settle() const;
  /// A place within a named control, as fractions of its width and height.
  glm::ivec2 place(const std::string& control, glm::vec2 fraction = {0.5, 0.5}) const;
  /// It is no object before the first frame.
  Report report() const;
  /// Waits for the first frame, if that has not come.
  Report latest() const {
    return until("it draws", [](Report&) { return true; });
  }

 protected:
  Scratch own_;  ///< It holds `report.json`.
  std::optional<Process> program_;
};

/// The share of pixels that differ visibly.
double difference(const Image& a, const Image& b);

}  // namespace corpuscle::test
