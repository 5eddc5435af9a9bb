#pragma once

#include <string>
#include <vector>

#include "base/parameter.hpp"

namespace corpuscle {

/// The only way to change a Scene. Panels, flags and scene files all make edits.
struct Edit {
  enum class Action { set, add, remove, clear, stroke, move };

  Action action = Action::set;
  /// "camera", "view" or "timeline"; an item such as "layers.0" or "sources.1"; or, for `add`, the
  /// list itself. "layers.surface" is the first layer of that kind, and "layers.#7" the one with
  /// that id, wherever it is by then.
  std::string target;
  std::string kind;  ///< of what is added or what a source becomes, or the tool of a stroke
  std::vector<Assignment> values;

  /// `path` is a target and a parameter, such as "layers.0.isovalue".
  static Edit set(std::string_view path, Value value) {
    const size_t dot = path.rfind('.');
    const std::string name(dot == std::string_view::npos ? "" : path.substr(dot + 1));
    return {Action::set, std::string(path.substr(0, dot)), "", {{name, std::move(value)}}};
  }
  static Edit add(std::string list, std::string kind, std::vector<Assignment> values = {}) {
    return {Action::add, std::move(list), std::move(kind), std::move(values)};
  }
  /// Takes a modifier or a layer to another place in its list.
  static Edit move(std::string item, size_t place) {
    return {Action::move, std::move(item), "", {{"to", static_cast<int64_t>(place)}}};
  }
  /// Removing a source removes its modifiers and layers too.
  static Edit remove(std::string item) { return {Action::remove, std::move(item)}; }
  static Edit clear() { return {Action::clear}; }
};

using Edits = std::vector<Edit>;

}  // namespace corpuscle
