#pragma once

#include "app/panels/controls.hpp"
#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::app {

/// Pulls atoms toward the pointer by a spring, in any source that takes forces.
class PullTool {
 public:
  /// Draws the tool's buttons in a row. Gives false if no source can be pulled.
  bool draw_tools(PanelContext& context, bool has_escaped);
  /// Handles the drag. The latest control must be the picture. Gives whether atoms are held.
  bool use(PanelContext& context, const Box& view);

 private:
  enum class Reach { atom, residue, molecule, selection };

  /// What is held, in the axes of the frames as they are shown.
  struct Grip {
    uint64_t source = 0;  ///< its id
    std::vector<uint32_t> atoms;
    /// Their centre of mass, followed across the periodic cell without a jump.
    dvec3 centre{0};
    /// These two are the centre and the pointer when the atoms were taken.
    dvec3 first_centre{0};
    dvec2 first_pointer{0};
    molecule::PeriodicMolecules molecules;
  };

  void take_hold(PanelContext& context, const Box& view);
  std::vector<uint32_t> atoms_with(const Frame& frame, uint32_t atom) const;
  void stretch(PanelContext& context, const scene::SourceItem& item, const Frame& frame,
               const Box& view);

  bool is_in_hand_ = false;
  Reach reach_ = Reach::atom;
  std::string selection_;
  double strength_ = 1;  ///< The stiffness, as a multiple of what suits the source.
  std::optional<Grip> grip_;
};

}  // namespace corpuscle::app
