#pragma once

#include "access/rows/StoreRows.h"

namespace countersign::access::rows {

/// Fills a schema's tables, parents first.
class Filler {
public:
    Filler(Workbench& bench, Schema& schema, Designer& designer, const StoreRows& store, Seed seed);

    /// Returns, by table, the last thing that kept a row out of it.
    std::map<Name, std::string> fillAll();

private:
    [[nodiscard]] std::vector<Table*> parentsFirst() const;
    void fill(Table& table);
    void grow(Table& table, std::size_t limit);
    void addToStore(Table& table);
    void deleteAllOrphans();

    Workbench& m_bench;
    Schema& m_schema;
    Designer& m_designer;
    const StoreRows& m_store;
    Seed m_seed;
    std::vector<std::pair<Table*, const ForeignKey*>> m_postponed;
    std::map<Name, std::string> m_obstacles;
};

} // namespace countersign::access::rows
