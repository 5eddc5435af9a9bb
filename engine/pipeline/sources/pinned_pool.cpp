#include "pipeline/sources/pinned_pool.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace corpuscle::pipeline {

PinnedPool::Block PinnedPool::take(size_t bytes) {
  const std::scoped_lock lock(stock_->mutex);
  Block block;
  if (!stock_->idle.empty()) {
    block = std::move(stock_->idle.back());
    stock_->idle.pop_back();
  }
  if (block.bytes >= bytes) return block;
  stock_->bytes -= block.bytes;
  if (stock_->bytes + bytes > most_bytes_) return {};
  stock_->bytes += bytes;
  return {backend_.make<PinnedMemory>(), bytes};
}

Array<vec3> PinnedPool::pinned(const Array<vec3>& positions) {
  constexpr size_t fewest_bytes = 1 << 18;
  const size_t bytes = positions.size() * sizeof(vec3);
  if (bytes < fewest_bytes || backend_.device().is_host()) return positions;
  const auto block = std::make_shared<Block>(take(bytes));
  if (!block->memory) return positions;
  vec3* first = nullptr;
  try {
    first = reinterpret_cast<vec3*>(block->memory->resize(block->bytes));
  } catch (const Error&) {
    return positions;  // The system will lock no more, so the block stays counted as in use.
  }
  std::ranges::copy(positions.host(), first);
  const auto release = [block, pool = std::weak_ptr(stock_)](const vec3* /*first*/) {
    const std::shared_ptr<Stock> stock = pool.lock();
    if (!stock) return;
    const std::scoped_lock lock(stock->mutex);
    stock->idle.push_back(std::move(*block));
  };
  return {std::shared_ptr<const vec3>(first, release), positions.size()};
}

}  // namespace corpuscle::pipeline
