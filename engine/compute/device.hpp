#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace corpuscle {

/// The memory of a back end, and its one allocator, which counts that memory and can cap it.
/// Every function may be called from any thread, and has finished its work when it returns.
class Device {
 public:
  struct Block {
    void* data = nullptr;
    size_t bytes = 0;
  };

  virtual ~Device() = default;

  virtual std::string name() const = 0;
  /// Whether host code can read this memory directly.
  virtual bool is_host() const = 0;
  /// Either side may be host memory or this device's.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  /// Waits for what other libraries have queued on the device, as before memory that they were lent
  /// is used again. It does not throw.
  virtual void await_others() {}

  /// Gives a block of at least `bytes`. Throws OutOfMemory.
  Block allocate(size_t bytes);
  void release(Block block);
  /// Like release, but keeps the block for the next frame, which will ask for the same again.
  void recycle(Block block);

  /// Counts memory as in use. Throws OutOfMemory if that would pass the cap.
  void charge(size_t bytes);
  void refund(size_t bytes) { used_ -= bytes; }
  void set_cap(size_t bytes) { cap_ = bytes; }
  /// What could still be allocated.
  size_t available() const;
  /// Throws OutOfMemory unless that many bytes are available. `what` is like "1,000 atoms".
  void expect_room(double bytes, std::string_view what) const;
  size_t used() const { return used_; }
  size_t peak() const { return peak_; }
  /// Frees recycled blocks, and starts the peak again from what is in use.
  void reset_peak();
  /// How often memory was really obtained. It stands still during steady playback.
  uint64_t allocation_count() const { return allocation_count_; }

 protected:
  /// Null if there is no room.
  virtual void* obtain(size_t bytes) = 0;
  virtual void give_up(void* data) = 0;
  virtual size_t free_bytes() const = 0;
  /// A subclass calls this from its destructor.
  void free_recycled();

 private:
  mutable std::recursive_mutex mutex_;
  std::vector<Block> recycled_;
  std::atomic<size_t> used_ = 0;
  std::atomic<size_t> peak_ = 0;
  std::atomic<size_t> cap_ = SIZE_MAX;
  std::atomic<uint64_t> allocation_count_ = 0;
};

/// While it lives, a device counts memory that another allocator holds there, such as OpenGL's.
class Charge {
 public:
  Charge(Device& device, size_t bytes) : device_(device), bytes_(bytes) { device.charge(bytes); }
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { device_.refund(bytes_); }
  size_t bytes() const { return bytes_; }

 private:
  Device& device_;
  size_t bytes_;
};

std::unique_ptr<Device> make_host_device();

}  // namespace corpuscle
