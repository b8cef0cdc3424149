#pragma once

#include "classify/Classification.h"
#include "review/Breach.h"
#include "schema/Watch.h"

namespace countersign::review {

/// The part of a RunGuard that holds the real schema change to the signed one. It refers to the request, and lets
/// QueryError through.
///
/// It looks at the catalogs once for each stretch of statements up to the next transaction control, and only if the
/// server's counters say that they were written.
class SchemaGuard {
public:
    SchemaGuard(const model::Request& request, classify::CatalogChange foreseen);

    void before(postgres::Backend& backend, std::optional<std::size_t> statement);
    [[nodiscard]] std::optional<Breach> after(postgres::Backend& backend);

private:
    enum class Scrutiny {
        /// Nothing was signed about the schema.
        None,
        /// Any write to the catalogs is a breach.
        Counters,
        Definitions
    };

    using Changes = std::vector<model::SchemaChange>;

    /// How much of an approved change must have been made.
    enum class Extent { Part, All };

    struct Stretch {
        /// The index of its last write; absent for work that was put off.
        std::optional<std::size_t> last;
        std::optional<std::int64_t> catalogWrites;
        /// Absent where it openly alters a role.
        std::optional<std::int64_t> roleUpdates;
        /// Present where it is one statement whose own change the twin could not show.
        std::optional<Changes> changesBefore;
    };

    [[nodiscard]] static Scrutiny scrutinyOf(const model::Request& request, classify::CatalogChange foreseen);
    [[nodiscard]] bool isExempt(std::size_t statement) const;
    [[nodiscard]] bool isOwnStretch(std::size_t statement) const;
    [[nodiscard]] std::size_t endOfStretch(std::size_t statement) const;
    [[nodiscard]] std::optional<Breach> closeStretch(postgres::Backend& backend);
    void excuse(std::size_t statement, const Changes& before, const Changes& after);
    [[nodiscard]] std::optional<Breach> holdTo(postgres::Backend& backend, const Changes& approved,
                                               Extent extent) const;
    [[nodiscard]] std::optional<Breach> checkStage(postgres::Backend& backend) const;
    [[nodiscard]] std::optional<Breach> checkSoFar(postgres::Backend& backend);
    [[nodiscard]] std::optional<Breach> checkWhole(postgres::Backend& backend);

    const model::Request& m_request;
    Scrutiny m_scrutiny;
    std::optional<schema::Watch> m_watch;
    std::optional<Stretch> m_stretch;
    std::optional<std::size_t> m_statement;
    /// The index after the last statement that has run.
    std::size_t m_reached = 0;
    Changes m_excused;
    std::int64_t m_roleUpdates = 0;
    bool m_hasUncheckedChanges = false;
    /// The last write has run, and the whole change is yet to be compared.
    bool m_isDue = false;
    bool m_isCompared = false;
};

} // namespace countersign::review
