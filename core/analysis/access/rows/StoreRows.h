#pragma once

#include "access/rows/Design.h"
#include "access/rows/StorePlan.h"

namespace countersign::access::rows {

/// The rows of an object store. Access to a file hangs on the parts of its path, which no choice by column would hit.
class StoreRows {
public:
    StoreRows(const Schema& schema, const PopulationPlan& plan);

    [[nodiscard]] bool isBuckets(const Table& table) const;
    [[nodiscard]] bool isObjects(const Table& table) const;

    /// Those that the plan names and the table lacks.
    [[nodiscard]] std::vector<RowValues> namedBuckets(const Table& table, const Design& design) const;
    /// In each bucket, files in the folders of people and groups, with their own owner, another, and none. Each `stem`
    /// gives other paths, and none is in the table.
    [[nodiscard]] std::vector<RowValues> objects(const Table& table, const Design& design,
                                                 const std::string& stem) const;
    /// By column, where an update could move a file to, given rows that the table lacks.
    [[nodiscard]] std::map<std::string, std::vector<postgres::Value>> moves(const std::vector<RowValues>& fresh) const;
    /// The plan's literals that are part of some generated file.
    [[nodiscard]] std::set<std::string> constants() const;

private:
    /// With what is known of the paths in each, and always with one that nothing names.
    [[nodiscard]] std::map<std::string, PathHints> bucketsInUse() const;

    const Schema& m_schema;
    const PopulationPlan& m_plan;
    const profile::ObjectStore* m_store;
};

} // namespace countersign::access::rows
