#pragma once

#include <memory>
#include <span>

#include "molecule/fitting/fit.hpp"
#include "pipeline/plottables.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

class FrameSum;
class ModifierChain;
struct SumStart;

/// How frames are superposed on a reference.
struct Alignment {
  std::string selection;
  FramePointer reference;
  molecule::Fit fit;
};

/// One step from a source to its layers: a pure function of its input frames and its settings. It
/// is called by one thread at a time, which may differ each time.
class Modifier {
 public:
  virtual ~Modifier() = default;

  /// How many frames before and after a frame it needs too.
  virtual size_t reach() const { return 0; }
  /// `inputs` are those frames, or as many as both sides have. `frame` starts as a copy of the
  /// middle one, and gets the results: other positions, or columns, scalars and tables.
  virtual void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) = 0;
  /// Null unless it fits frames to a reference.
  virtual const Alignment* alignment() const { return nullptr; }

  // These are for one that sums many frames in the background. Any thread may call them, at any
  // time.

  /// Changes when apply() would give newer results.
  virtual uint64_t revision() const { return 0; }
  /// The share of that work that is done, while it goes on.
  virtual std::optional<double> progress() const { return std::nullopt; }
  virtual void await_results(const Progress& /*progress*/) {}
};

struct ModifierKind {
  std::string name;  ///< also the key of its table in a frame, if it makes one
  std::string title;
  std::string help;
  Parameters parameters;
  /// What it does to a single frame, if anything. It must be quick. `input` has the steps before
  /// this one, for any other frames that it needs.
  std::unique_ptr<Modifier> (*make)(const Settings&, const ModifierChain& input, Backend&);
  Plottables plottables;  ///< all the scalars that it adds to a frame
  /// What it makes of many frames, if anything.
  std::unique_ptr<FrameSum> (*start_sum)(const SumStart&) = nullptr;

  /// Its default selection and alignment when it is added to a protein or a nucleic acid.
  struct OnMacromolecule {
    std::string selection;  ///< or empty for all
    bool is_fitted = false;
  } on_macromolecule;
  /// The endings of the files that its results can be saved in.
  std::string outputs = "csv extxyz xyz";
  /// Whether its sum must know the number of frames before it takes any, and may take them again.
  bool counts_frames_first = false;

  bool makes_map() const { return outputs.starts_with("dx"); }
};

}  // namespace corpuscle::pipeline
