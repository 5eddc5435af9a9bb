#include "core/columns.hpp"

namespace corpuscle {

void TextColumn::push_back(std::string_view label) {
  if (!codes_.empty() && labels_[codes_.back()] == label) {
    codes_.push_back(codes_.back());
    return;
  }
  auto found = code_of_.find(label);
  if (found == code_of_.end()) {
    found = code_of_.emplace(label, labels_.size()).first;
    labels_.emplace_back(label);
  }
  codes_.push_back(found->second);
}

}  // namespace corpuscle
