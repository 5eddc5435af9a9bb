#pragma once

#include "app/panels/controls.hpp"

namespace corpuscle::app {

/// The rows of a dialog that set the size of an image, or all about a movie.
class OutputOptions {
 public:
  /// `shape` is the picture's width over its height.
  void draw(PanelContext& context, bool is_movie, float shape);
  static int rows(bool is_movie) { return is_movie ? 5 : 2; }

 private:
  bool keeps_shape_ = true;
};

}  // namespace corpuscle::app
