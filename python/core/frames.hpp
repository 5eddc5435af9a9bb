#pragma once

#include "core/arrays.hpp"
#include "pipeline/sources/supplied_source.hpp"

namespace corpuscle::python {

/// How arrays that were computed from some input go back to Python.
struct Destination {
  Backend* backend;
  bool is_device = false;
  bool takes_doubles = false;  ///< Whether positions go back in double precision.
};

struct HeldFrame {
  FramePointer frame;
  Destination destination;
};

struct HeldSource {
  HeldSource(std::shared_ptr<pipeline::Source> given, const std::string& title);
  HeldSource(const HeldSource&) = delete;
  HeldSource& operator=(const HeldSource&) = delete;
  ~HeldSource();

  std::shared_ptr<pipeline::Source> source;
  std::string name;  ///< The name by which a scene opens the source.
};

/// A map's values, as an array that is indexed by x, y and z.
nb::object to_python(const Array<float>& values, const Lattice& lattice,
                     const Destination& destination);
/// The origin, and the steps as rows.
nb::tuple to_python(const Lattice& lattice);

}  // namespace corpuscle::python
