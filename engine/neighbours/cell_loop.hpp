// A loop in which each item cuts out a convex cell. A thread has room for the usual cell, and the
// few items that need more are done again, with room in the back end's memory.
//
// A job has a member template `Room<Capacity>`, for so many corners. Its call operator takes an
// item and a Room, and gives false if that was too small.
#pragma once

#include "base/error.hpp"
#include "base/progress.hpp"
#include "compute/atomics.hpp"
#include "compute/buffer.hpp"
#include "compute/distributed/part.hpp"

namespace corpuscle::neighbours {

template <class Job>
struct UsualCells {
  Job job;
  uint32_t* too_large;  ///< their count, and then the items

  CORPUSCLE_HD void operator()(size_t item) const {
    typename Job::template Room<96> room;
    if (!job(item, room)) too_large[1 + add_atomically(too_large[0], 1)] = item;
  }
};

template <class Job>
struct LargeCells {
  using Room = Job::template Room<8192>;

  Job job;
  const uint32_t* items;
  Room* rooms;
  uint32_t* failures;

  CORPUSCLE_HD void operator()(size_t k) const {
    if (!job(items[k], rooms[k])) add_atomically(*failures, 1);
  }
};

template <class Loops>
class CellLoop {
 public:
  explicit CellLoop(Device& device) : loops_(device), too_large_(device), rooms_(device) {}

  /// It has finished when it returns.
  template <class Job>
  void run(size_t count, const Job& job, const Progress& progress) {
    using Room = LargeCells<Job>::Room;
    uint32_t* too_large = too_large_.resize(1 + count);
    clear(too_large);
    loops_.for_each_with_room(count, UsualCells<Job>{job, too_large}, progress);
    const uint32_t left = loops_.fetch(too_large);
    if (left == 0) return;
    clear(too_large);
    for (const IndexRange batch : IndexRange{0, left}.pieces(1024)) {
      auto* rooms = reinterpret_cast<Room*>(rooms_.resize(batch.size() * sizeof(Room)));
      loops_.for_each_slowly(batch.size(),
                             LargeCells<Job>{job, too_large + 1 + batch.begin, rooms, too_large},
                             progress);
      if (loops_.fetch(too_large) > 0)
        fail(
            "A particle's cell has more than about 4,000 faces, as in the middle of a hollow "
            "sphere. Leave that particle out of the selection.");
    }
  }

  /// This is public because CUDA compiles a loop's body only in a public function.
  void clear(uint32_t* word) {
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *word = 0; });
  }

 private:
  Loops loops_;
  Buffer<uint32_t> too_large_;
  Buffer<std::byte> rooms_;
};

}  // namespace corpuscle::neighbours
