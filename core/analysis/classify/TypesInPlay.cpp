#include "classify/TypesInPlay.h"

#include <algorithm>

namespace countersign::classify {

using catalog::Oid;

void TypesInPlay::addValue(Oid type)
{
    if (!catalog::isBuiltIn(type)) {
        addTo(m_values, type);
    }
}

void TypesInPlay::addTarget(Oid type)
{
    if (!catalog::isBuiltIn(type)) {
        addTo(m_targets, type);
    }
}

void TypesInPlay::addExplicitTarget(Oid type)
{
    addValue(type);
    if (!m_snapshot.ownCasts().empty()) {
        addTo(m_explicitTargets, type);
    }
}

void TypesInPlay::addTo(std::set<Oid>& types, Oid type) const
{
    for (std::vector<Oid> pending{type}; !pending.empty();) {
        const catalog::Type* next = m_snapshot.type(pending.back());
        pending.pop_back();
        if (!next || !types.insert(next->oid).second) {
            continue;
        }
        pending.push_back(next->inner);
        if (const catalog::Relation* composite = m_snapshot.relation(next->relation)) {
            std::ranges::transform(composite->columns, std::back_inserter(pending), &catalog::Column::type);
        }
    }
}

/// Arrays, ranges and domains can be made from what they hold.
bool TypesInPlay::hasValue(Oid type) const
{
    for (const catalog::Type* next = m_snapshot.type(type); next; next = m_snapshot.type(next->inner)) {
        if (catalog::isBuiltIn(next->oid) || m_values.contains(next->oid)) {
            return true;
        }
    }
    return false;
}

bool TypesInPlay::canSupply(Oid type) const
{
    const catalog::Type* innermost = m_snapshot.type(type);
    while (innermost && innermost->inner != 0) {
        innermost = m_snapshot.type(innermost->inner);
    }
    // Any row can be taken for a composite.
    if (!innermost || innermost->kind == catalog::TypeKind::Composite || hasValue(type)) {
        return true;
    }
    return std::ranges::any_of(m_snapshot.ownCasts(), [&](const catalog::Cast& cast) {
        return cast.context == catalog::CastContext::Implicit &&
               (cast.target == type || cast.target == innermost->oid) && hasValue(cast.source);
    });
}

bool TypesInPlay::canApply(const catalog::Cast& cast) const
{
    if (!hasValue(cast.source)) {
        return false;
    }
    // Built-in functions such as to_json and quote_literal cast whatever they are given to one of these.
    const bool isForAnyValue =
        !catalog::isBuiltIn(cast.source) && (cast.target == types::text || cast.target == types::json);
    if (isForAnyValue || m_explicitTargets.contains(cast.target)) {
        return true;
    }
    return cast.context != catalog::CastContext::Explicit && (hasValue(cast.target) || m_targets.contains(cast.target));
}

} // namespace countersign::classify
