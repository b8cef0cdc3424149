#pragma once

#include "schema/Mentions.h"

namespace countersign::schema {

/// The objects of a picture, and what has become of them. It refers to the picture and the mentions.
class Comparison {
public:
    /// `described` holds those of the `changed` addresses that still have an object.
    Comparison(const Picture& before, const std::set<Address>& changed, Objects described, const Mentions& mentions);
    Comparison(const Comparison&) = delete;
    Comparison& operator=(const Comparison&) = delete;
    ~Comparison() = default;

    [[nodiscard]] std::vector<model::SchemaChange> changes() const;
    [[nodiscard]] std::string text() const;

    /// Whether the schema is now as this change would leave it, whether or not it was so before.
    [[nodiscard]] bool isAsLeftBy(const model::SchemaChange& change) const;

private:
    /// Either may be null.
    struct Pair {
        const Object* before = nullptr;
        const Object* after = nullptr;

        [[nodiscard]] const Object& latest() const { return after != nullptr ? *after : *before; }
        [[nodiscard]] bool isRename() const;
    };

    /// The objects at each address, at one of the two moments.
    using State = std::map<Address, const std::vector<Object>*>;

    void pairByAddress(const Address& address);
    void pairByName();
    void dropImplied();
    void sortPairs();
    [[nodiscard]] std::string digestOf(const Pair& pair) const;
    [[nodiscard]] static std::string render(const Object* object, const State& state, bool isWhole);

    const Mentions& m_mentions;
    Objects m_described;
    State m_before;
    State m_after;
    std::vector<Pair> m_pairs;
};

} // namespace countersign::schema
