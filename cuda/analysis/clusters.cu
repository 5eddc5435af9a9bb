#include "analysis/clusters.hpp"
#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::analysis {

void provide_cuda_clusters(Backend& backend) {
  backend.provide<ClusterFinder, ClusterFinderOn<cuda::Loops>>();
}

}  // namespace corpuscle::analysis
