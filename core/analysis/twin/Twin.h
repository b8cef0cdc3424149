#pragma once

#include "twin/Clone.h"

#include <filesystem>
#include <functional>
#include <stop_token>
#include <variant>

namespace countersign::twin {

struct Options {
    std::string targetUrl;
    /// Of its connections to the target, pg_dump's included.
    std::string applicationName = "countersign";
    /// Where to keep the server. If this is empty or will not do, it is kept in a private temporary folder.
    std::filesystem::path stateDir;
    /// The folder of initdb, postgres and pg_dump. Empty to look for the target's major version.
    std::filesystem::path programs;
    bool isEnabled = true;
    /// How much a clone may grow.
    std::uintmax_t diskBytes = 1UL << 30U;
    /// Is told of each build and each new trouble, on the twin's own thread.
    std::function<void(const std::string&)> report;
};

struct Unavailable {
    /// For the approver: what is missing, and how to get it.
    std::string note;
};

using CloneResult = std::variant<Clone, Unavailable>;

/// A private server with one target's schema and roles, and none of its rows. It builds itself in the background,
/// follows the target's schema, and comes back after a crash. Any thread may use it.
class Twin {
public:
    /// Returns at once.
    explicit Twin(Options options);
    Twin(const Twin&) = delete;
    Twin& operator=(const Twin&) = delete;
    /// Its clones must be gone.
    ~Twin();

    /// Blocks. Roles are shared by a whole server, so threads take turns: one may hold several clones, all of the
    /// same schema, and the others wait until it holds none. A stop also cuts off the clone that was handed out.
    CloneResult clone(const CloneRequest& request, const std::stop_token& stop = {});

    /// Drops a clone in the background, which takes seconds for a large schema. The turn ends when that is done.
    void retire(Clone clone);

    /// Says that the target's schema may have changed. Returns at once.
    void refresh();

private:
    class Keeper;

    std::unique_ptr<Keeper> m_keeper;
};

} // namespace countersign::twin
