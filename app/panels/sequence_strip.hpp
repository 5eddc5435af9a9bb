#pragma once

#include "app/panels/picks.hpp"
#include "molecule/chemistry/backbone.hpp"

namespace corpuscle::app {

/// The letters of a source's chains, from which residues are picked. Those that the chosen layer
/// does not select are faint.
class SequenceStrip {
 public:
  /// Along the top of the view, if the layer's source has any. Gives what is left of the view.
  Box draw(PanelContext& context, Picks& picks, const scene::LayerItem& layer, Box view);

 private:
  void read(const std::shared_ptr<const Topology>& topology);
  /// Scrolls to the first selected residue when the layer or its selection is another.
  void follow(const PanelContext& context, const scene::LayerItem& layer);
  void draw_letters(const Picks& picks, std::span<const float> structures) const;
  void take_input(PanelContext& context, Picks& picks, uint64_t source, const Frame& frame);

  std::weak_ptr<const Topology> topology_;
  /// The atom that each letter stands for. Those that name a chain have none.
  std::vector<uint32_t> atoms_;
  std::string letters_;
  Array<uint32_t> chosen_;
  std::vector<bool> is_chosen_;  ///< by residue; empty if the layer has no selection
  std::pair<uint64_t, std::string> followed_;
  size_t anchor_ = 0;  ///< where a drag began
};

}  // namespace corpuscle::app
