#include "classify/Buckets.h"
#include "classify/Tracer.h"
#include "profile/Profile.h"

namespace countersign::classify {

void Tracer::followBuckets(const catalog::Relation& relation, catalog::Command command, const Place& place)
{
    const auto& store = profile::detect(snapshot()).objectStore;
    if (!store || place.isOnlyPlanned || relation.schema != store->schema || relation.name != store->buckets ||
        (command != catalog::Command::Insert && command != catalog::Command::Update)) {
        return;
    }
    const auto isProjectsOwn = [&](const catalog::Trigger& trigger) {
        const catalog::Function* function = snapshot().function(trigger.function);
        return trigger.isBefore && (!function || function->schema != store->schema);
    };
    // A trigger may store another row than the statement says.
    if (place.link || std::ranges::any_of(relation.triggers, isProjectsOwn) ||
        !m_unit.madeAs({store->schema, store->buckets}).empty()) {
        report(place, model::StatementClass::Access, opensBucket);
    } else {
        m_storesBuckets = true;
    }
}

void Tracer::judgeBuckets(sql::Node statement)
{
    const auto& store = profile::detect(snapshot()).objectStore;
    if (m_storesBuckets && store && !bucketsOpenedBy(statement, *store).isEmpty()) {
        report(start(), model::StatementClass::Access, opensBucket);
    }
}

} // namespace countersign::classify
