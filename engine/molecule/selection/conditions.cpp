#include "molecule/selection/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule::selection {
namespace {

Mask where_label(const Frame& frame, const TextColumn& column,
                 const std::function<bool(const std::string&)>& matches) {
  const std::vector<bool> by_code = mapped(column.labels(), matches);
  return where(frame, [&](size_t i) { return by_code[column.codes()[i]]; });
}

template <class Combine>
Condition combination(std::vector<Condition> operands, Combine combine) {
  if (operands.size() == 1) return operands[0];
  const bool varies = std::ranges::any_of(operands, &Condition::varies_by_frame);
  const bool has_kernels =
      varies &&
      std::ranges::any_of(
          operands,
          [](const Condition& each) { return each.varies_by_frame && each.evaluate_by; }) &&
      std::ranges::none_of(operands,
                           [](const Condition& each) { return bool{each.evaluate_among}; });
  if (varies) std::ranges::transform(operands, operands.begin(), remembered);
  Condition combined{
      [operands, combine](const Frame& frame) {
        Mask mask = operands[0].evaluate(frame);
        for (size_t i = 1; i < operands.size(); ++i) {
          const Condition& next = operands[i];
          const bool narrows = std::is_same_v<Combine, std::bit_and<>> && next.evaluate_among;
          std::ranges::transform(mask,
                                 narrows ? next.evaluate_among(frame, mask) : next.evaluate(frame),
                                 mask.begin(), combine);
        }
        return mask;
      },
      varies};
  if (!has_kernels) return combined;
  combined.evaluate_by = [operands](const Frame& frame, MaskKernels& kernels) {
    using enum MaskKernels::Logic;
    MaskArray mask = operands[0].mask_by(frame, kernels);
    for (const Condition& next : std::span(operands).subspan(1))
      mask = kernels.combine(std::is_same_v<Combine, std::bit_and<>> ? both : either, mask,
                             next.mask_by(frame, kernels));
    return mask;
  };
  return combined;
}

/// Nothing unless the attribute is a coordinate, or a column of the frame that floats hold exactly.
std::optional<StridedNumbers> numbers_on(Device& device, const Frame& frame,
                                         const std::string& attribute) {
  if (is_one_of(attribute, "x y z") && frame.has_positions() && frame.count() > 0) {
    const int axis = attribute[0] - 'x';
    return StridedNumbers{reinterpret_cast<const float*>(frame.positions.on(device).data()) + axis,
                          3, frame.origin[axis]};
  }
  constexpr size_t most_in_a_float = 1 << 24;
  const NumberColumn* column = find_in(frame.columns, attribute);
  if (column == nullptr || column->width != 1 ||
      is_one_of(attribute, "id index serial resid residue fragment x y z") ||
      (column->is_integer() &&
       (column->kind != ColumnKind::category || frame.count() >= most_in_a_float)))
    return std::nullopt;
  return StridedNumbers{column->values.on(device).data(), 1, 0};
}

/// For each particle, a number that it shares with just those of the same value.
std::vector<uint32_t> groups_by(const Frame& frame, const std::string& attribute) {
  if (const TextColumn* column = find_text(frame, attribute)) return column->codes();
  return attribute == "residue" ? frame.topology->residue : frame.topology->fragments();
}

}  // namespace

Condition remembered(Condition condition) {
  if (condition.varies_by_frame) return condition;
  const auto evaluate = [first = std::move(condition.evaluate),
                         kept = std::make_shared<Mask>()](const Frame& frame) {
    if (kept->empty()) *kept = first(frame);
    return *kept;
  };
  return {.evaluate = evaluate,
          .evaluate_by = [evaluate, kept = std::make_shared<MaskArray>()](const Frame& frame,
                                                                          MaskKernels& kernels) {
            if (kept->empty()) *kept = MaskArray(evaluate(frame));
            kept->on(kernels.device());  // so that its copies share what is there
            return *kept;
          }};
}

Condition negation(Condition operand) {
  Condition negated{[evaluate = std::move(operand.evaluate)](const Frame& frame) {
                      Mask mask = evaluate(frame);
                      for (uint8_t& each : mask) each ^= 1;
                      return mask;
                    },
                    operand.varies_by_frame};
  if (operand.evaluate_by)
    negated.evaluate_by = [inner = std::move(operand.evaluate_by)](const Frame& frame,
                                                                   MaskKernels& kernels) {
      return kernels.invert(inner(frame, kernels));
    };
  return negated;
}

Condition all_of(std::vector<Condition> operands) {
  return combination(std::move(operands), std::bit_and<>());
}

Condition any_of(std::vector<Condition> operands) {
  return combination(std::move(operands), std::bit_or<>());
}

Condition label_matches(const std::string& attribute,
                        std::function<bool(const std::string&)> matches) {
  return {[attribute, matches = std::move(matches)](const Frame& frame) {
            return where_label(frame, *find_labels(frame, attribute), matches);
          },
          is_one_of(attribute, derived_from_positions)};
}

Condition labels_compare(const std::string& first, const std::string& second,
                         std::function<bool(const std::string&, const std::string&)> holds) {
  return {[first, second, holds = std::move(holds)](const Frame& frame) {
            const auto left = find_labels(frame, first);
            const auto right = find_labels(frame, second);
            return where(frame, [&](size_t i) { return holds((*left)[i], (*right)[i]); });
          },
          is_one_of(first, derived_from_positions) || is_one_of(second, derived_from_positions)};
}

Condition in_sequence(std::vector<std::regex> patterns) {
  return {[patterns = std::move(patterns)](const Frame& frame) {
    const Topology& topology = *frame.topology;
    const std::vector<Monomer> monomers = find_monomers(topology);
    std::string letters;
    for (const Monomer& each : monomers)
      letters += residue_letter(topology.labels("resname")[each.trace]);
    std::vector<bool> is_matched(topology.residue_count());
    for (size_t start = 0, chain_end = 0; start < monomers.size(); ++start) {
      while (chain_end <= start ||
             (chain_end < monomers.size() && !monomers[chain_end].starts_chain))
        ++chain_end;
      const size_t end = std::min(chain_end, start + longest_pattern);
      using namespace std::regex_constants;
      const auto flags = match_continuous |
                         (monomers[start].starts_chain ? match_default : match_not_bol) |
                         (end == chain_end ? match_default : match_not_eol);
      for (const std::regex& pattern : patterns) {
        std::cmatch match;
        if (!std::regex_search(letters.c_str() + start, letters.c_str() + end, match, pattern,
                               flags))
          continue;
        for (size_t k = 0; std::cmp_less(k, match.length()); ++k)
          is_matched[topology.residue[monomers[start + k].trace]] = true;
      }
    }
    return where(frame, [&](size_t i) { return is_matched[topology.residue[i]]; });
  }};
}

Condition number_in(const Frame& frame, const std::string& attribute,
                    std::vector<Interval> intervals) {
  // Sorted, and with each end raised to the highest so far, a list of any length is one search.
  std::ranges::sort(intervals, {}, &Interval::low);
  double highest = -HUGE_VAL;
  for (Interval& interval : intervals) {
    highest = std::max(highest, as_stored(interval.high));
    interval = {as_stored(interval.low), highest};
  }
  const Condition on_host{[attribute, intervals](const Frame& now) {
                            const std::vector<double> values = find_numbers(now, attribute);
                            return where(now, [&](size_t i) {
                              const double value = as_stored(values[i]);
                              const auto above =
                                  std::ranges::upper_bound(intervals, value, {}, &Interval::low);
                              return above != intervals.begin() && value <= std::prev(above)->high;
                            });
                          },
                          varies_by_frame(frame, attribute)};
  return with_interval_kernel(on_host, frame, attribute, std::move(intervals));
}

Condition with_interval_kernel(Condition condition, const Frame& frame,
                               const std::string& attribute, std::vector<Interval> intervals) {
  if (!is_one_of(attribute, "x y z") && !frame.columns.contains(attribute)) return condition;
  condition.evaluate_by = [attribute, on_host = condition.evaluate,
                           kept = Array(std::move(intervals))](const Frame& now,
                                                               MaskKernels& kernels) {
    const auto numbers = numbers_on(kernels.device(), now, attribute);
    return numbers ? kernels.in_intervals(*numbers, now.count(), kept) : MaskArray(on_host(now));
  };
  return condition;
}

Condition same_as(const Frame& frame, const std::string& attribute, Condition operand) {
  const bool varies = operand.varies_by_frame || varies_by_frame(frame, attribute);
  Condition same{[attribute, evaluate = operand.evaluate](const Frame& now) {
                   const auto labels =
                       now.column(attribute) == nullptr ? find_labels(now, attribute) : nullptr;
                   const std::vector<double> values =
                       labels != nullptr
                           ? std::vector<double>(labels->codes().begin(), labels->codes().end())
                           : find_numbers(now, attribute);
                   const Mask examples = evaluate(now);
                   std::vector<double> wanted;
                   for (size_t i = 0; i < examples.size(); ++i) {
                     const bool is_new = wanted.empty() || wanted.back() != values[i];
                     if (examples[i] != 0 && is_new && !std::isnan(values[i]))
                       wanted.push_back(values[i]);
                   }
                   std::ranges::sort(wanted);
                   return where(now, [&](size_t i) {
                     return !std::isnan(values[i]) && std::ranges::binary_search(wanted, values[i]);
                   });
                 },
                 varies};
  const bool has_groups =
      frame.column(attribute) == nullptr &&
      (is_one_of(attribute, "residue fragment") || find_text(frame, attribute) != nullptr);
  if (!has_groups || !operand.evaluate_by || varies_by_frame(frame, attribute)) return same;
  same.evaluate_by = [attribute, examples = std::move(operand.evaluate_by),
                      groups = std::make_shared<Array<uint32_t>>()](const Frame& now,
                                                                    MaskKernels& kernels) {
    if (groups->empty()) *groups = Array(groups_by(now, attribute));
    return kernels.in_same_group(*groups, examples(now, kernels));
  };
  return same;
}

}  // namespace corpuscle::molecule::selection
