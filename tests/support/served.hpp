#pragma once

#include "app/serve/page_client.hpp"
#include "support/window_report.hpp"

namespace corpuscle::test {

/// A connection to a port of 127.0.0.1, which sends bytes as they are given.
class Connection {
 public:
  explicit Connection(int port);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void send(std::string_view bytes) const;
  /// All until the server closes it, or until that has said that it switches protocols.
  std::string response() const;

 private:
  int socket_;
};

/// `corpuscle serve` on a free port, without a display.
class Served : public ReportingWindow {
 public:
  Served(const Scratch& folder, const std::vector<std::string>& arguments,
         const std::vector<std::string>& launcher = {});

  /// The whole response to a GET. `headers` are lines that end in CRLF.
  std::string get(const std::string& target,
                  const std::string& headers = "Host: localhost\r\n") const;
  Process& program() { return *program_; }

  std::string url;
  std::string token;
  int port = 0;
};

/// A page without a browser, which paints what it is sent.
class PlainPage : public app::serve::PageClient {
 public:
  /// `query` goes after the token.
  explicit PlainPage(const Served& served, const std::string& query = "");

  void input(const Report& message);
  void press(const std::string& key, bool ctrl = false);
  /// Paints and answers updates until a condition holds.
  void watch_until(const std::function<bool()>& condition);
  /// Until it has a lossless picture that follows all its input, of a window that has settled.
  void settle();
  /// Waits until the server closes the link, and gives its code.
  int await_close();

  Image canvas;
  app::serve::WindowState state;

 private:
  const Served& served_;
  uint64_t inputs_ = 0;
  bool is_exact_ = false;
};

}  // namespace corpuscle::test
