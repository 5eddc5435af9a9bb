#pragma once

#include "compute/buffer.hpp"
#include "compute/distributed/device_exchange.hpp"
#include "gravity/distributed/essential.hpp"

namespace corpuscle::gravity {

/// The forces on each rank's bodies from those of all ranks.
class DistributedForces {
 public:
  DistributedForces(Backend& backend, Solver& solver);

  /// Gives this rank's tree, which may be empty. Throws Runaway on every rank or none. With
  /// `checks`, it throws unless every leaf got all that it needed.
  Tree find(const PointMasses& bodies, const GravityOptions& options, bool checks, vec4* fields,
            Progress& progress);

  // The next three describe the latest call of find().

  /// How far the work of any rank was from the mean, as a share of that.
  double imbalance() const { return imbalance_; }
  /// The bytes of other ranks' trees that the latest forces needed.
  uint64_t received_bytes() const { return received_bytes_; }
  /// Bodies at equal steps of work along the curve. `positions` may have moved since find().
  std::vector<WorkSample> sample_work(const dvec3* positions, uint32_t samples);

 private:
  struct Forest {
    explicit Forest(Device& device) : cells(device), moments(device), bodies(device) {}
    ForestArrays resize(const Portion& size);
    void list(int peer, const Portion& start, const Portion& size,
              std::vector<Communicator::Message>& messages) const;

    Buffer<TreeCell> cells;
    Buffer<Moments> moments;
    Buffer<TreeBody> bodies;
  };

  void walk(GravityOptions options, const std::vector<std::vector<Portion>>& portions, vec4* fields,
            Progress& progress);
  void build(const PointMasses& bodies);
  /// Packs the cells for other ranks, and lists the messages. `portions[a][b]` is what rank a sends
  /// to rank b, and `portions[a][a]` the size of a's own tree.
  void prepare(const std::vector<std::vector<Portion>>& portions,
               std::vector<Communicator::Message>& sends,
               std::vector<Communicator::Message>& receives);
  /// Ranks that share a GPU do this work one after another.
  void in_turn(const Communicator::Work& work);

  Communicator& ranks_;
  Solver& solver_;
  std::unique_ptr<EssentialTrees> essential_;
  DeviceExchange exchange_;
  Forest packed_;
  Forest forest_;
  Tree tree_;
  Tree grown_;  ///< This rank's tree, as it lies in the forest's arrays.
  double imbalance_ = 0;
  uint64_t received_bytes_ = 0;
  int turns_ = 0;
  int own_turn_ = 0;
};

}  // namespace corpuscle::gravity
