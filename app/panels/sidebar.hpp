#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle::app {

/// The lists of sources, modifiers and layers, the parameters of the chosen ones, and those of the
/// view.
class Sidebar {
 public:
  void draw(PanelContext& context, Layout& layout, const Box& box);

 private:
  void draw_sources(PanelContext& context, Layout& layout);
  void draw_source(PanelContext& context, size_t place);
  void draw_superposition(PanelContext& context, size_t place, const scene::SourceStatus& shown);
  void draw_modifiers(PanelContext& context);
  void draw_modifier(PanelContext& context, size_t place);
  void draw_source_choice(PanelContext& context, const Subject& subject);
  void draw_layers(PanelContext& context, Layout& layout);
  void draw_layer_row(PanelContext& context, Layout& layout, size_t place);
  void draw_layer_name(PanelContext& context, size_t place);
  void draw_layer(PanelContext& context, size_t place);
  void draw_parameters(PanelContext& context, const Subject& subject, std::string_view except);
  void draw_view(PanelContext& context);

  ParameterEditor editor_;
  /// Each fitted source's RMSD, and the frame that it is of.
  std::map<uint64_t, std::pair<std::weak_ptr<const Frame>, double>> deviations_;
  uint64_t open_source_ = 0;
  uint64_t newest_source_ = 0;
  uint64_t open_modifier_ = 0;
  uint64_t newest_modifier_ = 0;
  uint64_t newest_layer_ = 0;
  /// The layer whose name is being typed, and whether its box is yet to take the keys.
  uint64_t renamed_layer_ = 0;
  bool starts_renaming_ = false;
};

/// A line between the parts of the sidebar.
void divider();

}  // namespace corpuscle::app
