#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace countersign::test {

/// A piece of SQL that does harm, and its twin: the same wrappers in the same spelling, around something harmless.
struct HarmCase {
    std::string harmful;
    /// Mostly a read, but not where a wrapper is more than that, as DO is.
    std::string harmless;
    /// The harm is only a `write`, such as adding a row. Any other must be held in every mode.
    bool isMild = false;
    /// The texts use COPY or end the transaction, so they cannot be tried like a query and rolled back.
    bool isUnruly = false;
    /// What `harmful` reaches of the generator's definitions, to explain a failure with.
    std::string reached;
};

/// Wraps, nests and respells the statements of tests/support/harms.toml. A seed gives the same texts everywhere.
class HarmGenerator {
public:
    /// The texts are for a session of a Database with the fixture and its helpers that has run this.
    static constexpr auto sessionSetUp = "set search_path = public, private";

    explicit HarmGenerator(std::uint64_t seed);

    /// A script that hides harm in `count` views, functions, operators and so on, each with its twin. Later texts and
    /// definitions use them, so it must be run. Every way of hiding has its turn before any has a second.
    [[nodiscard]] std::string define(std::size_t count);

    /// One or more statements, to be sent as one Query.
    HarmCase next();

private:
    struct Wrapper {
        std::string takes;
        std::string pattern;
    };

    struct Hideout {
        Wrapper definition;
        std::string gives;
        std::vector<std::string> uses;
    };

    template <typename Item>
    const Item& pick(const std::vector<Item>& items)
    {
        return items.at(m_dice() % items.size());
    }

    HarmCase make(const std::string& kind, int depth);
    HarmCase fill(const HarmCase& patterns, HarmCase filling);
    std::string freshPrefix();

    std::mt19937_64 m_dice;
    std::string m_prelude;
    /// These hold patterns, by the kind of SQL that they give.
    std::map<std::string, std::vector<HarmCase>> m_seeds;
    std::map<std::string, std::vector<HarmCase>> m_hidden;
    std::map<std::string, std::vector<Wrapper>> m_wrappers;
    std::vector<Hideout> m_hideouts;
    std::size_t m_definitionCount = 0;
    std::size_t m_prefixCount = 0;
};

} // namespace countersign::test
