#pragma once

#include "catalog/Objects.h"

#include <memory>

namespace countersign::catalog {

/// Schemas in order, as current_schemas(true) gives them. Where it is absent, a name could be in any schema.
using SearchPath = std::optional<std::vector<std::string>>;

/// A name as a statement spells it. The schema is empty when it is left to the search path.
struct Name {
    std::string_view schema;
    std::string_view name;
};

struct Contents;

/// The target's catalog as one session saw it at one moment. Immutable, so any thread may read it.
/// Pointers that it gives are valid while it lives, and null for what it lacks.
class Snapshot {
public:
    Snapshot(std::shared_ptr<const Contents> builtIn, std::shared_ptr<const Contents> own);

    /// As server_version_num.
    [[nodiscard]] int serverVersion() const;
    /// Taken before the load, so a change during the load shows as a difference.
    [[nodiscard]] const std::string& fingerprint() const;
    [[nodiscard]] bool hasTemporaryObjects() const;
    [[nodiscard]] bool hasSuperuser(std::string_view role) const;

    [[nodiscard]] const Relation* relation(Oid oid) const;
    [[nodiscard]] const Function* function(Oid oid) const;
    [[nodiscard]] const Operator* findOperator(Oid oid) const;
    [[nodiscard]] const Type* type(Oid oid) const;

    /// The relation that the name means. Without a path, an unqualified name must be unique.
    [[nodiscard]] const Relation* findRelation(Name name, const SearchPath& path) const;

    /// All that have the name and are on the path, in its order: the first relation or type hides the others.
    [[nodiscard]] std::vector<const Relation*> relations(Name name, const SearchPath& path) const;
    [[nodiscard]] std::vector<const Type*> types(Name name, const SearchPath& path) const;
    [[nodiscard]] std::vector<const Function*> functions(Name name, const SearchPath& path) const;
    [[nodiscard]] std::vector<const Operator*> operators(Name name, const SearchPath& path) const;

    /// These leave out what is built in.
    [[nodiscard]] std::vector<const Relation*> ownRelations() const;
    [[nodiscard]] std::vector<const Operator*> ownOperators(Name name, const SearchPath& path) const;
    [[nodiscard]] const std::vector<Cast>& ownCasts() const;
    [[nodiscard]] const std::vector<EventTrigger>& eventTriggers() const;

    [[nodiscard]] bool hasBuiltInOperator(std::string_view name) const;
    /// The built-in functions that this symbol of the server implements.
    [[nodiscard]] std::vector<const Function*> builtInFunctionsOf(std::string_view symbol) const;

    /// For the loader, which shares it between snapshots.
    [[nodiscard]] const std::shared_ptr<const Contents>& builtIn() const { return m_builtIn; }

private:
    [[nodiscard]] const Contents& holderOf(Oid oid) const;

    std::shared_ptr<const Contents> m_builtIn;
    std::shared_ptr<const Contents> m_own;
};

/// Whether this is `pg_temp`, or the real name of some session's temporary schema.
bool isTemporarySchema(std::string_view schema);

} // namespace countersign::catalog
