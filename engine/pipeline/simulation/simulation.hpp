// What every simulation offers to the window and to `run`.
#pragma once

#include <cstdint>

#include "base/edit.hpp"
#include "base/parameter.hpp"
#include "io/checkpoint.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

// A touch of the brush on a running simulation.

struct BrushTool {
  /// While the button is down: it acts all along the way, at intervals, or on what it first took.
  enum class Gesture { sweeps, dabs, carries };

  std::string name;
  std::string help;
  Gesture gesture = Gesture::sweeps;
  bool takes_type = false;
};

struct Stroke {
  /// Only a tool that carries has all three.
  enum class Phase { press, move, release };

  std::string tool;
  Phase phase = Phase::press;
  dvec3 at{0};  ///< The brush's place, or for a move its displacement.
  double radius = 0;
  int64_t type = 0;
};

Edit stroke_edit(size_t source, const Stroke& stroke);
/// Throws if its values are not allowed.
Stroke stroke_of(const Edit& edit);

struct LayerKind;

struct Observable {
  std::string name;  ///< the key in logs and JSON
  double value = 0;
  std::string plot;     ///< the title of the plot that shows it, if any
  std::string label;    ///< within that plot
  std::string against;  ///< The observable along that plot's x axis, if it is not the time.
};

using Observables = std::vector<Observable>;

/// An observable that is a function of something other than time.
struct Curve {
  std::string title;  ///< empty if there is none
  std::string x_name;
  std::string y_name;
  std::vector<double> x;
  std::vector<double> y;

  void write_csv(io::OutputFile& file) const;
};

/// `width` numbers for each particle, one particle after another.
struct StateField {
  std::vector<double> values;
  size_t width = 1;

  template <int Width>
  static StateField of(const std::vector<glm::vec<Width, double>>& rows) {
    const auto* first = reinterpret_cast<const double*>(rows.data());
    return {{first, first + Width * rows.size()}, Width};
  }
  dvec3 row(size_t i) const {
    return {values[width * i], width > 1 ? values[width * i + 1] : 0,
            width > 2 ? values[width * i + 2] : 0};
  }
};

/// What can be set of a simulation's particles, by name, in the order of its frames.
using State = std::map<std::string, StateField>;

/// A run went wrong. The message says which parameter to change.
class BlowUp : public Error {
 public:
  using Error::Error;
};

/// It keeps its own order and precision, and makes a Frame only on request. One thread may use it
/// at a time.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual Units units() const = 0;
  /// What it chose for the parameters that were left to it.
  virtual std::vector<Assignment> choices() const = 0;
  /// Takes the parameters whose effect is live.
  virtual void set_parameters(const Settings& settings) = 0;
  /// Whether it can run with the latest settings. If not, it could not be opened with them either.
  virtual bool accepts_settings() const = 0;
  /// Goes back to the state in which it was opened.
  virtual void reset() = 0;
  /// If it throws BlowUp or Cancelled, the state is as it was before the call. Settings that it
  /// cannot run with throw BlowUp, even for no steps.
  virtual void advance(int64_t steps, Progress& progress) = 0;
  /// The same, with the observables at each multiple of `interval` that it passes, but not at the
  /// step where it ends. One that cannot gather them on the way ends at the first multiple.
  virtual std::vector<Observables> advance_observing(int64_t steps, int64_t interval,
                                                     Progress& progress);

  /// Uses one of its kind's tools. If it throws, the state is as it was.
  virtual void use(const Stroke& /*stroke*/) {}
  /// Applies a spring until the next call or reset(), if its kind can pull. The pull's stretch is
  /// relative to the present positions.
  virtual void pull(const Pull& /*pull*/) {}

  virtual int64_t step() const = 0;
  /// The observables, which are the same in every call, starting with the step and the time.
  virtual Observables observe() = 0;
  /// Checks of its accuracy, which take longer.
  virtual Observables audit() = 0;
  virtual Curve curve() { return {}; }
  /// One of its kind's tables, as CSV. Unless it has others, that is its curve.
  virtual void write_table(std::string_view /*name*/, io::OutputFile& file) {
    curve().write_csv(file);
  }
  virtual Frame frame() = 0;

  // These two are for one that is not spread over ranks.
  virtual State state() { return {}; }
  /// Takes the fields of state(), with other finite values. If it throws, the state is as it was.
  virtual void set_state(const State& /*state*/, Progress& /*progress*/) {}

  /// The state without the settings. If it is spread over ranks, this is the calling rank's part.
  virtual io::Checkpoint checkpoint() = 0;
  /// Writes the whole checkpoint, with the settings and the arrays of `notes`.
  virtual void save(io::OutputFile& file, const io::Checkpoint& notes);
  /// In the format of the file's extension.
  virtual void write(io::OutputFile& file) = 0;
};

/// A table that a simulation gathers as it runs. Its name is also a flag of `run`.
struct GatheredTable {
  std::string name;
  std::string help;  ///< What it holds, to follow "Save".
  /// If it is named, nothing is gathered while this parameter has its default. The flag then sets
  /// it.
  Assignment needs;
};

struct SimulationKind {
  std::string title;
  /// The extensions of the files that it writes, for a single state and for any number of states.
  std::string snapshot_extensions;
  std::string trajectory_extensions;
  /// `resumed` is null unless it starts from a checkpoint.
  std::unique_ptr<Simulation> (*make)(const Settings&, const io::Checkpoint* resumed, Backend&,
                                      const Warn&, Progress&);
  /// The parameters of a start that apply to an input too, and not only to a model.
  std::string input_parameters;
  /// The parameters of a start that apply to a checkpoint too.
  std::string checkpoint_parameters;
  /// What its figures and errors mean.
  std::string figures_help;
  int64_t steps_per_frame = 1;
  /// If it is given, it throws where parameters disagree, once the simulation has made its choices.
  void (*check)(const Settings&) = nullptr;
  std::vector<BrushTool> tools;
  /// The arrays of its checkpoints that ranks divide. A kind that has any is spread over ranks.
  io::DividedArrays divided;
  /// The particles of files that it can start from.
  Matter matter = Matter::other;
  /// The kinds of layer that come with it, which work on any source.
  std::vector<const LayerKind*> layers;
  bool can_pull = false;
  std::vector<GatheredTable> tables;
};

template <class Kind>
std::unique_ptr<Simulation> make_simulation(const Settings& settings, const io::Checkpoint* resumed,
                                            Backend& backend, const Warn& warn,
                                            Progress& progress) {
  return std::make_unique<Kind>(settings, resumed, backend, warn, progress);
}

/// A source kind with `own` and the parameters that all simulations have: `steps_per_frame`,
/// `input`, `input_format`, `resume`, and those of with_modifier_parameters().
SourceKind simulation_source_kind(std::string name, const Parameters& own,
                                  const SimulationKind& simulation);

std::unique_ptr<Simulation> open_simulation(const SourceKind& kind, const Settings& settings,
                                            Backend& backend, const Warn& warn, Progress& progress);
/// Opens this rank's part of a simulation. All ranks must call it together.
std::unique_ptr<Simulation> open_simulation_part(const SourceKind& kind, const Settings& settings,
                                                 Backend& backend, const Warn& warn,
                                                 Progress& progress);
void save_checkpoint(io::OutputFile& file, Simulation& simulation, const SourceKind& kind,
                     const Settings& settings, io::Checkpoint notes = {});
/// Why a parameter cannot be changed under these settings, as a sentence. It is empty if it can.
std::string why_fixed(const SourceKind& kind, const Settings& settings, const Parameter& parameter);

/// The settings of a start with a user's own values, and any that those bring with them. Throws
/// UsageError for a value that this start cannot take, in a sentence that begins with its name.
Settings with_flags(const SourceKind& kind, const Settings& stated,
                    const std::vector<Assignment>& values);
/// Fills in what a simulation chose for the parameters that were left to it.
void take_choices(Settings& settings, const std::vector<Assignment>& choices);

/// Computes the time from the step at which dt last changed, so that rounding does not accumulate.
struct RunClock {
  int64_t known_step = 0;
  double known_time = 0;
  double dt = 0;

  double time_at(int64_t step) const {
    return known_time + static_cast<double>(step - known_step) * dt;
  }
  void set_dt(int64_t step, double next_dt) {
    if (next_dt != dt) *this = {step, time_at(step), next_dt};
  }
};

/// The first multiple of `interval` after `step`.
constexpr int64_t next_multiple(int64_t step, int64_t interval) {
  return step - step % interval + interval;
}

/// A list of the kind per_type, with a value for each type, or none. Throws if it has the wrong
/// size.
std::vector<double> for_each_type(const Settings& settings, const std::string& name, size_t types);
/// A matrix, row after row. A single number applies to unlike pairs, and like pairs get the
/// parameter's default.
std::vector<double> for_each_pair(const Settings& settings, const std::string& name, size_t types);

}  // namespace corpuscle::pipeline
