#pragma once

#include "access/rows/Table.h"
#include "access/rows/Workbench.h"

namespace countersign::access::rows {

struct Candidate {
    postgres::Value value;
    /// Only for when no other value fits. Each of the others should be in some row.
    bool isSpare = false;
    /// Those of the plan that it stands for.
    Names constants;
};

/// The values that a column may take: its type and its own checks accept each of them.
struct Pool {
    std::vector<Candidate> candidates;
    /// Whether each row should get a value of its own, in this order.
    bool isKey = false;
};

class PoolMaker {
public:
    PoolMaker(Workbench& bench, const Schema& schema, const PopulationPlan& plan);

    [[nodiscard]] Pool poolFor(const Table& table, const Column& column) const;
    /// About how many roles, states or the like the column must show. Asks the server nothing.
    [[nodiscard]] std::size_t labelCount(const Table& table, const Column& column) const;
    [[nodiscard]] bool isMentioned(const std::string& column) const;

private:
    [[nodiscard]] std::vector<Candidate> fromPlan(const Table& table, const Column& column, bool isKey) const;
    [[nodiscard]] std::vector<Candidate> sift(const Table& table, const Column& column,
                                              const std::vector<Candidate>& offered) const;

    Workbench& m_bench;
    const Schema& m_schema;
    const PopulationPlan& m_plan;
    /// Just inside each constant that is an interval, before now and after it.
    std::vector<Candidate> m_moments;
};

} // namespace countersign::access::rows
