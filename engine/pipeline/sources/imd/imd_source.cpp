#include "pipeline/sources/imd/imd_source.hpp"

#include "base/strings.hpp"
#include "compute/distributed/communicator.hpp"

namespace corpuscle::pipeline {
namespace {

/// The sources of this process that have connected.
struct Visitors {
  std::mutex mutex;
  std::vector<ImdSource*> all;
};

Visitors& visitors() {
  static auto* const known = new Visitors();  // which sources may need while the process ends
  return *known;
}

}  // namespace

ImdSource::ImdSource(const Settings& settings, Backend& backend, Warn warn, Progress& progress)
    : warn_(std::move(warn)),
      address_(io::imd::Address::parse(settings.word("address"))),
      atoms_(settings, backend, warn_, progress),
      settings_(settings) {
  units_ = atoms_.units();
  first_ = std::make_shared<const Frame>(atoms_.structure());
  if (!settings.toggle("connect")) return;
  if (launched_count().value_or(1) > 1)
    fail("{}: a job serves one client. Connect to it from a single process, without MPI ranks.",
         address_.name());
  store_.set_budget(settings.integer("cache") << 20);
  if (settings.word("keep") != "recent") own_hold_ = store_.hold(0);
  record_to(settings.word("record"));
  start_receiving();
  while (!store_.await_count(1) && is_counting()) progress.check();
  const std::scoped_lock lock(visitors().mutex, mutex_);
  if (!arrived_first_) throw Error(ending_);
  first_ = arrived_first_;
  is_opened_ = true;
  if (is_broken_) warn_(ending_);
  visitors().all.push_back(this);
}

ImdSource::~ImdSource() {
  const std::scoped_lock lock(visitors().mutex);
  std::erase(visitors().all, this);
}

void ImdSource::make_way_for(const ImdSource& other) {
  if (this == &other || address_ != other.address_) return;
  detach();
  while (status().link == Link::attached) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void ImdSource::start_receiving() {
  {
    const std::scoped_lock lock(visitors().mutex);
    for (ImdSource* each : visitors().all) each->make_way_for(*this);
  }
  const std::scoped_lock control(control_);
  {
    const std::scoped_lock lock(mutex_);
    if (link_ == Link::connecting || link_ == Link::attached) return;
    link_ = Link::connecting;
  }
  receiver_.emplace("Receiving", [this](Progress& progress) {
    std::string fault;
    std::string ending = "The job has ended, or has closed the connection.";
    try {
      receive(progress);
    } catch (const Cancelled&) {
      ending = "Detached. The job goes on, unless it was started to wait for a client.";
    } catch (const io::imd::WrongAtomCount& wrong) {
      fault = atoms_.explain_count(wrong.sent());
    } catch (const std::exception& cause) {
      fault = cause.what();
    }
    const size_t count = store_.count();
    if (fault.empty() && count == 0) fault = "it closed the connection before its first frame";
    const std::scoped_lock lock(mutex_);
    is_broken_ = !fault.empty();
    ending_ = !is_broken_
                  ? ending
                  : text("{}: {}.{}", address_.name(), fault,
                         count == 0 ? "" : text(" It had sent {}.", counted(count, "whole frame")));
    if (is_broken_ && is_opened_) warn_(ending_);
    link_ = Link::ended;
  });
}

void ImdSource::receive(const Progress& progress) {
  std::unique_lock lock(mutex_);
  const double timeout = settings_.number("timeout");
  lock.unlock();
  io::imd::Client client({address_, atoms_.structure().count(), timeout, warn_}, progress);
  const std::shared_ptr<void> visit(nullptr, [this](void*) {
    const std::scoped_lock leaving(mutex_);
    client_ = nullptr;
    spring_.reset();
  });
  lock.lock();
  client_ = &client;
  link_ = Link::attached;
  engine_units_ = EngineUnits::of(settings_.word("units"), atoms_, client.session());
  const io::imd::Scales scales = engine_units_.scales;
  if (const int64_t rate = settings_.integer("rate"); rate > 0)
    client.set_rate(static_cast<int32_t>(rate));
  lock.unlock();
  while (std::optional<io::imd::Snapshot> snapshot = client.next(scales))
    take(client, std::move(*snapshot));
}

void ImdSource::take(io::imd::Client& client, io::imd::Snapshot arrived) {
  const auto snapshot = std::make_shared<const io::imd::Snapshot>(std::move(arrived));
  {
    const std::scoped_lock lock(mutex_);
    since_frame_.lap_ms();
    if (!arrived_first_) {
      arrived_first_ = std::make_shared<const Frame>(atoms_.frame_of(snapshot, 0));
      warn_of_gaps(*snapshot);
    }
    if (snapshot->head.energies) log_energies(snapshot->head);
    if (spring_) {
      client.apply_forces(spring_->atoms(), spring_->forces_in(atoms_.frame_of(snapshot, 0),
                                                               engine_units_.applied_force));
    }
  }
  store_.add(snapshot);
}

void ImdSource::warn_of_gaps(const io::imd::Snapshot& first) const {
  if (!first.head.box && atoms_.structure().is_periodic() && settings_.word("periodic") == "auto") {
    warn_(
        text("{}: it sends no cell, so its frames have the structure's. If the job changes its "
             "box, as under a barostat, set periodic to off.",
             address_.name()));
  }
  if (engine_units_.applied_force == 0) {
    warn_(
        text("{}: its units are not known, so its values are not converted, and its atoms cannot "
             "be pulled. Set the units, as with --set sources.0.units=metal.",
             address_.name()));
  }
}

void ImdSource::log_energies(const io::imd::Snapshot::Head& head) {
  constexpr std::pair<const char*, const char*> plots[io::imd::energy_names.size()] = {
      {"Temperature", ""},   {"Energy", "total"},       {"Energy", "potential"},
      {"Non-bonded", "vdW"}, {"Non-bonded", "Coulomb"}, {"Bonded", "bond"},
      {"Bonded", "angle"},   {"Bonded", "dihedral"},    {"Bonded", "improper"}};
  const auto step = static_cast<double>(head.step.value_or(0));
  Observables row{{"frame", static_cast<double>(store_.count())},
                  head.time ? Observable{"time", *head.time} : Observable{"step", step}};
  for (size_t k = 0; k < std::size(plots); ++k)
    row.push_back(
        {io::imd::energy_names[k], head.energies.value()[k], plots[k].first, plots[k].second});
  energies_.latest.empty() ? energies_.start(std::move(row), {}) : energies_.add(std::move(row));
}

bool ImdSource::is_counting() const {
  const std::scoped_lock lock(mutex_);
  return link_ == Link::connecting || link_ == Link::attached;
}

size_t ImdSource::count_frames(size_t wanted, const Progress& progress) {
  if (is_read_through() && status().link == Link::unconnected) {
    fail(
        "The scene names the job at {}, and connects to it only if you agree. To connect, give "
        "that address after the scene on the command line.",
        address_.name());
  }
  if (wanted < INT64_MAX || is_read_through()) {
    while (is_counting() && !store_.await_count(wanted)) progress.check();
  }
  return store_.count();
}

FramePointer ImdSource::kept_frame(size_t index) const {
  if (index == 0) return first_;
  {
    const std::scoped_lock lock(mutex_);
    if (sought_ && sought_->index == index) return sought_;
  }
  const SnapshotStore::Stored snapshot = store_.get(index);
  return snapshot ? std::make_shared<const Frame>(atoms_.frame_of(snapshot, index)) : nullptr;
}

FramePointer ImdSource::frame(size_t index, const Cursor& cursor) {
  FramePointer kept = kept_frame(index);
  if (kept || !cursor.waits) return kept;
  fail("{}: frame {} is no longer kept. Raise the source's cache, or set its keep to all.",
       address_.name(), index);
}

void ImdSource::seek(size_t index) {
  FramePointer kept;
  try {
    kept = kept_frame(index);
  } catch (const Error&) {
    return;  // frame() reports it
  }
  const std::scoped_lock lock(mutex_);
  sought_ = kept;
}

size_t ImdSource::nearest_kept(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return index == 0 || (sought_ && sought_->index == index) ? index
                                                            : std::max(index, store_.oldest());
}

bool ImdSource::is_read_through() const {
  const std::scoped_lock lock(mutex_);
  return settings_.word("keep") == "unread";
}

void ImdSource::forget_before(size_t index) {
  const std::scoped_lock lock(mutex_);
  if (own_hold_) *own_hold_ = index;
}

bool ImdSource::can_pull() const {
  const std::scoped_lock lock(mutex_);
  return client_ != nullptr && engine_units_.applied_force > 0;
}

void ImdSource::pull(const Pull& pull) {
  FramePointer newest;
  while (!newest) newest = kept_frame(std::max<size_t>(store_.count(), 1) - 1);
  const FramePointer shown = kept_frame(pull.frame);
  const std::scoped_lock lock(mutex_);
  if (client_ == nullptr || engine_units_.applied_force == 0) return;
  if (pull.atoms.empty()) {
    spring_.reset();
    return client_->apply_forces({}, {});
  }
  Spring spring(pull, shown ? *shown : *newest);
  // Later forces go with the frames, so that they never pile up before an engine that is busy.
  if (!spring_ || spring_->atoms() != pull.atoms || client_->is_paused())
    client_->apply_forces(pull.atoms, spring.forces_in(*newest, engine_units_.applied_force));
  spring_ = std::move(spring);
}

ImdSource::Status ImdSource::status() const {
  const std::scoped_lock lock(mutex_);
  Status now{.link = link_,
             .ending = ending_,
             .is_broken = is_broken_,
             .silence_ms = since_frame_.ms(),
             .energy_unit = engine_units_.energy};
  if (client_ != nullptr) {
    now.is_paused = client_->is_paused();
    now.version = client_->session().version;
    now.rate = client_->rate();
  }
  if (!recorders_.empty() && !recorders_.back().is_done()) {
    now.recording = recorders_.back().path();
    now.recorded = recorders_.back().written();
  }
  return now;
}

SimulationLog ImdSource::energies() const {
  const std::scoped_lock lock(mutex_);
  return energies_;
}

void ImdSource::record_to(const std::string& path) {
  const std::scoped_lock control(control_);
  // Files are opened and closed outside the lock, which the receiver needs for each frame.
  std::list<Recorder> fresh;
  std::list<Recorder> finished;
  if (!trim(path).empty()) fresh.emplace_back(std::string(trim(path)), store_, atoms_, warn_);
  const std::scoped_lock lock(mutex_);
  for (auto each = recorders_.begin(); each != recorders_.end();) {
    each->stop();
    const auto present = each++;
    if (present->is_done()) finished.splice(finished.end(), recorders_, present);
  }
  recorders_.splice(recorders_.end(), fresh);
}

void ImdSource::set_parameters(const Settings& settings) {
  std::unique_lock lock(mutex_);
  const Settings before = std::exchange(settings_, settings);
  if (link_ == Link::unconnected) return;
  store_.set_budget(settings.integer("cache") << 20);
  if (before["keep"] != settings["keep"])
    own_hold_ = settings.word("keep") == "recent" ? nullptr : store_.hold(0);
  if (client_ != nullptr && before["rate"] != settings["rate"] && settings.integer("rate") > 0)
    client_->set_rate(static_cast<int32_t>(settings.integer("rate")));
  lock.unlock();
  try {
    if (before["record"] != settings["record"]) record_to(settings.word("record"));
  } catch (const Error& failure) {
    warn_(text("The job is not recorded. {}", failure.what()));
  }
}

void ImdSource::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  if (client_ != nullptr) client_->set_paused(is_paused);
}

void ImdSource::end_job() {
  const std::scoped_lock lock(mutex_);
  if (client_ != nullptr) client_->kill();
}

void ImdSource::detach() {
  const std::scoped_lock control(control_);
  if (receiver_) receiver_->progress().cancel();
}

void ImdSource::connect_again() {
  if (status().link == Link::ended) start_receiving();
}

}  // namespace corpuscle::pipeline
