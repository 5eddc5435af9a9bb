#include "support/thread_ranks.hpp"

#include <condition_variable>
#include <thread>

#include "base/error.hpp"

namespace corpuscle::test {
namespace {

struct Meeting {
  std::vector<std::string_view> said;
  std::vector<std::span<const Communicator::Message>> sent;
  std::mutex mutex;
  std::condition_variable changed;
  size_t arrivals = 0;
  std::exception_ptr failure;

  void wait_for_all() {
    std::unique_lock lock(mutex);
    const size_t wanted = (arrivals++ / said.size() + 1) * said.size();
    changed.notify_all();
    changed.wait(lock, [&] { return arrivals >= wanted || failure; });
    if (arrivals < wanted) throw Cancelled();
  }
};

class ThreadCommunicator final : public Communicator {
 public:
  ThreadCommunicator(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(meeting_.said.size()); }

  std::vector<std::string> gather_bytes(std::string_view own) override {
    meeting_.said[rank_] = own;
    meeting_.wait_for_all();
    std::vector<std::string> all(meeting_.said.begin(), meeting_.said.end());
    meeting_.wait_for_all();
    return all;
  }

  void exchange(std::span<const Message> sends, std::span<const Message> receives,
                const Work& meanwhile) override {
    meeting_.sent[rank_] = sends;
    meeting_.wait_for_all();
    meanwhile();  // before anything has arrived, so that it cannot lean on that
    std::vector<size_t> next(size());
    for (const Message& wanted : receives) {
      const std::span<const Message> offered = meeting_.sent[wanted.peer];
      size_t& at = next[wanted.peer];
      while (at < offered.size() && offered[at].peer != rank_) ++at;
      if (at == offered.size() || offered[at].bytes != wanted.bytes) fail("Messages do not match.");
      if (wanted.bytes > 0) std::memcpy(wanted.data, offered[at].data, wanted.bytes);
      ++at;
    }
    meeting_.wait_for_all();
  }

 private:
  Meeting& meeting_;
  int rank_;
};

}  // namespace

void on_ranks(int count, const std::function<void(Communicator&)>& work) {
  Meeting meeting;
  meeting.said.resize(count);
  meeting.sent.resize(count);
  std::vector<std::jthread> threads(count);
  for (int rank = 0; rank < count; ++rank) {
    threads[rank] = std::jthread([&, rank] {
      try {
        ThreadCommunicator ranks(meeting, rank);
        work(ranks);
      } catch (...) {
        const std::scoped_lock lock(meeting.mutex);
        if (!meeting.failure) meeting.failure = std::current_exception();
        meeting.changed.notify_all();
      }
    });
  }
  threads.clear();
  if (meeting.failure) std::rethrow_exception(meeting.failure);
}

}  // namespace corpuscle::test
