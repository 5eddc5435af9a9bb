#pragma once

#include <memory>

#include "ils/sampler.hpp"
#include "molecule/forcefield/force_field.hpp"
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

  /// The same, but for what the settings leave to the frame, which in a simulation may change.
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

}  // namespace corpuscle::pipeline
