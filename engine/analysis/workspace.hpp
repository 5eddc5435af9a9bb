#pragma once

#include <map>
#include <typeindex>

#include "analysis/shared_kernels.hpp"
#include "base/dimension.hpp"

namespace corpuscle::analysis {

/// A back end as an analysis uses it. One thread may use it at a time.
class Workspace {
 public:
  explicit Workspace(Backend& backend) : backend_(backend) {}

  Backend& backend() const { return backend_; }
  Device& device() const { return backend_.device(); }

  template <class Body>
  KernelResult<Body> run(size_t count, const Body& body, const Progress& progress = unwatched()) {
    std::shared_ptr<void>& kernel = kernels_[typeid(Body)];
    if (!kernel) kernel = backend_.make<Kernel<Body>>();
    return static_cast<Kernel<Body>*>(kernel.get())->run(count, body, progress);
  }

  template <class T>
  const T* on_device(const Array<T>& values) const {
    return values.on(device()).data();
  }
  template <class T>
  T* zeros(Buffer<T>& buffer, size_t count) {
    run(count * sizeof(T) / 4, ClearWords{reinterpret_cast<uint32_t*>(buffer.resize(count))});
    return buffer.data();
  }
  neighbours::BoundingBox bounds(const Frame& frame, const Array<uint32_t>& chosen) {
    return run(chosen.size(), BoundPoints{on_device(frame.positions), on_device(chosen)}).box;
  }

 private:
  Backend& backend_;
  std::map<std::type_index, std::shared_ptr<void>> kernels_;
};

/// A search that an analysis builds anew for each frame.
class Neighbourhood {
 public:
  explicit Neighbourhood(Workspace& workspace) : workspace_(workspace) {}

  /// The search lasts until the next call. Particles that are not atoms, and lie in one plane of z,
  /// are a system of two dimensions. They do not repeat along z, whatever their file says.
  neighbours::NeighbourSearch build(const Frame& frame, const Array<uint32_t>& chosen);
  /// Throws if a search within `distance` would take very long. `cure` ends the message.
  void expect_few_within(float distance, std::string_view cure = "Give a shorter cutoff.") {
    builder_->expect_few_neighbours(search_, distance, cure);
  }
  /// The bounding box of the points, after they are wrapped into the cell.
  const neighbours::BoundingBox& bounds() const { return bounds_; }
  /// Whether the points lie in one plane of z, and do not repeat along it.
  bool is_flat() const { return is_flat_; }

 private:
  Workspace& workspace_;
  std::unique_ptr<SearchBuilder> builder_ = workspace_.backend().make<SearchBuilder>();
  neighbours::NeighbourSearch search_{0, std::nullopt};
  neighbours::BoundingBox bounds_;
  bool is_flat_ = false;
};

/// Whether a box has no extent along z.
bool is_planar(const neighbours::BoundingBox& box);

}  // namespace corpuscle::analysis
