#pragma once

#include "base/vector.hpp"

namespace corpuscle {

/// The threads of a GPU's warp that construct this object together, or one thread of the host. All
/// of them must then take every vote.
class Lockstep {
 public:
#ifdef __CUDA_ARCH__
  CORPUSCLE_HD Lockstep() : lanes_(__activemask()) {}
  CORPUSCLE_HD bool any(bool own) const { return __any_sync(lanes_, own); }

 private:
  unsigned lanes_;
#else
  CORPUSCLE_HD bool any(bool own) const { return own; }
#endif
};

}  // namespace corpuscle
