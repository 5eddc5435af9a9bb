#include "pipeline/simulation/distributed_simulation.hpp"

#include <map>

#include "io/toml/edit_text.hpp"

namespace corpuscle::pipeline {
namespace {

enum class Verb : uint64_t {
  open,
  set_parameters,
  reset,
  advance,
  observe,
  audit,
  frame,
  checkpoint,
  save,
  write,
  close,
  dismiss
};

struct Order {
  struct Head {
    Verb verb;
    uint64_t simulation = 0;
    int64_t steps = 0;
  } head;
  std::string words;  ///< settings as an edit, or a path

  /// Gives every rank the first one's.
  static Order shared(Communicator& ranks, const Order& own) {
    const std::string bytes = ranks.gather_bytes(
        ranks.is_first() ? std::string(bytes_of<Head>({&own.head, 1})) + own.words : "")[0];
    std::vector<Head> heads;
    append_values(std::string_view(bytes).substr(0, sizeof(Head)), heads);
    return {heads[0], bytes.substr(sizeof(Head))};
  }
};

std::string settings_to_text(const std::string& backend, const SourceKind& kind,
                             const Settings& settings) {
  Edit edit = Edit::add(backend, kind.name);
  for (const Parameter& each : kind.parameters)
    edit.values.push_back({each.name, settings[each.name]});
  return io::edit_to_text(edit);
}

class DistributedSimulation final : public Simulation {
 public:
  DistributedSimulation(const SourceKind& kind, Backend& backend)
      : kind_(kind), backend_(backend) {}
  ~DistributedSimulation() override {
    const std::scoped_lock lock(backend_.ranks().turn());
    Order::shared(backend_.ranks(), {{Verb::close, id()}});
  }

  void open(const Settings& settings, const Warn& warn, const Progress& progress) {
    order({{Verb::open}, settings_to_text(backend_.name(), kind_, settings)}, progress,
          [&](Progress& within) {
            own_ = open_simulation_part(kind_, settings, backend_, warn, within);
          });
  }

  Units units() const override { return own_->units(); }
  std::vector<Assignment> choices() const override { return own_->choices(); }
  bool accepts_settings() const override { return own_->accepts_settings(); }
  int64_t step() const override { return own_->step(); }

  void set_parameters(const Settings& settings) override {
    order({{Verb::set_parameters}, settings_to_text(backend_.name(), kind_, settings)}, Progress(),
          [&](Progress&) { own_->set_parameters(settings); });
  }
  void reset() override {
    order({{Verb::reset}}, Progress(), [&](Progress&) { own_->reset(); });
  }
  void advance(int64_t steps, Progress& progress) override {
    order({{Verb::advance, 0, steps}}, progress,
          [&](Progress& within) { own_->advance(steps, within); });
  }
  Observables observe() override { return ask(Verb::observe, &Simulation::observe); }
  Observables audit() override { return ask(Verb::audit, &Simulation::audit); }
  Frame frame() override { return ask(Verb::frame, &Simulation::frame); }
  io::Checkpoint checkpoint() override { return ask(Verb::checkpoint, &Simulation::checkpoint); }
  void save(io::OutputFile& file, const io::Checkpoint& notes) override {
    order({{Verb::save}, file.path()}, Progress(), [&](Progress&) { own_->save(file, notes); });
  }
  void write(io::OutputFile& file) override {
    order({{Verb::write}, file.path()}, Progress(), [&](Progress&) { own_->write(file); });
  }

 private:
  uint64_t id() const { return reinterpret_cast<uintptr_t>(this); }

  void order(Order order, const Progress& progress,
             const std::function<void(Progress&)>& own_part) {
    Communicator& ranks = backend_.ranks();
    const std::scoped_lock lock(ranks.turn());
    order.head.simulation = id();
    Order::shared(ranks, order);
    Progress within(&progress);
    ranks.together(within, [&] { own_part(within); });
  }

  template <class Answer>
  Answer ask(Verb verb, Answer (Simulation::*question)()) {
    Answer answer;
    order({{verb}}, Progress(), [&](Progress&) { answer = (*own_.*question)(); });
    return answer;
  }

  const SourceKind& kind_;
  Backend& backend_;
  std::unique_ptr<Simulation> own_;
};

/// What one of the other ranks holds of a simulation.
struct FollowedPart {
  const SourceKind* kind;
  std::unique_ptr<Simulation> simulation;
};

void carry_out(const Order& order, const FollowedPart& part, Progress& progress) {
  Simulation& simulation = *part.simulation;
  const Verb verb = order.head.verb;
  if (verb == Verb::set_parameters)
    simulation.set_parameters(
        assigned(Settings(part.kind->parameters), io::edit_from_text(order.words).values));
  if (verb == Verb::reset) simulation.reset();
  if (verb == Verb::advance) simulation.advance(order.head.steps, progress);
  if (verb == Verb::observe) simulation.observe();
  if (verb == Verb::audit) simulation.audit();
  if (verb == Verb::frame) simulation.frame();
  if (verb == Verb::checkpoint) simulation.checkpoint();
  if (verb != Verb::save && verb != Verb::write) return;
  io::OutputFile unkept(order.words, false);
  verb == Verb::save ? simulation.save(unkept, {}) : simulation.write(unkept);
}

}  // namespace

std::unique_ptr<Simulation> lead_simulation(const SourceKind& kind, const Settings& settings,
                                            Backend& backend, const Warn& warn,
                                            Progress& progress) {
  auto simulation = std::make_unique<DistributedSimulation>(kind, backend);
  simulation->open(settings, warn, progress);
  return simulation;
}

void dismiss_followers(Communicator& ranks) {
  Order::shared(ranks, {{Verb::dismiss}});
}

void follow_orders(
    Communicator& ranks, const SourceKind& (*kind_named)(std::string_view),
    const std::function<std::unique_ptr<Backend>(const std::string&)>& open_backend) {
  std::unique_ptr<Backend> backend;
  std::map<uint64_t, FollowedPart> parts;
  const auto open = [&](const Order& order, Progress& progress) {
    const Edit edit = io::edit_from_text(order.words);
    if (!backend) backend = open_backend(edit.target);
    backend->spread_over(ranks);
    const SourceKind& kind = kind_named(edit.kind);
    parts[order.head.simulation] = {
        &kind, open_simulation_part(kind, assigned(Settings(kind.parameters), edit.values),
                                    *backend, ignore_warning, progress)};
  };
  for (Order order{}; (order = Order::shared(ranks, order)).head.verb != Verb::dismiss;) {
    if (order.head.verb == Verb::close) {
      parts.erase(order.head.simulation);
      continue;
    }
    try {
      Progress progress;
      ranks.together(progress, [&] {
        order.head.verb == Verb::open ? open(order, progress)
                                      : carry_out(order, parts.at(order.head.simulation), progress);
      });
    } catch (const std::exception&) {
      continue;  // the first rank has the message too
    }
  }
}

}  // namespace corpuscle::pipeline
