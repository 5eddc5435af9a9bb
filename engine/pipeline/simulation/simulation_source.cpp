#include "pipeline/simulation/simulation_source.hpp"

#include <algorithm>

#include "pipeline/modifiers/source_keys.hpp"

namespace corpuscle::pipeline {

namespace {

io::Checkpoint notes_of(const std::vector<std::string>& resume, const Progress& progress) {
  return resume.empty() ? io::Checkpoint()
                        : io::read_checkpoint(io::InputFile(resume[0], progress), false);
}

}  // namespace

SimulationSource::SimulationSource(const SourceKind& kind, const Settings& settings,
                                   Backend& backend, Warn warn, Progress& progress)
    : kind_(kind),
      backend_(backend),
      warn_(std::move(warn)),
      first_settings_(settings),
      simulation_(open_simulation(kind, settings, backend, warn_, progress)),
      settings_(settings),
      first_notes_(notes_of(settings.words("resume"), progress)),
      choices_(simulation_->choices()),
      steps_per_frame_(settings.integer("steps_per_frame")) {
  units_ = simulation_->units();
  latest_ = first_ = std::make_shared<const Frame>(simulation_->frame());
  for (const auto& [name, value] : choices_) settings_.set(name, value);
  note_acceptance();
  record(std::make_shared<const Origin>(first_notes_), 0);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

SimulationSource::~SimulationSource() {
  stopping_.cancel();
}

size_t SimulationSource::frame_count() const {
  const std::scoped_lock lock(mutex_);
  return std::max(std::max(reached_, renumbered_) + 2, promised_);
}

size_t SimulationSource::count_frames(size_t wanted, const Progress& /*progress*/) {
  constexpr size_t most = 100'000'000;
  if (wanted > most) fail("A simulation has no last frame. Name the frames, such as 0:100.");
  const std::scoped_lock lock(mutex_);
  promised_ = std::max(promised_, wanted);
  return std::max(std::max(reached_, renumbered_) + 2, promised_);
}

FramePointer SimulationSource::frame(size_t index, const Cursor& cursor) {
  const bool wait = cursor.waits;
  if (wait && index > 0) seek(index);
  std::unique_lock lock(mutex_);
  if (wait) changed_.wait(lock, [&] { return orders_done_ == orders_given_; });
  if (index == 0) return reached_ == 0 ? latest_ : first_;
  const auto is_ready = [&] { return latest_->index == index && reached_ == index; };
  if (wait) changed_.wait(lock, [&] { return is_ready() || failure_ || wanted_ != index; });
  if (is_ready()) return latest_;
  if (failure_ && wanted_ == index) std::rethrow_exception(failure_);
  if (wait) fail("The simulation has moved on from frame {}.", index);
  return nullptr;
}

void SimulationSource::set_parameters(const Settings& settings) {
  const std::scoped_lock lock(mutex_);
  next_settings_ = settings;
  steps_per_frame_ = settings.integer("steps_per_frame");
}

std::vector<Assignment> SimulationSource::accepted_values() const {
  const std::scoped_lock lock(mutex_);
  return accepted_;
}

Settings SimulationSource::usable(const Settings& settings) const {
  const std::scoped_lock lock(mutex_);
  return is_refusing_ ? assigned(settings, accepted_) : settings;
}

void SimulationSource::pull(const Pull& pull) {
  const std::scoped_lock lock(mutex_);
  next_pull_ = pull;
}

void SimulationSource::order(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  orders_.push_back(std::move(work));
  ++orders_given_;
  changed_.notify_all();
}

void SimulationSource::use(const Stroke& stroke) {
  order([this, stroke] {
    simulation_->use(stroke);
    const std::scoped_lock lock(mutex_);
    has_begun_ = true;
    ++state_number_;
  });
}

void SimulationSource::forget_strokes() {
  std::unique_lock lock(mutex_);
  const bool has_any = reached_ == 0 && (has_begun_ || orders_done_ != orders_given_);
  lock.unlock();
  if (has_any) order([this] { return_to_start(0); });
}

void SimulationSource::renumber(size_t index) {
  const std::scoped_lock lock(mutex_);
  if (wanted_ == index && reached_ == index && orders_done_ == orders_given_) return;
  // Under one lock, or the thread might take the new number for a frame to run to.
  wanted_ = renumbered_ = index;
  failure_ = nullptr;
  orders_.emplace_back([this, index] {
    const std::scoped_lock numbering(mutex_);
    start_ = has_begun_ ? index - std::min(index, reached_ - start_) : index;
    reached_ = index;
    if (renumbered_ == index) renumbered_ = 0;
  });
  ++orders_given_;
  changed_.notify_all();
}

void SimulationSource::set_aside(std::shared_ptr<KeptRun> kept, io::Checkpoint notes) {
  order([this, kept = std::move(kept), notes = std::move(notes)] {
    try {
      io::OutputFile file(kept->path);
      write_checkpoint(file, notes);
      file.commit();
    } catch (const std::exception& failure) {
      warn_(text("The run could not be kept for Undo. {}", failure.what()));
    }
    kept->writing.set_value();
  });
}

void SimulationSource::go_on_from(std::shared_ptr<const KeptRun> kept) {
  order([this, kept = std::move(kept)] {
    const std::vector<std::string> resume{kept->path};
    // Another source may still be writing it.
    while (kept->written.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      stopping_.check();
    try {
      take_parameters();
      Settings settings = settings_;
      settings.set("resume", resume);
      try {
        simulation_ = open_simulation(kind_, settings, backend_, ignore_warning, stopping_);
      } catch (const Error&) {
        simulation_ = open_simulation(kind_, assigned(settings, kept->accepted), backend_,
                                      ignore_warning, stopping_);
        simulation_->set_parameters(settings_);
      }
      note_acceptance();
      is_replaced_ = true;
      record(std::make_shared<const Origin>(notes_of(resume, stopping_), status().reached), 0);
    } catch (const std::exception& failure) {
      return warn_(text("The run could not be restored. {}", failure.what()));
    }
    const std::scoped_lock lock(mutex_);
    has_begun_ = true;
    start_ = 0;
    ++state_number_;
  });
}

void SimulationSource::await_orders() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this, given = orders_given_] { return orders_done_ >= given; });
}

uint64_t SimulationSource::revision() const {
  const std::scoped_lock lock(mutex_);
  return orders_done_;
}

bool SimulationSource::is_changing() const {
  const std::scoped_lock lock(mutex_);
  return orders_done_ != orders_given_;
}

void SimulationSource::seek(size_t index) {
  const std::scoped_lock lock(mutex_);
  is_unused_ = false;
  if (std::exchange(wanted_, index) == index) return;
  failure_ = nullptr;
  changed_.notify_all();
}

void SimulationSource::wait(Progress& progress) {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, std::chrono::milliseconds(50), [&] {
    return (reached_ == wanted_ || failure_) && orders_done_ == orders_given_;
  })) {
    progress.report(
        reached_ < wanted_ ? static_cast<double>(reached_) / static_cast<double>(wanted_) : 0);
  }
}

SimulationSource::Status SimulationSource::status() const {
  const std::scoped_lock lock(mutex_);
  return {reached_,
          wanted_,
          is_unused_,
          has_begun_ || (wanted_ > std::max(reached_, renumbered_) && !failure_),
          (has_begun_ || is_start_unsaved_) && saved_state_ != state_number_,
          state_number_,
          origin_};
}

void SimulationSource::note_start_unsaved() {
  const std::scoped_lock lock(mutex_);
  is_start_unsaved_ = true;
}

void SimulationSource::note_saved(uint64_t state_number) {
  const std::scoped_lock lock(mutex_);
  saved_state_ = state_number;
}

uint64_t SimulationSource::save(io::OutputFile& file, io::Checkpoint notes) {
  await_orders();
  uint64_t saved = 0;
  with_simulation([&](Simulation&) {
    write_checkpoint(file, std::move(notes));
    saved = status().state_number;
  });
  return saved;
}

void SimulationSource::write_checkpoint(io::OutputFile& file, io::Checkpoint notes) {
  log().add_notes(notes);
  save_checkpoint(file, *simulation_, kind_, usable(settings_), std::move(notes));
}

SimulationLog SimulationSource::log() const {
  const std::scoped_lock lock(mutex_);
  return log_;
}

void SimulationSource::with_simulation(const std::function<void(Simulation&)>& work) {
  const auto count_borrower = [this](int change) {
    const std::scoped_lock lock(mutex_);
    borrowers_ += change;
    changed_.notify_all();
  };
  count_borrower(1);
  const std::scoped_lock busy(simulation_mutex_);
  count_borrower(-1);
  take_parameters();
  work(*simulation_);
}

bool SimulationSource::is_awaited_before(int64_t steps) const {
  const std::scoped_lock lock(mutex_);
  return borrowers_ > 0 || wanted_ <= reached_ || renumbered_ > 0 || steps_per_frame_ < steps;
}

// A frame may have any number of steps. Between stretches of them, the simulation can be saved, and
// the frame cut short by a return to the start or by fewer steps. A stretch is sized by the cost of
// earlier steps, which a new setting or a growing tissue can multiply. One that overruns while
// something waits for it is given up, and the stretches grow again from a single step.
int64_t SimulationSource::advance(std::unique_lock<std::mutex>& busy) {
  constexpr double stretch_ms = 1000;
  constexpr double overrun_ms = 2 * stretch_ms;
  constexpr double first_stretch = 100;
  int64_t taken = 0;
  std::unique_lock lock(mutex_);
  double stretch = log_.step_ms > 0 ? stretch_ms / log_.step_ms : first_stretch;
  while (true) {
    const auto steps = static_cast<int64_t>(
        std::clamp(stretch, 1.0, std::max(static_cast<double>(steps_per_frame_ - taken), 1.0)));
    lock.unlock();
    const Stopwatch watch;
    Progress within([&] {
      return stopping_.cancelled() ||
             (steps > 1 && watch.ms() > overrun_ms && is_awaited_before(taken + steps));
    });
    try {
      simulation_->advance(steps, within);
    } catch (const Cancelled&) {
      stopping_.check();
      stretch = 1;
      lock.lock();
      continue;
    }
    stretch = static_cast<double>(steps) * std::min(stretch_ms / (watch.ms() + 0.01), 4.0);
    taken += steps;
    lock.lock();
    has_begun_ = true;
    ++state_number_;
    if (taken >= steps_per_frame_ || wanted_ <= reached_ || renumbered_ > 0) return taken;
    busy.unlock();
    changed_.wait(lock, [&] { return borrowers_ == 0; });
    lock.unlock();
    busy.lock();
    lock.lock();
  }
}

void SimulationSource::take_parameters() {
  std::unique_lock lock(mutex_);
  const std::optional<Settings> settings = std::exchange(next_settings_, std::nullopt);
  const std::optional<Pull> pull = std::exchange(next_pull_, std::nullopt);
  lock.unlock();
  if (pull) simulation_->pull(*pull);
  if (!settings) return;
  simulation_->set_parameters(*settings);
  const auto changes =
      setting_changes(std::exchange(settings_, *settings), *settings, simulation_->step());
  note_acceptance();
  lock.lock();
  for (const SettingChange& each : changes) {
    if (has_begun_ || log_.history[0].size() > 1) log_.add(each);
  }
}

void SimulationSource::note_acceptance() {
  const std::scoped_lock lock(mutex_);
  is_refusing_ = !simulation_->accepts_settings();
  if (is_refusing_) return;
  accepted_.clear();
  for (const Parameter& each : kind_.parameters) {
    if (each.effect != Effect::restart && !is_modifier(each))
      accepted_.push_back({each.name, settings_[each.name]});
  }
}

void SimulationSource::return_to_start(size_t index) {
  if (is_replaced_) {
    simulation_ = open_simulation(kind_, first_settings_, backend_, ignore_warning, stopping_);
    simulation_->set_parameters(settings_);
    note_acceptance();
    is_replaced_ = false;
  }
  simulation_->reset();
  record(std::make_shared<const Origin>(first_notes_, index), 0);
  const std::scoped_lock lock(mutex_);
  start_ = reached_ = index;
  latest_ = first_;
  has_begun_ = false;
  ++state_number_;
}

void SimulationSource::record(std::shared_ptr<const Origin> origin, double step_ms) {
  constexpr double audit_interval_ms = 1000;
  Observables observables = simulation_->observe();
  const bool audits = origin || since_audit_->ms() > audit_interval_ms;
  Observables audit = audits ? simulation_->audit() : Observables();
  if (audits) since_audit_.emplace();
  Curve curve = simulation_->curve();

  const std::scoped_lock lock(mutex_);
  if (origin) {
    log_.start(std::move(observables), origin->notes);
    origin_ = std::move(origin);
  } else {
    log_.add(std::move(observables));
  }
  if (audits) log_.audit = std::move(audit);
  log_.curve = std::move(curve);
  log_.step_ms = step_ms;
}

void SimulationSource::carry_out_orders() {
  const std::scoped_lock busy(simulation_mutex_);
  std::unique_lock lock(mutex_);
  const std::vector<std::function<void()>> orders = std::exchange(orders_, {});
  lock.unlock();
  std::string refusal;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const std::exception& failure) {
      refusal = failure.what();
    }
  };
  for (const auto& each : orders) attempt(each);
  attempt([&] {
    Frame made = simulation_->frame();
    made.index = status().reached;
    Observables observables = simulation_->observe();
    const std::scoped_lock publishing(mutex_);
    latest_ = std::make_shared<const Frame>(std::move(made));
    log_.latest = std::move(observables);
  });
  lock.lock();
  log_.refusal = refusal;
  orders_done_ += orders.size();
  changed_.notify_all();
}

void SimulationSource::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] {
    return !failure_ && (wanted_ != reached_ || latest_->index != reached_);
  };
  while (changed_.wait(lock, stop, [&] { return has_work() || !orders_.empty(); }) &&
         !stop.stop_requested()) {
    if (!orders_.empty()) {
      lock.unlock();
      carry_out_orders();
      lock.lock();
      // A stream of strokes lets frames through. Any other move waits for the orders before it.
      const bool may_move = orders_.empty() || (wanted_ > reached_ && renumbered_ == 0);
      if (!has_work() || !may_move) continue;
    }
    const bool goes_back = wanted_ < reached_;
    const size_t next = goes_back ? std::min(start_, wanted_) : std::min(reached_ + 1, wanted_);
    const bool advances = next > reached_;
    const bool is_wanted = next == wanted_;
    lock.unlock();
    FramePointer frame;
    std::exception_ptr failure;
    try {
      std::unique_lock busy(simulation_mutex_);
      take_parameters();
      if (goes_back) return_to_start(next);
      if (advances) {
        const Stopwatch watch;
        const int64_t steps = advance(busy);
        const double step_ms = watch.ms() / static_cast<double>(steps);
        {
          const std::scoped_lock counting(mutex_);
          reached_ = next;
          latest_ = first_;
        }
        record(nullptr, step_ms);
      }
      if (is_wanted && next > 0) {
        Frame made = simulation_->frame();
        made.index = next;
        frame = std::make_shared<const Frame>(std::move(made));
      }
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = renumbered_ > 0 ? nullptr : failure;
    if (frame) latest_ = frame;
    changed_.notify_all();
  }
}

}  // namespace corpuscle::pipeline
