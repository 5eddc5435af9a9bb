#pragma once

#include <mutex>

#include "pipeline/maps/frame_sampler.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {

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
