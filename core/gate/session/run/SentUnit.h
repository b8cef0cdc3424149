#pragma once

#include "review/Review.h"

#include <set>

namespace countersign::session {

struct Batch;
struct Examination;

/// The role, the search path and the settings that decide what a text means: by name, each as SET would take it.
using Surroundings = std::map<std::string, std::string>;

Surroundings surroundingsOf(const model::Request& draft);

struct SentStatement {
    /// As the tool sent them, passwords included, so they stay in memory.
    std::string sql;
    std::vector<postgres::Value> values;
    /// As declared. A type that is not built in has another number on the twin, and is given as 0.
    std::vector<postgres::Oid> types;
    model::Statement shown;
    bool commits = false;
};

/// A unit of a migration tool's that is more than a read.
struct SentUnit {
    Surroundings surroundings;
    std::vector<SentStatement> statements;
    /// The settings that it sets by name.
    std::set<std::string> setsSettings;
    bool resetsSettings = false;
    /// Its texts and values are all that it needs, and it runs in a transaction, where it can be held to a limit.
    bool fitsInRequest = true;

    /// How many of its statements are more than reads.
    [[nodiscard]] std::size_t writes() const;
};

/// `subject` is the request that the unit would make alone, and `homeSchema` is as for onlyKeepsHistory.
SentUnit describeUnit(const Batch& batch, const Examination& examination, const review::Subject& subject,
                      std::string_view homeSchema);

} // namespace countersign::session
