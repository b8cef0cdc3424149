#pragma once

#include "impact/Relations.h"

namespace countersign::impact {

/// Where foreign keys lead from the rows that a statement deletes, or whose keys it updates.
class KeyGraph {
public:
    /// Some rows of one relation, and what happens to them.
    struct Stage {
        const Relation* relation = nullptr;
        /// Absent where the key has no action that could succeed, so that any such row makes the statement fail.
        std::optional<model::RowAction> action;
        /// The columns that an update changes.
        std::vector<std::string> columns;
        /// The key that first led here, and what set it off. Null where the statement itself reaches the rows.
        const ForeignKey* key = nullptr;
        model::RowAction cause = model::RowAction::Delete;
    };

    struct Step {
        std::size_t from = 0;
        std::size_t to = 0;
        const ForeignKey* key = nullptr;
    };

    /// The first stage is the deleted rows.
    static KeyGraph ofDelete(const Relation& table, Relations& relations);
    /// The first stages are the updated rows, once for each key that refers to one of the columns.
    static KeyGraph ofUpdate(const Relation& table, const std::vector<std::string>& columns, Relations& relations);

    [[nodiscard]] const std::vector<Stage>& stages() const { return m_stages; }
    /// Nearest first. They may form cycles.
    [[nodiscard]] const std::vector<Step>& steps() const { return m_steps; }

private:
    void expandFrom(std::size_t first, Relations& relations);
    void follow(std::size_t from, const ForeignKey& key, Relations& relations);

    std::vector<Stage> m_stages;
    std::vector<Step> m_steps;
};

} // namespace countersign::impact
