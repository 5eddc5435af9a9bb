#pragma once

#include <memory>

#include "ils/sampler.hpp"
#include "molecule/force_field.hpp"
#include "scene/source.hpp"

namespace corpuscle {

/// The parameters on which the map of a frame depends, apart from the selection and the probe.
Parameters sampling_parameters();
Parameter probe_parameter();

/// An ILS layer's settings, with its files read and its region fixed.
struct IlsPlan {
  /// The region is found in `first`. The force field's files are read unless `earlier` has them.
  IlsPlan(const Settings& chosen, const FramePointer& first, const Units& units,
          const IlsPlan* earlier, const Progress& progress);

  /// Whether these settings give the same maps.
  bool serves(const Settings& other) const;
  /// Such as "Xe at 300 K". It holds no name of a file.
  std::string subject() const;

  Settings settings;
  IlsOptions options;
  std::shared_ptr<const ForceField> force_field;
};

}  // namespace corpuscle
