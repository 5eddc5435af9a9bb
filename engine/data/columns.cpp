#include "data/columns.hpp"

#include "base/strings.hpp"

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

bool names_a_vector(std::string_view name) {
  return !is_one_of(lower_case(name),
                    "color colour colors colours rgb i image images periodic_image move_mask shape "
                    "aspherical_shape size radii frac_pos scaled_pos");
}

ColumnKind kind_of(std::string_view name, const NumberColumn& column) {
  if (column.kind != ColumnKind::unstated) return column.kind;
  if (column.width == 3 && names_a_vector(name)) return ColumnKind::vector;
  const bool is_tensor = is_one_of(lower_case(name), "stress stresses virial virials strain");
  return column.width == 9 && is_tensor ? ColumnKind::tensor : ColumnKind::scalars;
}

}  // namespace corpuscle
