#pragma once

#include <map>
#include <string>

#include "app/panels/context.hpp"
#include "app/panels/controls.hpp"

namespace corpuscle::app {

/// The part of the scene whose parameters are shown, with what their controls need to know.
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
  /// The source itself, or that of the layer or modifier. Parameters of no use for it are hidden.
  const scene::SourceItem* source = nullptr;
  /// The numbers that the program chose, for the parameters that are left to it.
  std::map<std::string, double, std::less<>> chosen;

  /// The ends of a parameter's slider, at the scale of the source.
  Range usual(const Parameter& parameter) const;
  /// Whether a parameter applies, and is of use or has been changed.
  bool shows(const Parameter& parameter) const;
};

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

// Controls for the lists that give types their own colours and radii.

/// A swatch for each label that the layer shows.
std::optional<Value> edit_colours(PanelContext& context, const Subject& subject);

/// A number for each element, or for each type where elements are not known.
class RadiiEditor {
 public:
  std::optional<Value> edit(PanelContext& context, const Subject& subject);

 private:
  std::weak_ptr<const Topology> topology_;
  /// Each type, with its first particle's radius.
  std::vector<std::pair<std::string, float>> kinds_;
};

// Controls for parameters that may differ by type, or by pair of types.

/// A square button in a type's colour. Users count types from `first`.
bool type_swatch(int type, bool is_chosen, int first = 0);
std::optional<Value> edit_per_type(PanelContext& context, const Subject& subject,
                                   const Parameter& parameter);
std::optional<Value> edit_matrix(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter);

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
