#include "data/columns.hpp"

namespace corpuscle {

void TextColumn::push_back(std::string_view label) {
  // Most labels repeat at once, or from the water before.
  for (const size_t back : {1, 3, 4}) {
    if (back <= codes_.size() && labels_[codes_[codes_.size() - back]] == label)
      return codes_.push_back(codes_[codes_.size() - back]);
  }
  auto found = code_of_.find(label);
  if (found == code_of_.end()) {
    found = code_of_.emplace(label, labels_.size()).first;
    labels_.emplace_back(label);
  }
  codes_.push_back(found->second);
}

}  // namespace corpuscle
