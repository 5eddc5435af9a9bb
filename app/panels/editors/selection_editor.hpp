#pragma once

#include <map>

#include "app/panels/context.hpp"

namespace corpuscle::app {

struct Subject;

/// Boxes for selections, which complete words with Tab and point at mistakes.
class SelectionEditor {
 public:
  void draw(PanelContext& context, const Subject& subject, const Parameter& parameter,
            const std::string& help);

 private:
  /// A selection as it is being typed. It reaches the scene once it is valid and the box is left.
  struct Draft {
    std::string typed;
    std::string in_scene;
  };

  std::map<std::string, Draft> drafts_;
};

}  // namespace corpuscle::app
