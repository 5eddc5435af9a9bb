#include "analysis/contacts.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

void add_contacts(Frame& frame, DataTable table, const Residues& residues) {
  table.columns.push_back(residues.names("name_a", table.columns[0].values));
  table.columns.push_back(residues.names("name_b", table.columns[1].values));
  table.chart = {DataTable::Chart::Shape::heat_map};
  frame.scalars["contacts"] = static_cast<double>(table.rows());
  frame.tables["contacts"] = std::move(table);
}

class ContactsModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& /*progress*/) override {
    residues_.take(frame.topology);
    if (residues_.count() < 2) fail("Contacts are between residues, and this input has only one.");
    const float cutoff = settings.as_float("cutoff");
    const bool has_others = !trim(settings.word("with")).empty();
    const neighbours::NeighbourSearch centres = centres_.build(frame, chosen);
    const neighbours::NeighbourSearch others =
        has_others ? others_.build(frame, with_.choose(present())) : centres;
    (has_others ? others_ : centres_).expect_few_within(cutoff);
    NewColumn counts(workspace, frame, chosen);
    DataTable table = finder_->find(
        {centres.points, centres.count, others, workspace.on_device(residues_.of_particles()),
         residues_.count(), cutoff * cutoff, !has_others},
        counts.rows());
    frame.columns["contacts"] = counts.counts();
    frame.result_column = "contacts";
    add_contacts(frame, std::move(table), residues_);
    frame.scalars["touching"] = frame.scalars["contacts"];
  }

  Chooser with_{settings, workspace.backend(), "with"};
  Neighbourhood centres_{workspace};
  Neighbourhood others_{workspace};
  Residues residues_;
  std::unique_ptr<ContactFinder> finder_ = workspace.backend().make<ContactFinder>();
};

class ContactShares final : public pipeline::FrameSum {
 public:
  explicit ContactShares(const pipeline::SumStart& start) { residues_.take(start.first->topology); }

  void add(const FramePointer& frame, Progress& /*progress*/) override {
    if (frame->topology->residue_count() != residues_.count())
      fail("Frame {} has other residues than the first, so their contacts cannot be averaged.",
           frame->index);
    const DataTable& table = frame->tables.at("contacts");
    const std::span<const double> firsts = table.columns[0].values.host();
    const std::span<const double> seconds = table.columns[1].values.host();
    const auto known = std::ssize(pairs_);
    for (size_t row = 0; row < table.rows(); ++row)
      pairs_.push_back(
          {static_cast<uint32_t>(firsts[row]), static_cast<uint32_t>(seconds[row]), 1});
    std::ranges::inplace_merge(pairs_, pairs_.begin() + known);
    merge_repeats();
    ++frames_;
  }

  void join(Communicator& ranks) override {
    frames_ = ranks.sum(frames_);
    pairs_ = pipeline::joined_on_first(ranks, pairs_);
    std::ranges::sort(pairs_);
    merge_repeats();
  }

  void write(Frame& frame, Progress& /*progress*/) override {
    DataTable table;
    table.add("residue_a", mapped(pairs_, [](const Pair& each) -> double { return each.first; }));
    table.add("residue_b", mapped(pairs_, [](const Pair& each) -> double { return each.second; }));
    table.add("share", mapped(pairs_, [&](const Pair& each) { return each.frames / frames_; }));
    add_contacts(frame, std::move(table), residues_);
  }

 private:
  struct Pair {
    uint32_t first;
    uint32_t second;
    uint32_t frames;
    auto operator<=>(const Pair&) const = default;
  };

  void merge_repeats() {
    size_t kept = 0;
    for (const Pair each : pairs_) {
      if (kept > 0 && pairs_[kept - 1].first == each.first &&
          pairs_[kept - 1].second == each.second) {
        pairs_[kept - 1].frames += each.frames;
      } else {
        pairs_[kept++] = each;
      }
    }
    pairs_.resize(kept);
  }

  Residues residues_;
  std::vector<Pair> pairs_;  ///< in order
  double frames_ = 0;
};

}  // namespace

const pipeline::ModifierKind& contacts_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"touching", "Pairs in contact"}, {"contacts", "Rows", Dimension::none, false}}};
  static const Parameters own{
      declare::text("with", "",
                    "A second selection, such as lipid, whose contacts with the first selection "
                    "are found. If it is empty, contacts within the first selection are found."),
      declare::length("cutoff", 4.5, {2, 10},
                      "The largest distance at which two atoms are in contact.")};
  static const pipeline::ModifierKind kind{
      "contacts",
      "Contacts",
      "Finds the pairs of residues that are in contact, and the fraction of frames in which they "
      "are. The column contacts gives each atom the number of contacts of its residue.",
      analysis_parameters(
          own + over_frames_parameters(true,
                                       "Show the fraction of frames in which each pair is in "
                                       "contact, instead of the contacts of the current frame."),
          plottables),
      make_analysis<ContactsModifier>,
      plottables,
      start_sum<ContactShares>,
      {"protein or nucleic"}};
  return kind;
}

void provide_cpu_contacts(Backend& backend) {
  provide_contacts<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
