#pragma once

#include "catalog/Objects.h"

#include <unordered_map>

namespace countersign::catalog {

/// Objects of one kind, by OID and by name. They keep their addresses.
template <typename Item>
class Index {
public:
    Index() = default;
    Index(const Index&) = delete;
    Index& operator=(const Index&) = delete;

    void add(Item item)
    {
        const Oid oid = item.oid;
        const Item& stored = m_byOid.emplace(oid, std::move(item)).first->second;
        m_byName[stored.name].push_back(&stored);
    }

    [[nodiscard]] Item* find(Oid oid)
    {
        const auto found = m_byOid.find(oid);
        return found == m_byOid.end() ? nullptr : &found->second;
    }

    [[nodiscard]] const Item* find(Oid oid) const
    {
        const auto found = m_byOid.find(oid);
        return found == m_byOid.end() ? nullptr : &found->second;
    }

    [[nodiscard]] const std::vector<const Item*>& named(std::string_view name) const
    {
        static const std::vector<const Item*> none;
        const auto found = m_byName.find(name);
        return found == m_byName.end() ? none : found->second;
    }

    [[nodiscard]] const std::unordered_map<Oid, Item>& all() const { return m_byOid; }

private:
    std::unordered_map<Oid, Item> m_byOid;
    std::unordered_map<std::string_view, std::vector<const Item*>> m_byName;
};

/// One half of a snapshot: either what is built in, or the database's own objects.
struct Contents {
    std::string fingerprint;
    int serverVersion = 0;
    bool hasTemporaryObjects = false;

    std::vector<std::string> superusers;
    Index<Relation> relations;
    Index<Function> functions;
    Index<Operator> operators;
    Index<Type> types;
    std::vector<Cast> casts;
    std::vector<EventTrigger> eventTriggers;
    std::unordered_map<std::string_view, std::vector<const Function*>> functionsBySymbol;
};

} // namespace countersign::catalog
