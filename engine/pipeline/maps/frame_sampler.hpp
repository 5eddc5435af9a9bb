#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "ils/sampler.hpp"
#include "molecule/forcefield/force_field.hpp"
#include "molecule/forcefield/lennard_jones.hpp"
#include "pipeline/maps/fixed_pairs.hpp"
#include "pipeline/maps/map_report.hpp"
#include "pipeline/particle_chooser.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// The parameters on which the map of a frame depends, apart from the selection and the probe.
Parameters sampling_parameters();
Parameter probe_parameter();

/// An ILS layer's settings, with its files read and its region fixed.
struct IlsPlan {
  /// The region is found in `first`. The force field's files are read unless `earlier` has them.
  /// What is left to the frame is taken from `latest`, or else from `first`.
  IlsPlan(const Settings& chosen, const FramePointer& first, const Units& units,
          const IlsPlan* earlier, const Progress& progress, const Frame* latest = nullptr);

  /// `options`, with the cutoff, temperature, cell and probe of this frame wherever the settings
  /// leave them to the frame. In a simulation they may change.
  ils::IlsOptions options_for(const Frame& frame) const;

  /// Whether these settings give the same maps.
  bool serves(const Settings& other) const;
  /// Whether molecules of the probe's own gas count, as they must for a chemical potential.
  bool feels_gas() const { return covers_cell || settings.toggle("feel_gas"); }
  /// Such as "Xe at 300 K". It holds no name of a file.
  std::string subject() const;

  Settings settings;
  ils::IlsOptions options;
  double boltzmann;
  bool covers_cell;
  std::shared_ptr<const molecule::ForceField> force_field;
};

/// Makes the ILS map of one frame after another: it chooses the atoms, finds their values, and
/// samples. One thread may use it at a time.
class FrameSampler {
 public:
  explicit FrameSampler(Backend& backend)
      : device_(backend.device()), sampler_(backend.make<ils::Sampler>()) {}

  /// Fills `energies`, which are not yet capped.
  void sample(const IlsPlan& plan, const FramePointer& frame, Buffer<float>& energies,
              Progress& progress);
  /// Where the values of the latest frame's atoms came from.
  const molecule::AtomValues::Account& account() const { return account_; }

 private:
  /// Finds the atoms' values, and the molecules that are the gas itself.
  void take_atoms(const IlsPlan& plan, const Frame& frame);
  void leave_out_gas(const IlsPlan& plan, const Particles& particles);

  Device& device_;
  std::unique_ptr<ils::Sampler> sampler_;
  ParticleChooser chooser_;
  std::shared_ptr<const molecule::ForceField> force_field_;
  ils::Probe probe_;  ///< The plan's probe.
  std::optional<molecule::AtomValues> values_;
  std::optional<FixedPairs> pairs_;
  std::array<Array<float>, 2> self_pairs_;  ///< The columns self_epsilon and self_rmin, if used.
  std::vector<uint32_t> gas_atoms_;         ///< sorted
  Array<uint32_t> felt_atoms_;
  molecule::AtomValues::Account account_;
  /// The Particles::version and the feels_gas() for which `felt_atoms_` and `account_` were found.
  std::optional<std::pair<uint64_t, bool>> accounted_;
};

/// An average of ILS maps, which one thread may add to while another reports it.
class IlsAverage {
 public:
  explicit IlsAverage(Backend& backend) : average_(backend) {}

  void reset(const IlsPlan& plan);
  size_t frames() const;
  bool has(size_t place) const;
  void add(size_t place, const Buffer<float>& energies,
           const molecule::AtomValues::Account& account);
  /// As MapAverage::gather.
  void gather(Communicator& ranks);

  /// The map as it stands, with its sites, path and convergence. It must have a frame.
  MapReport report(const LayerInput& input, const Progress& progress);

 private:
  mutable std::mutex mutex_;
  ils::MapAverage average_;
  std::string subject_;
  bool covers_cell_ = false;
  molecule::AtomValues::Account account_;
};

}  // namespace corpuscle::pipeline
