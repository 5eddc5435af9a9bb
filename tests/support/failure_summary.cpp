// Repeats the failures at the end of a run, where a long log's skipped tests cannot bury them.
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <iostream>
#include <sstream>

namespace corpuscle::test {
namespace {

class FailureSummary final : public Catch::EventListenerBase {
 public:
  explicit FailureSummary(const Catch::IConfig* config) : EventListenerBase(config) {
    m_preferences.shouldReportAllAssertions = false;
  }

  void testCaseStarting(const Catch::TestCaseInfo& test) override { test_ = test.name; }

  void assertionEnded(const Catch::AssertionStats& stats) override {
    constexpr size_t most_failures = 20;
    constexpr size_t longest_text = 300;
    const Catch::AssertionResult& result = stats.assertionResult;
    if (result.isOk() || ++failures_ > most_failures) return;
    summary_ << result.getSourceInfo() << ": " << test_ << "\n  "
             << result.getExpandedExpression().substr(0, longest_text) << '\n';
    for (const Catch::MessageInfo& info : stats.infoMessages)
      summary_ << "  " << info.message.substr(0, longest_text) << '\n';
  }

  void testRunEnded(const Catch::TestRunStats& /*stats*/) override {
    if (failures_ > 0)
      std::cout << "Failed, with --rng-seed " << Catch::getSeed() << ":\n" << summary_.str();
  }

 private:
  std::string test_;
  size_t failures_ = 0;
  std::ostringstream summary_;
};

}  // namespace

CATCH_REGISTER_LISTENER(FailureSummary)

}  // namespace corpuscle::test
