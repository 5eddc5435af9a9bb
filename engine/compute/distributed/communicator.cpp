#include "compute/distributed/communicator.hpp"

#include "base/stopwatch.hpp"

namespace corpuscle {

void Communicator::funnel(uint64_t own_items, uint64_t most,
                          const std::function<std::string(IndexRange)>& make,
                          const std::function<void(std::string_view)>& take) {
  const std::vector<uint64_t> items = gather(own_items);
  for (int sender = 0; sender < size(); ++sender) {
    for (const IndexRange piece : IndexRange{0, items[sender]}.pieces(most)) {
      std::string bytes = sender == rank() ? make(piece) : std::string();
      if (sender > 0) {
        const uint64_t length = gather<uint64_t>(bytes.size())[sender];
        if (is_first()) bytes.resize(length);
        const Message message{is_first() ? sender : 0, bytes.data(), length};
        exchange({&message, sender == rank() ? 1U : 0U}, {&message, is_first() ? 1U : 0U}, [] {});
      }
      if (is_first()) take(bytes);
    }
  }
}

void Communicator::funnel(std::string_view own, const std::function<void(std::string_view)>& take) {
  constexpr uint64_t most_bytes = 16 << 20;
  funnel(
      own.size(), most_bytes,
      [&](IndexRange piece) { return std::string(own.substr(piece.begin, piece.size())); }, take);
}

void Communicator::deal(size_t count, Progress& progress, const std::function<void(size_t)>& work) {
  // They meet a few times a second: often enough to stay level, and seldom enough not to wait.
  constexpr double meeting_ms = 200;
  together(progress, [&] {
    size_t each = 1;
    for (size_t first = 0; first < count;) {
      const Stopwatch watch;
      const size_t end = std::min(first + each * size(), count);
      for (size_t number = first + rank(); number < end; number += size()) {
        progress.report(number, count);
        work(number);
      }
      first = end;
      const bool was_quick = std::ranges::max(gather(watch.ms())) < meeting_ms;
      each = was_quick ? 2 * each : (each + 1) / 2;
    }
  });
}

Communicator& alone() {
  static Communicator process;
  return process;
}

}  // namespace corpuscle
