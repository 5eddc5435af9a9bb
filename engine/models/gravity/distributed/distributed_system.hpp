#pragma once

#include "gravity/distributed/forces.hpp"
#include "gravity/distributed/migration.hpp"
#include "gravity/system.hpp"

namespace corpuscle::gravity {

/// A system that is spread over the back end's ranks, which call every function together.
///
/// It is loaded from, and stored to, each rank's stretch of the input. In between, a rank holds the
/// bodies in its range of the Hilbert curve, about in its order, and they migrate after every move.
class DistributedGravitySystem final : public GravitySystem {
 public:
  explicit DistributedGravitySystem(Backend& backend);

  void load(const Bodies& bodies) override;
  void store(Bodies& bodies, bool with_fields) override;
  void remember() override;
  void restore() override;
  void find_forces(Progress& progress) override;
  /// Only the first rank gets any bodies, with the column `rank` too.
  Frame sampled_frame(uint64_t stride);

  /// Measures of the load and the traffic. Each is the largest of any rank.
  struct Figures {
    double imbalance = 0;
    double worst_imbalance = 0;  ///< of all forces so far
    uint64_t tree_bytes = 0;     ///< received for the latest forces
    uint64_t migrant_bytes = 0;  ///< received after the latest move
    uint64_t peak_bytes = 0;     ///< of the back end's memory
    uint64_t bodies = 0;
  };
  Figures figures();

 private:
  struct Division {
    Partition partition;
    int age = 0;  ///< in steps
  };

  /// A second set of the bodies' arrays, to migrate into or to restore from.
  struct BackBuffers {
    explicit BackBuffers(Device& device)
        : state(device), masses(device), shares(device), places(device) {}
    HeldBodies resize(size_t count);

    Buffer<dvec3> state;
    Buffer<double> masses;
    Buffer<float> shares;
    Buffer<uint64_t> places;
  };

  void after_move() override;
  HeldBodies held(bool with_fields);
  void swap_with(BackBuffers& spare);
  void rebalance();
  void migrate();
  /// Sends the packed items, `counts[r]` of them to rank r, and gives the items that each rank sent
  /// here.
  template <class T>
  std::vector<std::span<const T>> deliver(const std::vector<uint64_t>& counts);
  /// Frees the message buffers after all bodies have moved, which takes far more memory than a step
  /// does.
  void free_mail();

  std::unique_ptr<BodyMover> mover_;
  DistributedForces forces_;
  std::vector<uint64_t> homes_;  ///< the first place of each rank's stretch, and then the end
  Buffer<uint64_t> places_{device_};
  Division division_;
  bool is_weighed_ = false;  ///< Whether ranks are balanced by work, and not by bodies.
  Division remembered_division_;
  BackBuffers remembered_bodies_{device_};
  BackBuffers settled_{device_};

  DeviceExchange exchange_;
  Buffer<std::byte> packed_{device_};
  Buffer<std::byte> arrived_{device_};
  uint64_t migrant_bytes_ = 0;
  double worst_imbalance_ = 0;

  std::unique_ptr<Solver> sample_solver_;
  Buffer<dvec3> sample_positions_{device_};
  Buffer<float> sample_shares_{device_};
};

}  // namespace corpuscle::gravity
