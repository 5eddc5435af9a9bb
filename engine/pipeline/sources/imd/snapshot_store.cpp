#include "pipeline/sources/imd/snapshot_store.hpp"

#include <fcntl.h>

#include <cstring>
#include <filesystem>

namespace corpuscle::pipeline {
namespace {

using io::imd::Snapshot;

constexpr std::array stored_arrays{&Snapshot::positions, &Snapshot::velocities, &Snapshot::forces};
constexpr std::chrono::milliseconds moment(50);

size_t bytes_of(const Snapshot& snapshot) {
  size_t bytes = sizeof snapshot + 256;  // with the allocator's own
  for (const auto array : stored_arrays) bytes += (snapshot.*array).size() * sizeof(float);
  return bytes;
}

/// Calls pread or pwrite until all is done, and moves the offset on.
template <class Transfer, class T>
void transfer_all(Transfer transfer, const io::Descriptor& file, std::span<T> values,
                  uint64_t& offset) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  for (std::span bytes(reinterpret_cast<Byte*>(values.data()), values.size_bytes());
       !bytes.empty();) {
    const ssize_t count =
        transfer(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) {
      fail("its frames cannot be kept in the temporary folder: {}. TMPDIR can name another",
           std::strerror(errno));
    }
    bytes = bytes.subspan(count);
    offset += count;
  }
}

}  // namespace

SnapshotStore::SnapshotStore()
    : thread_([this](const std::stop_token& stop) { tend_file(stop); }) {}

void SnapshotStore::set_budget(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  budget_ = bytes;
}

SnapshotStore::Hold SnapshotStore::hold(size_t from) {
  const std::scoped_lock lock(mutex_);
  const Hold made = std::make_shared<std::atomic<size_t>>(from);
  holds_.push_back(made);
  return made;
}

size_t SnapshotStore::first_held() {
  size_t first = SIZE_MAX;
  std::erase_if(holds_, [&](const auto& each) {
    const Hold living = each.lock();
    if (living) first = std::min(first, living->load());
    return !living;
  });
  return first;
}

void SnapshotStore::drop_from_memory() {
  bytes_ -= bytes_of(*in_memory_.front());
  in_memory_.pop_front();
}

void SnapshotStore::add(Stored snapshot) {
  constexpr size_t most_unwritten = size_t{1} << 30;
  const std::scoped_lock lock(mutex_);
  if (!failure_.empty()) throw Error(std::exchange(failure_, ""));
  if (bytes_ > budget_ + std::max(most_unwritten, 4 * bytes_of(*snapshot)) &&
      first_in_memory() >= first_held())
    fail("its frames come faster than the disk can keep them. Raise the source's rate");
  bytes_ += bytes_of(*snapshot);
  in_memory_.push_back(std::move(snapshot));
  ++count_;
  while (is_over_budget() && on_disk_.empty() && first_in_memory() < first_held())
    drop_from_memory();
  changed_.notify_all();
}

size_t SnapshotStore::oldest() const {
  const std::scoped_lock lock(mutex_);
  return first_in_memory() - on_disk_.size();
}

size_t SnapshotStore::count() const {
  const std::scoped_lock lock(mutex_);
  return count_;
}

bool SnapshotStore::await_count(size_t wanted) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, moment, [&] { return count_ >= wanted; });
}

SnapshotStore::Stored SnapshotStore::get(size_t index) const {
  std::unique_lock lock(mutex_);
  if (index >= count_ || index + on_disk_.size() < first_in_memory()) return nullptr;
  if (index >= first_in_memory()) return in_memory_[index - first_in_memory()];
  Record record = on_disk_[index + on_disk_.size() - first_in_memory()];
  lock.unlock();
  auto snapshot = std::make_shared<Snapshot>();
  transfer_all(pread, file_, std::span(&snapshot->head, 1), record.offset);
  for (size_t k = 0; k < stored_arrays.size(); ++k) {
    std::vector<float> values(record.sizes[k]);
    transfer_all(pread, file_, std::span(values), record.offset);
    (*snapshot).*stored_arrays[k] = Array(std::move(values));
  }
  return index >= oldest() ? snapshot : nullptr;  // Its bytes may have been freed meanwhile.
}

SnapshotStore::Record SnapshotStore::write(const Snapshot& snapshot) {
  if (!file_.is_open()) {
    std::error_code absent;
    std::string path = std::filesystem::temp_directory_path(absent) / "corpuscle-imd-XXXXXX";
    file_ = io::Descriptor(mkostemp(path.data(), O_CLOEXEC));
    if (!file_.is_open()) fail("its frames cannot be kept in {}: {}", path, std::strerror(errno));
    unlink(path.c_str());
  }
  Record record{file_end_};
  transfer_all(pwrite, file_, std::span(&snapshot.head, 1), file_end_);
  for (size_t k = 0; k < stored_arrays.size(); ++k) {
    record.sizes[k] = (snapshot.*stored_arrays[k]).size();
    transfer_all(pwrite, file_, (snapshot.*stored_arrays[k]).host(), file_end_);
  }
  return record;
}

void SnapshotStore::tend_file(const std::stop_token& stop) {
  constexpr uint64_t freed_at_once = 1 << 20;
  uint64_t freed = 0;
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    const size_t held = first_held();
    while (!on_disk_.empty() && first_in_memory() - on_disk_.size() < held) on_disk_.pop_front();
    while (is_over_budget() && first_in_memory() < held) drop_from_memory();
    const uint64_t needed = on_disk_.empty() ? file_end_ : on_disk_.front().offset;
    if (needed >= freed + freed_at_once) {
      lock.unlock();
      fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                static_cast<off_t>(freed = needed));
      lock.lock();
    } else if (is_over_budget() && failure_.empty()) {
      const Stored snapshot = in_memory_.front();
      lock.unlock();
      std::optional<Record> record;
      std::string failure;
      try {
        record = write(*snapshot);
      } catch (const Error& cause) {
        failure = cause.what();
      }
      lock.lock();
      failure_ = failure;
      if (!record || in_memory_.front() != snapshot) continue;
      on_disk_.push_back(*record);
      drop_from_memory();
    } else {
      changed_.wait_for(lock, stop, 4 * moment,
                        [&] { return is_over_budget() && failure_.empty(); });
    }
  }
}

}  // namespace corpuscle::pipeline
