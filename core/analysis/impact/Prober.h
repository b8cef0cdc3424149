#pragma once

#include "classify/Classifier.h"
#include "impact/Figure.h"
#include "impact/Relations.h"

#include <chrono>
#include <stop_token>

namespace countersign::impact {

/// The review's statement timeout.
inline constexpr std::chrono::milliseconds longestProbe{1000};

/// The values of a statement's `$n`.
struct Bindings {
    std::vector<postgres::Value> values;
    /// 0 or missing where the server could not describe one.
    std::vector<postgres::Oid> types;
    /// False where a value is known only as binary.
    bool areReadable = true;
    /// A password in the values, or in the statement's text, has been replaced.
    bool isRedacted = false;
};

struct Answer {
    enum class Kind {
        Answered,
        /// The query was not sent, since it is more than a plain read.
        Refused,
        TooSlow,
        Failed
    };

    Kind kind = Kind::Answered;
    /// Why there is no answer.
    std::string reason;
    std::vector<postgres::Row> rows;

    explicit operator bool() const { return kind == Kind::Answered; }
};

/// The only way by which a review sends the target a client's text or reads a user's relation. It sends a query only
/// if the classifier finds a read with no unknown name and no side effect.
class Prober {
public:
    /// The backend must already be read-only, with the role, search path and timeouts of the review.
    Prober(postgres::Backend& backend, Relations& relations, classify::Context context, std::stop_token stop);

    Answer ask(const std::string& query, const Bindings& bindings = {});

    /// The number of rows that a query gives: counted if that is quick and repeatable, else the planner's estimate.
    Figure count(const std::string& query, const Bindings& bindings);

    /// The number of rows in a relation, by the server's statistics where counting is slow or hides rows.
    Figure countAll(const Relation& relation, const std::string& fromItem);

    /// Whether the query could be sent, and gives the same answer each time. Sends nothing.
    bool isRepeatable(const std::string& query, const Bindings& bindings);

    /// Whether the query, if it ran, would change no row. Sends nothing.
    bool changesNothing(const std::string& query);

    /// Whether reading the column would read a secret. Sends nothing.
    bool isSecret(const Relation& relation, const Column& column);

    /// Whether the review was told to stop, or has used up all of its time.
    [[nodiscard]] bool hasGivenUp() const;

private:
    struct Probe {
        std::string text;
        std::vector<postgres::Value> values;
        /// Why it must not be sent, if so.
        std::string objection;
        /// Why the real statement may find other rows, if so.
        std::string doubt;
        bool readsClock = false;
    };

    [[nodiscard]] bool isPast(std::chrono::seconds allowance) const;
    Probe prepare(const std::string& query, const Bindings& bindings);
    Answer send(const Probe& probe, std::chrono::seconds allowance, std::chrono::milliseconds timeout);
    /// Sends a probe that reads rows, and charges what it takes beyond a moment to the time for slow ones.
    Answer sendWithinBudget(const Probe& probe);
    Answer plan(const std::string& query, const Bindings& bindings);

    postgres::Backend& m_backend;
    Relations& m_relations;
    classify::Classifier m_classifier;
    std::stop_token m_stop;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::chrono::milliseconds m_spentOnSlowProbes{0};
    std::map<std::string, bool> m_changesNothing;
};

} // namespace countersign::impact
