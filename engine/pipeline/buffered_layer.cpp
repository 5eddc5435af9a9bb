#include "pipeline/buffered_layer.hpp"

namespace corpuscle::pipeline {

const LayerStatus& BufferedLayer::evaluate(const FramePointer& frame, Progress& progress) {
  request_.frame = frame;
  evaluator_.update({&request_, 1}, true, &progress);
  const LayerStatus& status = *evaluator_.status(request_.id);
  if (status.failure) std::rethrow_exception(status.failure);
  return status;
}

Mesh BufferedLayer::mesh() const {
  const Geometry& geometry = evaluator_.status(request_.id)->geometry;
  Mesh mesh{std::vector<Vertex>(geometry.points), std::vector<Triangle>(geometry.links),
            geometry.origin};
  backend_.device().copy(mesh.vertices.data(), memory_.points, geometry.point_bytes());
  backend_.device().copy(mesh.triangles.data(), memory_.links, geometry.link_bytes());
  return mesh;
}

MeshMeasures BufferedLayer::measures() {
  if (!measurer_) measurer_ = backend_.make<surface::MeshMeasurer>();
  return measurer_->measure(static_cast<const Vertex*>(memory_.points),
                            static_cast<const Triangle*>(memory_.links),
                            evaluator_.status(request_.id)->geometry.links);
}

GeometryBuffers BufferedLayer::take_buffers() {
  if (memory_.points != buffers_.points.data())
    throw OutOfMemory(text("The result is too large for {}.", backend_.device().name()));
  return std::exchange(buffers_, GeometryBuffers(backend_.device()));
}

void BufferedLayer::reserve(uint64_t /*layer*/, const Geometry& geometry) {
  try {
    memory_ = buffers_.room_for(geometry);
  } catch (const OutOfMemory&) {
    if (backend_.device().is_host()) throw;
    buffers_ = GeometryBuffers(backend_.device());
    pinned_ = backend_.make<PinnedMemory>();
    std::byte* bytes = pinned_->resize(geometry.point_bytes() + geometry.link_bytes());
    memory_ = {bytes, bytes + geometry.point_bytes()};
  }
}

}  // namespace corpuscle::pipeline
