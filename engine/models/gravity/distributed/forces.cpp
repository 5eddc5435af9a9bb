#include "gravity/distributed/forces.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::gravity {

ForestArrays DistributedForces::Forest::resize(const Portion& size) {
  return {cells.resize(size.cells), moments.resize(size.cells), bodies.resize(size.bodies)};
}

void DistributedForces::Forest::list(int peer, const Portion& start, const Portion& size,
                                     std::vector<Communicator::Message>& messages) const {
  messages.push_back({peer, cells.data() + start.cells, size.cells * sizeof(TreeCell)});
  messages.push_back({peer, moments.data() + start.cells, size.cells * sizeof(Moments)});
  messages.push_back({peer, bodies.data() + start.bodies, size.bodies * sizeof(TreeBody)});
}

DistributedForces::DistributedForces(Backend& backend, Solver& solver)
    : ranks_(backend.ranks()),
      solver_(solver),
      essential_(backend.make<EssentialTrees>()),
      exchange_(backend),
      packed_(backend.device()),
      forest_(backend.device()) {}

void DistributedForces::build(const PointMasses& bodies) {
  tree_ = {.units = bodies.domain.units};
  int runaways = 0;
  try {
    if (bodies.count > 0) tree_ = solver_.build(bodies);
  } catch (const Runaway&) {
    runaways = 1;
  }
  if (ranks_.sum(runaways) > 0) throw Runaway();
}

void DistributedForces::prepare(const std::vector<std::vector<Portion>>& portions,
                                std::vector<Communicator::Message>& sends,
                                std::vector<Communicator::Message>& receives) {
  const int own = ranks_.rank();
  // The size of a rank's forest, up to the portion that `sender` sends it.
  const auto planted = [&](int receiver, int sender) {
    Portion sum = portions[receiver][receiver] + stand_ins;
    for (int before = 0; before < sender; ++before) {
      if (before != receiver) sum = sum + portions[before][receiver];
    }
    return sum;
  };
  std::vector<Placement> placements;
  Portion packed;
  for (int peer = 0; peer < ranks_.size(); ++peer) {
    const Portion whole = planted(peer, ranks_.size());
    if (std::max(whole.cells, whole.bodies) > UINT32_MAX)
      fail("Rank {} would need {} bodies from the other ranks, which is too many. Raise theta.",
           peer, with_commas(whole.bodies));
    const uint64_t next = planted(peer, own + 1).cells;
    placements.push_back(
        {packed, planted(peer, own), portions[peer][peer], next < whole.cells ? next : 0});
    if (peer != own) packed = packed + portions[own][peer];
  }
  const ForestArrays outgoing = packed_.resize(packed);
  const ForestArrays incoming = forest_.resize(planted(own, ranks_.size()));
  grown_ = tree_;
  grown_.bodies = incoming.bodies;
  grown_.cells = incoming.cells;
  grown_.moments = incoming.moments;
  if (tree_.body_count > 0) essential_->pack(tree_, placements, outgoing, incoming);
  for (int peer = 0; peer < ranks_.size(); ++peer) {
    if (peer == own) continue;
    packed_.list(peer, placements[peer].packed, portions[own][peer], sends);
    forest_.list(peer, planted(own, peer), portions[peer][own], receives);
  }
}

/// A GPU is faster in one walk than in two, since near pairs fill the waits for far cells. So only
/// as many leaves as it takes to cover the exchange walk their own tree first, and the rest after.
void DistributedForces::walk(GravityOptions options,
                             const std::vector<std::vector<Portion>>& portions, vec4* fields,
                             Progress& progress) {
  std::vector<Communicator::Message> sends;
  std::vector<Communicator::Message> receives;
  prepare(portions, sends, receives);
  received_bytes_ = 0;
  for (const Communicator::Message& each : receives) received_bytes_ += each.bytes;

  Tree sources = grown_;
  sources.body_count = forest_.bodies.size();
  const auto solve = [&](uint32_t end_leaf, uint32_t end_root, uint32_t begun) {
    const DistributedWalk arrays = essential_->walk();
    options.shared = {arrays.tolerances, arrays.work, end_leaf, end_root, begun};
    if (end_leaf > 0) solver_.solve(sources, grown_, options, fields, progress);
  };
  const bool receives_any = received_bytes_ > 0;
  const uint32_t early = receives_any ? tree_.leaf_count / 8 : 0;
  exchange_.exchange(sends, receives, [&] { solve(early, 1, 0); });
  in_turn([&] { solve(tree_.leaf_count, receives_any ? 2 : 1, early); });
}

/// A GPU that several processes keep busy loses time in switching between them.
void DistributedForces::in_turn(const Communicator::Work& work) {
  if (turns_ == 0) {
    const std::string card = solver_.card();
    const std::vector<std::string> cards = ranks_.gather_bytes(card);
    own_turn_ = card.empty() ? 0 : std::count(cards.begin(), cards.begin() + ranks_.rank(), card);
    turns_ = 1 + std::ranges::max(ranks_.gather(own_turn_));
  }
  for (int turn = 0; turn < turns_; ++turn) {
    if (turn > 0) ranks_.gather(turn);
    if (turn == own_turn_) work();
  }
}

Tree DistributedForces::find(const PointMasses& bodies, const GravityOptions& options, bool checks,
                             vec4* fields, Progress& progress) {
  build(bodies);
  const bool has_bodies = bodies.count > 0;
  const auto from_others = [&]<class T>(const std::vector<T>& own) {
    std::vector<std::vector<T>> all = ranks_.gather_lists(own);
    all[ranks_.rank()].clear();
    return all;
  };
  const auto outlines = from_others(has_bodies ? essential_->outline(tree_) : TreeOutline());
  const auto regions =
      from_others(has_bodies ? essential_->regions(tree_, options, outlines) : TreeRegions());
  std::vector<Portion> portions =
      has_bodies ? essential_->mark(tree_, options, regions) : std::vector<Portion>(ranks_.size());
  portions[ranks_.rank()] = {2 * uint64_t{tree_.leaf_count}, tree_.body_count};
  walk(options, ranks_.gather_lists(portions), fields, progress);
  if (checks && received_bytes_ > 0) {
    double mass = 0;
    for (const TreeOutline& each : outlines) mass += each.empty() ? 0 : each[0].mass;
    if (const uint64_t unserved = essential_->count_unserved(grown_, options, mass))
      fail(
          "The check of the exchange between ranks failed: {} leaves lack cells that they need. "
          "This is a bug in Corpuscle.",
          unserved);
  }

  const std::vector<double> works = ranks_.gather(has_bodies ? essential_->total_work(tree_) : 0);
  const double mean = std::accumulate(works.begin(), works.end(), 0.0) / ranks_.size();
  imbalance_ = std::max(std::ranges::max(works) / mean - 1, 1 - std::ranges::min(works) / mean);
  return tree_;
}

std::vector<WorkSample> DistributedForces::sample_work(const dvec3* positions, uint32_t samples) {
  if (tree_.body_count == 0) return {};
  return essential_->sample_work(tree_, positions, samples);
}

}  // namespace corpuscle::gravity
