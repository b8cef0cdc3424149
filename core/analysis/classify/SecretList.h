#pragma once

#include "catalog/Snapshot.h"
#include "classify/Classifier.h"
#include "profile/Secrecy.h"

#include <map>

namespace countersign::classify {

/// A target's secrets: its profile's, and its operator's, as they apply to the relations of one snapshot.
class SecretList {
public:
    /// What each sensitive column holds, by its name.
    using Columns = std::map<std::string_view, std::string_view>;

    explicit SecretList(const Context& context);

    /// Null where it has none.
    [[nodiscard]] const Columns* columnsOf(const catalog::Relation& relation) const;
    /// Whether the profile says which of this view's columns are sensitive, so that its query need not be asked.
    [[nodiscard]] bool describes(const catalog::Relation& view) const;
    /// Whether a setting of this name is secret or, where the name is not known, whether any is.
    [[nodiscard]] bool hasSetting(const std::optional<std::string>& name) const;
    /// Whether the definition of one of the table's triggers, or of any table's, shows a credential.
    [[nodiscard]] bool hasWebhookKeys(const catalog::Relation& table) const;
    [[nodiscard]] bool hasWebhookKeys() const;

private:
    void add(const catalog::Relation& relation, std::span<const std::string> names, std::string_view holds,
             bool isDefault);
    void spread(const catalog::Relation& relation, std::string_view column, std::string_view holds,
                std::vector<catalog::Oid> catalog::Relation::*direction);
    [[nodiscard]] bool isLifted(std::string_view name) const;

    const Context& m_context;
    const profile::Secrecy& m_secrecy;
    std::map<catalog::Oid, Columns> m_columns;
};

/// What calling the function does beyond the database, if it is one of the profile's outlets.
std::optional<std::string_view> outletOf(const catalog::Function& function, const catalog::Snapshot& snapshot);

/// Whether it is one of the catalogs that show the arguments of triggers.
bool showsTriggerArguments(const catalog::Relation& relation);

} // namespace countersign::classify
