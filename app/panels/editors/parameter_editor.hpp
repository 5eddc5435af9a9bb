#pragma once

#include <string>

#include "app/panels/editors/label_editors.hpp"
#include "app/panels/editors/selection_editor.hpp"

namespace corpuscle::app {

/// Whose parameters are shown.
struct Subject {
  std::string target;  ///< as edits name it
  const Settings& settings;
  /// For selections and columns to be checked against, if there are any.
  const Frame* frame = nullptr;
  std::string length_unit;
  /// The lattice of the map that the layer shows, if any.
  std::optional<Lattice> lattice;
  /// The values in that map, if it holds no energy.
  std::optional<Range> densities;
  const molecule::ColourKey* key = nullptr;
  /// This and `natural_length` are set only for a source.
  const pipeline::SourceKind* kind = nullptr;
  double natural_length = 1;

  /// The ends of a parameter's slider, at the scale of the source.
  Range usual(const Parameter& parameter) const;
};

/// Makes a control for any parameter from its declaration.
class ParameterEditor {
 public:
  /// A row with a label and a control, unless the parameter does not apply just now.
  void draw_row(PanelContext& context, const Subject& subject, const Parameter& parameter);
  /// The control alone, at the width set for the next item.
  void draw_control(PanelContext& context, const Subject& subject, const Parameter& parameter);

 private:
  SelectionEditor selections_;
  RadiiEditor radii_;
};

}  // namespace corpuscle::app
