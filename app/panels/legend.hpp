#pragma once

#include <functional>

#include "app/panels/controls.hpp"

namespace corpuscle {

/// Its functions take a fraction of the way from left to right.
struct Legend {
  std::string name;  ///< of the control
  std::string title;
  std::function<Rgba(float)> colour;
  std::function<double(float)> value;
};

/// In the bottom left corner of the view.
void draw_legend(PanelContext& context, const Box& view, const Legend& legend);
/// Of the layer with this id, if a column of its frames colours it.
void draw_column_legend(PanelContext& context, uint64_t layer, const Box& view);

}  // namespace corpuscle
