#pragma once

#include "faults/load/Testimony.h"

#include <libpq-fe.h>

#include <memory>

namespace countersign::faults {

/// An agent's connection through libpq. It notes the ids that it is given, and complains if it is left hanging.
class Client {
public:
    enum class Stay { UntilAnswered, UntilHeld, NotAtAll };

    struct Statement {
        std::string sql;
        /// With one, it travels in the extended protocol.
        std::optional<std::string> parameter = std::nullopt;
    };

    struct Reply {
        enum class Kind { Done, Refused, ConnectionLost };

        Kind kind = Kind::ConnectionLost;
        /// The first value of the last result, if that has rows.
        std::string value;

        [[nodiscard]] bool isDone() const { return kind == Kind::Done; }
    };

    Client(std::string url, Diary& diary);

    /// Connects unless it is connected. False if the gate is down or refuses.
    bool connect();
    [[nodiscard]] bool isInTransaction() const;

    /// A client that does not stay hangs up without a word.
    Reply send(const Statement& statement, Stay stay = Stay::UntilAnswered);

private:
    static void hearNotice(void* client, const char* notice);
    /// False if the connection is not to be used any more.
    bool awaitResult(const Statement& statement, Stay stay);
    Reply hangUp();

    std::string m_url;
    Diary& m_diary;
    std::unique_ptr<PGconn, decltype(&PQfinish)> m_connection{nullptr, PQfinish};
    bool m_isHeld = false;
};

} // namespace countersign::faults
