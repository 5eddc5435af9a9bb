// Whom the server lets in, and what it gives them. Each test starts a server of its own.
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <list>
#include <set>

#include "app/serve/access.hpp"
#include "app/serve/saved_files.hpp"
#include "base/strings.hpp"
#include "support/served.hpp"

namespace corpuscle::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::StartsWith;

constexpr std::string_view upgrade =
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct ServerFixture {
  /// With the token.
  std::string target(const std::string& path) const {
    return text("{}?token={}", path, served.token);
  }
  std::string download(const std::string& file) const {
    return served.get(target("/download") + "&file=" + file);
  }
  /// A page still gets its picture, and can change the scene.
  void check_it_serves() const {
    PlainPage page(served);
    page.settle();
    const Report before = served.report()["camera"]["projection"];
    page.press("P");
    page.settle();
    CHECK(served.report()["camera"]["projection"] != before);
  }

  Scratch folder;
  Served served{folder,
                {folder.write("a.pdb", peptide_pdb), "--layer", "spheres", "--backend", "cpu"}};
};

std::string body_of(const std::string& response) {
  return response.substr(response.find("\r\n\r\n") + 4);
}

/// The addresses on which a port listens, as the kernel's tables spell them.
std::vector<std::string> listening_addresses(int port) {
  std::vector<std::string> addresses;
  std::vector<std::string_view> words;
  for (const char* name : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream table(name);
    for (std::string line; std::getline(table, line);) {
      split_words(line, words);
      if (words[1].ends_with(text(":{:04X}", port)) && words[3] == "0A")
        addresses.emplace_back(words[1].substr(0, words[1].find(':')));
    }
  }
  return addresses;
}

}  // namespace

TEST_CASE_METHOD(ServerFixture, "The server listens on loopback alone, and keeps its token private",
                 "[serve]") {
  CHECK(listening_addresses(served.port) == std::vector<std::string>{"0100007F"});
  REQUIRE(eventually([&] { return served.program().err().find("ssh") != std::string::npos; }));
  CHECK_THAT(served.program().err(),
             ContainsSubstring(text("ssh -N -L {0}:127.0.0.1:{0} ", served.port)) &&
                 !ContainsSubstring(served.token));
  std::string command_line;
  std::getline(std::ifstream(text("/proc/{}/cmdline", served.program().id())), command_line);
  CHECK_THAT(command_line, ContainsSubstring("serve") && !ContainsSubstring(served.token));

  const std::string page = served.get(target("/"));
  CHECK_THAT(page, StartsWith("HTTP/1.1 200") && ContainsSubstring("default-src 'none'") &&
                       ContainsSubstring("Referrer-Policy: no-referrer") &&
                       !ContainsSubstring(served.token));
  CHECK_THAT(body_of(page), !ContainsSubstring("http://") && !ContainsSubstring("https://"));

  // As a batch system starts it, with its output in a file that all can read.
  fs::permissions(folder.write("job.out", ""), static_cast<fs::perms>(0644));
  const Process job(
      {"SLURM_SUBMIT_HOST=login.example.org", "XDG_STATE_HOME=" + folder.folder(), "sh", "-c",
       R"(exec "$0" serve a.pdb --port 0 --backend cpu --json >job.out)", program_path()},
      folder.folder());
  REQUIRE(eventually([&] { return folder.read("job.out").ends_with('\n') || job.has_ended(); }));
  CHECK(fs::status(folder.path("job.out")).permissions() == static_cast<fs::perms>(0600));
  const Report facts = Report::parse(folder.read("job.out"));
  CHECK_THAT(facts["url"], ContainsSubstring("?token=") && !ContainsSubstring(served.token));
  CHECK_THAT(facts["ssh"], ContainsSubstring(" -J ") && ContainsSubstring("login.example.org "));

  Process second({program_path(), "serve", "--port", std::to_string(served.port)}, folder.folder());
  CHECK(second.wait() == 1);
  CHECK_THAT(second.err(), ContainsSubstring(text("Port {} cannot be used", served.port)));
}

TEST_CASE_METHOD(ServerFixture,
                 "Without the token, or from a foreign host or origin, all get one 403",
                 "[serve]") {
  PlainPage page(served);
  page.press("F12");
  page.watch_until([&] { return !page.state.downloads.empty(); });
  const std::string& token = served.token;
  const std::string own = "Host: localhost:9000\r\n";  // as through a tunnel from another port
  const std::string other = (token[0] == '0' ? "1" : "0") + token.substr(1);
  std::set<std::string> refusals;
  for (const std::string path :
       {"/?", "/download?file=1&", "/download?file=2&", "/nothing?", "/socket?"}) {
    const std::string more(path == "/socket?" ? upgrade : "");
    for (const std::string& query :
         {std::string(), std::string("token="), "token=" + other, "token=" + token.substr(1),
          "token=" + token + "0", "xtoken=" + token, "x=token=" + token})
      refusals.insert(served.get(path + query, own + more));
    for (const std::string& headers :
         {std::string(), std::string("Host: example.org\r\n"),
          std::string("Host: localhost.example.org\r\n"),
          std::string("Host: 127.0.0.1:80@example.org\r\n"), own + "Host: example.org\r\n",
          std::string("Host: example.org\r\nOrigin: http://example.org\r\n"),
          own + "Origin: http://example.org\r\n", own + "Origin: http://localhost:9001\r\n",
          own + "Origin: null\r\n", own + "Origin: \r\n",
          own + "Origin: http://localhost:9000\r\nOrigin: http://example.org\r\n",
          own + "Cookie: " + std::string(40000, 'x') + "\r\n"})
      refusals.insert(served.get(text("{}token={}", path, token), headers + more));
  }
  for (const char* request :
       {"OPTIONS * HTTP/1.1\r\nHost: localhost\r\n\r\n", "nonsense\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"}) {
    const Connection connection(served.port);
    connection.send(request);
    refusals.insert(connection.response());
  }
  REQUIRE(refusals.size() == 1);
  CHECK_THAT(lower_case(*refusals.begin()), StartsWith("http/1.1 403") &&
                                                !ContainsSubstring("corpuscle") &&
                                                !ContainsSubstring("server"));
  page.press("P");
  page.settle();  // none of them has taken its place

  const std::string same = own + "Origin: http://localhost:9000\r\n";
  CHECK_THAT(served.get(target("/"), same), StartsWith("HTTP/1.1 200"));
  CHECK_THAT(served.get(target("/nothing"), same), StartsWith("HTTP/1.1 404"));
  CHECK_THAT(served.get(target("/socket"), same + std::string(upgrade)),
             StartsWith("HTTP/1.1 101"));
}

TEST_CASE("A proxy is let in only under the address that was given", "[serve]") {
  const app::serve::Access access("HTTPS://Hub.example.org/user/me/");
  const std::string target = "/?token=" + access.token();
  CHECK(access.admits(target, "hub.example.org", "https://hub.example.org"));
  CHECK(access.admits(target, "127.0.0.1:8470", "https://hub.example.org"));
  CHECK_FALSE(access.admits("/", "hub.example.org", "https://hub.example.org"));
  CHECK_FALSE(access.admits(target, "hub.example.org", "http://hub.example.org"));
  CHECK_FALSE(access.admits(target, "other.example.org", std::nullopt));
  CHECK_THROWS_WITH(app::serve::Access("hub.example.org"), ContainsSubstring("https://"));
}

TEST_CASE_METHOD(ServerFixture, "Downloads reach only what the run has saved, as it was saved",
                 "[serve]") {
  CHECK_THAT(download("1"), StartsWith("HTTP/1.1 404"));
  PlainPage page(served);
  const auto save_scene = [&](const std::string& name) {
    const size_t before = page.state.downloads.size();
    page.press("S", true);
    page.watch_until([&] { return served.latest()["typing"] == true; });
    page.press("A", true);
    page.input({{"type", "text"}, {"text", name}});
    page.press("Enter");
    page.watch_until([&] { return page.state.downloads.size() > before; });
    page.settle();
  };
  save_scene("a \"b\"; Å.toml");
  const std::string saved = folder.path("a \"b\"; Å.toml");
  CHECK_THAT(download("1"),
             ContainsSubstring("attachment; filename*=UTF-8''a%20%22b%22%3B%20%C3%85.toml\r\n"));
  CHECK(body_of(download("1")) == folder.read("a \"b\"; Å.toml"));
  for (const std::string& file :
       {std::string("0"), std::string("2"), std::string("-1"), std::string(), std::string("a.pdb"),
        std::string("../a.pdb"), folder.path("a.pdb")})
    CHECK_THAT(download(file), StartsWith("HTTP/1.1 404"));
  for (const char* path : {"/a.pdb", "/../a.pdb", "/download/../a.pdb"})
    CHECK_THAT(served.get(target(path)), StartsWith("HTTP/1.1 404"));

  fs::remove(saved);
  CHECK_THAT(download("1"), StartsWith("HTTP/1.1 404"));
  fs::create_symlink(folder.path("a.pdb"), saved);
  CHECK_THAT(download("1"), StartsWith("HTTP/1.1 404"));
  fs::remove(saved);
  REQUIRE(mkfifo(saved.c_str(), 0600) == 0);
  CHECK_THAT(download("1"), StartsWith("HTTP/1.1 404"));

  // A folder's listing can put any bytes in a name.
  CHECK(app::serve::attachment_header("\r\nX: \xff") ==
        "attachment; filename*=UTF-8''%0D%0AX%3A%20%FF");
}

TEST_CASE_METHOD(ServerFixture, "A message that is too long or malformed ends only its own link",
                 "[serve]") {
  PlainPage longest(served);
  const std::string empty = R"({"type": "paste", "text": ""})";
  std::string paste = empty;
  longest.send(paste.insert(paste.size() - 2, app::serve::most_message_bytes - empty.size(), 'x'));
  longest.watch_until([&] { return longest.canvas.width == 960; });
  longest.send(paste + " ");
  longest.await_close();
  for (const std::string& message :
       {std::string("{"), std::string(100000, '['),
        std::string(R"({"type": "size", "width": 1e9, "height": 1, "density": 1})")}) {
    PlainPage page(served);
    page.send(message);
    CHECK(page.await_close() == 1008);
  }
  check_it_serves();
}

TEST_CASE_METHOD(ServerFixture, "Idle and slow connections do not starve the real one", "[serve]") {
  PlainPage page(served);
  page.settle();
  std::list<Connection> crowd;
  for (int i = 0; i < 600; ++i)
    crowd.emplace_back(served.port).send(i % 2 == 0 ? "" : "GET / HTTP/1.1\r\nHost: loc");
  page.press("P");
  page.settle();
  CHECK(served.report()["camera"]["projection"] == "orthographic");
  CHECK_THAT(served.get(target("/")), StartsWith("HTTP/1.1 200"));
  const fs::directory_iterator descriptors(text("/proc/{}/fd", served.program().id()));
  CHECK(std::distance(descriptors, fs::directory_iterator()) < 400);

  // A page that reads nothing holds up neither the window nor the page after it.
  PlainPage deaf(served);
  CHECK(page.await_close() == 4000);
  deaf.press("P");
  served.until("it takes the key",
               [](Report& now) { return now["camera"]["projection"] == "perspective"; });
  check_it_serves();
  for (const Connection& each : crowd) CHECK(each.response().empty());  // all are closed in the end
}

TEST_CASE_METHOD(ServerFixture, "A page that returns by itself does not push out a newer one",
                 "[serve]") {
  PlainPage newer(served, "&page=b");
  newer.settle();
  CHECK(PlainPage(served, "&page=a&again=1").await_close() == 4000);
  newer.press("P");
  newer.settle();
  // Its own earlier link may not yet be known to be dead.
  PlainPage returned(served, "&page=b&again=1");
  returned.settle();
  CHECK(newer.await_close() == 4000);
  served.program().signal(SIGTERM);
  CHECK(returned.await_close() == 4001);
}

}  // namespace corpuscle::test
