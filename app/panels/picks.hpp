// The particles that the user has clicked, and what can be done with them.
#pragma once

#include "app/panels/controls.hpp"
#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::app {

struct Picks {
  uint64_t source = 0;  ///< The id of the particle's source.
  std::vector<uint32_t> particles;
  bool is_stretch = false;  ///< Whether a range of the sequence was picked.

  molecule::PeriodicMolecules molecules;  ///< of the source, while there are picks
  /// These two are set if a row of a table was picked. The particles are then only some of its own.
  std::string selection;
  std::string title;

  /// What was last said of the particle under the pointer, which may take long to find.
  struct Description {
    std::weak_ptr<const Frame> frame;
    uint32_t particle = 0;
    std::string column;
    std::string value;
  } described;

  /// Picks a particle, or unpicks it. Picking a fifth clears the first four.
  void toggle(const render::Pick& pick);
};

/// Names the particle under the pointer, and picks it on a click. The latest control is the
/// picture.
void point_at_particles(PanelContext& context, Picks& picks, const Box& view);
void ring_picks(const PanelContext& context, const Picks& picks, const Box& view);

struct Layout;

/// Draws the picks' names and a row of buttons. Gives false if nothing is picked.
bool draw_pick_tools(PanelContext& context, Layout& layout);
/// The selection of what is picked, as whole residues where there are such. It may be empty.
std::string picked_selection(const PanelContext& context, const Picks& picks);
/// Shows the site of the picked ligand, or else of the largest in the latest source with atoms.
void show_binding_site(PanelContext& context, Picks& picks);

}  // namespace corpuscle::app
