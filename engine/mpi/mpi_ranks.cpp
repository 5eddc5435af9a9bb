// Only MPI's C interface is used, so that a cluster's own library can stand in.
#include <dlfcn.h>
#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cmath>
#include <condition_variable>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/strings.hpp"
#include "compute/distributed/communicator.hpp"

namespace corpuscle {
namespace {

using namespace std::chrono_literals;
using Requests = std::vector<MPI_Request>;

/// Every exchange starts with a roll call, at which a rank that has failed says so. So no rank
/// waits for one that will not come, and all unwind in order.
class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED)
      fail(
          "This MPI library cannot be used from several threads. Use one that supports "
          "MPI_THREAD_SERIALIZED.");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_dup(MPI_COMM_WORLD, &alarms_);
    // An extension, which a library built without CUDA may lack.
    const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
    takes_device_memory_ = query != nullptr && query() == 1;
    helper_ = std::jthread([this](const std::stop_token& stop) { help(stop); });
  }
  ~MpiCommunicator() override {
    helper_ = {};
    MPI_Comm_free(&alarms_);
    MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  bool takes_device_memory() const override { return takes_device_memory_; }

  /// Ranks that the launcher left on the same cores would otherwise each start a thread on all.
  void share_cores() {
    struct Seat {
      std::array<char, HOST_NAME_MAX + 1> node;
      cpu_set_t cores;
    } own{};
    gethostname(own.node.data(), HOST_NAME_MAX);
    sched_getaffinity(0, sizeof own.cores, &own.cores);
    const auto sharers = std::ranges::count_if(gather(own), [&](const Seat& other) {
      return other.node == own.node && CPU_EQUAL(&other.cores, &own.cores);
    });
    if (std::getenv("OMP_NUM_THREADS") == nullptr) threads_ = std::max<int>(threads_ / sharers, 1);
  }

  void together(Progress& progress, const Work& work) override {
    omp_set_num_threads(threads_);  // which holds for the calling thread only
    gather_bytes({});
    const Watch watch(*this, progress);
    try {
      work();
    } catch (const std::exception& failure) {
      if (std::current_exception() == agreed_) throw;
      const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
      roll_call(dynamic_cast<const Cancelled*>(&failure) != nullptr ? cancelled : failed,
                lacks_memory ? "There is not enough memory for this job." : failure.what());
    }
    gather_bytes({});
  }

  std::vector<std::string> gather_bytes(std::string_view own) override {
    return roll_call(well, own);
  }

  void exchange(std::span<const Message> sends, std::span<const Message> receives,
                const Work& meanwhile) override {
    gather_bytes({});
    {
      const std::scoped_lock lock(mutex_);
      for (const Message& each : receives) post(MPI_Irecv, each);
      for (const Message& each : sends) post(MPI_Isend, each);
    }
    has_transfers_.notify_one();
    const auto finish = [&] {
      while (!is_done(transfers_)) std::this_thread::yield();
    };
    try {
      meanwhile();
    } catch (...) {
      finish();  // before the messages' memory goes
      throw;
    }
    finish();
  }

 private:
  enum Standing : int64_t { well, cancelled, failed };

  /// While it lives, an alarm cancels some work.
  class Watch {
   public:
    Watch(MpiCommunicator& ranks, Progress& progress) : ranks_(ranks), outer_(&progress) { swap(); }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { swap(); }

   private:
    void swap() {
      const std::scoped_lock lock(ranks_.mutex_);
      std::swap(ranks_.watched_, outer_);
    }

    MpiCommunicator& ranks_;
    Progress* outer_;
  };

  template <class Start>
  void post(Start start, const Message& message) {
    constexpr uint64_t most_bytes = 1 << 30;  // MPI counts in ints
    for (const IndexRange piece : IndexRange{0, message.bytes}.pieces(most_bytes)) {
      start(static_cast<char*>(message.data) + piece.begin, static_cast<int>(piece.size()),
            MPI_BYTE, message.peer, 0, MPI_COMM_WORLD, &transfers_.emplace_back());
    }
  }

  /// Whether all the requests have completed, in which case it empties the list.
  bool is_done(Requests& requests) {
    const std::scoped_lock lock(mutex_);
    int done = 0;
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) requests.clear();
    return done != 0;
  }

  /// Runs a collective. MPI's own wait would keep a core busy for as long as a window is paused.
  template <class Start>
  void complete(Start start, double alarm_ms = HUGE_VAL) {
    Requests request(1);
    {
      const std::scoped_lock lock(mutex_);
      start(request.data());
    }
    for (const Stopwatch watch; !is_done(request);) {
      const double ms = watch.ms();
      if (ms > alarm_ms) {
        raise_alarm();
        alarm_ms = HUGE_VAL;
      }
      ms < 100 ? std::this_thread::yield()
               : std::this_thread::sleep_for(std::min(ms / 100, 3.0) * 1ms);
    }
  }

  /// A rank that is not well calls it while it handles its exception, with the message.
  std::vector<std::string> roll_call(Standing standing, std::string_view own) {
    struct Answer {
      Standing standing;
      int64_t bytes;
    };
    const Answer answer{standing, std::ssize(own)};
    std::vector<Answer> answers(size_);
    // Bad input fails every rank at about the same time, and the first should be left to say why.
    const double alarm_ms = standing == well ? HUGE_VAL : standing == failed ? 500 : 0;
    complete(
        [&](MPI_Request* request) {
          MPI_Iallgather(&answer, 2, MPI_INT64_T, answers.data(), 2, MPI_INT64_T, MPI_COMM_WORLD,
                         request);
        },
        alarm_ms);

    std::vector<int> counts;
    std::vector<int> starts;
    int64_t total = 0;
    for (const Answer& each : answers) {
      counts.push_back(static_cast<int>(each.bytes));
      starts.push_back(static_cast<int>(std::exchange(total, total + each.bytes)));
    }
    if (total > INT_MAX)
      fail("The MPI ranks need to gather {} in one message, and the limit is 2 GiB.",
           size_in_words(total));
    std::string joined(total, '\0');
    if (total > 0) {
      complete([&](MPI_Request* request) {
        MPI_Iallgatherv(own.data(), counts[rank_], MPI_BYTE, joined.data(), counts.data(),
                        starts.data(), MPI_BYTE, MPI_COMM_WORLD, request);
      });
    }
    std::vector<std::string> all(size_);
    for (int i = 0; i < size_; ++i) all[i] = joined.substr(starts[i], counts[i]);

    const auto worst = std::ranges::max_element(answers, {}, &Answer::standing) - answers.begin();
    if (answers[worst].standing == well) return all;
    agreed_ = worst == rank_ ? std::current_exception()
              : answers[worst].standing == cancelled
                  ? std::make_exception_ptr(Cancelled())
                  : std::make_exception_ptr(Error(text("On rank {}: {}", worst, all[worst])));
    {
      const std::scoped_lock lock(mutex_);
      alarm_tag_ = (alarm_tag_ + 1) % 32768;
    }
    std::rethrow_exception(agreed_);
  }

  void raise_alarm() {
    const std::scoped_lock lock(mutex_);
    for (int peer = 0; peer < size_; ++peer) {
      if (peer == rank_) continue;
      Requests request(1);
      MPI_Isend(nullptr, 0, MPI_BYTE, peer, alarm_tag_, alarms_, request.data());
      MPI_Request_free(request.data());
    }
  }

  /// Listens for alarms, and moves transfers on, which MPI does only while it is being called.
  void help(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      while (!is_done(transfers_)) std::this_thread::yield();
      std::unique_lock lock(mutex_);
      if (has_transfers_.wait_for(lock, stop, 100ms, [&] { return !transfers_.empty(); })) continue;
      int has_alarm = 0;
      MPI_Status alarm{};
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, alarms_, &has_alarm, &alarm);
      if (has_alarm == 0) continue;
      MPI_Recv(nullptr, 0, MPI_BYTE, alarm.MPI_SOURCE, alarm.MPI_TAG, alarms_, MPI_STATUS_IGNORE);
      if (alarm.MPI_TAG == alarm_tag_ && watched_ != nullptr) watched_->cancel();
    }
  }

  int rank_ = 0;
  int size_ = 1;
  int threads_ = omp_get_max_threads();
  bool takes_device_memory_ = false;
  std::exception_ptr agreed_;  ///< the latest failure that all know of

  std::mutex mutex_;  // for MPI, and all below
  std::condition_variable_any has_transfers_;
  Requests transfers_;
  MPI_Comm alarms_{};
  int alarm_tag_ = 0;  ///< changes with each failure, so that a late alarm cancels nothing
  Progress* watched_ = nullptr;
  std::jthread helper_;
};

}  // namespace

/// Starts MPI, which ends with the result. app/launch.cpp finds it by its name, and owns that.
extern "C" Communicator* corpuscle_new_mpi_ranks() {
  auto ranks = std::make_unique<MpiCommunicator>();
  if (ranks->is_alone() && launched_count() > 1) {
    fail(
        "The launcher started {} processes, and this build's MPI cannot join them. Use the mpirun "
        "of the MPI that it was built with, or srun --mpi=pmix.",
        launched_count().value_or(0));
  }
  ranks->share_cores();
  return ranks.release();
}

}  // namespace corpuscle
