#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle::app {

/// The table that a modifier made of the frame that is shown.
struct ShownTable {
  const pipeline::ModifierKind* kind;
  const DataTable* table;
  std::string length_unit;
};

std::vector<ShownTable> shown_tables(const PanelContext& context);
/// Fills the current window. `name` starts the names of its controls.
void draw_table(PanelContext& context, Layout& layout, const ShownTable& shown,
                const std::string& name);

}  // namespace corpuscle::app
