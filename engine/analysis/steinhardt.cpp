#include "analysis/steinhardt.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

Harmonics harmonics_of_degree(int l) {
  Harmonics made{l};
  double last = 1;
  for (int k = 1; k <= l; ++k) last *= (2 * k - 1.0) / (2 * k);
  made.last = static_cast<float>(std::sqrt(last));
  const auto ladder = [l](int m) { return std::sqrt((l + m) * (l - m + 1.0)); };
  for (int m = 0; m < l; ++m) {
    made.of_next[m] = static_cast<float>(2 * (m + 1) / ladder(m + 1));
    made.of_second[m] = static_cast<float>(ladder(m + 2) / ladder(m + 1));
  }
  return made;
}

std::vector<int> parse_degrees(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::vector<std::string_view> words;
  split_words(list, words);
  std::vector<int> degrees;
  for (const std::string_view word : words) {
    const std::optional<int64_t> degree = parse_integer(word);
    if (!degree || *degree < 1 || *degree > Harmonics::highest_degree)
      fail("A degree is a whole number from 1 to {}, and not {}.", Harmonics::highest_degree,
           excerpt(word));
    if (!contains(degrees, *degree)) degrees.push_back(static_cast<int>(*degree));
  }
  if (degrees.empty() || degrees.size() > BondOrder::most_degrees)
    fail("Give from 1 to {} degrees, such as 4,6.", BondOrder::most_degrees);
  return degrees;
}

class SteinhardtModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    const size_t count = chosen.size();
    const bool averages = settings.toggle("average");
    BondOrder order{neighbourhood_.build(frame, chosen),
                    static_cast<int>(settings.integer("neighbours"))};
    vec2* means = nullptr;
    if (averages) {
      means =
          means_.resize(count * std::accumulate(degrees_.begin(), degrees_.end(), degrees_.size()));
      order.neighbour_slots = slots_.resize(count * order.wanted);
    }
    std::vector<NewColumn> columns;
    for (const int degree : degrees_) {
      Harmonics& harmonics = order.degrees[order.degree_count++] = harmonics_of_degree(degree);
      harmonics.values = columns.emplace_back(workspace, frame, chosen).rows();
      if (averages) harmonics.means = std::exchange(means, means + count * (degree + 1));
    }
    order.wanted <= 14 ? workspace.run(count, FindBondOrder<14>{order}, progress)
                       : workspace.run(count, FindBondOrder<32>{order}, progress);
    if (averages) workspace.run(count, AverageBondOrder{order}, progress);

    for (size_t k = 0; k < degrees_.size(); ++k)
      frame.columns[text("q{}", degrees_[k])] = columns[k].measures();
    const std::string shown = text("q{}", contains(degrees_, 6) ? 6 : degrees_.back());
    frame.tables["steinhardt"] = distribution(workspace, frame, chosen, shown);
    frame.scalars["mean_order"] = frame.scalars["mean_" + shown];
  }

  std::vector<int> degrees_ = parse_degrees(settings.word("degrees"));
  Neighbourhood neighbourhood_{workspace};
  Buffer<vec2> means_{workspace.device()};
  Buffer<uint32_t> slots_{workspace.device()};
};

}  // namespace

const pipeline::ModifierKind& steinhardt_modifier_kind() {
  static const pipeline::Plottables plottables{{{"mean_order", "Mean order"}}};
  static const Parameters own{
      declare::text(
          "degrees", "4,6",
          "The degrees l of the spherical harmonics, each of which gives a column such as q6. The "
          "mean and the histogram are those of q6, or of the last degree if 6 is not listed."),
      declare::integer(
          "neighbours", 12, {1, 32}, {4, 18},
          "The number of nearest neighbours from which the order parameters are computed."),
      declare::toggle("average", false,
                      "Average the harmonics over each particle and its neighbours first, as "
                      "Lechner and Dellago do. This separates warm crystals from liquids better.")};
  static const pipeline::ModifierKind kind{"steinhardt",
                                           "Steinhardt order",
                                           "Computes each particle's Steinhardt bond-orientational "
                                           "order parameters, in columns such as q4 and q6.",
                                           analysis_parameters(own, plottables),
                                           make_analysis<SteinhardtModifier>,
                                           plottables};
  return kind;
}

void provide_cpu_steinhardt(Backend& backend) {
  provide_steinhardt<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
